//! The schema of a loop of bound k, which runs in a ring of k + 1 frames.
//!
//! Each frame keeps the loop's constants and its two neighbours. An iteration passes its test only
//! with a permit, which says that the next frame is vacant. As it finishes, it gives a permit to the
//! frame before its own, where the iteration k later will run. After the last iteration, a negative
//! count goes round in place of a test, and frees each frame as that gets its permit.

use super::blocks::Operand::{self, Kept, Literal, Token};
use super::blocks::{Block, Builder};
use super::wiring::Wire;
use crate::monsoon::code::Opcode;

/// The parent's inlets. The loop's results follow.
const SIGNAL: usize = 0;
const RING_IS_READY: usize = 1;
const RESULTS: usize = 2;

pub struct Ring {
    parent: Block,
    /// Where the test is computed.
    pub iteration: Block,
    pub variables: Vec<Wire>,
    /// These are slots: of the neighbours' continuations, and of that of the parent's inlets.
    next: u32,
    previous: u32,
    inlets: u32,
}

/// A loop whose test is known.
pub struct Tested {
    ring: Ring,
    /// The last block of the test.
    test: Block,
    pub body: Block,
    exit: Block,
    permit: Wire,
    drain: Wire,
}

impl Builder {
    pub fn ring(&mut self, parent: Block, variables: usize) -> Ring {
        let iteration = self.iteration(parent);
        let variables = Vec::from_iter((0..variables).map(|_| self.wire(iteration, 1)));
        self.set_trigger(iteration, variables[0]);
        let [next, previous, inlets] = [(); 3].map(|()| self.slot(iteration));
        Ring {
            parent,
            iteration,
            variables,
            next,
            previous,
            inlets,
        }
    }

    /// `test` must be 0 or 1.
    pub fn tested(&mut self, ring: Ring, block: Block, test: Wire) -> Tested {
        let draining = self.beside(block);
        let [permit, drain] = [(); 2].map(|()| self.wire(draining, 1));
        self.wiring.merge(test, drain);
        let [passed, count] = self.steer(block, Opcode::Split, [drain, permit], [block, draining]);
        let [body, exit] = self.choice(block, passed);

        self.set_trigger(draining, count);
        let later = self.compute(draining, Opcode::Add, [Token(count), Literal(1)]);
        let [onward, last] = self.choice(draining, later);
        let later = self.import(Token(later), draining, onward);
        let send = self.send(onward, Kept(ring.next), drain, later);
        self.free_after(onward, send);
        let signal = Token(self.trigger(last));
        let send = self.answer(last, Kept(ring.inlets), SIGNAL, signal);
        self.free_after(last, send);
        Tested {
            ring,
            test: block,
            body,
            exit,
            permit,
            drain,
        }
    }

    /// Ends the body, whose last block is `block`. `first` and `bound` are operands of the parent.
    /// It gives the variables' last values.
    pub fn close_loop(
        &mut self,
        tested: Tested,
        (block, next): (Block, &[Operand]),
        first: &[Operand],
        (bound, frames): (Operand, Opcode),
    ) -> Vec<Wire> {
        let Tested {
            ref ring,
            test,
            exit,
            permit,
            drain,
            ..
        } = tested;
        for (index, (&variable, &value)) in ring.variables.iter().zip(next).enumerate() {
            let send = self.send(block, Kept(ring.next), variable, value);
            self.result(block, send, 1);
            let last = self.import(Token(variable), ring.iteration, exit);
            let send = self.answer(exit, Kept(ring.inlets), RESULTS + index, last);
            self.result(exit, send, 1);
        }
        let others = self.import(bound, ring.parent, exit);
        let count = self.compute(exit, Opcode::Subtract, [Literal(0), others]);
        let send = self.send(exit, Kept(ring.next), drain, Token(count));
        self.result(exit, send, 1);

        // This switches the test's signal into both branches, as a loose end of each.
        if let Some(signal) = self.loose_ends(test) {
            self.import(Token(signal), test, exit);
        }
        let [_, send] = [block, exit].map(|branch| {
            let signal = Token(self.signal(branch));
            self.send(branch, Kept(ring.previous), permit, signal)
        });
        self.free_after(exit, send);

        let (inlets, wires) = self.inlets(ring.parent, RESULTS + first.len());
        let frame = self.frame(ring.parent, frames);
        self.set_up(&tested, frame, inlets, (bound, frames));
        let frame = Token(self.compute(
            ring.parent,
            Opcode::Copy,
            [frame, wires[RING_IS_READY]].map(Token),
        ));
        for (&variable, &value) in ring.variables.iter().zip(first) {
            self.send(ring.parent, frame, variable, value);
        }
        wires[RESULTS..].to_vec()
    }

    /// Each frame keeps what it is sent, takes the next frame and sends the same on. The last closes the ring.
    fn set_up(
        &mut self,
        tested: &Tested,
        frame: Wire,
        inlets: Wire,
        (bound, frames): (Operand, Opcode),
    ) {
        let ring = &tested.ring;
        let (block, first) = (self.beside(ring.iteration), self.slot(ring.iteration));
        let mut constants = self.constants(ring.iteration);
        constants.extend([(Token(inlets), ring.inlets), (Token(frame), first)]);
        let [count, previous, closing] = [(); 3].map(|()| self.wire(block, 1));
        let arrivals = Vec::from_iter(constants.iter().map(|_| self.wire(block, 1)));
        let from_parent = constants.iter().map(|it| it.0).chain([bound, Token(frame)]);
        for (&wire, value) in arrivals.iter().chain([&count, &previous]).zip(from_parent) {
            self.send(ring.parent, Token(frame), wire, value);
        }

        let slots = constants.iter().map(|it| it.1).chain([ring.previous]);
        let kept = Vec::from_iter(
            arrivals
                .iter()
                .chain([&previous])
                .zip(slots)
                .map(|(&wire, slot)| self.keep(block, wire, slot)),
        );
        let all_kept = self.join(block, kept).expect("there are some");
        let further = self.compute(block, Opcode::Copy, [count, all_kept].map(Token));
        let [more, last] = self.choice(block, further);

        let next = self.frame(more, frames);
        let next = Token(self.keep(more, next, ring.next));
        for (&wire, &(_, slot)) in arrivals.iter().zip(&constants) {
            self.send(more, next, wire, Kept(slot));
        }
        let (own, left) = (
            self.triggered(more, Opcode::Continuation, Literal(0)),
            self.trigger(more),
        );
        self.send(more, next, previous, Token(own));
        let fewer = self.compute(more, Opcode::Subtract, [Token(left), Literal(1)]);
        self.send(more, next, count, Token(fewer));
        self.wiring.merge(left, tested.permit);

        let next = self.token(last, Kept(first));
        let next = Token(self.keep(last, next, ring.next));
        let own = self.triggered(last, Opcode::Continuation, Literal(0));
        self.send(last, next, closing, Token(own));
        let closed = self.keep(block, closing, ring.previous);
        self.answer(block, Kept(ring.inlets), RING_IS_READY, Token(closed));
    }
}
