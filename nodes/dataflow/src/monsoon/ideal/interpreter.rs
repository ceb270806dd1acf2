//! What one token does. Continuations are those of a single node with a great many frames.

use super::cells::{Cells, MOST_CELLS, Request};
use crate::listing::listing;
use crate::memory::Operation;
use crate::monsoon::arithmetic::compute;
use crate::monsoon::code::{Mode, Opcode, Port, destination};
use crate::monsoon::graph::Program;
use ocube_sim::{Ending, Outcome};

const MOST_FRAMES: u32 = 1 << 18;
const MOST_SLOTS: u32 = 1 << 25;

/// A continuation and a value.
pub type Token = (u32, u32);

pub struct Interpreter<'a> {
    program: &'a Program,
    destination_bits: u32,
    pub tokens: Vec<Token>,
    pub cells: Cells,
    allocated: u32,
    /// Of every frame that has been used. Each is a word, and whether that waits for its partner.
    slots: Vec<(u32, bool)>,
    freed: Vec<u32>,
    pub fired: u64,
    pub waiting: u64,
    pub frames: u64,
    pub result: Option<u32>,
}

impl<'a> Interpreter<'a> {
    pub fn new(program: &'a Program, stored: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut cells = Cells::default();
        stored.for_each(|(address, value)| *cells.at(address) = (value, true));
        Self {
            program,
            destination_bits: program.code.destination_bits(),
            tokens: vec![(destination(1, Port::Left), 0)],
            cells,
            allocated: 0,
            slots: vec![(0, false); program.code.slots as usize],
            freed: Vec::new(),
            fired: 0,
            waiting: 0,
            frames: 1,
            result: None,
        }
    }

    pub fn take(&mut self, (tag, value): Token) -> Result<(), Ending> {
        let (program, frame) = (self.program, tag >> self.destination_bits);
        let home = frame << self.destination_bits;
        let index = (tag - home) as usize >> 1;
        let stop = |outcome, predicate: &str| {
            Ending::new(outcome, format!("{}, {predicate}", program.line(index)))
        };
        let stray = || {
            Ending::new(
                Outcome::Fault,
                "`apply` was given a value that is no entry".into(),
            )
        };
        let it = program.code.instructions.get(index).ok_or_else(stray)?;
        let slot = self
            .slots
            .get_mut(frame as usize * program.code.slots as usize + it.slot as usize)
            .ok_or_else(stray)?;
        let other = match it.mode {
            Mode::Literal => it.literal,
            Mode::Kept => slot.0,
            Mode::Pair if slot.1 => {
                (slot.1, self.waiting) = (false, self.waiting - 1);
                slot.0
            }
            Mode::Pair => {
                (*slot, self.waiting) = ((value, true), self.waiting + 1);
                return Ok(());
            }
        };
        self.fired += 1;
        let [left, right] = if tag & 1 == Port::Left as u32 {
            [value, other]
        } else {
            [other, value]
        };
        let mut result = compute(it.opcode, left, right)
            .ok_or_else(|| stop(Outcome::Fault, "divides by zero"))?;
        let [mut first, mut second] = it.destinations;
        match it.opcode {
            Opcode::Keep => slot.0 = value,
            Opcode::Switch if right == 0 => first = 0,
            Opcode::Split if (left as i32) < 0 => first = 0,
            Opcode::Switch | Opcode::Split => second = 0,
            Opcode::Continuation => result = home | left,
            Opcode::Allocate if (left as i32) < 0 => {
                return Err(stop(
                    Outcome::Fault,
                    &format!("asks for {} words", left as i32),
                ));
            }
            Opcode::Allocate if left > MOST_CELLS - self.allocated => {
                return Err(stop(
                    Outcome::Exhausted,
                    &format!(
                        "asks for {left} words, and too few are left of the ideal machine's {MOST_CELLS}"
                    ),
                ));
            }
            Opcode::Allocate => (result, self.allocated) = (self.allocated, self.allocated + left),
            Opcode::Free => {
                self.freed.push(frame);
                self.frames -= 1;
            }
            Opcode::Fault => return Err(stop(Outcome::Fault, &program.predicate(index, left))),
            Opcode::Finish => self.result = Some(left),
            Opcode::Send => {
                self.tokens.push((left.wrapping_add(second), right));
                (result, second) = (right, 0);
            }
            Opcode::Frame | Opcode::LocalFrame => {
                let most = self.most_frames();
                let none = || {
                    format!(
                        "finds all {most} frames of the ideal machine in use; bound a loop, or look for recursion that does not end"
                    )
                };
                result = self
                    .vacant_frame()
                    .ok_or_else(|| stop(Outcome::Exhausted, &none()))?
                    << self.destination_bits;
            }
            opcode if opcode.has_reply() => {
                let address = match opcode {
                    Opcode::Store | Opcode::Write | Opcode::Put => left.wrapping_add(second),
                    _ => left.wrapping_add(right),
                };
                let request = Request {
                    opcode,
                    address,
                    instruction: index,
                    continuation: if first == 0 { 0 } else { home | first },
                };
                let reply = |continuation, value| {
                    self.tokens
                        .extend((continuation != 0).then_some((continuation, value)))
                };
                return (self.cells.serve(request, right, reply)).map_err(|predicate| {
                    Ending::new(
                        Outcome::Fault,
                        format!("{}, {predicate}", self.describe(request)),
                    )
                });
            }
            _ => {}
        }
        self.tokens.extend(
            [first, second]
                .into_iter()
                .filter(|&it| it != 0)
                .map(|it| (home | it, result)),
        );
        Ok(())
    }

    fn most_frames(&self) -> u32 {
        (1 << (31 - self.destination_bits))
            .min(MOST_FRAMES)
            .min(MOST_SLOTS / self.program.code.slots)
    }

    fn vacant_frame(&mut self) -> Option<u32> {
        let slots = self.program.code.slots as usize;
        let frame = self
            .freed
            .pop()
            .unwrap_or((self.slots.len() / slots) as u32);
        self.slots.resize(
            self.slots.len().max((frame as usize + 1) * slots),
            (0, false),
        );
        self.frames += 1;
        (frame < self.most_frames()).then_some(frame)
    }

    fn describe(&self, request: Request) -> String {
        let name = Operation::of_tag(request.opcode as u32).name();
        format!(
            "the `{name}` of address {} at {}",
            request.address as i32,
            self.program.line(request.instruction)
        )
    }

    pub fn waiting_reads(&self) -> Option<String> {
        let reads = self.cells.waiting.values().flatten().copied();
        listing(
            ["read still waits", "reads still wait"],
            reads,
            |it| it.instruction,
            |it| self.describe(it),
        )
    }
}
