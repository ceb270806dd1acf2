//! Runs a tape where there is no native code. `WIDTH` is always the tape's own.

use super::operation::Operation;
use super::tape::{Row, Step, Tape};
use bytemuck::{cast_slice, cast_slice_mut};

/// For each table, which products of its inputs it is the exclusive-or of. So every step is the
/// same few operations, and there is no branch to mispredict.
static PRODUCTS: [[u64; 8]; 256] = {
    let (mut products, mut table) = ([[0; 8]; 256], 0);
    while table < 256 {
        let mut terms = table ^ (table & 0x55) << 1;
        terms ^= (terms & 0x33) << 2;
        terms ^= (terms & 0x0f) << 4;
        let mut term = 0;
        while term < 8 {
            products[table][term] = 0u64.wrapping_sub((terms >> term & 1) as u64);
            term += 1;
        }
        table += 1;
    }
    products
};

/// For a tape of gates alone.
pub(super) fn run_gates<const WIDTH: usize>(tape: &Tape, stage: usize, block: &mut [u64]) {
    run(
        tape,
        stage,
        block,
        #[inline(always)]
        |operation, inputs: [[u64; WIDTH]; 3]| {
            let Operation::Gate(table) = operation else {
                unreachable!("the tape has only gates");
            };
            gate(table, inputs)
        },
    );
}

/// For any tape. Telling the operations apart makes it slow.
pub(super) fn run_words<const WIDTH: usize>(tape: &Tape, stage: usize, block: &mut [u64]) {
    run::<WIDTH>(tape, stage, block, |operation, inputs| match operation {
        Operation::Gate(table) => gate(table, inputs),
        _ => lanewise(operation, inputs),
    });
}

#[inline(always)]
fn run<const WIDTH: usize>(
    tape: &Tape,
    stage: usize,
    block: &mut [u64],
    apply: impl Fn(Operation, [[u64; WIDTH]; 3]) -> [u64; WIDTH],
) {
    let rows = block.as_chunks_mut::<WIDTH>().0;
    for section in &tape.stages[stage] {
        if let Some(guard) = section.guard {
            let (guard, ones) = (
                rows[guard.index() / WIDTH],
                rows[Row::ones(WIDTH).index() / WIDTH],
            );
            if (0..WIDTH).all(|word| guard[word] & ones[word] == 0) {
                continue;
            }
        }
        for &Step {
            to,
            inputs: [a, b, c],
            operation,
        } in &section.steps
        {
            let row = |row: Row| rows[row.index() / WIDTH];
            rows[to.index() / WIDTH] = apply(operation, [row(a), row(b), row(c)]);
        }
    }
}

#[inline(always)]
fn gate<const WIDTH: usize>(table: u8, [a, b, c]: [[u64; WIDTH]; 3]) -> [u64; WIDTH] {
    let has = &PRODUCTS[usize::from(table)];
    std::array::from_fn(|word| {
        let with_c = |term: usize| has[term] ^ has[term + 1] & c[word];
        let with_b = |term: usize| with_c(term) ^ with_c(term + 2) & b[word];
        with_b(0) ^ with_b(4) & a[word]
    })
}

#[inline(always)]
fn lanewise<const WIDTH: usize>(
    operation: Operation,
    [a, b, c]: [[u64; WIDTH]; 3],
) -> [u64; WIDTH] {
    let (a, b, c): (&[u32], &[u32], &[u32]) = (cast_slice(&a), cast_slice(&b), cast_slice(&c));
    let mut result = [0; WIDTH];
    for (lane, to) in cast_slice_mut(&mut result).iter_mut().enumerate() {
        *to = operation.apply([a[lane], b[lane], c[lane]]);
    }
    result
}
