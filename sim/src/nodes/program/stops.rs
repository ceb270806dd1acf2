//! Says why a processor has stopped, or what it is doing if it has not.

use super::cpus::Cpus;
use ocube_engine::Engine;

const DEVICES: u32 = 0xf000_0000;
const CLASS_BYTES: u32 = 0x20;

pub(super) enum Stop {
    Halted(u32),
    /// With what it did, as a predicate.
    Trapped(String),
}

impl Stop {
    pub fn of(cpus: Cpus, engine: &dyn Engine, node: u32) -> Self {
        let read = |path| engine.read(cpus.signal(path), node);
        if read("halted") == 1 {
            return Self::Halted(read("status"));
        }
        let (pc, address) = (read("core.control.mepc") << 2, read("core.control.mtval"));
        let what = match read("core.control.mcause") {
            0 => "jumped to an address that is not a multiple of 4".into(),
            1 => "jumped or ran past the end of memory".into(),
            2 => format!(
                "met the illegal instruction {:#010x}",
                cpus.word(engine, node, pc)
            ),
            3 => "met `ebreak`".into(),
            4 => format!("loaded from the misaligned address {address:#010x}"),
            5 => format!("loaded from the bad address {address:#010x}"),
            6 => format!("stored to the misaligned address {address:#010x}"),
            7 => refused_store(address, cpus.classes),
            11 => "met `ecall` with no handler".into(),
            _ => "was interrupted with no handler".into(),
        };
        Self::Trapped(format!("{what}, at pc {pc:#010x}"))
    }

    /// As a predicate. A processor with no stop is running.
    pub fn describe(stop: Option<&Self>, cpus: Cpus, engine: &dyn Engine, node: u32) -> String {
        match stop {
            Some(Self::Trapped(what)) => what.clone(),
            Some(Self::Halted(status)) => format!("halted with status {}", *status as i32),
            None => format!(
                "is at pc {:#010x}",
                engine.read(cpus.signal("core.pc"), node)
            ),
        }
    }
}

fn refused_store(address: u32, classes: u32) -> String {
    let offset = address.wrapping_sub(DEVICES);
    match offset % CLASS_BYTES {
        _ if !(1..=classes).contains(&(offset / CLASS_BYTES)) => {
            format!("stored to the bad address {address:#010x}")
        }
        0 => "tried to send from an address that is misaligned or outside memory".into(),
        4 => "tried to send to a node that does not exist".into(),
        8 => "tried to send more than 65,535 words".into(),
        12 => "placed a ring outside memory, or not at a multiple of 1,024".into(),
        _ => format!("stored to part of a device's word, at {address:#010x}"),
    }
}

/// Names the first few of `nodes`, each with what `describe` says of it.
pub(super) fn list(nodes: &[u32], describe: impl Fn(u32) -> String) -> String {
    const NAMED: usize = 4;
    let named = nodes
        .iter()
        .take(NAMED)
        .map(|&node| format!("node {node} {}", describe(node)));
    let more = (nodes.len() > NAMED).then(|| format!("and {} more", nodes.len() - NAMED));
    named.chain(more).collect::<Vec<_>>().join(", ")
}
