//! Runs the stochastic program.

use crate::devices::{ANSWER, CONSOLE, EVENTS, NODE, NODES, POLL, SWEEP, cycles, halt};
use crate::edition::Edition;
use crate::{Hardware, start, steps};
use alloc::vec::Vec;
use ocube_runtime::firmware::Model;
use ocube_runtime::{Node, Progress, Stochastic};

pub fn run<E: Edition>() -> ! {
    let (boot, node, nodes) = (
        start::boot::<Model>(),
        NODE.read() as Node,
        NODES.read() as usize,
    );
    let (mut runtime, model) = (steps::new_runtime::<_, E>(&boot), boot.program);
    let neighbours = neighbours(boot.neighbours, node);
    let mut program = Stochastic::start(
        &mut runtime,
        model.behaviour,
        nodes,
        neighbours,
        boot.settings.seed,
    );
    steps::begin(&mut runtime, &mut program, boot.has_collector);

    let mut has_worked = true;
    loop {
        let (events, began) = (EVENTS.read(), cycles());
        let has_collected = runtime.platform.collections >= model.collections;
        let is_ending = has_collected || began >= model.end;
        program.is_ending = is_ending;
        let (progress, is_quiet) =
            steps::step(&mut runtime, &mut program, (events, began), is_ending);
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
        steps::idle_until(due, &runtime.platform);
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

fn finish<E: Edition>(node: Node, hardware: &Hardware<E>) -> ! {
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
