//! Where a program's time goes: by node, and by class and attribute.

use crate::{AttributeFigures, ClassFigures, ProgramFigures};
use ocube_runtime::simula::BODY;
use ocube_runtime::{Account, Node, Stint};
use ocube_simula::Symbols;
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Copy, Default)]
struct Use {
    begun: u64,
    cycles: u64,
}

pub(crate) struct Profile {
    cycles_per_us: f64,
    /// For each node, the cycles up to the latest turn, and those since.
    busy: Vec<u64>,
    busy_since: BTreeMap<Node, u64>,
    uses: BTreeMap<(u16, u8), Use>,
    instructions: u64,
    step: Range<u64>,
    run: Option<Range<u64>>,
}

impl Profile {
    pub(super) fn new(nodes: u32, clock_hz: f64) -> Self {
        Self {
            cycles_per_us: clock_hz / 1e6,
            busy: vec![0; nodes as usize],
            busy_since: BTreeMap::new(),
            uses: BTreeMap::new(),
            instructions: 0,
            step: 0..0,
            run: None,
        }
    }

    pub fn count_step(&mut self, node: Node, account: Account, cycles: Range<u64>) {
        if account == Account::Program {
            *self.busy_since.entry(node).or_default() += cycles.end - cycles.start;
        }
        self.step = cycles;
    }

    /// The turn took the latest step.
    pub(super) fn count_turn(&mut self, stint: Stint) {
        let used = self.uses.entry((stint.class, stint.attribute)).or_default();
        used.begun += u64::from(stint.has_begun);
        used.cycles += self.step.end - self.step.start;
        self.instructions += u64::from(stint.instructions);
        let run = self.run.get_or_insert(self.step.clone());
        run.end = run.end.max(self.step.end);
        while let Some((node, cycles)) = self.busy_since.pop_first() {
            self.busy[usize::from(node)] += cycles;
        }
    }

    pub(super) fn figures(&self, symbols: &Symbols) -> ProgramFigures {
        let run = self.run.as_ref().map_or(1, |run| run.end - run.start) as f64;
        let microseconds = |cycles: u64| cycles as f64 / self.cycles_per_us;
        let classes = (0..).zip(&symbols.classes).filter_map(|(number, class)| {
            let uses = self.uses.range((number, 0)..=(number, BODY));
            let called = (uses.clone())
                .filter(|((_, attribute), used)| *attribute != BODY && used.begun > 0);
            let attributes: Vec<_> = called
                .map(|(&(_, attribute), used)| AttributeFigures {
                    attribute: class.attributes[usize::from(attribute)].clone(),
                    messages: used.begun,
                    time_us: microseconds(used.cycles),
                })
                .collect();
            Some(ClassFigures {
                class: class.name.clone(),
                objects: self.uses.get(&(number, BODY))?.begun,
                messages: attributes.iter().map(|it| it.messages).sum(),
                time_us: microseconds(uses.map(|(_, used)| used.cycles).sum()),
                attributes,
            })
        });
        ProgramFigures {
            run_time_us: run / self.cycles_per_us,
            instructions: self.instructions,
            // Another node's step may last a little beyond the last turn.
            utilisation_pct: (self.busy.iter())
                .map(|&cycles| (100.0 * cycles as f64 / run).min(100.0))
                .collect(),
            classes: classes.collect(),
            stopped: Vec::new(),
            dump: None,
        }
    }
}
