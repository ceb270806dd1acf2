//! Runs a stream of instructions on the core and on `rrs-lib`, and compares them after each.
//!
//! A stream has no addresses: each word is put wherever the one before it leads. So a jump can go
//! anywhere, and a trap goes on with the next word.

use crate::encoding::{Format, Kind, MTVEC, NOP, cause, set_csr};
use crate::node::{HANDLER, MEMORY, Node, Trap};
use rrs_lib::HartState;
use rrs_lib::instruction_executor::{InstructionException, InstructionExecutor};
use rrs_lib::memories::VecMemory;
use std::collections::BTreeSet;

/// What became of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    WentOn(&'static str),
    Jumped(&'static str),
    Trapped(u32),
}

struct Lockstep<'a> {
    node: Node<'a>,
    hart: HartState,
    memory: VecMemory,
}

/// `stream` has no system instructions, which the model lacks. `node` is at power-on.
pub fn compare(node: Node, stream: &[u32]) -> BTreeSet<Outcome> {
    let mut pair = Lockstep::start(node, stream[0]);
    let mut outcomes = BTreeSet::new();
    for (&word, &next) in stream.iter().zip(stream[1..].iter().chain([&NOP])) {
        outcomes.insert(pair.step(word, next));
        if pair.hart.pc >= MEMORY {
            outcomes.insert(pair.step(word, next));
        }
    }
    outcomes
}

impl<'a> Lockstep<'a> {
    fn start(mut node: Node<'a>, first: u32) -> Self {
        let scrambled = |index: u32| (index + 1).wrapping_mul(0x9e37_79b9);
        let mut words: Vec<_> = (0..MEMORY / 4).map(scrambled).collect();
        let opening = [&set_csr(MTVEC, HANDLER)[..], &[first]].concat();
        words[..opening.len()].copy_from_slice(&opening);
        node.load(0, &words);
        node.steps(opening.len());
        let mut hart = HartState::new();
        (hart.pc, hart.registers[31]) = (4 * (opening.len() as u32 - 1), HANDLER);
        let memory = VecMemory::new(words);
        Self { node, hart, memory }
    }

    fn put(&mut self, address: u32, word: u32) {
        if address < MEMORY {
            self.memory.mem[address as usize / 4] = word;
            self.node.load(address, &[word]);
        }
    }

    /// The core fetches `next` as it ends `word`, so that must be in place by then.
    fn step(&mut self, word: u32, next: u32) -> Outcome {
        let pc = self.hart.pc;
        let following = pc.wrapping_add(4);
        // The last instruction may have stored over this one, which the core had fetched.
        self.put(pc, word);
        self.put(following, next);
        let trap = self.step_model(word).err();
        if trap.is_some() {
            self.hart.pc = HANDLER;
        }
        if trap.is_some() || self.hart.pc != following {
            self.put(self.hart.pc, next);
        }
        self.node.step();

        let place = format_args!("after {word:#010x} at {pc:#x}");
        assert_eq!(self.node.pc(), self.hart.pc, "pc {place}");
        for (&value, number) in self.hart.registers.iter().zip(0..) {
            assert_eq!(self.node.register(number), value, "x{number} {place}");
        }
        for (&value, address) in self.memory.mem.iter().zip((0..).step_by(4)) {
            assert_eq!(self.node.word(address), value, "word {address:#x} {place}");
        }
        if let Some(trap) = trap {
            assert_eq!(self.node.last_trap(), trap, "{place}");
            return Outcome::Trapped(trap.cause);
        }
        let name = Kind::of(word).unwrap().name;
        match self.hart.pc == following {
            true => Outcome::WentOn(name),
            false => Outcome::Jumped(name),
        }
    }

    fn step_model(&mut self, word: u32) -> Result<(), Trap> {
        use InstructionException::*;
        let (pc, registers) = (self.hart.pc, self.hart.registers);
        let trap = |cause, value| Err(Trap { cause, pc, value });
        // The model lets a few reserved encodings pass, and has no `fence.i`.
        let format = match Kind::of(word) {
            _ if pc >= MEMORY => return trap(cause::FETCH_FAULT, 0),
            None => return trap(cause::ILLEGAL, 0),
            Some(kind) if kind.name == "fence.i" => {
                self.hart.pc += 4;
                return Ok(());
            }
            Some(kind) => kind.format,
        };
        let mut executor = InstructionExecutor {
            mem: &mut self.memory,
            hart_state: &mut self.hart,
        };
        match executor.step() {
            // It also follows a jump to a half word.
            Ok(()) if !self.hart.pc.is_multiple_of(4) => {
                self.hart.registers = registers;
                trap(cause::MISALIGNED_JUMP, 0)
            }
            Ok(()) => Ok(()),
            Err(LoadAccessFault(address)) => trap(cause::LOAD_FAULT, address),
            Err(StoreAccessFault(address)) => trap(cause::STORE_FAULT, address),
            Err(AlignmentFault(address)) if format == Format::Load => {
                trap(cause::MISALIGNED_LOAD, address)
            }
            Err(AlignmentFault(address)) => trap(cause::MISALIGNED_STORE, address),
            Err(other) => panic!("the model refuses {word:#010x}: {other:?}"),
        }
    }
}
