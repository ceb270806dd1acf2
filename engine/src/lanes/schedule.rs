//! Orders a program's operations into runs of one sort, and gives their results slots.
//!
//! A register's new value is written straight over the old one, after the old one's last reader.
//! Where that cannot be arranged, it goes to a temporary and is copied later.

use super::select::{Operation, Program, Value, ValueId};
use super::slot::{Allocator, Size, Slot};
use super::tape::{Opcode, RamPorts, Run, Step, Tape};
use ocube_netlist::ir::{Module, mask};
use std::collections::{BTreeMap, BTreeSet, HashMap};

type Sort = (Opcode, Size);

pub(super) fn schedule(program: Program, module: &Module, allocator: &mut Allocator) -> Tape {
    let mut scheduler = Scheduler::new(program, module, allocator);
    let mut sort = None;
    while scheduler.pending > 0 {
        match scheduler.next(sort) {
            Some(id) if scheduler.may_overwrite(id) => {
                sort = Some(scheduler.sort(id));
                scheduler.emit(id);
            }
            Some(id) => scheduler.hold_back(id),
            None => scheduler.break_cycle(),
        }
    }
    Tape {
        block_bytes: scheduler.allocator.end as usize,
        ..scheduler.tape
    }
}

struct Scheduler<'a> {
    program: Program,
    module: &'a Module,
    allocator: &'a mut Allocator,
    /// The operations still to be emitted.
    pending: usize,
    /// Those whose operands exist.
    ready: HashMap<Sort, BTreeSet<ValueId>>,
    /// Ready ones that would overwrite a value too soon, by that value.
    held_back: BTreeMap<ValueId, ValueId>,
    /// For a value that does not exist yet, the operations that use it.
    waiting: HashMap<ValueId, Vec<ValueId>>,
    /// For each value: where it is once it exists, its uses still to come, and the state it
    /// replaces.
    offsets: Vec<Option<u32>>,
    uses: Vec<usize>,
    targets: Vec<Option<Slot>>,
    /// The value that reads each state slot.
    old_values: HashMap<Slot, ValueId>,
    /// Temporaries that are free again, by size. The last is the likeliest to be in the cache.
    free: HashMap<Size, Vec<u32>>,
    tape: Tape,
}

impl<'a> Scheduler<'a> {
    fn new(mut program: Program, module: &'a Module, allocator: &'a mut Allocator) -> Self {
        let (stores, values) = (
            std::mem::take(&mut program.stores),
            std::mem::take(&mut program.values),
        );
        let (pending, ready, held_back, waiting, offsets, uses, targets, old_values, free, tape) =
            Default::default();
        let mut scheduler = Self {
            program,
            module,
            allocator,
            pending,
            ready,
            held_back,
            waiting,
            offsets,
            uses,
            targets,
            old_values,
            free,
            tape,
        };
        for value in values {
            scheduler.add(value, None);
        }
        for (value, slot) in stores {
            match scheduler.program.values[value] {
                Value::Computed(_) if scheduler.targets[value].is_none() => {
                    scheduler.targets[value] = Some(slot)
                }
                _ => scheduler.store_copy(value, slot),
            }
        }
        scheduler
    }

    fn add(&mut self, value: Value, target: Option<Slot>) {
        let id = self.program.values.len();
        self.offsets.push(match value {
            Value::State(slot) => {
                self.old_values.insert(slot, id);
                Some(slot.offset)
            }
            Value::Constant(size, constant) => {
                let slot = Slot {
                    offset: self.allocator.reserve(size),
                    size,
                    width: size.bits(),
                };
                self.tape.constants.push((slot, constant));
                Some(slot.offset)
            }
            Value::Computed(ref operation) => {
                for &operand in &operation.operands {
                    self.uses[operand] += 1;
                    self.waiting.entry(operand).or_default().push(id);
                }
                self.pending += 1;
                None
            }
        });
        self.program.values.push(value);
        self.uses.push(0);
        self.targets.push(target);
        if self.offsets[id].is_none() {
            self.consider(id);
        }
    }

    fn consider(&mut self, id: ValueId) {
        if self.has_operands(id) {
            self.ready.entry(self.sort(id)).or_default().insert(id);
        }
    }

    /// Takes the first ready operation of the `preferred` sort, or else the first of any.
    fn next(&mut self, preferred: Option<Sort>) -> Option<ValueId> {
        let firsts = self
            .ready
            .iter()
            .filter_map(|(&sort, ids)| Some((sort, *ids.first()?)));
        let (sort, _) = firsts.min_by_key(|&(sort, id)| (Some(sort) != preferred, id))?;
        self.ready.get_mut(&sort)?.pop_first()
    }

    fn hold_back(&mut self, id: ValueId) {
        let slot = self.targets[id].expect("it would overwrite something");
        self.held_back.insert(self.old_values[&slot], id);
    }

    fn store_copy(&mut self, value: ValueId, slot: Slot) {
        self.add(Value::Computed(self.program.copy_of(value)), Some(slot));
    }

    fn operation(&self, id: ValueId) -> &Operation {
        match &self.program.values[id] {
            Value::Computed(operation) => operation,
            _ => unreachable!("only operations are pending"),
        }
    }

    fn sort(&self, id: ValueId) -> Sort {
        (self.operation(id).opcode, self.operation(id).size)
    }

    fn has_operands(&self, id: ValueId) -> bool {
        self.operation(id)
            .operands
            .iter()
            .all(|&operand| self.offsets[operand].is_some())
    }

    /// Whether nothing else still needs the state that this operation replaces.
    fn may_overwrite(&self, id: ValueId) -> bool {
        let Some(&old) = self.targets[id].and_then(|slot| self.old_values.get(&slot)) else {
            return true;
        };
        let operation = self.operation(id);
        let own_uses = operation
            .operands
            .iter()
            .filter(|&&operand| operand == old)
            .count();
        self.uses[old]
            == if operation.opcode.works_in_place() {
                own_uses
            } else {
                0
            }
    }

    /// Every ready operation waits for a reader that cannot run yet. Sends one through a temporary.
    fn break_cycle(&mut self) {
        // The copies that this makes come last, so each original gets its turn first.
        let stuck = self
            .held_back
            .iter()
            .filter(|&(_, &id)| self.operation(id).opcode != Opcode::Ram)
            .min_by_key(|&(_, &id)| id);
        let (&old, &id) =
            stuck.expect("RAMs use copies of read registers, so they never wait for each other");
        let slot = self.targets[id]
            .take()
            .expect("it waits to overwrite something");
        self.held_back.remove(&old);
        self.consider(id);
        self.store_copy(id, slot);
    }

    fn emit(&mut self, id: ValueId) {
        self.pending -= 1;
        let (
            Operation {
                opcode,
                size,
                operands,
                k,
                mask,
            },
            result,
        ) = (self.operation(id).clone(), self.program.values[id].size());
        let to = match self.targets[id] {
            Some(slot) => slot.offset,
            None => self
                .free
                .entry(result)
                .or_default()
                .pop()
                .unwrap_or_else(|| self.allocator.reserve(result)),
        };
        self.offsets[id] = Some(to);
        let step = if opcode == Opcode::Ram {
            self.tape
                .rams
                .push(self.ram_ports(id, k as usize, &operands));
            Step {
                k: self.tape.rams.len() as u32 - 1,
                ..Step::default()
            }
        } else {
            // The kernel may load an operand that it does not use, so those are `a` again.
            let [a, b, c] = [0, 1, 2].map(|place| {
                self.slot(*operands.get(place).unwrap_or(&operands[0]))
                    .offset
            });
            Step {
                to,
                a,
                b,
                c,
                k,
                mask,
            }
        };
        self.tape.steps.push(step);
        match self.tape.runs.last_mut() {
            Some(run) if (run.opcode, run.size) == (opcode, size) => run.steps += 1,
            _ => self.tape.runs.push(Run {
                opcode,
                size,
                steps: 1,
            }),
        }
        for user in self.waiting.remove(&id).unwrap_or_default() {
            self.consider(user);
        }
        for operand in operands {
            self.uses[operand] -= 1;
            if let Some(overwriter) = self.held_back.remove(&operand) {
                self.consider(overwriter);
            }
            if self.uses[operand] == 0
                && self.targets[operand].is_none()
                && matches!(self.program.values[operand], Value::Computed(_))
            {
                let slot = self.slot(operand);
                self.free.entry(slot.size).or_default().push(slot.offset);
            }
        }
    }

    fn slot(&self, id: ValueId) -> Slot {
        let size = self.program.values[id].size();
        Slot {
            offset: self.offsets[id].expect("it has been computed"),
            size,
            width: size.bits(),
        }
    }

    fn ram_ports(&self, id: ValueId, ram: usize, ports: &[ValueId]) -> RamPorts {
        RamPorts {
            first_word: self.module.rams[..ram].iter().map(|ram| ram.words()).sum(),
            address_mask: mask(self.module.rams[ram].address_bits),
            read: self.slot(ports[0]),
            read_address: self.slot(ports[1]),
            read_data: self.slot(id),
            write: self.slot(ports[2]),
            write_address: self.slot(ports[3]),
            write_data: self.slot(ports[4]),
        }
    }
}
