//! The check of a program's rows, and the code that relies on it.

use super::netlists::{self, RandomKind};
use crate::lanes::checked::Checked;
use crate::lanes::compile::compile;
use crate::lanes::native::Code;
use crate::lanes::program::{Home, Program};
use crate::lanes::tape::{Row, Section, Step, Tape, with_width};
use crate::lanes::{InstructionSet, Part};
use fastrand::Rng;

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
            let RandomKind {
                count,
                module,
                drivers,
            } = &netlists::design(&mut Rng::with_seed(seed))[0];
            let part = Part {
                count: *count,
                module,
                drivers,
            };
            let mut program = compile(&part, &vec![0; module.outputs.len()], 2);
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

/// Encoders reach far rows in other ways than near ones.
#[test]
fn native_code_agrees_with_the_interpreter_on_a_block_of_many_rows() {
    const ROWS: u32 = 100_000;
    let random = &mut Rng::with_seed(1);
    for target in InstructionSet::offered()
        .into_iter()
        .filter_map(InstructionSet::target)
    {
        for width in [1, 2, 4, 8].into_iter().filter(|&it| it <= target.widest()) {
            let row = |random: &mut Rng| Row(random.u32(Row::RESERVED..ROWS) * width as u32);
            let steps = (0..=u8::MAX).cycle().take(2000).map(|table| Step {
                to: row(random),
                inputs: [(); 3].map(|()| row(random)),
                table,
            });
            let steps: Vec<_> = steps.collect();
            let sections = steps.chunks(100).zip(
                [None, Some(Row::ZEROS), Some(row(random))]
                    .into_iter()
                    .cycle(),
            );
            let end = Row(ROWS * width as u32);
            let tape = Tape {
                stages: vec![
                    sections
                        .map(|(steps, guard)| Section {
                            guard,
                            steps: steps.into(),
                        })
                        .collect(),
                ],
                read_after: vec![Vec::new()],
                state_end: end,
                end,
                width,
            };
            let code = Code::new(&tape, target).unwrap();
            let mut native =
                Vec::from_iter((0..code.length.next_multiple_of(8)).map(|_| random.u64(..)));
            native[..width].fill(0);
            native[width..2 * width].fill(u64::MAX);
            let mut interpreted = native.clone();
            code.run(0, &mut native);
            with_width!(tape, WIDTH => tape.interpret::<WIDTH>(0, &mut interpreted));
            assert!(
                native[..end.index()] == interpreted[..end.index()],
                "rows of {width} words"
            );
        }
    }
}
