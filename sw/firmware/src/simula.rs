//! Runs concurrent Simula. No node can tell that a program is over, so it halts only for a fault.

use crate::devices::{EVENTS, NODES, cycles, halt};
use crate::edition::Edition;
use crate::{start, steps};
use ocube_runtime::Progress;
use ocube_runtime::firmware::{PROGRAM_FAULT, Simula};
use ocube_runtime::simula::Interpreter;

pub fn run<E: Edition>() -> ! {
    let (boot, nodes) = (start::boot::<Simula>(), NODES.read() as usize);
    let (mut runtime, (policy, code)) = (steps::new_runtime::<_, E>(&boot), &boot.program);
    let mut program = Interpreter::start(&mut runtime, code, *policy, nodes, boot.settings.seed);
    steps::begin(&mut runtime, &mut program, boot.has_collector);
    while !program.has_failed {
        let inputs = (EVENTS.read(), cycles());
        if let (Progress::IdleUntil(due), _) =
            steps::step(&mut runtime, &mut program, inputs, false)
        {
            steps::idle_until(due, &runtime.platform);
        }
    }
    halt(PROGRAM_FAULT)
}
