//! Records of a few words, cheap enough to write as things happen.

use crate::{Account, Envelope, Event, Id, Node, Purpose, Resource, Round, Stage, Stint};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trace {
    Event(Event),
    /// An object has gone to the disk: its references, and its body's address and length.
    Stored(Id, u16, [u32; 2]),
    /// With the address and the number of its words.
    Letter(Stage, Envelope, [u32; 2]),
    /// The address of a [`HeapMap`](super::HeapMap).
    Booted(u32),
    /// The heap is in order. What the step sends or answers has not left yet.
    Step {
        /// `None` if there was nothing to do.
        account: Option<Account>,
        cycles: u32,
        is_quiet: bool,
    },
}

impl Trace {
    pub const WORDS: usize = 7;

    /// Inlined, so that the choice is made where the record is.
    #[inline(always)]
    pub fn write(self, out: &mut [u32; Self::WORDS]) {
        let mut put = |words: &[u32]| out[..words.len()].copy_from_slice(words);
        match self {
            Self::Event(Event::Created(id)) => put(&[0, id.0]),
            Self::Event(Event::Held(id)) => put(&[1, id.0]),
            Self::Event(Event::Leaving(id, node)) => put(&[2, id.0, node.into()]),
            Self::Event(Event::Stayed(id)) => put(&[3, id.0]),
            Self::Event(Event::Arrived(id)) => put(&[4, id.0]),
            Self::Event(Event::Marking { prompted_by }) => {
                put(&[5, prompted_by.map_or(u32::MAX, u32::from)]);
            }
            Self::Event(Event::MarkSent(id, node)) => put(&[6, id.0, node.into()]),
            Self::Event(Event::Shaded(id)) => put(&[7, id.0]),
            Self::Event(Event::Whitened(id)) => put(&[8, id.0]),
            Self::Event(Event::Scanned(id)) => put(&[9, id.0]),
            Self::Event(Event::Answered { done }) => put(&[10, done.into()]),
            Self::Event(Event::Sweeping) => put(&[11]),
            Self::Event(Event::Freed(id)) => put(&[12, id.0]),
            Self::Event(Event::Swept) => put(&[13]),
            Self::Event(Event::Dangling(id)) => put(&[14, id.0]),
            Self::Event(Event::Refused(id)) => put(&[22, id.0]),
            Self::Event(Event::Fetched(id)) => put(&[23, id.0]),
            Self::Event(Event::Asked {
                node,
                hits,
                refusals,
            }) => {
                put(&[24, node.into(), hits.into(), refusals.into()]);
            }
            Self::Event(Event::Searching(id)) => put(&[25, id.0]),
            Self::Event(Event::Round(it)) => {
                put(&[
                    26,
                    it.number,
                    it.load.into(),
                    it.estimate as u32,
                    it.reports.into(),
                ]);
            }
            Self::Event(Event::Lacks(id, purpose, resource)) => {
                let (purpose, target) = match purpose {
                    Purpose::Deliver(target) => (0, target.0),
                    Purpose::Grow => (1, 0),
                    Purpose::Create => (2, 0),
                    Purpose::Send => (3, 0),
                };
                let (resource, words) = match resource {
                    Resource::Words(words) => (0, words),
                    Resource::Slot => (1, 0),
                    Resource::Name => (2, 0),
                    Resource::Mail => (3, 0),
                };
                put(&[28, id.0, purpose, resource, target, words]);
            }
            Self::Event(Event::Bereaved(node)) => put(&[29, 0, node.into()]),
            Self::Event(Event::GaveUp(id, node)) => put(&[30, id.0, node.into()]),
            Self::Event(Event::MarkedLost(id)) => put(&[31, id.0]),
            Self::Event(Event::Unanswered { caller, callee }) => put(&[32, caller.0, callee.0]),
            Self::Event(Event::Expired(id)) => put(&[33, id.0]),
            Self::Event(Event::Revived(id)) => put(&[34, id.0]),
            Self::Event(Event::Reclaimed(id)) => put(&[35, id.0]),
            Self::Stored(id, references, [address, len]) => {
                put(&[27, id.0, references.into(), address, len]);
            }
            Self::Event(Event::Ran(it)) => put(&[
                21,
                it.object.0,
                u32::from(it.class) << 16 | u32::from(it.attribute),
                it.has_begun.into(),
                it.instructions.into(),
                it.pc.into(),
                it.began_line.map_or(u32::MAX, u32::from),
            ]),
            Self::Letter(stage, envelope, [address, len]) => {
                let (kind, source) = match stage {
                    Stage::Posted => (15, 0),
                    Stage::Queued(source) => (16, source.into()),
                    Stage::Acknowledged => (17, 0),
                    Stage::Taken => (18, 0),
                    Stage::Dropped => (36, 0),
                };
                let form = u32::from(envelope.wants_reply) << 24
                    | u32::from(envelope.attribute) << 16
                    | u32::from(envelope.references);
                let (sender, target) = (envelope.sender.0, envelope.target.0);
                put(&[kind, sender, source, target, form, address, len]);
            }
            Self::Booted(address) => put(&[19, address]),
            Self::Step {
                account,
                cycles,
                is_quiet,
            } => put(&[
                20,
                cycles,
                account.map_or(2, |it| it as u32),
                is_quiet.into(),
            ]),
        }
    }

    pub fn read(words: [u32; Self::WORDS]) -> Option<Self> {
        let [kind, first, second, third, form, address, len] = words;
        let (id, node) = (Id(first), second as Node);
        let letter = |stage| {
            let envelope = Envelope {
                sender: id,
                target: Id(third),
                attribute: (form >> 16) as u8,
                wants_reply: form >> 24 == 1,
                references: form as u16,
            };
            Self::Letter(stage, envelope, [address, len])
        };
        Some(match kind {
            0 => Self::Event(Event::Created(id)),
            1 => Self::Event(Event::Held(id)),
            2 => Self::Event(Event::Leaving(id, node)),
            3 => Self::Event(Event::Stayed(id)),
            4 => Self::Event(Event::Arrived(id)),
            5 => Self::Event(Event::Marking {
                prompted_by: first.try_into().ok(),
            }),
            6 => Self::Event(Event::MarkSent(id, node)),
            7 => Self::Event(Event::Shaded(id)),
            8 => Self::Event(Event::Whitened(id)),
            9 => Self::Event(Event::Scanned(id)),
            10 => Self::Event(Event::Answered { done: first == 1 }),
            11 => Self::Event(Event::Sweeping),
            12 => Self::Event(Event::Freed(id)),
            13 => Self::Event(Event::Swept),
            14 => Self::Event(Event::Dangling(id)),
            15 => letter(Stage::Posted),
            16 => letter(Stage::Queued(node)),
            17 => letter(Stage::Acknowledged),
            18 => letter(Stage::Taken),
            19 => Self::Booted(first),
            20 => Self::Step {
                account: [Account::Program, Account::Collector]
                    .get(second as usize)
                    .copied(),
                cycles: first,
                is_quiet: third == 1,
            },
            22 => Self::Event(Event::Refused(Id(first))),
            23 => Self::Event(Event::Fetched(Id(first))),
            24 => Self::Event(Event::Asked {
                node: first as Node,
                hits: second as u8,
                refusals: third as u8,
            }),
            25 => Self::Event(Event::Searching(Id(first))),
            26 => Self::Event(Event::Round(Round {
                number: first,
                load: second as u16,
                estimate: third as i32,
                reports: form as u8,
            })),
            27 => Self::Stored(Id(first), second as u16, [third, form]),
            28 => {
                use {Purpose::*, Resource::*};
                let purpose = *[Deliver(Id(form)), Grow, Create, Send].get(second as usize)?;
                let resource = *[Words(address), Slot, Name, Mail].get(third as usize)?;
                Self::Event(Event::Lacks(id, purpose, resource))
            }
            21 => Self::Event(Event::Ran(Stint {
                object: id,
                class: (second >> 16) as u16,
                attribute: second as u8,
                has_begun: third == 1,
                instructions: form as u16,
                pc: address as u16,
                began_line: len.try_into().ok(),
            })),
            29 => Self::Event(Event::Bereaved(node)),
            30 => Self::Event(Event::GaveUp(id, node)),
            31 => Self::Event(Event::MarkedLost(id)),
            32 => Self::Event(Event::Unanswered {
                caller: id,
                callee: Id(second),
            }),
            33 => Self::Event(Event::Expired(id)),
            34 => Self::Event(Event::Revived(id)),
            35 => Self::Event(Event::Reclaimed(id)),
            36 => letter(Stage::Dropped),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_record_is_read_as_it_was_written() {
        let patterns = [
            [1, 1, 1, 0x17f_0009, 5, 6],
            [70_000, 2, 0, 0x3_0002, 8, 0],
            [2, 0, 2, 7, 1, 1],
            [3, 3, 3, 4, 0, 2],
        ];
        for (kind, [a, b, c, d, e, f]) in (0..37).flat_map(|kind| patterns.map(|it| (kind, it))) {
            let (trace, mut words) = (Trace::read([kind, a, b, c, d, e, f]).unwrap(), [9; 7]);
            trace.write(&mut words);
            assert_eq!((words[0], Trace::read(words)), (kind, Some(trace)));
        }
        assert_eq!(Trace::read([37; 7]), None);
    }
}
