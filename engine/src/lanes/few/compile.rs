//! Gives a row to each value that outlasts its cluster, and so makes a kind's [`Program`].

use super::clusters::{Cluster, Clusters};
use super::program::{Access, Program, Signal, Write};
use super::section::{Plan, Value};
use super::terms::{Term, TermId, Terms, in_lane};
use crate::lanes::tape::{Row, Tape};
use crate::lanes::{Part, rams};
use ocube_netlist::Place;
use ocube_netlist::ir::NodeId;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// `exported` has the number of bits of each output that wires carry. A row is `width` 64-bit words.
pub(super) fn compile(part: &Part, exported: &[u32], width: usize) -> Program {
    let (module, terms) = (part.module, Terms::new(part));
    let clusters = Clusters::new(part, &terms);
    let mut layout = Layout {
        terms: &terms,
        clusters: &clusters,
        width: width as u32,
        count: Row::RESERVED,
        own: FxHashMap::from_iter([(Term::Constant(0), Row::ZEROS)]),
        kept: FxHashMap::default(),
        stores: BTreeMap::new(),
    };
    for (index, register) in module.registers.iter().enumerate() {
        let row = layout.own(Term::State(Place::Register(index)));
        layout.store(clusters.of_register(index), terms.of(register.next), row);
    }
    let (mut reads, mut writes) = (
        vec![Vec::new(); clusters.edge_stage + 1],
        Vec::<Write>::new(),
    );
    for (index, ram) in module.rams.iter().enumerate() {
        let all = layout.own(Term::Constant(in_lane(u32::MAX, ram.width)));
        let mut row = |node: NodeId| layout.after_edge(terms.of(node));
        let mut access = |enable, address| Access {
            ram: index,
            enable: row(enable),
            address: row(address),
        };
        reads[clusters.read_stages[index]].push(access(ram.read, ram.read_address));
        writes.push(Write {
            access: access(ram.write, ram.write_address),
            data: row(ram.write_data),
            mask: ram.shape.write_mask.map_or(all, row),
        });
    }
    reads
        .iter_mut()
        .for_each(|it| it.retain(|read| read.enable != Row::ZEROS));
    writes.retain(|write| write.access.enable != Row::ZEROS);

    let outputs = module.outputs.iter().enumerate();
    let outputs = outputs.map(|(index, it)| {
        (
            layout.output(index, terms.of(it.value)),
            module.output_width(index),
        )
    });
    let outputs = Vec::from_iter(outputs);
    let plans = layout.plans();
    let mut state = |place: fn(usize) -> Place, widths: Vec<u32>| {
        let rows = (0..).map(|index| layout.own(Term::State(place(index))));
        Vec::from_iter(
            widths
                .into_iter()
                .zip(rows)
                .map(|(width, row)| (row, width)),
        )
    };
    let signals = [
        state(
            Place::Input,
            module.inputs.iter().map(|it| it.width).collect(),
        ),
        outputs,
        state(
            Place::Register,
            module.registers.iter().map(|it| it.width).collect(),
        ),
        state(
            Place::RamData,
            module.rams.iter().map(|it| it.width).collect(),
        ),
    ];

    let mut readers = FxHashMap::<Row, Vec<Row>>::default();
    let (first_flag, flags) = (
        layout.end(),
        Vec::from_iter(plans.iter().map(|_| layout.fresh())),
    );
    for ((_, plan), &flag) in plans.iter().zip(&flags) {
        plan.rows_read()
            .for_each(|row| readers.entry(row).or_default().push(flag));
    }
    // So a block stays awake after any change, and a register that is set from outside is redone.
    for (index, &(row, _)) in signals[2].iter().enumerate() {
        if let Ok(own) = plans.binary_search_by_key(&clusters.of_register(index), |plan| plan.0) {
            readers.entry(row).or_default().push(flags[own]);
        }
    }
    let flags_end = layout.end();
    let carried =
        (0..exported.len()).filter(|&it| exported[it] > 0 || module.output_width(it) == 1);
    let (ports_flag, exports_flag) = (layout.fresh(), layout.fresh());
    let exports = Vec::from_iter(carried.map(|output| (output, layout.fresh())));
    for &(output, flag) in &exports {
        readers
            .entry(signals[1][output].0)
            .or_default()
            .extend([flag, exports_flag]);
    }
    for port in reads
        .iter()
        .flatten()
        .chain(writes.iter().map(|it| &it.access))
    {
        readers.entry(port.enable).or_default().push(ports_flag);
    }
    for flags in readers.values_mut() {
        flags.sort_unstable();
        flags.dedup();
    }

    let mut tape = Tape {
        stages: vec![Vec::new(); clusters.edge_stage + 2],
        read_after: vec![Vec::new(); clusters.edge_stage + 2],
        state_end: layout.end(),
        end: layout.end(),
        width,
    };
    for ((cluster, plan), flag) in plans.into_iter().zip(flags) {
        let section = plan.into_section(flag, &readers, &mut tape);
        tape.stages[clusters.stage(cluster)].push(section);
    }
    let signal = |&(row, width): &(Row, u32)| Signal {
        row,
        width,
        readers: readers.get(&row).cloned().unwrap_or_default(),
    };
    let constants = layout.own.iter().filter_map(|(term, &row)| match *term {
        Term::Constant(value) => Some((row, value)),
        _ => None,
    });
    let (rams, ram_words) = rams::lay_out(module);
    Program {
        tape,
        constants: constants.collect(),
        flags: first_flag..flags_end,
        signals: signals.map(|list| list.iter().map(signal).collect()),
        ports_flag,
        exports_flag,
        exports,
        reads,
        writes,
        rams,
        ram_words,
    }
}

struct Layout<'a> {
    terms: &'a Terms,
    clusters: &'a Clusters,
    width: u32,
    count: u32,
    /// The rows of constants and state.
    own: FxHashMap<Term, Row>,
    /// The rows in which clusters leave terms for later ones.
    kept: FxHashMap<TermId, Row>,
    stores: BTreeMap<Cluster, Vec<(TermId, Row)>>,
}

impl Layout<'_> {
    fn end(&self) -> Row {
        Row(self.count * self.width)
    }

    fn fresh(&mut self) -> Row {
        self.count += 1;
        Row((self.count - 1) * self.width)
    }

    fn own(&mut self, term: Term) -> Row {
        self.own.get(&term).copied().unwrap_or_else(|| {
            let row = self.fresh();
            *self.own.entry(term).or_insert(row)
        })
    }

    fn store(&mut self, cluster: Cluster, term: TermId, row: Row) {
        self.stores.entry(cluster).or_default().push((term, row));
    }

    fn keep(&mut self, cluster: Cluster, term: TermId) -> Row {
        self.kept.get(&term).copied().unwrap_or_else(|| {
            let row = self.fresh();
            self.store(cluster, term, row);
            *self.kept.entry(term).or_insert(row)
        })
    }

    /// A row that still has the term's value from before the edge when the registers have changed.
    fn after_edge(&mut self, id: TermId) -> Row {
        match self.terms.list[id] {
            Term::Apply(..) => self.keep(self.clusters.homes[id].expect("it is needed"), id),
            Term::State(Place::Register(index)) => {
                self.keep(Cluster::Shown(Reverse(self.clusters.registers[index])), id)
            }
            term => self.own(term),
        }
    }

    fn output(&mut self, index: usize, id: TermId) -> Row {
        let term @ Term::Apply(..) = self.terms.list[id] else {
            return self.own(self.terms.list[id]);
        };
        self.own.get(&term).copied().unwrap_or_else(|| {
            let row = self.own(term);
            self.store(Cluster::Output(index), id, row);
            row
        })
    }

    /// Where a cluster finds a term, unless it computes that itself.
    fn found_by(&mut self, cluster: Cluster, id: TermId) -> Option<Row> {
        let is_output = matches!(cluster, Cluster::Output(_));
        match self.terms.list[id] {
            Term::Apply(..) if is_output || self.clusters.homes[id] == Some(cluster) => None,
            term @ Term::State(Place::Register(index))
                if is_output || cluster <= self.clusters.of_register(index) =>
            {
                Some(self.own(term))
            }
            _ => Some(self.after_edge(id)),
        }
    }

    /// The last comes first, since each asks earlier ones to keep what it needs.
    fn plans(&mut self) -> Vec<(Cluster, Plan)> {
        let mut plans = Vec::new();
        while let Some((cluster, stores)) = self.stores.pop_last() {
            let (mut plan, mut values) = (Plan::default(), FxHashMap::<TermId, Value>::default());
            for (root, row) in stores {
                // A chain of operations can be too long to recurse along.
                let mut path = vec![root];
                while let Some(&id) = path.last().filter(|_| !values.contains_key(&root)) {
                    let value = match (self.found_by(cluster, id), self.terms.list[id]) {
                        (Some(row), _) => Value::Row(row),
                        (None, Term::Apply(operation, inputs)) => {
                            if let Some(&input) = inputs.iter().find(|it| !values.contains_key(it))
                            {
                                path.push(input);
                                continue;
                            }
                            plan.compute(operation, inputs.map(|it| values[&it]))
                        }
                        _ => unreachable!("anything else has a row"),
                    };
                    values.insert(id, value);
                    path.pop();
                }
                plan.store(values[&root], row);
            }
            plans.push((cluster, plan));
        }
        plans.retain(|(_, plan)| !plan.is_empty());
        plans.reverse();
        plans
    }
}
