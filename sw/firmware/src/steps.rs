//! Drives a runtime, and tells a simulator what it does.

use crate::Hardware;
use crate::devices::{ANSWER, EVENTS, NODE, POLL, RECOVERY, SWEEP, cycles};
use crate::edition::Edition;
use ocube_runtime::firmware::{Boot, HeapMap, Trace};
use ocube_runtime::{Node, Program, Progress, Runtime};

pub fn new_runtime<T, E: Edition>(boot: &Boot<T>) -> Runtime<Hardware<E>> {
    let (node, hardware) = (
        NODE.read() as Node,
        Hardware::new(&boot.settings, boot.omitted),
    );
    Runtime::new(node, &boot.settings, hardware)
}

/// Follows the creation of the first objects.
pub fn begin<E: Edition>(
    runtime: &mut Runtime<Hardware<E>>,
    program: &mut impl Program,
    has_collector: bool,
) {
    let map = HeapMap::of(runtime);
    runtime
        .platform
        .trace(Trace::Booted(map.0.as_ptr().expose_provenance() as u32));
    // An empty first collection starts all nodes together, once the last has booted.
    if has_collector {
        for command in [POLL, SWEEP] {
            while EVENTS.read() & command == 0 {
                // The tree may be waiting for a recovery from a death.
                if E::SURVIVES {
                    step(runtime, program, (EVENTS.read(), cycles()), true);
                }
            }
            ANSWER.write(1);
        }
    }
    runtime.platform.has_begun = true;
}

/// Also tells whether the node is quiet, if it is ending.
#[inline(always)]
pub fn step<E: Edition>(
    runtime: &mut Runtime<Hardware<E>>,
    program: &mut impl Program,
    (events, began): (u32, u64),
    is_ending: bool,
) -> (Progress, bool) {
    let hardware = &mut runtime.platform;
    (hardware.events, hardware.now, hardware.heeds_commands) = (events, began, !is_ending);
    if E::SURVIVES {
        hardware.recovery = RECOVERY.read();
    }
    let progress = runtime.step(program);
    let is_quiet = is_ending && runtime.is_quiet();
    let account = match progress {
        Progress::Worked(account) => Some(account),
        Progress::IdleUntil(_) => None,
    };
    runtime.platform.trace(Trace::Step {
        account,
        cycles: (cycles() - began) as u32,
        is_quiet,
    });
    runtime.platform.release();
    (progress, is_quiet)
}

pub fn idle_until<E: Edition>(due: u64, hardware: &Hardware<E>) {
    let has_news = || E::SURVIVES && RECOVERY.read() != hardware.recovery;
    while EVENTS.read() == hardware.events && !has_news() && cycles() < due {}
}
