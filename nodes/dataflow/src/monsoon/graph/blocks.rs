//! The parts of a graph that run as one, and how values enter them.
//!
//! Every instruction of a block fires once each time that the block runs. So the block has finished
//! when the wires that nothing consumes have all had their tokens, and the join of those is its signal.

use super::wiring::{Wire, Wiring};
use crate::monsoon::code::{Instruction, Mode, Opcode, Port};
use ocube_config::Place;
use std::collections::{HashMap, VecDeque};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operand {
    Token(Wire),
    Literal(u32),
    /// A loop's constant, in this slot.
    Kept(u32),
}

#[derive(Clone, Copy)]
pub struct Block(usize);

#[derive(Clone, Copy)]
pub struct Choice(usize);

/// How a value of the enclosing block gets in.
enum Entry {
    /// None can.
    Closed,
    /// By a switch, on its first or second side.
    Branch(Choice, usize),
    /// By a gate, after the signal of all that comes before.
    Barrier(Wire),
    /// As a constant in each frame of the ring: these, each with its slot.
    Loop(Vec<(Operand, u32)>),
}

struct Region {
    parent: Option<Block>,
    entry: Entry,
    /// The layout of slots that it has a share in.
    frame: usize,
    /// The block whose signal covers its wires: itself, unless it follows a barrier.
    owner: Block,
    wires: Vec<Wire>,
    /// A token that comes once each time that it runs. A branch makes one only if it needs it.
    trigger: Option<Wire>,
    imported: HashMap<Operand, Operand>,
}

struct Switches {
    parent: Block,
    test: Wire,
    branches: [Block; 2],
    outputs: HashMap<Wire, [Wire; 2]>,
}

pub struct Builder {
    pub wiring: Wiring,
    /// The line that is being assembled.
    pub line: Place,
    regions: Vec<Region>,
    choices: Vec<Switches>,
    /// For each layout, the slots that it has used.
    slots: Vec<u32>,
}

impl Builder {
    pub fn new(line: Place) -> Self {
        Self {
            wiring: Wiring::default(),
            line,
            regions: Vec::new(),
            choices: Vec::new(),
            slots: Vec::new(),
        }
    }

    pub fn most_slots(&self) -> u32 {
        self.slots.iter().copied().fold(1, u32::max)
    }

    fn open(&mut self, parent: Option<Block>, entry: Entry, frame: usize) -> Block {
        let owner = Block(self.regions.len());
        self.regions.push(Region {
            parent,
            entry,
            frame,
            owner,
            wires: Vec::new(),
            trigger: None,
            imported: HashMap::new(),
        });
        owner
    }

    fn new_frame(&mut self) -> usize {
        self.slots.push(0);
        self.slots.len() - 1
    }

    /// This and the next two need a trigger before anything else.
    pub fn graph(&mut self) -> Block {
        let frame = self.new_frame();
        self.open(None, Entry::Closed, frame)
    }

    pub fn iteration(&mut self, parent: Block) -> Block {
        let frame = self.new_frame();
        self.open(Some(parent), Entry::Loop(Vec::new()), frame)
    }

    /// One that shares a frame with `other`, but runs at other times.
    pub fn beside(&mut self, other: Block) -> Block {
        self.open(None, Entry::Closed, self.regions[other.0].frame)
    }

    pub fn set_trigger(&mut self, block: Block, trigger: Wire) {
        self.regions[block.0].trigger = Some(trigger);
    }

    /// The first branch runs if `test` is not 0, and the second if it is.
    pub fn choice(&mut self, parent: Block, test: Wire) -> [Block; 2] {
        let (choice, frame) = (Choice(self.choices.len()), self.regions[parent.0].frame);
        let branches =
            [0, 1].map(|side| self.open(Some(parent), Entry::Branch(choice, side), frame));
        self.choices.push(Switches {
            parent,
            test,
            branches,
            outputs: HashMap::new(),
        });
        branches
    }

    /// The rest of `block`, which waits until all that it has so far has finished.
    pub fn barrier(&mut self, block: Block) -> Block {
        let signal = self.signal(block);
        let rest = self.open(
            Some(block),
            Entry::Barrier(signal),
            self.regions[block.0].frame,
        );
        (self.regions[rest.0].owner, self.regions[rest.0].trigger) =
            (self.regions[block.0].owner, Some(signal));
        rest
    }

    /// What an iteration has taken from around its loop.
    pub fn constants(&self, iteration: Block) -> Vec<(Operand, u32)> {
        match &self.regions[iteration.0].entry {
            Entry::Loop(constants) => constants.clone(),
            _ => Vec::new(),
        }
    }

    pub fn slot(&mut self, block: Block) -> u32 {
        let used = &mut self.slots[self.regions[block.0].frame];
        *used += 1;
        *used - 1
    }

    /// One of `block`'s, whose producers have `room` for so many consumers.
    pub fn wire(&mut self, block: Block, room: usize) -> Wire {
        let (wire, owner) = (
            self.wiring.wire(room, &self.line),
            self.regions[block.0].owner,
        );
        self.regions[owner.0].wires.push(wire);
        wire
    }

    pub fn trigger(&mut self, block: Block) -> Wire {
        match &self.regions[block.0] {
            Region {
                trigger: Some(trigger),
                ..
            } => *trigger,
            &Region {
                entry: Entry::Branch(choice, side),
                ..
            } => self.switched(choice, self.choices[choice.0].test)[side],
            _ => unreachable!("it was given a trigger"),
        }
    }

    fn switched(&mut self, choice: Choice, wire: Wire) -> [Wire; 2] {
        let Switches {
            parent,
            test,
            branches,
            ref outputs,
        } = self.choices[choice.0];
        if let Some(&known) = outputs.get(&wire) {
            return known;
        }
        let sides = self.steer(parent, Opcode::Switch, [wire, test], branches);
        self.choices[choice.0].outputs.insert(wire, sides);
        sides
    }

    /// A switch or a split, with a wire into each of `sides`.
    pub fn steer(
        &mut self,
        block: Block,
        opcode: Opcode,
        operands: [Wire; 2],
        sides: [Block; 2],
    ) -> [Wire; 2] {
        let instruction = self.instruction(block, opcode, operands.map(Operand::Token));
        [0, 1].map(|side| {
            let wire = self.wire(sides[side], 1);
            self.wiring.drive(instruction, side, wire);
            wire
        })
    }

    /// An operand of the block `from`, as it is in `block`, which is that one or lies within it.
    pub fn import(&mut self, operand: Operand, from: Block, block: Block) -> Operand {
        let parent = self.regions[block.0].parent;
        let Some(parent) =
            parent.filter(|_| block.0 != from.0 && !matches!(operand, Operand::Literal(_)))
        else {
            return operand;
        };
        let outer = self.import(operand, from, parent);
        if let Some(&known) = self.regions[block.0].imported.get(&outer) {
            return known;
        }
        let inner = match (&self.regions[block.0].entry, outer) {
            (Entry::Loop(_), _) => Operand::Kept(self.slot(block)),
            (&Entry::Branch(choice, side), Operand::Token(wire)) => {
                Operand::Token(self.switched(choice, wire)[side])
            }
            (&Entry::Barrier(signal), Operand::Token(_)) => {
                Operand::Token(self.compute(block, Opcode::Copy, [outer, Operand::Token(signal)]))
            }
            _ => outer,
        };
        let region = &mut self.regions[block.0];
        if let (Entry::Loop(constants), Operand::Kept(slot)) = (&mut region.entry, inner) {
            constants.push((outer, slot));
        }
        region.imported.insert(outer, inner);
        inner
    }

    /// Makes a token of an operand that is none.
    pub fn token(&mut self, block: Block, operand: Operand) -> Wire {
        match operand {
            Operand::Token(wire) => wire,
            _ => self.triggered(block, Opcode::Copy, operand),
        }
    }

    /// An instruction of one operand, which fires when `block` runs if that is no token.
    pub fn triggered(&mut self, block: Block, opcode: Opcode, operand: Operand) -> Wire {
        let right = match operand {
            Operand::Token(_) => Operand::Literal(0),
            _ => Operand::Token(self.trigger(block)),
        };
        self.compute(block, opcode, [operand, right])
    }

    /// It has no destinations yet.
    pub fn instruction(
        &mut self,
        block: Block,
        opcode: Opcode,
        [mut left, right]: [Operand; 2],
    ) -> usize {
        if !matches!(right, Operand::Token(_)) {
            left = Operand::Token(self.token(block, left));
        }
        let mut instruction = Instruction::with_literal(opcode, 0);
        match [left, right] {
            [Operand::Literal(literal), _] | [_, Operand::Literal(literal)] => {
                instruction.literal = literal
            }
            [Operand::Kept(slot), _] | [_, Operand::Kept(slot)] => {
                (instruction.mode, instruction.slot) = (Mode::Kept, slot)
            }
            _ => (instruction.mode, instruction.slot) = (Mode::Pair, self.slot(block)),
        }
        let index = self.wiring.add(instruction, &self.line);
        for (operand, port) in [(left, Port::Left), (right, Port::Right)] {
            if let Operand::Token(wire) = operand {
                self.wiring.feed(wire, index, port);
            }
        }
        index
    }

    /// The wire of an instruction's result, which has `room` of its destinations.
    pub fn result(&mut self, block: Block, instruction: usize, room: usize) -> Wire {
        let wire = self.wire(block, room);
        self.wiring.drive(instruction, 0, wire);
        wire
    }

    pub fn compute(&mut self, block: Block, opcode: Opcode, operands: [Operand; 2]) -> Wire {
        let instruction = self.instruction(block, opcode, operands);
        self.result(block, instruction, 2)
    }

    /// Writes a token into a slot, and passes it on.
    pub fn keep(&mut self, block: Block, wire: Wire, slot: u32) -> Wire {
        let keep = Instruction {
            slot,
            ..Instruction::with_literal(Opcode::Keep, 0)
        };
        let instruction = self.wiring.add(keep, &self.line);
        self.wiring.feed(wire, instruction, Port::Left);
        self.result(block, instruction, 2)
    }

    /// A token that comes after those of all `wires`, if there are any.
    pub fn join(&mut self, block: Block, wires: impl IntoIterator<Item = Wire>) -> Option<Wire> {
        let mut wires = VecDeque::from_iter(wires);
        loop {
            let first = wires.pop_front()?;
            let Some(second) = wires.pop_front() else {
                return Some(first);
            };
            wires.push_back(self.compute(block, Opcode::Copy, [first, second].map(Operand::Token)));
        }
    }

    /// The join of what nothing has consumed so far, which is then the only loose end.
    pub fn loose_ends(&mut self, block: Block) -> Option<Wire> {
        let owner = self.regions[block.0].owner;
        let mut wires = std::mem::take(&mut self.regions[owner.0].wires);
        wires.retain(|&it| !self.wiring.is_consumed(it));
        let joined = self.join(block, wires);
        self.regions[owner.0].wires = Vec::from_iter(joined);
        joined
    }

    /// Makes whatever either branch leaves loose a loose end of `parent`.
    pub fn merge_signals(&mut self, parent: Block, branches: [Block; 2]) {
        if branches.map(|it| self.loose_ends(it)) == [None; 2] {
            return;
        }
        // Making a trigger for one branch leaves a loose end in the other.
        for branch in branches {
            self.signal(branch);
        }
        let merged = self.wire(parent, 2);
        for branch in branches {
            let signal = self.signal(branch);
            self.wiring.merge(signal, merged);
        }
    }

    pub fn signal(&mut self, block: Block) -> Wire {
        self.loose_ends(block)
            .unwrap_or_else(|| self.trigger(block))
    }
}
