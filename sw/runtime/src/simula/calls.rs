//! Calls to other objects, and `NEW`. Each posts a letter, waits, and is then run again to finish.

use super::execute::matching;
use super::extent::Extent;
use super::parcel::Contents;
use super::process::{self, Break, Process, Went};
use super::stack::SLACK;
use super::{Fault, Kind, Phase, Placement, steward};
use crate::{Activity, Id, Platform, REPLY, Refusal};

/// After so many full nodes, a creator waits for a sweep.
const MOST_TRIES: usize = 8;

/// The words that a caller keeps for a reply that is an array. They are few, since many objects may
/// be waiting, and a longer array goes in a parcel.
const ARRAY_REPLY: usize = 32;

impl<P: Platform> Process<'_, '_, '_, P> {
    pub fn call(&mut self, attribute: u8, procedure: u16, wants_reply: bool) -> Went {
        let code = self.shared.code;
        let procedure = code.procedure(procedure);
        let result = procedure.result.filter(|_| wants_reply);
        if self.registers.phase == Phase::Posted {
            return match result {
                Some(_) => self.take_reply(procedure.returns_array),
                None => self.await_queueing(),
            };
        }
        let stack = self.stack();
        let (start, extent) = stack.stub().unwrap_or_else(|| stack.arguments(procedure));
        let below = Extent {
            names: start.names - 1,
            words: start.words - 1,
        };
        let (target, class) = (
            Id(stack.names[below.names]),
            stack.words[below.words] as u16,
        );
        if target == Id::NONE {
            return Err(Fault::CallOnNone.into());
        }
        matching(code, class, attribute)?;
        let names = self.write_letter(start, extent, &[], self.turn.longest_letter())?;
        let reply_words = result.map(|kind| match procedure.returns_array {
            true => self.longest_reply(),
            false => Extent::from(kind.size()).total(),
        });
        self.post((target, attribute), names, reply_words)?;
        self.stack().end_sending(below);
        // It is idle until the reply has come, or blocked until the call is in its queue.
        Err(Break::Yield(
            result.map_or(Activity::Blocked, |_| Activity::Idle),
        ))
    }

    /// The arguments stay on the stack, in case another node has to be tried.
    pub fn create(&mut self, class: u16) -> Went {
        let code = self.shared.code;
        let (stack, constructor) = (self.stack(), code.procedure(code.class(class).constructor));
        let (start, extent) = stack.stub().unwrap_or_else(|| stack.arguments(constructor));
        if self.registers.phase == Phase::Posted {
            self.take_reply(false)?;
            let mut stack = self.stack();
            let created = (stack.pop_name(), stack.pop());
            if Id(created.0) != Id::NONE {
                stack.end_sending(start);
                stack.push_all((&[created.0], &[created.1]));
                self.registers.tried = 0;
                return Ok(());
            }
            let tries = match self.shared.policy.placement {
                Placement::Spread => self.shared.nodes.min(MOST_TRIES),
                Placement::Local => 1,
            };
            self.registers.tried = (self.registers.tried + 1) % tries as u8;
            if self.registers.tried == 0 {
                return Err(Break::Yield(Activity::Held));
            }
        }
        // Every node would refuse it, and no sweep could change that.
        if steward::object_words(code, class) + extent.total() > self.shared.largest_object {
            return Err(Fault::TooBig.into());
        }
        let names =
            self.write_letter(start, extent, &[class.into()], self.turn.longest_letter())?;
        let steward = steward::of(self.shared.place_new_object(self.turn));
        let reply_words = Extent::from(Kind::Reference.size()).total();
        self.post((steward, steward::CREATE), names, Some(reply_words))?;
        Err(Break::Yield(Activity::Idle))
    }

    /// Copies the top of the stacks, and then `last`, into a letter of up to `most` words. What
    /// does not fit goes in a parcel. It gives the count of the letter's names.
    pub fn write_letter(
        &mut self,
        start: Extent,
        mut extent: Extent,
        last: &[u32],
        most: usize,
    ) -> Went<usize> {
        if extent.total() + last.len() > most {
            extent = self.wrap(start, extent)?;
        }
        let ((names, words), letter) = (self.turn.body(), &mut self.shared.letter);
        letter.clear();
        letter.extend(&names[start.names..][..extent.names]);
        letter.extend(&words[start.words..][..extent.words]);
        letter.extend(last);
        Ok(extent.names)
    }

    pub fn longest_reply(&self) -> usize {
        ARRAY_REPLY.min(self.turn.longest_letter())
    }

    /// Sends the letter that has been written, which begins with so many names.
    pub fn post(&mut self, to: (Id, u8), names: usize, reply_words: Option<usize>) -> Went {
        match (self.turn).call(to, (&self.shared.letter, names as u16), reply_words) {
            Ok(()) => self.registers.phase = Phase::Posted,
            Err(Refusal::NotNow) => return Err(Break::Yield(self.turn.await_room())),
            Err(Refusal::Never) => unreachable!("its target and length have been checked"),
        }
        Ok(())
    }

    pub fn await_queueing(&mut self) -> Went {
        if self.turn.is_calling() {
            return Err(Break::Yield(Activity::Blocked));
        }
        self.registers.phase = Phase::Ready;
        Ok(())
    }

    /// Gives the count of its names. A reply can overtake the news that its call was queued, and
    /// the next call must wait for that too.
    pub fn copy_reply(&mut self) -> Went<u16> {
        let reply = self.turn.copy_letter(REPLY, &mut self.shared.letter);
        Ok(reply.ok_or(Break::Yield(Activity::Idle))?.references)
    }

    fn take_reply(&mut self, is_array: bool) -> Went {
        let names = self.copy_reply()?;
        if is_array {
            let room = Contents::result(&self.shared.letter, names, true).room();
            self.stack().reserve(room + SLACK)?;
        }
        self.await_queueing()?;
        let contents = Contents::result(&self.shared.letter, names, is_array);
        process::stack(self.turn, &mut self.registers, &mut self.copied).receive(contents);
        self.turn.take(REPLY);
        Ok(())
    }
}
