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
                    // A request is known by its reply's destination, so two may not share one.
                    Field::Wire(wire)
                        if self.instructions[index].0.opcode.has_reply()
                            && self.is_only_merged(wire) =>
                    {
                        let ports = self.ports(wire);
                        vec![self.copy(wire, &ports)]
                    }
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

    fn is_only_merged(&self, wire: Wire) -> bool {
        matches!(self.nets[wire.0].consumers[..], [Consumer::Merge(_)])
    }

    /// Those of its own consumers, and of the wires that it is merged into.
    fn ports(&mut self, wire: Wire) -> Vec<u32> {
        let consumers = self.nets[wire.0].consumers.clone();
        let ports = |consumer| match consumer {
            Consumer::Port(port) => vec![port],
            Consumer::Merge(merged) => self.destinations(merged),
        };
        consumers.into_iter().flat_map(ports).collect()
    }

    /// A copy of a wire's token to one or two ports.
    fn copy(&mut self, wire: Wire, ports: &[u32]) -> u32 {
        let (mut copy, origin) = (
            Instruction::with_literal(Opcode::Copy, 0),
            self.nets[wire.0].origin.clone(),
        );
        copy.destinations[..ports.len()].copy_from_slice(ports);
        destination(self.add(copy, &origin), Port::Left)
    }

    /// Adds a balanced tree of copies, if the wire has more consumers than room.
    fn destinations(&mut self, wire: Wire) -> Vec<u32> {
        if let Some(known) = &self.nets[wire.0].destinations {
            return known.clone();
        }
        let mut ports = VecDeque::from(self.ports(wire));
        while ports.len() > self.nets[wire.0].room {
            let pair = Vec::from(ports.split_off(ports.len() - 2));
            ports.push_front(self.copy(wire, &pair));
        }
        self.nets[wire.0].destinations.insert(ports.into()).clone()
    }
}
