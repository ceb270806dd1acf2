//! Sets a finished run beside theory, and warns of what would make its figures mislead.

use crate::draw::{mean_words, word_load_cycles};
use crate::measure::theory::{Bound, Demand, MOST_SPREAD_NODES, Theory};
use crate::{
    Backlog, Experiment, MAX_STALL, Normal, Outcome, Pattern, Profile, Report, Source, Stall,
};
use ocube_hw::{Plan, Routing, Terminals, Topology};

/// Ordered routing on a graph draws a warning if it leaves less than this share of the capacity.
const FAIR_CAPACITY: f64 = 0.75;

pub(super) struct Assessment<'a> {
    pub plan: &'a Plan,
    pub experiment: &'a Experiment,
    pub profile: Profile,
    pub source: &'a dyn Source,
    pub reply_words: Option<u32>,
}

impl Assessment<'_> {
    pub fn add_to(&self, report: &mut Report) {
        let demand = self.source.demand();
        let bound = demand.as_ref().and_then(|it| self.theory(it)?.bound());
        let is_overloaded = (bound.as_ref().zip(self.load(demand.as_ref())))
            .is_some_and(|(bound, load)| bound.is_reached_by(load));
        if is_overloaded && report.outcome == Outcome::Ok {
            report.outcome = Outcome::Saturated;
        }
        let load = self.load(demand.as_ref());
        let warnings = [
            self.short_window(report),
            self.ceiling(demand.as_ref()),
            self.crowded_graph(demand.as_ref(), bound.as_ref()),
            demand.and_then(|demand| self.uncounted(&demand)),
        ];
        report.warnings.extend(warnings.into_iter().flatten());
        if let Some(declared) = &self.experiment.declared_figures {
            let strays = report
                .figures
                .keys()
                .filter(|it| !declared.contains(&it.as_str()));
            report.warnings.extend(strays.map(|key| {
                format!("no part declares the figure `{key}`, so only the JSON report has it")
            }));
        }
        (report.ideal_load, report.bottleneck) = bound.map(|it| (it.load, it.bottleneck)).unzip();
        if let Some(tasks) = &mut report.tasks {
            tasks.headroom = (report.ideal_load.zip(load)).map(|(ideal, load)| ideal / load);
        }
    }

    fn theory<'a>(&'a self, demand: &'a Demand<'a>) -> Option<Theory<'a>> {
        // A receiver that stops, or slows down only later, sets no steady limit.
        let is_steady =
            |it: &&Stall| it.fraction <= MAX_STALL && it.from <= self.source.window().start;
        let stall = self.experiment.stall.as_ref().filter(is_steady);
        Theory::new(self.plan, demand, self.reply_words, stall)
    }

    /// What the average node is to offer, in an open loop.
    fn load(&self, demand: Option<&Demand>) -> Option<f64> {
        let network = self.plan.network();
        let words: f64 = (0..network.nodes).map(|it| self.source.word_rate(it)).sum();
        let contract = self.plan.contract();
        let word_cycles = demand.map_or(contract.payload_word_cycles(), |it| {
            word_load_cycles(it.message_bits, contract)
        });
        let load = words / f64::from(network.nodes) * word_cycles;
        self.profile.is_open_loop.then_some(load)
    }

    fn short_window(&self, report: &Report) -> Option<String> {
        // A source that has nothing to send says so itself.
        let is_news = report.problem.is_none() && self.load(None) != Some(0.0);
        let quicken = self.profile.to_send_more.filter(|_| is_news)?;
        // Sources that are far behind give up, and what they were offered is never measured.
        if report.messages.measured == 0 && report.offered.is_none_or(|it| it == 0.0) {
            return Some(format!(
                "no message was created in the measured window, so there are no delays; \
                 lengthen `run.measure` or {quicken}"
            ));
        }
        (report.backlog == Some(Backlog::Undecided)).then(|| {
            let doubt = match report.outcome {
                Outcome::Ok => "tell whether this load is sustained",
                _ => "show the backlog that a load beyond `ideal_load` must build up",
            };
            format!(
                "the window is too short to {doubt}, so its delays may be too low; lengthen \
                 `run.measure`, and `run.warmup` with it"
            )
        })
    }

    fn ceiling(&self, demand: Option<&Demand>) -> Option<String> {
        let message_words = self
            .load(None)
            .and(demand)
            .map(|it| mean_words(it.message_bits));
        let (fabric, contract) = (self.plan.fabric(), self.plan.contract());
        let ceiling = self
            .plan
            .router()
            .ceiling_on(fabric, contract, message_words)?;
        Some(format!(
            "one flow can reach at most {:.3} of a link's rate, because {}",
            ceiling.share, ceiling.cause
        ))
    }

    /// Traffic that has no distribution is taken to be uniform.
    fn crowded_graph(&self, demand: Option<&Demand>, bound: Option<&Bound>) -> Option<String> {
        let network = self.plan.network();
        let (Topology::Graph { .. }, Routing::Ordered) = (&network.topology, &network.routing)
        else {
            return None;
        };
        // Shortest paths are counted only where each router serves one node.
        if network.terminals != Terminals::Each(1) {
            return None;
        }
        let uniform = Demand {
            matrix: Pattern::Uniform.matrix(&**self.plan.graph()),
            message_bits: Normal {
                mean: network.packet_bits.into(),
                sd: 0.0,
            },
        };
        let theory = self.theory(demand.unwrap_or(&uniform))?;
        let ordered = bound.map_or_else(|| Some(theory.bound()?.load), |it| Some(it.load))?;
        let shortest = theory.bound_on_shortest_paths()?.load;
        let traffic = if demand.is_some() { "this" } else { "uniform" };
        (ordered < FAIR_CAPACITY * shortest).then(|| {
            format!(
                "`ordered` routing crowds this graph: under {traffic} traffic a link fills at a \
                 load of {ordered:.3}, and with all shortest paths in use at {shortest:.3}; try \
                 `network.routing: escape`"
            )
        })
    }

    fn uncounted(&self, demand: &Demand) -> Option<String> {
        let is_ordered = matches!(self.plan.network().routing, Routing::Ordered);
        (demand.matrix.is_none() && is_ordered && self.load(None).is_some()).then(|| {
            format!(
                "there is no `ideal_load`, since the paths of this pattern are counted only up to \
                 {MOST_SPREAD_NODES} nodes"
            )
        })
    }
}
