//! Machines with faults, and what must hold after any of their runs.

use ocube_engine::{Engine, EngineKind};
use ocube_hw::{DeadLink, Machine, Network, Switching};
use ocube_sim::{Experiment, Normal, Observer, Outcome, Pace, Pattern, Report, Synthetic, Traffic};
use ocube_testbenches::network;

pub const SWITCHINGS: [Switching; 3] = [
    Switching::StoreForward,
    Switching::CutThrough,
    Switching::Wormhole,
];
pub const WIDTHS: [u32; 6] = [1, 2, 4, 8, 16, 32];

/// A cube with reliable links, and some parameters changed.
pub fn reliable(nodes: u32, link_width: u32, change: impl FnOnce(&mut Network)) -> Network {
    network(|it| {
        (it.nodes, it.link_width, it.reliable, it.input_buffer) = (nodes, link_width, true, 4);
        change(it);
    })
}

pub fn cut(network: &mut Network, between: [u32; 2], at: u64) {
    network.faults.links.push(DeadLink { between, at });
    network.spares = network.faults.outage_times().len() as u32;
}

pub fn cell_cycles(network: &Network) -> u64 {
    network
        .plan()
        .unwrap()
        .fabric()
        .protection()
        .cell_cycles
        .into()
}

/// Every node always has a message of `bits` to send.
pub fn flat_out(bits: u32, [warmup, measure]: [u64; 2]) -> Experiment {
    let exactly = |mean: u32| Normal {
        mean: mean.into(),
        sd: 0.0,
    };
    let traffic = Synthetic {
        pattern: Pattern::Uniform,
        message_bits: exactly(bits),
        pace: Pace::Interval(exactly(0)),
        warmup,
        measure,
    };
    Experiment::new(1e6, 1, Traffic::Synthetic(traffic))
}

/// Runs, and then lets the links settle without errors.
pub fn run_and_settle(
    machine: &Machine,
    experiment: &Experiment,
    observer: &mut dyn Observer,
) -> (Report, Box<dyn Engine>) {
    let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
    let report = ocube_sim::run(machine, experiment, &mut *engine, observer).unwrap();
    if let Some(ends) = &machine.probes().link_ends {
        for &(flip, _) in &ends.flips {
            (0..ends.attachments.len() as u32).for_each(|end| engine.drive(flip, end, 0));
        }
    }
    for _ in 0..64 + 64 * machine.plan().fabric().protection().cell_cycles {
        engine.clock().unwrap();
    }
    (report, engine)
}

/// The credit counters that are not as full as at power-on.
pub fn missing_credits(machine: &Machine, engine: &dyn Engine) -> Vec<String> {
    let (design, fresh) = (
        machine.design(),
        EngineKind::Lanes.start(machine.design()).unwrap(),
    );
    let signals = design.kinds().flat_map(|(kind, _)| design.signals(kind));
    let counters = Vec::from_iter(signals.filter(|&it| design.path(it).ends_with(".credits")));
    assert!(!counters.is_empty() || machine.probes().link_ends.is_none());
    let instances = counters
        .into_iter()
        .flat_map(|it| (0..design.kind(it.kind).count).map(move |instance| (it, instance)));
    let short =
        instances.filter(|&(it, instance)| engine.read(it, instance) != fresh.read(it, instance));
    short
        .map(|(it, instance)| format!("{} of {instance}", design.path(it)))
        .collect()
}

pub fn has_all_intact(report: &Report) -> bool {
    let messages = report.messages;
    matches!(report.outcome, Outcome::Ok | Outcome::Saturated)
        && (messages.delivered, messages.corrupt) == (messages.sent, 0)
        && messages.sent > 0
}
