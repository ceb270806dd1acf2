//! The runtime and the stochastic program, on a node's RV32 core.

#![no_std]
#![no_main]

extern crate alloc;

mod channel;
mod devices;
mod platform;
mod start;

use alloc::vec::Vec;
use devices::{ANSWER, CONSOLE, EVENTS, NODE, NODES, POLL, SWEEP, cycles, halt};
use ocube_runtime::firmware::{HeapMap, Trace};
use ocube_runtime::{Node, Progress, Runtime, Stochastic};
use platform::Hardware;

extern "C" fn main() -> ! {
    let (boot, node, nodes) = (start::boot(), NODE.read() as Node, NODES.read() as usize);
    let hardware = Hardware::new(boot.omitted);
    let mut runtime = Runtime::new(node, boot.limits, boot.schedule, boot.seed, hardware);
    let neighbours = neighbours(boot.neighbours, node);
    let mut program = Stochastic::start(&mut runtime, boot.behaviour, nodes, neighbours, boot.seed);
    let map = HeapMap::of(&runtime);
    runtime
        .platform
        .trace(Trace::Booted(map.0.as_ptr().expose_provenance() as u32));
    // An empty first collection starts all nodes together, once the last has booted.
    if boot.has_collector {
        for command in [POLL, SWEEP] {
            while EVENTS.read() & command == 0 {}
            ANSWER.write(1);
        }
    }

    let mut has_worked = true;
    loop {
        let (events, began) = (EVENTS.read(), cycles());
        let has_collected = runtime.platform.collections >= boot.collections;
        program.is_ending = has_collected || began >= boot.end;
        let hardware = &mut runtime.platform;
        (hardware.events, hardware.now, hardware.heeds_commands) =
            (events, began, !program.is_ending);
        let progress = runtime.step(&mut program);
        let is_quiet = program.is_ending && runtime.is_quiet();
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

        let Progress::IdleUntil(due) = progress else {
            has_worked = true;
            continue;
        };
        // After the last collection, the tree finds out when no node has anything left to do.
        if has_collected && is_quiet && events & POLL != 0 {
            ANSWER.write((!core::mem::take(&mut has_worked)).into());
            continue;
        } else if has_collected && events & SWEEP != 0 {
            finish(node, &runtime.platform);
        }
        while EVENTS.read() == runtime.platform.events && cycles() < due {}
    }
}

fn neighbours(mut table: &[u8], node: Node) -> Vec<Node> {
    let mut rows = core::iter::from_fn(|| {
        let count = table.split_off_first()?;
        table.split_off(..2 * usize::from(*count))
    });
    let (pairs, _) = rows.nth(node.into()).unwrap_or_default().as_chunks();
    pairs.iter().copied().map(Node::from_le_bytes).collect()
}

fn finish(node: Node, hardware: &Hardware) -> ! {
    let parts = [
        ("node ", node.into()),
        (" has stopped; collections: ", hardware.collections),
        (", objects freed: ", hardware.freed),
    ];
    for (words, number) in parts {
        words.bytes().for_each(|byte| CONSOLE.write(byte.into()));
        print_number(number);
    }
    halt(0)
}

fn print_number(number: u32) {
    if number >= 10 {
        print_number(number / 10);
    }
    CONSOLE.write(u32::from(b'0') + number % 10);
}
