//! The calls that a node is in.

use super::cpus::{Cpus, RA, SP};
use super::symbols::{Frame, Symbols};
use addr2line::gimli::{
    BaseAddresses, CfaRule, DebugFrame, RegisterRule, UnwindContext, UnwindSection,
};
use ocube_engine::Engine;
use std::fmt::{self, Display};

/// A runaway recursion has tens of thousands.
const MOST_CALLS: usize = 24;

const T0: usize = 5;

pub(super) struct Backtrace {
    /// The innermost first, and none beyond `main`.
    frames: Vec<Frame>,
    /// Those before it are the libraries'.
    first_own: usize,
    is_cut: bool,
}

impl Backtrace {
    pub fn of(cpus: Cpus, symbols: &Symbols, engine: &dyn Engine, node: u32) -> Self {
        let (mut pc, mut registers) = (cpus.pc(engine, node), cpus.registers(engine, node));
        let word = |address| cpus.word(engine, node, address);
        // A wild jump leaves the way back where the call put it.
        if pc == 0 || pc >= cpus.bytes {
            pc = registers[RA].wrapping_sub(4);
        }
        let (mut frames, mut is_cut) = (Vec::new(), false);
        for depth in 1.. {
            frames.extend(
                symbols
                    .frames_at(pc)
                    .into_iter()
                    .filter(|_| pc < cpus.bytes),
            );
            let caller = caller(symbols, pc, &mut registers, word);
            let Some(caller) = caller.filter(|_| symbols.name_at(pc) != Some("main")) else {
                break;
            };
            pc = caller;
            is_cut = depth == MOST_CALLS;
            if is_cut {
                break;
            }
        }
        let library_end = cpus.boot().map_or(0, |it| it.library_end);
        let is_own = |frame: &Frame| frame.address >= library_end && !frame.is_provided;
        Self {
            first_own: frames.iter().position(is_own).unwrap_or(0),
            frames,
            is_cut,
        }
    }

    /// The program's own innermost function, and what it has called in a library.
    pub fn place(&self) -> Option<String> {
        let own = self
            .frames
            .get(self.first_own)
            .filter(|it| it.function.is_some())?;
        let called = self.frames[..self.first_own].last();
        Some(match called.and_then(|it| it.function.as_ref()) {
            Some(called) => format!("in {called}, called from {own}"),
            None => format!("in {own}"),
        })
    }

    /// A line for each frame, or for each run of equal ones, but none for a library's inner calls.
    /// None at all if the program has no symbols.
    pub fn lines(&self) -> Vec<String> {
        let line = |run: &[Frame]| match run.len() {
            1 => run[0].to_string(),
            count => format!("{}, {count} times", run[0]),
        };
        let runs = (self.frames[self.first_own.saturating_sub(1)..])
            .chunk_by(|a, b| (&a.function, &a.line) == (&b.function, &b.line))
            .filter(|_| self.place().is_some());
        let rest = self.is_cut.then(|| "and further calls".into());
        runs.map(line).chain(rest).collect()
    }
}

impl Display for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.function {
            Some(function) => formatter.write_str(function)?,
            None => write!(formatter, "{:#010x}", self.address)?,
        }
        match &self.line {
            Some((file, line)) => write!(formatter, " ({file}:{line})"),
            None => Ok(()),
        }
    }
}

/// The address of the call, with `registers` restored to what they were there.
fn caller(
    symbols: &Symbols,
    pc: u32,
    registers: &mut [u32; 32],
    word: impl Fn(u32) -> u32,
) -> Option<u32> {
    // libgcc's routines that save registers have no tables. Each first lowers `sp`, and returns by `t0`.
    if let Some((start, name)) = symbols.function_at(pc).map(|it| symbols.functions[it])
        && name.starts_with("__riscv_save_")
    {
        let lowered = if pc > start {
            word(start) as i32 >> 20
        } else {
            0
        };
        registers[SP] = registers[SP].wrapping_sub(lowered as u32);
        return registers[T0].checked_sub(4);
    }
    let (section, bases) = (&symbols.unwinding, BaseAddresses::default());
    let entry = (section.fde_for_address(&bases, pc.into(), DebugFrame::cie_from_offset)).ok()?;
    let mut context = UnwindContext::new();
    let row = (entry.unwind_info_for_address(section, &bases, &mut context, pc.into())).ok()?;
    let CfaRule::RegisterAndOffset { register, offset } = *row.cfa() else {
        return None;
    };
    let frame = (registers.get(usize::from(register.0))?).wrapping_add(offset as u32);
    for (register, rule) in row.registers() {
        *registers.get_mut(usize::from(register.0))? = match *rule {
            RegisterRule::Offset(offset) => word(frame.wrapping_add(offset as u32)),
            RegisterRule::Undefined => 0,
            _ => continue,
        };
    }
    registers[SP] = frame;
    let link = entry.cie().return_address_register();
    registers.get(usize::from(link.0))?.checked_sub(4)
}
