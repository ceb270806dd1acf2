use super::Code;
use crate::lanes::InstructionSet;
use crate::lanes::interpreter::run_gates;
use crate::lanes::operation::Operation;
use crate::lanes::tape::{Row, Section, Step, Tape, with_width};
use fastrand::Rng;

/// Encoders reach far rows in other ways than near ones, and rows that lie together in a third.
#[test]
fn native_code_agrees_with_the_interpreter_on_a_block_of_many_rows() {
    for rows in [100_000, 500] {
        agrees_on(rows);
    }
}

fn agrees_on(rows: u32) {
    let random = &mut Rng::with_seed(1);
    for target in InstructionSet::offered()
        .into_iter()
        .filter_map(InstructionSet::target)
    {
        for width in [1, 2, 4, 8].into_iter().filter(|&it| it <= target.widest()) {
            let row = |random: &mut Rng| Row(random.u32(Row::RESERVED..rows) * width as u32);
            // No compiler names a row twice in one gate.
            let distinct = |random: &mut Rng| loop {
                let [a, b, c] = [(); 3].map(|()| row(random));
                if a != b && b != c && c != a {
                    break [a, b, c];
                }
            };
            let steps = (0..=u8::MAX).cycle().take(2000).map(|table| Step {
                to: row(random),
                inputs: distinct(random),
                operation: Operation::Gate(table),
            });
            let steps: Vec<_> = steps.collect();
            let sections = steps.chunks(100).zip(
                [None, Some(Row::ZEROS), Some(row(random))]
                    .into_iter()
                    .cycle(),
            );
            let end = Row(rows * width as u32);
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
            with_width!(tape, WIDTH => run_gates::<WIDTH>(&tape, 0, &mut interpreted));
            assert!(
                native[..end.index()] == interpreted[..end.index()],
                "rows of {width} words"
            );
        }
    }
}
