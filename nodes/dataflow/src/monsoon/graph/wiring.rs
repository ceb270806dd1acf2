//! Instructions that are joined by wires of any fan-out, and their code, in which each has two destinations.

use crate::monsoon::code::{Code, Instruction, MOST_INSTRUCTIONS, Opcode, Port, destination};
use ocube_config::{Diagnostic, Place, Result};
use std::collections::VecDeque;

/// It carries one token each time that its part of the graph runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wire(usize);

#[derive(Clone, Copy)]
enum Consumer {
    Port(u32),
    /// Another wire, which the branches of a choice share.
    Merge(Wire),
}

struct Net {
    consumers: Vec<Consumer>,
    /// The destinations that each of its producers has for it.
    room: usize,
    origin: Place,
    /// Known once it has been given the copies that it needs.
    destinations: Option<Vec<u32>>,
}

/// What a field of an instruction's destinations is for.
#[derive(Clone, Copy)]
enum Field {
    Unused,
    Wire(Wire),
    Offset(u32),
}

#[derive(Default)]
pub struct Wiring {
    instructions: Vec<(Instruction, [Field; 2])>,
    origins: Vec<Place>,
    nets: Vec<Net>,
}

impl Wiring {
    pub fn add(&mut self, instruction: Instruction, origin: &Place) -> usize {
        self.instructions.push((instruction, [Field::Unused; 2]));
        self.origins.push(origin.clone());
        self.instructions.len() - 1
    }

    /// Refuses a program that has outgrown the code store, at the line that made it do so.
    pub fn require_room(&self) -> Result<()> {
        let title = format!("a program may have {MOST_INSTRUCTIONS} instructions");
        let excess = self.origins.get(MOST_INSTRUCTIONS);
        excess.map_or(Ok(()), |line| {
            Err(Diagnostic::bad_input(title).at(line, "this makes one too many"))
        })
    }

    /// Its producers have `room` for so many of its consumers, and copies reach the rest.
    pub fn wire(&mut self, room: usize, origin: &Place) -> Wire {
        self.nets.push(Net {
            consumers: Vec::new(),
            room,
            origin: origin.clone(),
            destinations: None,
        });
        Wire(self.nets.len() - 1)
    }

    /// Gives a wire the instruction's destinations from `field` on.
    pub fn drive(&mut self, instruction: usize, field: usize, wire: Wire) {
        self.instructions[instruction].1[field] = Field::Wire(wire);
    }

    /// For a store or a send, in place of a second destination.
    pub fn offset(&mut self, instruction: usize, offset: u32) {
        self.instructions[instruction].1[1] = Field::Offset(offset);
    }

    pub fn feed(&mut self, wire: Wire, instruction: usize, port: Port) {
        self.nets[wire.0]
            .consumers
            .push(Consumer::Port(destination(instruction, port)));
    }

    pub fn merge(&mut self, wire: Wire, into: Wire) {
        self.nets[wire.0].consumers.push(Consumer::Merge(into));
    }

    pub fn is_consumed(&self, wire: Wire) -> bool {
        !self.nets[wire.0].consumers.is_empty()
    }

    /// The next instruction's number.
    pub fn count(&self) -> usize {
        self.instructions.len()
    }

    pub fn finish(mut self, slots: u32) -> Result<(Code, Vec<Place>)> {
        for index in 0..self.instructions.len() {
            for (field, purpose) in self.instructions[index].1.into_iter().enumerate() {
                let values = match purpose {
                    Field::Unused => continue,
                    Field::Offset(offset) => vec![offset],
                    Field::Wire(wire) => self.destinations(wire),
                };
                self.instructions[index].0.destinations[field..][..values.len()]
                    .copy_from_slice(&values);
            }
            self.require_room()?;
        }
        let instructions = self.instructions.into_iter().map(|it| it.0).collect();
        Ok((
            Code {
                instructions,
                slots: slots.next_power_of_two(),
            },
            self.origins,
        ))
    }

    /// Adds a balanced tree of copies, if the wire has more consumers than room.
    fn destinations(&mut self, wire: Wire) -> Vec<u32> {
        if let Some(known) = &self.nets[wire.0].destinations {
            return known.clone();
        }
        let mut ports = VecDeque::new();
        for consumer in self.nets[wire.0].consumers.clone() {
            match consumer {
                Consumer::Port(port) => ports.push_back(port),
                Consumer::Merge(merged) => ports.extend(self.destinations(merged)),
            }
        }
        let Net { room, origin, .. } = &self.nets[wire.0];
        let (room, origin) = (*room, origin.clone());
        while ports.len() > room {
            let mut copy = Instruction::with_literal(Opcode::Copy, 0);
            copy.destinations = [(); 2].map(|()| ports.pop_back().expect("there is room for one"));
            copy.destinations.reverse();
            ports.push_front(destination(self.add(copy, &origin), Port::Left));
        }
        self.nets[wire.0].destinations.insert(ports.into()).clone()
    }
}
