//! Objects and their collector, on the real network and signal tree.

use ocube_engine::{Engine, EngineKind};
use ocube_hw::{Collector, Network, Routing, Switching, Topology};
use ocube_sim::{
    CollectorFigures, Error, Experiment, Length, Normal, Objects, Observer, Outcome, Report,
    Response, Traffic,
};
use ocube_testbenches::networks::networks;
use ocube_testbenches::{all_engines, network, run, scube, seeded, short_or_long};
use proptest::prelude::*;

fn hosting(mut network: Network, nodes: u32) -> Network {
    (network.nodes, network.link_width, network.classes) = (nodes, 8, 2);
    network.collector = Some(Collector::new(3000));
    network
}

fn cube(nodes: u32) -> Network {
    hosting(Network::default(), nodes)
}

/// Few objects and short slices, so that much happens in few cycles.
pub fn objects(change: impl FnOnce(&mut Objects)) -> Experiment {
    let mut objects = Objects::default();
    (objects.per_node, objects.length) = (9, Length::Collections(3));
    objects.slice = Normal {
        mean: 1000.0,
        sd: 500.0,
    };
    change(&mut objects);
    Experiment::new(25e6, 1, Traffic::Objects(objects))
}

fn collector(report: &Report) -> &CollectorFigures {
    report.collector.as_ref().unwrap()
}

pub fn assert_sound(report: &Report, collections: u64) {
    let figures = collector(report);
    assert_eq!((report.outcome, &report.problem), (Outcome::Ok, &None));
    assert_eq!((figures.freed_live, figures.leaked), (Some(0), Some(0)));
    assert_eq!(figures.cycles, collections);
    assert_eq!(figures.created, figures.collected + figures.live);
    assert_eq!(report.messages.delivered, report.messages.sent);
}

fn assert_collects_at_every_size(base: &Network) {
    let largest = short_or_long(65, 256);
    for (nodes, collections) in [(1, 3), (3, 3), (36, 3), (largest, 2)] {
        let experiment = objects(|objects| objects.length = Length::Collections(collections));
        let report = run(&hosting(base.clone(), nodes), &experiment);
        assert_sound(&report, collections.into());
        let moving = report.objects.as_ref().unwrap();
        assert!(collector(&report).collected > 0, "{nodes} nodes");
        assert_eq!(moving.migrations > 0, nodes > 1);
        assert_eq!(moving.remote_messages > 0, nodes > 1);
    }
}

#[test]
fn the_scube_collects_at_every_size() {
    assert_collects_at_every_size(&scube(|_| {}));
}

#[test]
fn the_tree_collects_at_every_size() {
    let tree = network(|network| network.topology = Topology::Tree { branching: 4 });
    assert_collects_at_every_size(&tree);
}

#[test]
fn an_escape_cube_collects_at_every_size() {
    assert_collects_at_every_size(&network(|network| network.routing = Routing::Escape));
}

#[test]
fn full_heaps_delay_creation_until_a_sweep() {
    let experiment = objects(|objects| {
        (objects.capacity, objects.create) = (Some(10), 0.6);
        objects.length = Length::Collections(10);
    });
    let report = run(&cube(8), &experiment);
    assert_sound(&report, 10);
    let figures = collector(&report);
    let existing = figures.existing.unwrap();
    assert!(existing.max <= 80.0 && existing.mean > 64.0, "{existing:?}");
    assert!(figures.held > 50 && figures.created > 80, "{figures:?}");
    assert!(report.objects.unwrap().migrations > 0);
}

#[test]
fn collections_complete_while_the_program_saturates_the_network() {
    let mut line = cube(4);
    line.topology = Topology::Mesh {
        shape: Some([4, 1]),
    };
    line.link_width = 1;
    let experiment = objects(|objects| {
        (objects.per_node, objects.executable) = (24, 1.0);
        (objects.finish, objects.create, objects.migrate) = (0.02, 0.02, 0.02);
        (objects.communicate, objects.pass, objects.data_words) = (1.0, 0.5, 60);
        objects.length = Length::Collections(4);
    });
    let report = run(&line, &experiment);
    assert_sound(&report, 4);
    // The processors spend most of their time waiting for the network to take their frames.
    assert!(report.processor_active_pct.unwrap() < 50.0, "{report:?}");
    assert!(
        collector(&report).link_traffic_pct.unwrap() < 25.0,
        "{report:?}"
    );
}

#[test]
fn long_letters_cross_an_adaptive_network_that_reorders_their_packets() {
    let mut network = cube(8);
    (network.routing, network.packet_bits, network.link_width) = (Routing::Escape, 128, 1);
    let report = run(&network, &objects(|objects| objects.data_words = 100));
    assert_sound(&report, 3);
    assert!(report.messages.out_of_order > 0);
    assert!(report.objects.unwrap().remote_messages > 10);
}

#[test]
fn every_engine_gives_the_same_report() {
    // The reference is slow, so the short form does as much in fewer cycles.
    let (mut network, pace) = (cube(3), short_or_long(4, 1));
    network.collector = Some(Collector::new(3000 / pace));
    network.link_width *= pace;
    let machine = network.build().unwrap();
    let experiment = objects(|objects| {
        objects.speedup *= pace;
        objects.slice.mean /= f64::from(pace);
        objects.slice.sd /= f64::from(pace);
        (objects.per_node, objects.executable) = (5, 0.8);
        objects.length = Length::Collections(2);
    });
    let mut reports = all_engines(machine.design())
        .into_iter()
        .map(|(name, mut engine)| {
            (
                name,
                ocube_sim::run(&machine, &experiment, engine.as_mut(), &mut ()).unwrap(),
            )
        });
    let (_, reference) = reports.next().unwrap();
    assert_sound(&reference, 2);
    assert!(reference.objects.as_ref().unwrap().migrations > 0);
    reports.for_each(|(name, report)| assert_eq!(report, reference, "{name}"));
}

#[test]
fn polling_makes_collections_longer_when_slices_are_long() {
    let [interrupt, polling] = [Response::Interrupt, Response::Polling].map(|response| {
        let experiment = objects(|objects| {
            (objects.response, objects.slice.mean) = (response, 10_000.0);
        });
        let report = run(&cube(8), &experiment);
        assert_sound(&report, 3);
        collector(&report).mean_cycle_us.unwrap()
    });
    assert!(polling > 1.3 * interrupt, "{polling} and {interrupt}");
}

#[test]
fn locality_shortens_the_way_of_letters() {
    let [scattered, local] = [0.0, 1.0].map(|locality| {
        let experiment = objects(|objects| {
            (objects.locality, objects.length) = (locality, Length::Collections(1));
        });
        run(&cube(64), &experiment)
            .objects
            .unwrap()
            .mean_hops
            .unwrap()
    });
    assert!(local < 0.7 * scattered, "{local} and {scattered}");
}

#[test]
fn the_checker_changes_nothing_that_it_watches() {
    let [checked, mut unchecked] =
        [true, false].map(|check| run(&cube(4), &objects(|objects| objects.check = check)));
    let figures = unchecked.collector.as_mut().unwrap();
    assert_eq!((figures.freed_live, figures.leaked), (None, None));
    (figures.freed_live, figures.leaked) = (Some(0), Some(0));
    assert_eq!(unchecked, checked);
}

#[test]
fn a_run_of_set_length_ends_with_every_letter_delivered_whatever_the_phase() {
    for cycles in (1..40_000).step_by(1_999) {
        let report = run(
            &cube(3),
            &objects(|objects| objects.length = Length::Cycles(cycles)),
        );
        assert_sound(&report, collector(&report).cycles);
        assert!(report.cycles > cycles);
    }
}

#[test]
fn a_heap_that_no_sweep_can_relieve_ends_the_run() {
    let immortal = |objects: &mut Objects| {
        (objects.executable, objects.finish) = (1.0, 0.0);
        objects.length = Length::Cycles(10_000_000);
    };
    let mut network = cube(2);
    for words in ["32 collections in a row", "no collector"] {
        let report = run(&network, &objects(immortal));
        assert_eq!(report.outcome, Outcome::Exhausted);
        assert!(report.problem.unwrap().contains(words));
        network.collector = None;
    }
}

#[test]
fn objects_that_do_not_fit_the_machine_are_refused() {
    let needs = |change: fn(&mut Network), experiment: Experiment| {
        let mut network = cube(2);
        change(&mut network);
        let machine = network.build().unwrap();
        let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
        match ocube_sim::run(&machine, &experiment, engine.as_mut(), &mut ()) {
            Err(Error::Misfit { needs }) => needs,
            other => panic!("{other:?}"),
        }
    };
    assert!(needs(|network| network.classes = 1, objects(|_| {})).contains("two message classes"));
    assert!(needs(|network| network.packet_bits = 96, objects(|_| {})).contains("128 bits"));
    assert!(needs(|network| network.collector = None, objects(|_| {})).contains("a collector"));
    assert!(needs(|_| {}, objects(|objects| objects.capacity = Some(8))).contains("capacity"));
    assert!(needs(|_| {}, objects(|objects| objects.pass = f64::NAN)).contains("chances"));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn random_networks_that_cannot_deadlock_carry_objects(
        mut network in networks(),
        pause in 0..5000u32,
        data_words in 0..20u32,
        polls in any::<bool>(),
        seed in any::<u64>(),
    ) {
        (network.classes, network.collector) = (2, Some(Collector::new(pause)));
        network.link_width = network.link_width.max(8);
        if network.switching != Switching::Circuit {
            network.packet_bits = network.packet_bits.max(128);
        }
        prop_assume!(network.plan().is_ok_and(|plan| plan.is_safe_by_design()));
        let mut experiment = objects(|objects| {
            (objects.per_node, objects.data_words) = (5, data_words);
            objects.response = if polls { Response::Polling } else { Response::Interrupt };
            objects.length = Length::Collections(2);
        });
        experiment.seed = seed;
        assert_sound(&run(&network, &experiment), 2);
    }
}

struct Observed(u64);

impl Observer for Observed {
    fn observe(&mut self, _cycle: u64, _engine: &dyn Engine) -> std::io::Result<()> {
        self.0 += 1;
        Ok(())
    }
}

#[test]
fn jumping_over_idle_cycles_changes_nothing() {
    let mut network = cube(2);
    network.collector = Some(Collector::new(100));
    let machine = network.build().unwrap();
    let experiment = objects(|objects| {
        (objects.per_node, objects.length) = (4, Length::Collections(2));
        (objects.slice.mean, objects.speedup) = (2000.0, 40);
    });
    let [(jumping, few), (plodding, all)] = [EngineKind::Lanes, EngineKind::RustHdl].map(|kind| {
        let (mut engine, mut observed) = (kind.start(machine.design()).unwrap(), Observed(0));
        let report = ocube_sim::run(&machine, &experiment, &mut *engine, &mut observed);
        (report.unwrap(), observed.0)
    });
    assert_sound(&jumping, 2);
    assert_eq!((&jumping, all), (&plodding, plodding.cycles));
    assert!(3 * few < 2 * all, "{few} of {all} cycles were clocked");
}
