//! Links and nodes that die under load.

use crate::support::{
    cell_cycles, cut, flat_out, has_all_intact, missing_credits, reliable, run_and_settle,
};
use ocube_engine::Engine;
use ocube_hw::{Death, Routing, Switching, Topology};
use ocube_netlist::SignalId;
use ocube_sim::{Delivery, Observer, Outcome};
use ocube_testbenches::run;
use std::collections::BTreeMap;

/// When each end went down, and what has arrived.
struct Witness {
    down: SignalId,
    ends: u32,
    went_down: BTreeMap<u32, u64>,
    deliveries: Vec<Delivery>,
}

impl Observer for Witness {
    fn observe(&mut self, cycle: u64, engine: &dyn Engine) -> std::io::Result<()> {
        for end in (0..self.ends).filter(|&end| engine.read(self.down, end) == 1) {
            self.went_down.entry(end).or_insert(cycle);
        }
        Ok(())
    }

    fn delivered(&mut self, delivery: &Delivery) {
        self.deliveries.push(*delivery);
    }
}

fn witness(machine: &ocube_hw::Machine) -> Witness {
    Witness {
        down: machine.probe("link_end", "down").unwrap(),
        ends: machine
            .probes()
            .link_ends
            .as_ref()
            .unwrap()
            .attachments
            .len() as u32,
        went_down: BTreeMap::new(),
        deliveries: Vec::new(),
    }
}

#[test]
fn both_ends_see_a_cut_within_70_cells_and_it_loses_nothing() {
    // A cut at each phase of a cell finds the two ends with different cells unacknowledged.
    for (at, rate) in (600..612).zip([0.0, 1e-3].into_iter().cycle()) {
        let network = reliable(4, 32, |it| {
            it.switching = [Switching::StoreForward, Switching::CutThrough][at as usize / 2 % 2];
            (it.faults.bit_error_rate, it.faults.seed) = (rate, at);
            cut(it, [1, 3], at);
        });
        let machine = network.build().unwrap();
        let mut witness = witness(&machine);
        let (report, engine) = run_and_settle(&machine, &flat_out(600, [0, 3000]), &mut witness);
        assert!(
            has_all_intact(&report),
            "{:?} after a cut in {at}",
            report.problem
        );
        assert_eq!(missing_credits(&machine, &*engine), [""; 0]);
        assert_eq!(witness.went_down.len(), 2);
        assert!(
            witness
                .went_down
                .values()
                .all(|&cycle| (at..at + 70 * 12).contains(&cycle))
        );
        let crosses = |it: &&Delivery| (it.source, it.destination) == (1, 3);
        assert!(
            witness
                .deliveries
                .iter()
                .filter(crosses)
                .any(|it| it.created > 2000)
        );
    }
}

#[test]
fn an_end_that_hears_nothing_falls_silent_and_the_other_follows() {
    let machine = reliable(2, 32, |it| it.faults.bit_error_rate = 1e-12)
        .build()
        .unwrap();
    let mut engine = ocube_engine::EngineKind::Lanes
        .start(machine.design())
        .unwrap();
    let mut witness = witness(&machine);
    for cycle in 0..1200 {
        engine.drive(
            machine.probe("link_end", "cut").unwrap(),
            0,
            (cycle >= 120).into(),
        );
        witness.observe(cycle, &*engine).unwrap();
        engine.clock().unwrap();
    }
    let cells = Vec::from_iter(witness.went_down.values().map(|cycle| (cycle - 120) / 12));
    assert!(matches!(cells[..], [31..=33, 63..=69]), "{cells:?}");
}

#[test]
fn each_later_failure_takes_another_spare() {
    for routing in [Routing::Ordered, Routing::Escape] {
        let network = reliable(8, 32, |it| {
            (it.routing, it.classes) = (routing, 2);
            [([0, 1], 0), ([0, 2], 1500), ([1, 3], 3000)]
                .into_iter()
                .for_each(|(link, at)| cut(it, link, at));
        });
        assert!(network.plan().unwrap().check().unwrap().is_deadlock_free());
        let mut experiment = flat_out(600, [0, 6000]);
        experiment.reply_bits = Some(64);
        let report = run(&network, &experiment);
        assert!(has_all_intact(&report), "{:?}", report.problem);
        assert_eq!(report.faults.unwrap().down_links, [[0, 1], [0, 2], [1, 3]]);
    }
}

#[test]
fn only_messages_to_a_dead_node_are_unreachable_and_those_inside_its_router_are_lost() {
    for at in [0, 1000] {
        let network = reliable(8, 32, |it| {
            (it.spares, it.faults.nodes) = (1, vec![Death { node: 5, at }])
        });
        let machine = network.build().unwrap();
        let mut witness = witness(&machine);
        let (report, _) = run_and_settle(&machine, &flat_out(256, [0, 8000]), &mut witness);
        let (faults, messages) = (report.faults.unwrap(), report.messages);
        assert_eq!(
            (report.outcome, faults.dead_nodes, faults.dead_links),
            (Outcome::Ok, 1, 3)
        );
        assert_eq!(
            messages.delivered + faults.unreachable + faults.lost,
            messages.sent
        );
        assert!(
            witness
                .deliveries
                .iter()
                .all(|it| it.destination != 5 || it.arrived < at)
        );
        // One destination in seven is the dead node.
        let share = faults.unreachable as f64 / messages.sent as f64;
        assert!((0.10..0.17).contains(&share), "{share}");
        // A router has an input buffer, an output queue and a link's end for each of its three links.
        let inside = if at == 0 {
            0..=0
        } else {
            1..=3 * (4 + 4 + 11) + 2
        };
        assert!(inside.contains(&faults.lost), "{faults:?}");
        assert!(
            report
                .warnings
                .iter()
                .any(|it| it.contains("never arrived"))
        );
    }
}

#[test]
fn a_dead_processor_leaves_its_router_to_pass_packets_on() {
    let network = ocube_testbenches::network(|it| {
        (it.nodes, it.link_width, it.faults.processors) = (4, 32, vec![Death { node: 1, at: 500 }]);
    });
    let report = run(&network, &flat_out(256, [0, 4000]));
    let (faults, messages) = (report.faults.unwrap(), report.messages);
    assert_eq!(
        (faults.dead_processors, faults.dead_links, faults.lost),
        (1, 0, 0)
    );
    assert!(faults.unreachable > messages.sent / 5);
    assert_eq!(messages.delivered + faults.unreachable, messages.sent);
}

#[test]
fn a_failure_after_the_end_of_the_run_is_warned_of() {
    let network = reliable(4, 32, |it| cut(it, [0, 1], 1 << 30));
    let report = run(&network, &flat_out(256, [0, 50 * cell_cycles(&network)]));
    assert!(
        report
            .warnings
            .iter()
            .any(|it| it.contains("before the failure in cycle"))
    );
}

#[test]
fn a_deadlock_beside_a_dead_link_names_its_cycle() {
    for between in [[1, 5], [5, 6], [5, 9]] {
        let network = reliable(16, 32, |it| {
            (it.topology, it.routing) = (Topology::Mesh { shape: None }, Routing::Adaptive);
            (it.switching, it.packet_bits) = (Switching::CutThrough, 32);
            (it.queue, it.input_buffer) = (1, 2);
            cut(it, between, 0);
        });
        let report = run(&network, &flat_out(32, [0, 3000]));
        assert_eq!(report.outcome, Outcome::Deadlock);
        assert!(report.deadlock.is_some(), "{:?}", report.problem);
    }
}

#[test]
fn a_routing_that_could_turn_back_from_a_dead_link_for_ever_is_refused() {
    for topology in [
        Topology::Torus { shape: None },
        Topology::Ring { chord: None },
    ] {
        let mut network = reliable(16, 32, |it| {
            (it.topology, it.routing) = (topology, Routing::Adaptive);
            cut(it, [0, 1], 0);
        });
        let refusal = network.plan().err().unwrap().to_string();
        assert!(refusal.contains("can lead away"), "{refusal}");
        network.routing = Routing::Escape;
        assert!(network.plan().is_ok());
    }
}
