//! Refuses a machine that cannot fit, before the kernel has to end the process.

use super::Config;
use ocube_config::text::bytes;
use ocube_config::{Diagnostic, Result, one_of};
use ocube_engine::EngineKind;
use ocube_hw::Machine;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// More than a node's registers and the host's records of it take.
const NODE_BYTES: u64 = 16 << 10;

/// Builds the machine, if `engines` can all run it at once.
pub fn build_for(engines: &[EngineKind], config: &Config) -> Result<Machine> {
    foresee(engines, config)?;
    let machine = config.build()?;
    let needs = engines
        .iter()
        .map(|engine| engine.memory_needed(machine.design()));
    require(engines, config, "about", needs.sum(), runtime_bytes(config))?;
    Ok(machine)
}

/// What to allow for the machine in the lanes, before it is built. Refuses one that cannot fit.
pub fn allowance(config: &Config) -> Result<u64> {
    let network = config.plan.network();
    let ram = config.plan.node().memory_bytes();
    let others = u64::from(network.nodes) * (ram + NODE_BYTES) + runtime_bytes(config);
    Ok(2 * foresee(&[EngineKind::Lanes], config)? + others)
}

/// Gives the bytes of the queues, unless those alone are too many.
fn foresee(engines: &[EngineKind], config: &Config) -> Result<u64> {
    let queues = (config
        .plan
        .router()
        .least_buffer_bytes(config.plan.fabric()))
    .map_err(|error| config.blame(error))?;
    let hardware = queues * engines.len() as u64;
    require(engines, config, "at least", hardware, runtime_bytes(config)).map(|()| queues)
}

/// How many of the machine can run at once in the lanes, with room to spare. It is at least one.
pub fn copies_that_fit(config: &Config, machine: &Machine) -> usize {
    let each = EngineKind::Lanes.memory_needed(machine.design()) + runtime_bytes(config);
    let copies = available().unwrap_or(u64::MAX) / 2 / each.max(1);
    copies.clamp(1, u32::MAX.into()) as usize
}

fn runtime_bytes(config: &Config) -> u64 {
    let nodes = u64::from(config.plan.network().nodes);
    (config.objects()).map_or(0, |objects| nodes * objects.bytes_per_node())
}

/// `hardware` and `runtimes` are the bytes of the engines and of the hosted nodes.
fn require(
    engines: &[EngineKind],
    config: &Config,
    precision: &str,
    hardware: u64,
    runtimes: u64,
) -> Result<()> {
    let needed = hardware + runtimes;
    let Some(available) = available().filter(|&available| available < needed) else {
        return Ok(());
    };
    let network = config.plan.network();
    let title = format!(
        "{} nodes need {precision} {} of memory, but only {} is available",
        network.nodes,
        bytes(needed),
        bytes(available),
    );
    if runtimes > hardware && config.simula().is_none() {
        let keys = [
            "network.nodes",
            "objects.per_node",
            "objects.capacity",
            "objects.references",
            "objects.data_words",
        ];
        return Err(Diagnostic::bad_input(title).help(format!(
            "most of it is for the objects, so lower {}",
            one_of(keys)
        )));
    }
    if !config.complete["node"]["memory"].is_null() {
        return Err(Diagnostic::bad_input(title).help("lower `network.nodes` or `node.memory`"));
    }
    let sizes = [
        "nodes",
        "queue",
        "queue_words",
        "packet_bits",
        "buffer_flits",
    ]
    .into_iter();
    let sizes = sizes.filter(|key| !config.complete["network"][key].is_null());
    let has_spare_channels = config.plan.virtual_channels() > config.plan.needed_channels();
    let keys: Vec<_> = (sizes.chain(has_spare_channels.then_some("virtual_channels")))
        .chain((network.classes > 1 && runtimes == 0).then_some("classes"))
        .map(|key| format!("network.{key}"))
        .collect();
    let help = match engines.contains(&EngineKind::Lanes) {
        true => format!("lower {}", one_of(keys.iter().map(String::as_str))),
        false => "use `--engine lanes`, which needs least, or lower `network.nodes`".into(),
    };
    Err(Diagnostic::bad_input(title).help(help))
}

/// The tightest of the limits that the system reveals.
pub fn available() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[pid]),
            false,
            ProcessRefreshKind::nothing(),
        );
        system.process(pid)?.cgroup_limits()
    });
    let limits = [
        Some(system.available_memory()),
        // A cgroup's free memory leaves out the file cache, which the kernel would give up.
        cgroup.map(|limits| limits.total_memory.saturating_sub(limits.rss)),
        #[cfg(target_os = "linux")]
        rustix::process::getrlimit(rustix::process::Resource::As).current,
    ];
    limits
        .into_iter()
        .flatten()
        .filter(|&bytes| bytes > 0)
        .min()
}
