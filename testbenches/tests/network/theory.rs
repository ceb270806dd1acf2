//! The ideal load against the wires, and the verdict on saturation against the ideal load.

use ocube_engine::{Engine, EngineKind};
use ocube_hw::{Machine, Network, Routing, Switching, Topology};
use ocube_sim::{
    Activity, Backlog, Experiment, MAX_MESSAGE_BITS, Normal, Observer, Outcome, Pace, Pattern,
    Report, Search, Synthetic, Traffic, run_side_by_side,
};
use ocube_testbenches::networks::{packet_networks, patterns, shapes};
use ocube_testbenches::{network, open_loop, run_on, seeded, short_or_long};
use proptest::prelude::*;
use proptest::sample::select;
use std::ops::Range;

/// `messages` from each node are measured, after a quarter as many.
fn traffic(network: &Network, pattern: &Pattern, bits: u32, load: f64, messages: f64) -> Synthetic {
    let fits = pattern.misfit(&network.plan().unwrap()).is_none();
    let cycles = messages * f64::from(bits / 32) * network.contract().payload_word_cycles() / load;
    Synthetic {
        pattern: if fits { pattern } else { &Pattern::Uniform }.clone(),
        message_bits: Normal {
            mean: bits.into(),
            sd: 0.0,
        },
        pace: Pace::Load(load),
        warmup: (cycles / 4.0) as u64,
        measure: cycles as u64 + 1,
    }
}

fn experiment(traffic: Synthetic, seed: u64) -> Experiment {
    Experiment::new(1e6, seed, Traffic::Synthetic(traffic))
}

fn run(machine: &Machine, traffic: Synthetic) -> Report {
    run_on(EngineKind::Lanes, machine, &experiment(traffic, 1))
}

fn ideal_load(machine: &Machine, pattern: &Pattern, bits: u32) -> f64 {
    let no_window = traffic(machine.network(), pattern, bits, 1e-3, 0.0);
    run(machine, no_window).ideal_load.unwrap()
}

/// The search as it would go without `ideal_load`, which otherwise caps its result.
fn measured_saturation(machine: &Machine, pattern: &Pattern, bits: u32) -> f64 {
    let traffic = traffic(machine.network(), pattern, bits, 1.0, 0.0);
    let blind = |trial: &Experiment, _| {
        let mut report = run_on(EngineKind::Lanes, machine, trial);
        if report.outcome == Outcome::Saturated && report.backlog != Some(Backlog::Growing) {
            report.outcome = Outcome::Ok;
        }
        Ok(report)
    };
    let whole = experiment(traffic.clone(), 1);
    let search = Search::of(machine.network(), (&whole, &traffic), 1e-4..=64.0, blind).unwrap();
    search.highest_sustained().unwrap().load
}

struct LinkMeter<'a>(Activity<'a>);

impl Observer for LinkMeter<'_> {
    fn measures(&mut self, window: Range<u64>) {
        self.0.window = window;
    }

    fn observe(&mut self, cycle: u64, engine: &dyn Engine) -> std::io::Result<()> {
        self.0.observe(cycle, engine);
        Ok(())
    }
}

prop_compose! {
    /// Wide links, since the time of a test goes with the cycles of a word.
    fn ordered_networks()(
        shape in shapes(),
        switching in select(&[Switching::StoreForward, Switching::CutThrough, Switching::Wormhole][..]),
    ) -> Network {
        network(|it| ((it.topology, it.nodes), it.switching, it.link_width) = (shape, switching, 32))
    }
}

/// From one word to `most` bits, evenly in the logarithm.
fn lengths(most: u32) -> impl Strategy<Value = u32> {
    (5.0..=f64::from(most).log2()).prop_map(|power| power.exp2() as u32 / 32 * 32)
}

proptest! {
    #![proptest_config(seeded(short_or_long(12, 40)))]

    #[test]
    fn random_links_are_as_busy_as_the_ideal_load_says(
        mut network in packet_networks(),
        pattern in patterns(),
        bits in lengths(512),
    ) {
        (network.routing, network.virtual_channels) = (Routing::Ordered, None);
        (network.link_width, network.ram_width) = (network.link_width.max(16), 32);
        let machine = network.build().unwrap();
        let ideal = ideal_load(&machine, &pattern, bits);
        let light = experiment(traffic(&network, &pattern, bits, ideal / 10.0, 300.0), 1);
        let mut meter = LinkMeter(Activity::new(&machine));
        let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
        let report = ocube_sim::run(&machine, &light, &mut *engine, &mut meter).unwrap();
        for link in meter.0.link_loads() {
            let [from, to] = [link.from, link.to].map(|it| machine.graph().name(it));
            // The margin is four standard deviations of 300 messages.
            prop_assert!(link.busy_share < 0.125, "{from} -> {to}: {}", link.busy_share);
            if report.bottleneck == Some(format!("link {from} -> {to}")) {
                prop_assert!(link.busy_share > 0.075, "{from} -> {to}: {}", link.busy_share);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn random_saturation_is_not_above_the_ideal_load(
        network in ordered_networks(),
        pattern in patterns(),
        bits in lengths(if is_soak() { MAX_MESSAGE_BITS } else { 1024 }),
    ) {
        let machine = network.build().unwrap();
        let share = measured_saturation(&machine, &pattern, bits) / ideal_load(&machine, &pattern, bits);
        println!("{share:.3} of the ideal load: {bits} bits, {pattern:?}, {:?} of {}", network.topology, network.nodes);
        prop_assert!((0.2..=1.02).contains(&share), "{share}");
    }
}

fn is_soak() -> bool {
    std::env::var_os("PROPTEST_CASES").is_some()
}

/// In a window of a few long messages, an overload builds up hardly any backlog.
#[test]
fn no_window_of_the_longest_messages_shows_an_overload_to_be_steady() {
    let network = network(|it| (it.nodes, it.link_width) = (2, 32));
    let machine = network.build().unwrap();
    for (load, messages) in [(3.0, 0.5), (1.5, 4.0), (1.03, 16.0)] {
        let overload = traffic(
            &network,
            &Pattern::Uniform,
            MAX_MESSAGE_BITS,
            load,
            messages,
        );
        let report = run(&machine, overload);
        assert_eq!(report.outcome, Outcome::Saturated, "{load}");
        assert_ne!(report.backlog, Some(Backlog::Steady), "{load}");
    }
}

#[test]
fn of_a_thousand_seeds_at_half_the_saturation_load_at_most_one_is_saturated() {
    let network = network(|it| {
        (it.topology, it.nodes) = (Topology::Mesh { shape: None }, 16);
        (it.switching, it.link_width) = (Switching::Wormhole, 32);
    });
    let machine = network.build().unwrap();
    let half = measured_saturation(&machine, &Pattern::Uniform, 256) / 2.0;
    let seeds = short_or_long(128, 1000);
    for messages in [4.0, 40.0] {
        let traffic = traffic(&network, &Pattern::Uniform, 256, half, messages);
        let experiments = Vec::from_iter((0..seeds).map(|seed| experiment(traffic.clone(), seed)));
        let runs = Vec::from_iter(experiments.iter().map(|it| (&machine, it)));
        let start = |design: &_| EngineKind::Lanes.start(design);
        let reports = (runs.chunks(32)).flat_map(|it| run_side_by_side(it, start, |_| {}).unwrap());
        let saturated = reports.filter(|it| it.outcome != Outcome::Ok).count();
        assert!(saturated as u64 <= seeds / 1000);
    }
}

/// The flows that share the busiest link are a quarter of all, so the sum hides their shortfall.
#[test]
fn a_few_sources_that_fall_behind_are_enough() {
    let network = network(|it| (it.topology, it.link_width) = (Topology::Mesh { shape: None }, 32));
    let overload = open_loop(&network, Pattern::Transpose, 0.15, 2000);
    let report = ocube_testbenches::run(&network, &overload);
    assert_eq!(report.backlog, Some(Backlog::Growing));
    assert!(report.throughput.unwrap() > 0.98 * report.offered.unwrap());
    let sources = report.source_throughput.unwrap();
    assert!(sources.min < 1.0 / 7.0 && 0.15 < sources.max, "{sources:?}");
}
