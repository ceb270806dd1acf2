//! Decides which state is kept as slices and which as words, and what the gates must compute.
//!
//! Logic is cheapest on slices. Data that only passes from one RAM, register or port to another is
//! cheapest as words, moved in the few lanes that are enabled. Whichever bits of such a word the
//! logic reads are mirrored in slices too.

use super::graph::{Bit, Graph};
use super::slicer::{Choices, Slicer, View};
use crate::lanes::many::program::Field;
use ocube_netlist::ir::{NodeId, mask};
use ocube_netlist::{Driver, Place};

/// Moving a word costs about as much as mirroring this many bits.
const MOVE_COST: usize = 12;

/// And a bit that is mirrored as much as this many gates.
const GATES_PER_MIRRORED_BIT: usize = 4;

/// Bits that matter only in lanes where `enable` holds.
pub(super) struct Goal {
    pub enable: Bit,
    pub bits: Vec<Bit>,
    /// The state that `bits` replace. It is empty for a port.
    pub targets: Vec<Bit>,
    pub stage: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Access {
    Read { ram: usize, word: usize },
    Write { ram: usize },
    Load { word: usize },
}

/// Something that is done lane by lane. The bits of its goal are its address, then any mask,
/// the condition for each field, and then the value that it takes where none of those holds, if there is one.
pub(super) struct Port {
    pub access: Access,
    pub fields: Vec<Field>,
}

pub(super) struct Forms {
    /// The state that is kept as words.
    pub words: Vec<Place>,
    pub ports: Vec<Port>,
    /// One for each port, then one for each register that is kept as slices.
    pub goals: Vec<Goal>,
    /// The stage of the ports that work at the edge. Those before it are for reads within the
    /// cycle, and the one after it for registers.
    pub edge_stage: usize,
}

/// When a register changes, and what it may then become.
struct Update {
    enable: Bit,
    choices: Choices,
}

impl Forms {
    /// `exported` are bits that must be in slices, and a row has `width` words of 64 lanes.
    pub fn choose(slicer: &mut Slicer, drivers: &[Driver], exported: &[Bit], width: usize) -> Self {
        let module = slicer.module;
        let updates: Vec<_> = (0..module.registers.len())
            .map(|index| Update::of(slicer, index))
            .collect();
        let mut words: Vec<Place> = (0..module.rams.len()).map(Place::RamData).collect();
        let is_wide_port = |&index: &usize| {
            matches!(drivers[index], Driver::External) && module.inputs[index].width > 1
        };
        words.extend((0..drivers.len()).filter(is_wide_port).map(Place::Input));
        // So few lanes do not repay the branches of a move, however many gates it saves.
        if width == 1 {
            return Self::with(slicer, &updates, words);
        }
        let mut left: Vec<usize> = (0..updates.len())
            .filter(|&index| updates[index].enable != Bit::TRUE)
            .collect();
        loop {
            let from_word = |&(_, view): &_| field(slicer, &words, view).is_some();
            let found = left.extract_if(.., |&mut index| {
                updates[index].choices.iter().any(from_word)
            });
            let found: Vec<Place> = found.map(Place::Register).collect();
            if found.is_empty() {
                break;
            }
            words.extend(found);
        }

        // Trying every such register as a word shows which bits are mirrored in any case.
        let trial = Self::with(slicer, &updates, words.clone());
        let roots = (trial.goals.iter()).flat_map(|goal| goal.bits.iter().chain([&goal.enable]));
        let uses = Graph::uses(&slicer.graph.gates, roots.chain(exported).copied());
        let mirrored = |bits: &[Bit]| bits.iter().filter(|bit| uses[bit.node()] > 0).count();
        words.retain(|&place| {
            let Place::Register(index) = place else {
                return true;
            };
            let (own, choices) = (&slicer.state[&place], &updates[index].choices);
            let sources = choices.iter().filter_map(|&(_, view)| {
                let word = field(slicer, &trial.words, view)?.word;
                let bits = &slicer.state[&trial.words[word]][view.offset as usize..];
                Some(view.width as usize - mirrored(&bits[..view.width as usize]))
            });
            let (count, unmirrored) = sources.fold((0, 0), |(n, sum), bits| (n + 1, sum + bits));
            let gathered = if count < choices.len() { own.len() } else { 0 };
            MOVE_COST + mirrored(own) + gathered
                < unmirrored + count * own.len() / GATES_PER_MIRRORED_BIT
        });
        Self::with(slicer, &updates, words)
    }

    fn with(slicer: &mut Slicer, updates: &[Update], words: Vec<Place>) -> Self {
        let module = slicer.module;
        let levels = module.read_levels().expect("loops have been refused");
        let edge_stage = levels.iter().flatten().max().map_or(0, |last| last + 1);
        let mut forms = Self {
            edge_stage,
            words,
            ports: Vec::new(),
            goals: Vec::new(),
        };
        for (index, ram) in module.rams.iter().enumerate() {
            let [read, read_address, write, write_address] =
                [ram.read, ram.read_address, ram.write, ram.write_address]
                    .map(|node| slicer.bits(node).to_vec());
            let (ram_read, ram_write) = (
                Access::Read {
                    ram: index,
                    word: index,
                },
                Access::Write { ram: index },
            );
            let stage = levels[index].unwrap_or(edge_stage);
            forms.add_port((ram_read, stage), read[0], read_address, Vec::new());
            let mask = (ram.shape.write_mask).map_or(Vec::new(), |mask| slicer.bits(mask).to_vec());
            let choices = slicer.choices(ram.write_data);
            let (fields, bits) = forms.data(slicer, ram.write_data, &choices);
            let bits = [write_address, mask, bits].concat();
            forms.add_port((ram_write, edge_stage), write[0], bits, fields);
        }
        let mut registers = Vec::new();
        for (index, (register, update)) in module.registers.iter().zip(updates).enumerate() {
            let place = Place::Register(index);
            match forms.words.iter().position(|&word| word == place) {
                Some(word) => {
                    let (fields, bits) = forms.data(slicer, register.next, &update.choices);
                    forms.add_port(
                        (Access::Load { word }, edge_stage),
                        update.enable,
                        bits,
                        fields,
                    );
                }
                None => {
                    let nexts = slicer.bits(register.next);
                    let pairs = nexts.iter().zip(&slicer.state[&place]);
                    let (bits, targets) = pairs.filter(|(_, now)| now.node() != 0).unzip();
                    registers.push(Goal {
                        enable: update.enable,
                        bits,
                        targets,
                        stage: edge_stage + 1,
                    });
                }
            }
        }
        forms.goals.extend(registers);
        forms
    }

    fn add_port(
        &mut self,
        (access, stage): (Access, usize),
        enable: Bit,
        bits: Vec<Bit>,
        fields: Vec<Field>,
    ) {
        self.ports.push(Port { access, fields });
        self.goals.push(Goal {
            enable,
            bits,
            targets: Vec::new(),
            stage,
        });
    }

    /// The choices of `node` that are words, and the bits that go with them in a port's goal.
    fn data(&self, slicer: &mut Slicer, node: NodeId, choices: &Choices) -> (Vec<Field>, Vec<Bit>) {
        let (mut fields, mut bits, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for &(condition, view) in choices {
            match field(slicer, &self.words, view) {
                Some(field) => {
                    fields.push(field);
                    bits.push(condition);
                }
                None => others.push((condition, view)),
            }
        }
        match fields.is_empty() {
            true => bits.extend(&*slicer.bits(node)),
            false => bits.extend(slicer.chosen(&others, slicer.module[node].width)),
        }
        (fields, bits)
    }
}

impl Update {
    fn of(slicer: &mut Slicer, index: usize) -> Self {
        let register = &slicer.module.registers[index];
        let mut choices = slicer.choices(register.next);
        let is_itself = |(_, view): &mut (Bit, View)| {
            slicer.place(view.node) == Some(Place::Register(index)) && view.width == register.width
        };
        let held = choices.extract_if(.., is_itself).next();
        Self {
            enable: held.map_or(Bit::TRUE, |(condition, _)| !condition),
            choices,
        }
    }
}

/// Where a view lies, if it is within one of `words`.
pub(super) fn field(slicer: &Slicer, words: &[Place], view: View) -> Option<Field> {
    let place = slicer.place(view.node)?;
    Some(Field {
        word: words.iter().position(|&word| word == place)?,
        shift: view.offset,
        mask: mask(view.width),
    })
}
