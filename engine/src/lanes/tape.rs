//! The logic of a kind as a list of steps.

use super::operation::Operation;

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
}
