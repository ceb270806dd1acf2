//! `print/1`.

use crate::layout::shared;
use crate::term::{self, BLACK, INTEGER, LIST, NIL, VARIABLE, address, identical, tag};
use crate::walk::{Pair, Walk};
use crate::{Core, Memory, Running};

/// What a walk's entry asks for, kept in its `right`.
const TERM: u32 = 0;
const REST_OF_LIST: u32 = 1;
/// The arguments from the one at offset `depth`.
const REST_OF_STRUCTURE: u32 = 2;
/// `depth` copies of the byte in `left`, so that nesting in last arguments takes one entry.
const CLOSE: u32 = 3;

impl<M: Memory> Core<M> {
    /// Returns false if the term is not whole yet.
    #[inline(never)]
    pub(crate) fn print(self, call: u32) -> Running<bool> {
        if !self.is_whole(call)? {
            return Ok(false);
        }
        // A rehearsal finds any fault, so that no line is left half written with the lock held.
        Printer {
            core: self,
            is_silent: true,
        }
        .line(call)?;
        self.lock(shared::PRINT_LOCK);
        let printed = Printer {
            core: self,
            is_silent: false,
        }
        .line(call);
        self.unlock(shared::PRINT_LOCK);
        printed.map(|()| true)
    }

    /// Register 1 keeps the place, or a stream would be checked from its start for each element.
    fn is_whole(self, call: u32) -> Running<bool> {
        let mut walk = Walk::new(self, call);
        let (mut term, mut depth) = (self.register(4), 0);
        loop {
            term = self.dereference(term);
            if walk.is_empty() {
                self.set_register(4, term | BLACK);
            }
            if tag(term) == VARIABLE {
                self.wait_for(term);
                return Ok(false);
            } else if tag(term) != INTEGER {
                walk.descend(Pair {
                    left: term,
                    right: term,
                    depth,
                })?;
            }
            let Some(next) = walk.pop() else {
                return Ok(true);
            };
            (term, depth) = (next.left, next.depth);
        }
    }
}

#[derive(Clone, Copy)]
struct Printer<M> {
    core: Core<M>,
    is_silent: bool,
}

impl<M: Memory> Printer<M> {
    #[inline(never)]
    fn line(self, call: u32) -> Running {
        let core = self.core;
        let mut walk = Walk::new(core, call);
        let entry = |right, left, depth| Pair { left, right, depth };
        let mut next = Some(entry(TERM, core.register(0), 0));
        while let Some(Pair {
            left,
            right: task,
            depth,
        }) = next
        {
            if task == CLOSE {
                (0..depth).for_each(|_| self.byte(left as u8));
                next = walk.pop();
                continue;
            }
            let term = core.dereference(left);
            let mut inner = None;
            if task == REST_OF_STRUCTURE {
                self.byte(if depth == 4 { b'(' } else { b',' });
                inner = Some(core.part(term, depth));
                match depth == 4 * term::arity(core.load(address(term))) {
                    true => Self::close_later(&mut walk, b')')?,
                    false => walk.push(entry(REST_OF_STRUCTURE, term, depth + 4))?,
                }
            } else if tag(term) == LIST {
                self.byte(if task == TERM { b'[' } else { b',' });
                inner = Some(core.part(term, 0));
                walk.push(entry(REST_OF_LIST, core.part(term, 4), 0))?;
            } else if task == REST_OF_LIST {
                Self::close_later(&mut walk, b']')?;
                if !identical(term, NIL) {
                    self.byte(b'|');
                    inner = Some(term);
                }
            } else if tag(term) == INTEGER {
                self.integer(term::value(term));
            } else {
                let functor = core.load(address(term));
                self.name(term::name(functor));
                if term::arity(functor) != 0 {
                    walk.push(entry(REST_OF_STRUCTURE, term, 4))?;
                }
            }
            next = inner
                .map(|term| entry(TERM, term, 0))
                .or_else(|| walk.pop());
        }
        self.byte(b'\n');
        Ok(())
    }

    #[inline(never)]
    fn close_later(walk: &mut Walk<M>, bracket: u8) -> Running {
        let mut close = Pair {
            left: bracket.into(),
            right: CLOSE,
            depth: 1,
        };
        match walk.pop() {
            Some(top) if (top.left, top.right) == (close.left, CLOSE) => close.depth += top.depth,
            Some(top) => walk.push(top)?,
            None => {}
        }
        walk.push(close)
    }

    fn name(self, atom: u32) {
        for index in 0..self.core.load(atom + 4) {
            let word = self.core.load(atom + 8 + (index & !3));
            self.byte((word >> (index % 4 * 8)) as u8);
        }
    }

    fn integer(self, value: i32) {
        if value < 0 {
            self.byte(b'-');
        }
        // No integer has more than nine digits, so they fit in a word when reversed.
        let (mut rest, mut reversed, mut digits) = (value.unsigned_abs(), 0, 0);
        while rest != 0 || digits == 0 {
            (rest, reversed, digits) = (rest / 10, reversed * 10 + rest % 10, digits + 1);
        }
        for _ in 0..digits {
            self.byte(b'0' + (reversed % 10) as u8);
            reversed /= 10;
        }
    }

    fn byte(self, byte: u8) {
        if !self.is_silent {
            self.core.memory.print(byte);
        }
    }
}
