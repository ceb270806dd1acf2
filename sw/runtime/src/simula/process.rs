//! One turn of one object: its instructions, the room for its stacks, and its faults.

use super::execute::Effort;
use super::extent::Extent;
use super::registers::Transfer;
use super::stack::{SLACK, Stack, Stop};
use super::{Fault, Interpreter, Op, Phase, Registers, steward};
use crate::{Activity, Event, Platform, Refusal, Stint, Turn, Work};

/// The instructions of a turn; and of one while packets wait, each of which needs a step.
const QUANTUM: usize = 256;
const HURRIED_QUANTUM: usize = 16;

/// A stack grows by this much more than it must, and by a quarter of what it has used.
const SPARE: Extent = Extent {
    names: 2,
    words: 12,
};

/// Why an instruction has not been finished.
pub(super) enum Break {
    Stop(Stop),
    /// The turn is over. The instruction is begun again in the next.
    Yield(Activity),
}

impl From<Stop> for Break {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl From<Fault> for Break {
    fn from(fault: Fault) -> Self {
        Self::Stop(fault.into())
    }
}

pub(super) type Went<T = ()> = Result<T, Break>;

pub(super) struct Process<'a, 'code, 'turn, P> {
    pub shared: &'a mut Interpreter<'code>,
    pub turn: &'a mut Turn<'turn, P>,
    pub registers: Registers,
    /// What this turn's time is counted to. A turn serves no more than one letter.
    pub serving: Option<u8>,
    pub has_accepted: bool,
    pub began_line: Option<u16>,
    effort: Effort,
    pub copied: usize,
}

impl<'a, 'code, 'turn, P: Platform> Process<'a, 'code, 'turn, P> {
    pub fn resume(shared: &'a mut Interpreter<'code>, turn: &'a mut Turn<'turn, P>) -> Self {
        Self {
            registers: Registers::read(turn.body().1),
            shared,
            turn,
            serving: None,
            has_accepted: false,
            began_line: None,
            effort: Effort::default(),
            copied: 0,
        }
    }

    pub fn run(mut self) -> Activity {
        let budget = if self.turn.has_packets() {
            HURRIED_QUANTUM
        } else {
            QUANTUM
        };
        let is_new = self.registers.pc == 0;
        match self.turn.take_loss() {
            // A steward does nothing until its caller has the answer, so `NEW` can try another.
            Some(loss) if steward::is_one(loss.target) && !loss.was_acknowledged => {
                self.registers.phase = Phase::Ready;
            }
            Some(loss) => self.fail(Fault::Lost(loss.target)),
            None => {}
        }
        let activity = loop {
            match self.advance(budget) {
                Ok(()) => {}
                Err(Break::Yield(activity)) => break activity,
                Err(Break::Stop(Stop::Fault(fault))) => self.fail(fault),
                Err(Break::Stop(Stop::Grow(needed))) => match self.grow(needed) {
                    Ok(()) => {}
                    Err(Refusal::NotNow) => break Activity::Held,
                    Err(Refusal::Never) => self.fail(Fault::TooBig),
                },
            }
        };
        self.registers.write(self.turn.body().1);
        self.turn
            .charge(Work::Instruction, self.effort.instructions);
        self.turn.charge(Work::Real, self.effort.reals);
        self.turn.charge(Work::Word, self.copied);
        self.turn.note(Event::Ran(Stint {
            object: self.turn.id(),
            class: self.registers.class,
            attribute: self.serving.unwrap_or(self.registers.attribute),
            has_begun: self.has_accepted || is_new && self.registers.pc > 0,
            instructions: self.effort.instructions as u16,
            pc: self.registers.pc,
            began_line: self.began_line,
        }));
        activity
    }

    pub fn stack(&mut self) -> Stack<'_> {
        stack(self.turn, &mut self.registers, &mut self.copied)
    }

    fn advance(&mut self, budget: usize) -> Went {
        match self.registers.phase {
            Phase::Failing => return self.report_fault(),
            Phase::Failed => return Err(Break::Yield(Activity::Blocked)),
            _ if self.registers.transfer == Transfer::Fetching => return self.fetch_piece(),
            _ => {}
        }
        let mut stack = stack(self.turn, &mut self.registers, &mut self.copied);
        let op = stack.execute(self.shared.code, &mut self.effort, budget)?;
        match op.ok_or(Break::Yield(Activity::Executable))? {
            Op::Choose => return self.choose(),
            Op::Accept => self.accept()?,
            Op::Answer => self.answer()?,
            Op::Send(attribute, procedure) => self.call(attribute, procedure, false)?,
            Op::Ask(attribute, procedure) => self.call(attribute, procedure, true)?,
            Op::New(class) => self.create(class)?,
            Op::This => {
                let (id, class) = (self.turn.id(), self.registers.class);
                self.stack().push_all((&[id.0], &[class.into()]));
            }
            Op::Pending(attribute) => {
                let is_pending = self.turn.peek(attribute).is_some();
                self.stack().push(is_pending.into());
            }
            Op::Nodes => {
                let nodes = self.shared.nodes as u32;
                self.stack().push(nodes);
            }
            Op::Flush if self.registers.line_bytes == 0 && self.registers.phase == Phase::Ready => {
            }
            Op::OutImage | Op::Flush => self.send_line()?,
            op => self.write(op)?,
        }
        self.registers.pc += 1;
        Ok(())
    }

    fn grow(&mut self, needed: Extent) -> Result<(), Refusal> {
        let Registers { top, names_top, .. } = self.registers;
        let has = self.stack().headroom();
        let at_least = |wanted: Extent| Extent {
            names: if has.names < needed.names {
                wanted.names
            } else {
                has.names
            },
            words: if has.words < needed.words {
                wanted.words
            } else {
                has.words
            },
        };
        // Near its limit a stack must still grow in strides, since each copies it whole.
        for share in [4, 16, 64, 256, 1024] {
            let roomy = Extent {
                names: needed.names + SPARE.names + names_top / share,
                words: needed.words + SPARE.words + top / share,
            };
            if self.set_headroom(at_least(roomy)).is_ok() {
                return Ok(());
            }
        }
        self.set_headroom(at_least(needed))
    }

    /// Gives back most of the room that a deep call has left.
    pub fn shrink(&mut self) {
        let has = self.stack().headroom();
        if has.names + has.words > 4 * (SPARE.names + SPARE.words) {
            let kept = Extent {
                names: has.names.min(SLACK.names + SPARE.names),
                words: has.words.min(SLACK.words + SPARE.words),
            };
            self.set_headroom(kept).expect("less always fits");
        }
    }

    fn set_headroom(&mut self, room: Extent) -> Result<(), Refusal> {
        let kept = self.registers.pool + Extent::of_words(self.registers.line_words());
        let Extent { names, words } = self.stack().tops() + room + kept;
        self.turn.reshape(names, words, [kept.names, kept.words])?;
        let mut stack = self.stack();
        stack.relink(stack.words.len());
        Ok(())
    }

    /// The words of the fault may cover operands, which nothing will use again.
    fn fail(&mut self, fault: Fault) {
        let stack = self.stack();
        let end = stack.end().words;
        stack.words[end - Fault::WORDS..end].copy_from_slice(&fault.words());
        self.registers.phase = Phase::Failing;
    }

    fn report_fault(&mut self) -> Went {
        let stack = self.stack();
        let fault = stack.words[..stack.end().words].last_chunk();
        let fault: [u32; Fault::WORDS] = *fault.expect("it was put there");
        if self
            .turn
            .call((steward::of(0), steward::FAIL), (&fault, 0), None)
            .is_err()
        {
            return Err(Break::Yield(self.turn.await_room()));
        }
        self.registers.phase = Phase::Failed;
        Ok(())
    }
}

pub(super) fn stack<'a, P: Platform>(
    turn: &'a mut Turn<P>,
    registers: &'a mut Registers,
    copied: &'a mut usize,
) -> Stack<'a> {
    let (names, words) = turn.body();
    let end = words.len() - registers.line_words();
    Stack {
        names,
        words: &mut words[..end],
        registers,
        copied,
    }
}
