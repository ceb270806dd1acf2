//! Unification: active in a body, where it binds, and passive in a guard, where it waits.

use crate::term::{LIST, STRUCTURE, UNBOUND, VARIABLE, address, identical, is_white, tag};
use crate::walk::{Pair, Walk};
use crate::{Core, Fault, Memory, Running};

impl<M: Memory> Core<M> {
    /// Gives up both terms. `place` is the instruction.
    #[inline(always)]
    pub(crate) fn unify(self, left: u32, right: u32, place: u32) -> Running {
        // Most unifications give a value to a variable for which nothing waits.
        if tag(left) == VARIABLE && tag(right) != VARIABLE {
            let content = self.through(left, right);
            if self
                .memory
                .compare_and_swap(address(left), UNBOUND, content)
                == UNBOUND
            {
                return Ok(());
            }
        }
        self.unify_any(left, right, place)
    }

    #[inline(never)]
    fn unify_any(self, left: u32, right: u32, place: u32) -> Running {
        let mut walk = Walk::new(self, place);
        let mut next = Some(Pair {
            left,
            right,
            depth: 0,
        });
        while let Some(pair) = next {
            let (left, right) = (self.consume(pair.left), self.consume(pair.right));
            if identical(left, right) {
                // There is nothing to bind.
            } else if tag(left) == VARIABLE || tag(right) == VARIABLE {
                // Of two variables the higher is bound, so that two cores cannot make a loop of them.
                let binds_left = tag(right) != VARIABLE
                    || tag(left) == VARIABLE && address(left) > address(right);
                let (variable, term) = if binds_left {
                    (left, right)
                } else {
                    (right, left)
                };
                if !self.bind(variable, term) {
                    next = Some(Pair {
                        left,
                        right,
                        ..pair
                    });
                    continue;
                }
            } else if self.have_one_shape(left, right) {
                // White cells are freed and used again along the way, and are never on a cycle.
                let depth = if is_white(left) { 0 } else { pair.depth };
                let bytes = walk.descend(Pair { left, right, depth })?;
                self.free(left, bytes);
                self.free(right, bytes);
            } else {
                return Err(self.fail(Fault::Mismatch, place, left, right));
            }
            next = walk.pop();
        }
        Ok(())
    }

    /// For values that are not identical.
    fn have_one_shape(self, left: u32, right: u32) -> bool {
        match (tag(left), tag(right)) {
            (LIST, LIST) => true,
            (STRUCTURE, STRUCTURE) => self.load(address(left)) == self.load(address(right)),
            _ => false,
        }
    }

    /// Compares from left to right, as far as the first difference or the first need to wait.
    #[inline(never)]
    pub(crate) fn are_same(self, left: u32, right: u32, place: u32) -> Running<bool> {
        let mut walk = Walk::new(self, place);
        let mut next = Some(Pair {
            left,
            right,
            depth: 0,
        });
        while let Some(pair) = next {
            let (left, right) = (self.dereference(pair.left), self.dereference(pair.right));
            if !identical(left, right) {
                if !self.have_one_shape(left, right) {
                    self.wait_if_unbound(left);
                    self.wait_if_unbound(right);
                    return Ok(false);
                }
                walk.descend(Pair {
                    left,
                    right,
                    ..pair
                })?;
            }
            next = walk.pop();
        }
        Ok(true)
    }

    /// `term` has been dereferenced.
    #[inline(always)]
    pub(crate) fn wait_if_unbound(self, term: u32) {
        if tag(term) == VARIABLE {
            self.wait_for(term);
        }
    }
}
