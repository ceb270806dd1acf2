//! The logic of a kind as a list of steps, and the portable way to run them.

use super::operation::Operation;
use bytemuck::{cast_slice, cast_slice_mut};

/// One bit or one word of every instance in a block. It is the index of its first 64-bit word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Row(pub u32);

impl Row {
    pub const ZEROS: Self = Self(0);

    /// The zeros, the ones and the unread row.
    pub const RESERVED: u32 = 3;

    /// It may be zero in lanes that hold no instance.
    pub fn ones(width: usize) -> Self {
        Self(width as u32)
    }

    /// It takes the bits that nothing needs, which spares a branch.
    pub fn unread(width: usize) -> Self {
        Self(2 * width as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An input that the operation does not read is any row. `to` may be an input.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub to: Row,
    pub inputs: [Row; 3],
    pub operation: Operation,
}

#[derive(Clone)]
pub(super) struct Section {
    /// The steps are skipped if this has no bit in common with [`Row::ones`].
    pub guard: Option<Row>,
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub(super) struct Tape {
    /// Each but the last computes what some ports need, and leaves the state as it is.
    pub stages: Vec<Vec<Section>>,
    /// What the ports read after each stage.
    pub read_after: Vec<Vec<Row>>,
    /// Rows from here on hold nothing from one cycle to the next.
    pub state_end: Row,
    pub end: Row,
    /// The 64-bit words in a row: 1, 2, 4 or 8.
    pub width: usize,
}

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

/// Runs `$body` with `$name` as a constant that is the tape's width.
macro_rules! with_width {
    ($tape:expr, $name:ident => $body:expr) => {
        with_width!($tape, $name => $body; 1, 2, 4, 8)
    };
    ($tape:expr, $name:ident => $body:expr; $($width:literal),*) => {
        match $tape.width {
            $($width => {
                const $name: usize = $width;
                $body
            })*
            width => unreachable!("no row has {width} words"),
        }
    };
}
pub(super) use with_width;

impl Tape {
    pub fn steps(&self) -> usize {
        self.stages
            .iter()
            .flatten()
            .map(|section| section.steps.len())
            .sum()
    }

    /// Every row that it names.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let sections = self.stages.iter().flatten();
        let steps = sections.clone().flat_map(|section| &section.steps);
        (steps.flat_map(|step| step.inputs.into_iter().chain([step.to])))
            .chain(sections.filter_map(|section| section.guard))
            .chain(self.read_after.iter().flatten().copied())
            .chain([Row::ones(self.width)])
    }

    /// Panics unless each of `rows` is a whole row of a block. Native code and the ports rely on
    /// this, and check nothing as they run.
    pub fn check(&self, rows: impl Iterator<Item = Row>) {
        for row in rows {
            let is_whole = row.index().is_multiple_of(self.width)
                && row.index() + self.width <= self.end.index();
            assert!(
                is_whole,
                "{row:?} is not a row of a block that ends at {:?}",
                self.end
            );
        }
    }

    /// `WIDTH` is the tape's own.
    pub fn interpret<const WIDTH: usize>(&self, stage: usize, block: &mut [u64]) {
        let rows = block.as_chunks_mut::<WIDTH>().0;
        for section in &self.stages[stage] {
            let is_low = |guard: Row| {
                let [guard, ones] = [guard, Row::ones(WIDTH)].map(|row| rows[row.index() / WIDTH]);
                (0..WIDTH).all(|word| guard[word] & ones[word] == 0)
            };
            if section.guard.is_some_and(is_low) {
                continue;
            }
            for step in &section.steps {
                let [a, b, c] = step.inputs.map(|row| rows[row.index() / WIDTH]);
                let to = &mut rows[step.to.index() / WIDTH];
                let Operation::Gate(table) = step.operation else {
                    let [a, b, c]: [&[u32]; 3] = [&a, &b, &c].map(|row| cast_slice(row));
                    for (lane, to) in cast_slice_mut(to).iter_mut().enumerate() {
                        *to = step.operation.apply([a[lane], b[lane], c[lane]]);
                    }
                    continue;
                };
                let has = &PRODUCTS[usize::from(table)];
                *to = std::array::from_fn(|word| {
                    let with_c = |term: usize| has[term] ^ has[term + 1] & c[word];
                    let with_b = |term: usize| with_c(term) ^ with_c(term + 2) & b[word];
                    with_b(0) ^ with_b(4) & a[word]
                });
            }
        }
    }
}
