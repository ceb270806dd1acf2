//! The signal tree, under processors that answer when they please.

use ocube_engine::{Engine, EngineKind};
use ocube_hw::{Collector, CollectorWires, Machine, Routing, Topology};
use ocube_sim::Outcome;
use ocube_testbenches::{all_engines, heavy_traffic, network, run, scube, with_signal_tree};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Command {
    Poll,
    Sweep,
}

/// What the processors should see, worked out from the depth of the tree alone.
struct Reference {
    levels: u64,
    pause: u64,
    command: Command,
    /// The cycle in which the command reaches the processors.
    arrival: u64,
    answers: Vec<Option<bool>>,
}

impl Reference {
    fn new(nodes: u32, levels: u64, pause: u32) -> Self {
        let pause = pause.into();
        Self {
            levels,
            pause,
            command: Command::Poll,
            // The release goes up and the command comes down.
            arrival: 2 * (levels + 1) + pause,
            answers: vec![None; nodes as usize],
        }
    }

    fn pending(&self, node: u32, cycle: u64) -> Option<Command> {
        (cycle >= self.arrival && self.answers[node as usize].is_none()).then_some(self.command)
    }

    /// Starts the next round if this one's last answer came in `cycle`, and names the one that ended.
    fn advance(&mut self, cycle: u64) -> Option<Command> {
        if self.answers.contains(&None) {
            return None;
        }
        let (next, pause) = match (self.command, self.answers.contains(&Some(false))) {
            (Command::Poll, true) => (Command::Poll, 0),
            (Command::Poll, false) => (Command::Sweep, 0),
            (Command::Sweep, _) => (Command::Poll, self.pause),
        };
        // The answer goes up, the withdrawal down, the release up and the command down.
        self.arrival = cycle + 1 + 4 * (self.levels + 1) + pause;
        self.answers.fill(None);
        Some(std::mem::replace(&mut self.command, next))
    }
}

/// Clocks an engine beside the reference, and compares every node in every cycle.
struct Bench<'a> {
    engine: &'a mut dyn Engine,
    wires: CollectorWires,
    nodes: u32,
    reference: Reference,
    cycle: u64,
}

impl<'a> Bench<'a> {
    /// `engine` is new or has just been reset.
    fn new(machine: &Machine, engine: &'a mut dyn Engine, levels: u64) -> Self {
        let network = machine.network();
        Self {
            engine,
            wires: machine.collector_wires().unwrap(),
            nodes: network.nodes,
            reference: Reference::new(network.nodes, levels, network.collector.unwrap().pause),
            cycle: 0,
        }
    }

    /// `inputs` gives a node's `answer` and `done`. Returns the round that has had its last answer.
    fn step(&mut self, mut inputs: impl FnMut(u32) -> [bool; 2]) -> Option<Command> {
        let (wires, cycle) = (self.wires, self.cycle);
        for node in 0..self.nodes {
            let pending = self.reference.pending(node, cycle);
            assert_eq!(
                [wires.poll, wires.sweep].map(|wire| self.engine.read(wire, node) == 1),
                [Command::Poll, Command::Sweep].map(|command| pending == Some(command)),
                "node {node} of {} in cycle {cycle}",
                self.nodes
            );
            let [answer, done] = inputs(node);
            self.engine.drive(wires.answer, node, answer.into());
            self.engine.drive(wires.done, node, done.into());
            if answer && pending.is_some() {
                self.reference.answers[node as usize] = Some(done);
            }
        }
        self.engine.clock().unwrap();
        self.cycle += 1;
        self.reference.advance(cycle)
    }

    fn round(&mut self, mut inputs: impl FnMut(u32) -> [bool; 2]) -> Command {
        loop {
            if let Some(command) = self.step(&mut inputs) {
                return command;
            }
        }
    }

    /// Both inputs are noise, whether or not a command is pending. About half the polls fail.
    fn random_rounds(&mut self, count: usize) {
        let (mut random, nodes) = (TestRng::deterministic_rng(RngAlgorithm::ChaCha), self.nodes);
        let mut inputs = |_| {
            [
                random.random_ratio(1, 6),
                !random.random_ratio(1, nodes + 1),
            ]
        };
        let rounds: Vec<_> = (0..count).map(|_| self.round(&mut inputs)).collect();
        for next in [Command::Poll, Command::Sweep] {
            assert!(rounds.windows(2).any(|pair| pair == [Command::Poll, next]));
        }
    }
}

fn on_lanes(nodes: u32, levels: u64, pause: u32, test: impl FnOnce(&mut Bench)) {
    let machine = with_signal_tree(nodes, pause);
    let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
    test(&mut Bench::new(&machine, engine.as_mut(), levels));
}

/// Nodes, and the levels that they need.
const SIZES: [(u32, u64); 7] = [(1, 1), (2, 1), (3, 1), (16, 1), (17, 2), (256, 2), (257, 3)];

#[test]
fn random_answers_give_the_reference_s_rounds() {
    for (nodes, levels) in SIZES {
        for pause in [0, 1, 37] {
            on_lanes(nodes, levels, pause, |bench| bench.random_rounds(40));
        }
    }
}

#[test]
fn any_one_node_can_hold_up_a_round_or_spoil_it() {
    for (nodes, levels) in SIZES {
        on_lanes(nodes, levels, 0, |bench| {
            for odd in 0..nodes {
                for _ in 0..8 * (levels + 1) {
                    assert_eq!(bench.step(|node| [node != odd, true]), None);
                }
                assert_eq!(bench.round(|node| [true, node != odd]), Command::Poll);
            }
            assert_eq!(bench.round(|_| [true; 2]), Command::Poll);
        });
    }
}

#[test]
fn each_level_adds_four_cycles_to_a_round_of_instant_answers() {
    for (nodes, levels, cycles) in [(16, 1, 9), (17, 2, 13), (4096, 3, 17), (4097, 4, 21)] {
        on_lanes(nodes, levels, 0, |bench| {
            bench.round(|_| [true; 2]);
            let start = bench.cycle;
            assert_eq!(bench.round(|_| [true; 2]), Command::Sweep);
            assert_eq!(bench.cycle - start, cycles, "{nodes} nodes");
        });
    }
}

#[test]
fn the_largest_machine_waits_for_its_last_node() {
    on_lanes(65_536, 4, 2, |bench| {
        assert_eq!(bench.round(|node| [true, node != 65_535]), Command::Poll);
        assert_eq!(bench.round(|_| [true; 2]), Command::Poll);
        assert_eq!(bench.round(|_| [true; 2]), Command::Sweep);
    });
}

#[test]
fn the_longest_pause_is_counted_in_full() {
    let machine = with_signal_tree(1, u32::MAX);
    let (design, controller) = (machine.design(), machine.collector_phase().unwrap().kind);
    let mut engine = EngineKind::Lanes.start(design).unwrap();
    (0..11).for_each(|_| engine.clock().unwrap());
    let remaining = design.signal(controller, "remaining").unwrap();
    assert_eq!(engine.read(remaining, 0), u32::MAX - 10);
}

#[test]
fn every_engine_gives_the_same_rounds() {
    let machine = with_signal_tree(17, 3);
    for (_, mut engine) in all_engines(machine.design()) {
        Bench::new(&machine, engine.as_mut(), 2).random_rounds(12);
    }
}

#[test]
fn a_reset_in_any_cycle_of_a_collection_starts_afresh() {
    let machine = with_signal_tree(17, 3);
    let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
    for cycles in 0..80 {
        let mut bench = Bench::new(&machine, engine.as_mut(), 2);
        for cycle in 0..cycles {
            bench.step(|node| [cycle % 5 == node % 5, true]);
        }
        engine.reset().unwrap();
        Bench::new(&machine, engine.as_mut(), 2).random_rounds(12);
        engine.reset().unwrap();
    }
}

/// The tree's kinds follow those of nodes and switches, and must not be taken for routers.
#[test]
fn traffic_and_its_deadlocks_are_reported_as_without_the_tree() {
    let switched = network(|it| (it.topology, it.nodes) = (Topology::Tree { branching: 4 }, 18));
    let circuits = scube(|it| it.nodes = 8);
    let deadlocking = network(|it| {
        (it.topology, it.nodes) = (Topology::Ring { chord: Some(0) }, 8);
        (it.routing, it.virtual_channels) = (Routing::Ordered, Some(1));
        (it.queue, it.input_buffer) = (1, 1);
    });
    for (mut network, frames, outcome) in [
        (switched, 10, Outcome::Ok),
        (circuits, 10, Outcome::Ok),
        (deadlocking, 500, Outcome::Deadlock),
    ] {
        network.link_width = 8;
        let experiment = heavy_traffic(&network, frames, 1);
        let without = run(&network, &experiment);
        assert_eq!(without.outcome, outcome);
        network.collector = Some(Collector::new(50));
        assert_eq!(run(&network, &experiment), without);
    }
}
