//! The schema of a call: the caller takes a frame, and sends it a continuation and the arguments.
//!
//! That continuation names a row of inlets. The first gets the callee's signal, and the rest its
//! results. A callee frees its own frame once it has sent its signal.

use super::blocks::{Block, Builder, Operand};
use super::wiring::Wire;
use crate::monsoon::code::{Instruction, Opcode, Port, destination};

/// The wires by which a graph is called.
#[derive(Clone)]
pub struct Callee {
    pub block: Block,
    pub continuation: Wire,
    pub parameters: Vec<Wire>,
}

impl Builder {
    pub fn callee(&mut self, parameters: usize) -> Callee {
        let block = self.graph();
        let continuation = self.wire(block, 1);
        self.set_trigger(block, continuation);
        Callee {
            block,
            continuation,
            parameters: (0..parameters).map(|_| self.wire(block, 1)).collect(),
        }
    }

    /// The continuation of a new frame.
    pub fn frame(&mut self, block: Block, opcode: Opcode) -> Wire {
        let trigger = self.trigger(block);
        let request = self.instruction(
            block,
            opcode,
            [Operand::Token(trigger), Operand::Literal(0)],
        );
        self.result(block, request, 1)
    }

    /// A row of inlets, with their continuation.
    pub fn inlets(&mut self, block: Block, count: usize) -> (Wire, Vec<Wire>) {
        let first = destination(self.wiring.count(), Port::Left);
        let inlet = |_| {
            let copy = self
                .wiring
                .add(Instruction::with_literal(Opcode::Copy, 0), &self.line);
            self.result(block, copy, 2)
        };
        let wires = (0..count).map(inlet).collect();
        (
            self.triggered(block, Opcode::Continuation, Operand::Literal(first)),
            wires,
        )
    }

    /// Sends a value to a wire in another frame. Nothing here hears that it has gone.
    pub fn send(&mut self, block: Block, frame: Operand, wire: Wire, value: Operand) -> usize {
        let send = self.instruction(block, Opcode::Send, [frame, value]);
        self.wiring.drive(send, 1, wire);
        send
    }

    /// Likewise to one of a row of inlets.
    pub fn answer(&mut self, block: Block, inlets: Operand, inlet: usize, value: Operand) -> usize {
        let send = self.instruction(block, Opcode::Send, [inlets, value]);
        self.wiring.offset(send, destination(inlet, Port::Left));
        send
    }

    /// Frees the frame once an instruction has fired, which must be the last in it.
    pub fn free_after(&mut self, block: Block, instruction: usize) {
        let fired = self.result(block, instruction, 1);
        self.instruction(
            block,
            Opcode::Free,
            [Operand::Token(fired), Operand::Literal(0)],
        );
    }

    /// The callee's signal shows that the sends have fired, so they need none of their own.
    pub fn call(
        &mut self,
        block: Block,
        callee: &Callee,
        arguments: &[Operand],
        results: usize,
    ) -> Vec<Wire> {
        let frame = Operand::Token(self.frame(block, Opcode::Frame));
        let (continuation, inlets) = self.inlets(block, 1 + results);
        self.send(
            block,
            frame,
            callee.continuation,
            Operand::Token(continuation),
        );
        for (&parameter, &argument) in callee.parameters.iter().zip(arguments) {
            self.send(block, frame, parameter, argument);
        }
        inlets[1..].to_vec()
    }

    /// A row of inlets for a graph's continuation and parameters, which any caller can find by the first.
    pub fn entry(&mut self, callee: &Callee) -> Operand {
        let first = destination(self.wiring.count(), Port::Left);
        for &wire in [&callee.continuation].into_iter().chain(&callee.parameters) {
            let copy = self
                .wiring
                .add(Instruction::with_literal(Opcode::Copy, 0), &self.line);
            self.wiring.drive(copy, 0, wire);
        }
        Operand::Literal(first)
    }

    /// Calls the graph of an entry, and gives its one result.
    pub fn apply(&mut self, block: Block, entry: Operand, arguments: &[Operand]) -> Wire {
        let frame = Operand::Token(self.frame(block, Opcode::Frame));
        let row = Operand::Token(self.compute(block, Opcode::Add, [frame, entry]));
        let (continuation, inlets) = self.inlets(block, 2);
        for (inlet, &value) in [Operand::Token(continuation)]
            .iter()
            .chain(arguments)
            .enumerate()
        {
            self.answer(block, row, inlet, value);
        }
        inlets[1]
    }

    /// Ends a graph, whose last block is `block`.
    pub fn give_back(&mut self, block: Block, callee: &Callee, results: &[Operand]) {
        let inlets = Operand::Token(callee.continuation);
        for (index, &result) in results.iter().enumerate() {
            let send = self.answer(block, inlets, 1 + index, result);
            self.result(block, send, 1);
        }
        let signal = Operand::Token(self.signal(block));
        let send = self.answer(block, inlets, 0, signal);
        self.free_after(block, send);
    }
}
