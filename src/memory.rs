//! Refuses a machine that cannot fit, before the kernel has to end the process.

use crate::diagnostic::{Diagnostic, Result};
use indicatif::HumanBytes;
use ocube_engine::EngineKind;
use ocube_hw::Machine;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Checks that `engines` can all run `machine` at once.
pub fn require(engines: &[EngineKind], machine: &Machine) -> Result<()> {
    let needed: u64 = engines
        .iter()
        .map(|engine| engine.memory_needed(machine.design()))
        .sum();
    let Some(available) = available().filter(|&available| available < needed) else {
        return Ok(());
    };
    let title = format!(
        "{} nodes need about {} of memory, but only {} is available",
        machine.network().nodes,
        HumanBytes(needed),
        HumanBytes(available),
    );
    let help = match engines.contains(&EngineKind::Lanes) {
        true => "lower `network.nodes`, `network.queue` or `network.packet_bits`",
        false => "use `--engine lanes`, which needs least, or lower `network.nodes`",
    };
    Err(Diagnostic::bad_input(title).help(help))
}

/// The tightest of the limits that the system reveals.
fn available() -> Option<u64> {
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
