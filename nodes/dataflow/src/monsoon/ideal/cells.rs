//! The ideal machine's heap, which keeps the rules of the memory unit.

use crate::monsoon::code::Opcode;
use std::collections::{BTreeMap, VecDeque};

pub const MOST_CELLS: u32 = 1 << 26;

#[derive(Clone, Copy)]
pub struct Request {
    pub opcode: Opcode,
    pub address: u32,
    pub instruction: usize,
    /// Where its reply goes.
    pub continuation: u32,
}

#[derive(Default)]
pub struct Cells {
    /// Each word, and whether it is full.
    words: Vec<(u32, bool)>,
    pub waiting: BTreeMap<u32, VecDeque<Request>>,
}

impl Cells {
    pub fn at(&mut self, address: u32) -> &mut (u32, bool) {
        self.words
            .resize(self.words.len().max(address as usize + 1), (0, false));
        &mut self.words[address as usize]
    }

    /// `reply` gets each continuation with its value. The error says what is wrong with the request.
    pub fn serve(
        &mut self,
        request: Request,
        value: u32,
        mut reply: impl FnMut(u32, u32),
    ) -> Result<(), &'static str> {
        let Request {
            opcode,
            address,
            continuation,
            ..
        } = request;
        if address >= MOST_CELLS {
            return Err("is outside the heap");
        }
        let (word, is_full) = *self.at(address);
        let awaited_by = if is_full {
            None
        } else {
            self.waiting.get(&address).map(|it| it[0].opcode)
        };
        *self.at(address) = match (opcode, is_full) {
            (Opcode::Load, _) | (Opcode::Read, true) => (word, is_full),
            (Opcode::Take, true) => (word, false),
            (Opcode::Read | Opcode::Take, false) => {
                if awaited_by.is_some_and(|it| it != opcode) {
                    return Err("would make reads and takes wait for one cell");
                }
                self.waiting.entry(address).or_default().push_back(request);
                return Ok(());
            }
            (Opcode::Store | Opcode::Clear, _) if awaited_by.is_some() => {
                return Err("would lose the reads that wait for it");
            }
            (Opcode::Store, _) => (value, is_full),
            (Opcode::Clear, _) => (word, false),
            (_, true) => return Err("found it full"),
            (_, false) => {
                let mut waiting = self.waiting.remove(&address).unwrap_or_default();
                let is_taken = awaited_by == Some(Opcode::Take);
                waiting
                    .drain(..if is_taken { 1 } else { waiting.len() })
                    .for_each(|it| reply(it.continuation, value));
                self.waiting
                    .extend((!waiting.is_empty()).then_some((address, waiting)));
                (value, !is_taken)
            }
        };
        reply(continuation, self.at(address).0);
        Ok(())
    }
}

impl ocube_id::Heap for Cells {
    fn cell(&self, address: u32) -> Option<u32> {
        self.words
            .get(address as usize)
            .filter(|it| it.1)
            .map(|it| it.0)
    }
}
