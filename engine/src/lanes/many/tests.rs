//! The check of a program's rows, and what other tests need to see of the inside.

use super::checked::Checked;
use super::compile::compile;
use super::program::{Home, Program};
use super::{Many, WorkerPool};
use crate::lanes::tape::Row;
use crate::lanes::tests::netlists;
use fastrand::Rng;

impl Many {
    pub fn for_test(mut self, is_native: bool, is_threaded: bool) -> Self {
        assert_eq!(
            self.kinds[0].code.is_some(),
            self.instructions.target().is_some()
        );
        if !is_native {
            self.kinds.iter_mut().for_each(|kind| kind.code = None);
        }
        if is_threaded {
            self.workers = WorkerPool::new(3, self.blocks.len());
        }
        self
    }

    pub fn guards_and_word_registers(&self) -> (usize, usize) {
        let programs = || self.kinds.iter().map(|kind| &kind.program);
        let sections = programs().flat_map(|program| program.tape.stages.iter().flatten());
        (
            sections.filter(|section| section.guard.is_some()).count(),
            programs().map(|program| program.loads.list.len()).sum(),
        )
    }
}

#[test]
fn a_row_outside_a_block_is_caught_wherever_a_program_names_it() {
    type Place = fn(&mut Program) -> Option<&mut Row>;
    let places: [Place; 8] = [
        |it| {
            Some(
                &mut it
                    .tape
                    .stages
                    .last_mut()?
                    .first_mut()?
                    .steps
                    .first_mut()?
                    .to,
            )
        },
        |it| {
            it.tape
                .stages
                .iter_mut()
                .flatten()
                .find_map(|section| section.guard.as_mut())
        },
        |it| it.reads[0].enables.first_mut(),
        |it| Some(&mut it.reads[0].list.first_mut()?.address.planes[0][0]),
        |it| Some(&mut it.writes.list.first_mut()?.data[0].otherwise.planes[3][7]),
        |it| Some(&mut it.loads.list.first_mut()?.data.fields.first_mut()?.0),
        |it| Some(&mut it.mirrors.iter_mut().flatten().next()?.1[0]),
        |it| {
            it.homes[2].iter_mut().find_map(|home| match home {
                Home::Slices(rows) => rows.first_mut(),
                Home::Word(_) => None,
            })
        },
    ];
    for (index, place) in places.into_iter().enumerate() {
        let spoilt = (0..1000).find_map(|seed| {
            let kind = &netlists::design(&mut Rng::with_seed(seed))[0];
            let mut program = compile(&kind.part(), &vec![0; kind.module.outputs.len()], 2, [1; _]);
            // Just beyond the end, or else across two rows.
            let stray = [program.tape.end, Row(1)][index % 2];
            *place(&mut program)? = stray;
            Some(program)
        });
        let program = spoilt.expect("some program has such a row");
        assert!(
            std::panic::catch_unwind(|| Checked::new(program)).is_err(),
            "place {index}"
        );
    }
}
