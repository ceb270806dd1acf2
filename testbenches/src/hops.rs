//! Checks each hop seen on the wires against the routing relation.

use ocube_engine::{Engine, EngineKind};
use ocube_hw::{Channel, End, Machine};
use ocube_sim::{Experiment, LinkMonitor, Observer, Report};
use std::collections::{HashMap, VecDeque};

struct Auditor<'a> {
    machine: &'a Machine,
    monitor: LinkMonitor,
    /// By router, class, source, tag and number: the inputs by which such packets have come.
    arrivals: HashMap<[u32; 5], VecDeque<Channel>>,
    hops: u64,
}

impl Observer for Auditor<'_> {
    fn observe(&mut self, cycle: u64, engine: &dyn Engine) -> std::io::Result<()> {
        self.monitor.observe(engine, cycle, |crossing| {
            let at = |router| {
                [
                    router,
                    crossing.class,
                    crossing.source,
                    crossing.tag.unwrap_or(u32::MAX),
                    crossing.number,
                ]
            };
            let (plan, arrivals) = (
                self.machine.plan(),
                self.arrivals.entry(at(crossing.router)).or_default(),
            );
            let allows = |input| {
                plan.allows(
                    crossing.router,
                    crossing.destination,
                    input,
                    crossing.channel,
                )
            };
            // Round dead links, a packet can pass a router twice, and what enters such a link may not come out.
            let input = match plan.outages().cuts.is_empty() {
                true => arrivals.pop_front(),
                false => (arrivals.iter().position(|&it| allows(Some(it))))
                    .and_then(|it| arrivals.remove(it)),
            };
            // The link from a terminal to its router is not always watched.
            let entrance = (self.machine.graph().far_end(crossing.source, 0))
                .filter(|_| self.machine.plan().fabric().first_of_core() > 0);
            let first = entrance.map_or(crossing.source, |end| end.router);
            let is_accounted_for =
                input.is_some() || crossing.router == first || crossing.tag.is_none();
            assert!(is_accounted_for, "{crossing:?} came from nowhere");
            assert!(allows(input), "{crossing:?} is not allowed after {input:?}");
            let end = self
                .machine
                .graph()
                .far_end(crossing.router, crossing.channel.link)
                .unwrap();
            self.arrivals
                .entry(at(end.router))
                .or_default()
                .push_back(Channel {
                    link: end.link,
                    ..crossing.channel
                });
            let is_cut = |(_, it): &(u64, End)| {
                (it.router, it.link) == (crossing.router, crossing.channel.link)
            };
            if plan.outages().cuts.iter().any(is_cut) {
                (self.arrivals.entry(at(crossing.router)).or_default()).push_back(crossing.channel);
            }
            self.hops += 1;
        });
        Ok(())
    }
}

/// Runs on the lanes, and also gives the number of hops.
///
/// # Panics
/// If the hardware takes a hop that the relation does not allow.
pub fn run_audited(machine: &Machine, experiment: &Experiment) -> (Report, u64) {
    let mut auditor = Auditor {
        machine,
        monitor: LinkMonitor::new(machine).unwrap(),
        arrivals: HashMap::new(),
        hops: 0,
    };
    let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
    let report = ocube_sim::run(machine, experiment, engine.as_mut(), &mut auditor).unwrap();
    (report, auditor.hops)
}
