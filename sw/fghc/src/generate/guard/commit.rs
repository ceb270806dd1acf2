//! What a clause frees when it commits, and what it makes black. The rules are in `docs/fghc.md`.

use super::Guard;
use crate::generate::body::{self, Variable, Variables};
use crate::generate::emitter::Register;
use crate::syntax::Goal;
use ocube_fghc_machine::code;

impl Guard<'_, '_> {
    /// The parts that contain `part` and are passed on whole.
    fn holders(&self, part: usize) -> impl Iterator<Item = usize> {
        let ancestors = std::iter::successors(self.parts[part].parent, |&it| self.parts[it].parent);
        ancestors.filter(|&it| self.parts[it].uses > 0)
    }

    pub fn commit(&mut self, body: &[Goal]) -> Variables {
        for name in body::occurrences(body) {
            if let Some(&part) = self.names.get(name) {
                self.parts[part].uses += 1;
            }
        }
        let mut consumed = Vec::new();
        let mut is_black = vec![false; self.parts.len()];
        for (index, part) in self.parts.iter().enumerate() {
            let holders = Vec::from_iter(self.holders(index));
            if holders.is_empty() {
                // Rule 4. Rule 2 spares an integer or atom, which is then no pointer into the heap.
                let freed = part
                    .shape
                    .filter(|_| part.uses == 0)
                    .map_or(0, |it| it.words);
                consumed.extend(
                    part.is_examined
                        .then(|| code::pair(index as Register, freed)),
                );
                is_black[index] |= part.uses > 1 && !part.is_atomic;
            } else if part.uses > 0 {
                // It is reached both directly and through what holds it.
                holders
                    .into_iter()
                    .chain([index])
                    .for_each(|it| is_black[it] = true);
            }
        }
        let code = &mut *self.emitter.code;
        code.emit(code::COMMIT, [consumed.len() as u32, 1, 0]);
        code.words.extend(consumed);
        for part in (0..is_black.len()).filter(|&it| is_black[it]) {
            code.emit(code::BLACKEN, [part as Register, 0, 0]);
        }
        let variable = |part: usize| Variable {
            register: part as Register,
            is_integer: self.parts[part].is_integer && self.holders(part).next().is_none(),
            unmade: None,
        };
        self.names
            .iter()
            .map(|(&name, &part)| (name.into(), variable(part)))
            .collect()
    }
}
