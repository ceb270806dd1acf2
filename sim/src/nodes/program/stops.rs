//! Says why a processor has stopped, or what it is doing if it has not.

use super::backtrace::Backtrace;
use super::cpus::{Cpus, DEVICES, SP};
use super::instruction::Instruction;
use super::naming::Naming;
use super::symbols::Symbols;
use super::waits;
use ocube_config::text::bytes;
use ocube_engine::Engine;
use std::ops::Range;

const CLASS_BYTES: u32 = 0x20;
const DMA_WORDS: Range<u32> = DEVICES + 0x20..DEVICES + 0x60;
const COPROCESSOR_WORDS: Range<u32> = DEVICES + 0x80..DEVICES + 0x100;

const CLEAR_MTVEC: u32 = 0x3050_1073;

/// A store below this is surely through a null pointer with an offset.
const NULL_BYTES: u32 = 1024;

const REGISTER_NAMES: &str = "zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 \
    s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    Halted(u32),
    Trapped,
}

impl Stop {
    pub fn of(cpus: Cpus, engine: &dyn Engine, node: u32) -> Self {
        match cpus.read(engine, node, "halted") {
            1 => Self::Halted(cpus.read(engine, node, "status")),
            _ => Self::Trapped,
        }
    }
}

/// The processors in one cycle, with the names that their program gives to places.
pub(super) struct Scene<'a> {
    cpus: Cpus<'a>,
    engine: &'a dyn Engine,
    pub symbols: Symbols<'a>,
}

impl<'a> Scene<'a> {
    pub fn new(cpus: Cpus<'a>, engine: &'a dyn Engine) -> Self {
        Self {
            cpus,
            engine,
            symbols: Symbols::of(&cpus.processor.file),
        }
    }

    pub fn naming(&self) -> Naming {
        self.cpus.naming()
    }

    /// As a predicate. A processor with no stop is running.
    pub fn describe(&self, node: u32, stop: Option<Stop>) -> String {
        match stop {
            Some(Stop::Halted(status)) => format!("halted with status {}", status as i32),
            Some(Stop::Trapped) => match self.failure(node) {
                Some(failure) => self.placed(node, failure),
                None => format!("{}, {}", self.trap(node), self.exact_place(node)),
            },
            None => match waits::describe(self.cpus, self.engine, node) {
                Some(wait) => self.placed(node, wait),
                None => format!("is {}", self.exact_place(node)),
            },
        }
    }

    /// Likewise for one that is known never to go on.
    pub fn describe_stuck(&self, node: u32) -> String {
        let wait = waits::describe(self.cpus, self.engine, node);
        self.placed(node, wait.unwrap_or("loops for ever".into()))
    }

    /// The backtrace and the registers of a node that has trapped, as lines that follow others.
    pub fn details(&self, node: u32) -> String {
        let calls = self.backtrace(node).lines();
        let names = REGISTER_NAMES.split(' ');
        let values = names.zip(self.cpus.registers(self.engine, node)).skip(1);
        let values = Vec::from_iter(values.map(|(name, value)| format!("{name:>3} {value:08x}")));
        let rows = values.chunks(6).map(|row| row.join("  "));
        let rows = rows.filter(|_| self.failure(node).is_none()).collect();
        let section = |(heading, lines): (_, Vec<String>)| {
            (!lines.is_empty()).then(|| {
                format!(
                    "\n  {heading} of {}:\n    {}",
                    self.naming().name(node),
                    lines.join("\n    ")
                )
            })
        };
        [("backtrace", calls), ("registers", rows)]
            .into_iter()
            .filter_map(section)
            .collect()
    }

    fn backtrace(&self, node: u32) -> Backtrace {
        Backtrace::of(self.cpus, &self.symbols, self.engine, node)
    }

    fn at_pc(&self, node: u32) -> String {
        format!("at pc {:#010x}", self.cpus.pc(self.engine, node))
    }

    fn exact_place(&self, node: u32) -> String {
        let place = self.backtrace(node).place();
        self.at_pc(node) + &place.map_or(String::new(), |it| format!(", {it}"))
    }

    pub fn place(&self, node: u32) -> String {
        self.backtrace(node)
            .place()
            .unwrap_or_else(|| self.at_pc(node))
    }

    fn placed(&self, node: u32, predicate: String) -> String {
        format!("{predicate}, {}", self.place(node))
    }

    /// The library ends a run with a note, `csrw mtvec, zero` and `ebreak`.
    fn failure(&self, node: u32) -> Option<String> {
        let before = self.cpus.pc(self.engine, node).wrapping_sub(4);
        let is_break = self.cpus.read(self.engine, node, "core.control.mcause") == 3
            && self.cpus.word(self.engine, node, before) == CLEAR_MTVEC;
        self.cpus
            .notes(self.engine, node)
            .pop()
            .filter(|_| is_break)
    }

    fn trap(&self, node: u32) -> String {
        let Self { cpus, engine, .. } = *self;
        let read = |path| cpus.read(engine, node, path);
        let guard = |path| {
            if cpus.processor.guard.is_some() {
                read(path)
            } else {
                0
            }
        };
        let (code_end, limit) = (guard("guard_0.code_end"), guard("guard_0.stack_limit"));
        let (pc, address) = (cpus.pc(engine, node), read("core.control.mtval"));
        let has_overflowed = limit > 0 && (cpus.registers(engine, node)[SP] as i32) < limit as i32;

        match read("core.control.mcause") {
            0 => "jumped to an address that is not a multiple of 4".into(),
            1 => "jumped or ran past the end of memory".into(),
            2 if pc == 0 && code_end > 0 => "called or returned through a null pointer".into(),
            2 if !cpus.share_memory() && Instruction(cpus.word(engine, node, pc)).needs_shared_memory() => {
                "met an atomic instruction or a cache command, which it lacks (`--machine cluster` has them)".into()
            }
            2 => format!(
                "met the illegal instruction {:#010x}",
                cpus.word(engine, node, pc)
            ),
            3 => "met `ebreak`".into(),
            5 | 7 if has_overflowed && cpus.cores > 1 => {
                "had a stack overflow (raise `ocube_stack_bytes` if the program defines it, and otherwise `node.memory`)".into()
            }
            5 | 7 if has_overflowed => format!(
                "had a stack overflow, with {} of `node.memory` above its heap",
                bytes((cpus.bytes - limit).into())
            ),
            7 if address >= DEVICES && cpus.instruction(engine, node).is_atomic() => {
                format!("used an atomic instruction on the device word {address:#010x}")
            }
            5 | 7 if COPROCESSOR_WORDS.contains(&address) && cpus.classes > 0 => {
                "used a coprocessor, but has none (`--machine star-t` has one)".into()
            }
            5 | 7 if DMA_WORDS.contains(&address) && cpus.classes == 0 => {
                "used the DMA engines, as MPI does, but has a coprocessor in their place".into()
            }
            4 | 5 if address < cpus.processor.guard.unwrap_or(0) => {
                format!("loaded through a null pointer, from {address:#010x}")
            }
            6 | 7 if address < NULL_BYTES.min(code_end) => {
                format!("stored through a null pointer, to {address:#010x}")
            }
            4 | 6 if cpus.instruction(engine, node).is_atomic() => {
                format!("used an atomic instruction on the misaligned address {address:#010x}")
            }
            4 => format!("loaded from the misaligned address {address:#010x}"),
            5 => format!("loaded from the bad address {address:#010x}"),
            6 => format!("stored to the misaligned address {address:#010x}"),
            7 if address < code_end => {
                format!(
                    "stored into its code or constants at {address:#010x}, perhaps through a null pointer"
                )
            }
            7 => refused_store(address, cpus.classes),
            11 => "met `ecall` with no handler".into(),
            _ => "was interrupted with no handler".into(),
        }
    }
}

fn refused_store(address: u32, classes: u32) -> String {
    let offset = address.wrapping_sub(DEVICES);
    match offset % CLASS_BYTES {
        _ if !(1..=classes).contains(&(offset / CLASS_BYTES)) => {
            format!("stored to the bad address {address:#010x}")
        }
        0 => "tried to send from an address that is misaligned or outside memory".into(),
        4 => "tried to send to a node that does not exist".into(),
        8 => "tried to send more than 65,535 words".into(),
        12 => "placed a ring outside memory, or not at a multiple of 1,024".into(),
        _ => format!("stored to part of a device's word, at {address:#010x}"),
    }
}
