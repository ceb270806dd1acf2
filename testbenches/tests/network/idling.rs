//! A run that leaves out the host, and jumps while only counters move, gives the same report.

use crate::firmware::{collecting, computer, objects};
use ocube_engine::{Engine, Error, InstructionSet, Lanes};
use ocube_hw::{Collector, Machine, Network, NodeKind, Processor};
use ocube_netlist::{RamId, SignalId};
use ocube_sim::{DiskTiming, Experiment, Observer, Outcome, Pattern, Stall, Traffic};
use ocube_testbenches::{network, open_loop, scube, thesis_traffic};

/// Counts the edges that are given one by one.
struct Counted(Box<dyn Engine>, u64);

impl Engine for Counted {
    fn clock(&mut self) -> Result<(), Error> {
        self.1 += 1;
        self.0.clock()
    }

    fn coast(&mut self, most: u64) -> u64 {
        self.0.coast(most)
    }

    fn reset(&mut self) -> Result<(), Error> {
        self.0.reset()
    }

    fn is_quiescent(&self) -> Option<bool> {
        self.0.is_quiescent()
    }

    fn drive(&mut self, input: SignalId, instance: u32, value: u32) {
        self.0.drive(input, instance, value);
    }

    fn read(&self, signal: SignalId, instance: u32) -> u32 {
        self.0.read(signal, instance)
    }

    fn read_all(&self, output: SignalId, bits: &mut [u64]) {
        self.0.read_all(output, bits);
    }

    fn read_ram(&self, ram: RamId, instance: u32, address: u32) -> u32 {
        self.0.read_ram(ram, instance, address)
    }

    fn write_ram(&mut self, ram: RamId, instance: u32, address: u32, value: u32) {
        self.0.write_ram(ram, instance, address, value);
    }
}

struct Observed {
    wanted: u64,
    cycles: Vec<u64>,
}

impl Observer for Observed {
    fn observe(&mut self, cycle: u64, _engine: &dyn Engine) -> std::io::Result<()> {
        self.cycles.push(cycle);
        Ok(())
    }

    fn wanted_cycle(&self) -> u64 {
        match self.cycles.last() {
            Some(&last) if self.wanted > 0 && last >= self.wanted => u64::MAX,
            _ => self.wanted,
        }
    }
}

/// Gives the largest shares of the cycles that had the host, and that had an edge of their own.
fn shares(machine: &Machine, experiment: &Experiment, outcome: Outcome) -> [f64; 2] {
    let run = |lanes: Lanes, wanted| {
        let mut engine = Counted(
            lanes.start(machine.design(), InstructionSet::offered()[0], 1),
            0,
        );
        let mut observed = Observed {
            wanted,
            cycles: Vec::new(),
        };
        let report = ocube_sim::run(machine, experiment, &mut engine, &mut observed).unwrap();
        (report, observed.cycles, engine.1)
    };
    let (expected, every_cycle, _) = run(Lanes::Few, 0);
    assert_eq!(expected.outcome, outcome, "{:?}", expected.problem);
    let wanted = every_cycle[every_cycle.len() / 2];
    [Lanes::Few, Lanes::Many]
        .into_iter()
        .fold([0.0; 2], |most, lanes| {
            let (report, cycles, edges) = run(lanes, wanted);
            assert_eq!(report, expected, "{lanes:?}");
            assert!(cycles.contains(&wanted), "{lanes:?}");
            let own = [cycles.len() as u64, edges].map(|it| it as f64 / report.cycles as f64);
            [0, 1].map(|index| own[index].max(most[index]))
        })
}

#[test]
fn the_host_rests_while_words_cross_narrow_links() {
    let size = |network: &mut Network| network.nodes = 4;
    for network in [network(size), scube(size)] {
        let machine = network.build().unwrap();
        let open = open_loop(&network, Pattern::Uniform, 0.3, 40);
        for experiment in [thesis_traffic(&network, Pattern::Uniform, 1), open] {
            let [hosted, _] = shares(&machine, &experiment, Outcome::Ok);
            assert!(hosted < 0.7, "{hosted}");
        }
    }
}

#[test]
fn a_receiver_that_has_stopped_is_found_in_the_same_cycle() {
    let network = network(|it| it.nodes = 4);
    let mut experiment = thesis_traffic(&network, Pattern::Uniform, 1);
    experiment.stall = Some(Stall {
        nodes: Some(vec![2]),
        fraction: 1.0,
        from: 5000,
    });
    shares(&network.build().unwrap(), &experiment, Outcome::Blocked);
}

#[test]
fn hosted_nodes_compute_and_the_collector_pauses_without_edges() {
    let machine = collecting(network(|it| it.link_width = 8), 2)
        .build()
        .unwrap();
    let experiment = Experiment::new(25e6, 1, Traffic::Objects(objects(4, 2)));
    let [_, clocked] = shares(&machine, &experiment, Outcome::Ok);
    assert!(clocked < 0.25, "{clocked}");
}

#[test]
fn the_host_rests_while_firmware_computes_and_waits_for_its_disk() {
    let mut objects = objects(6, 2);
    (objects.capacity, objects.policies.disk_every) = (Some(6), Some(1));
    objects.disk = DiskTiming {
        latency: 3000,
        word: 1.0,
    };
    let machine = computer(collecting(Network::default(), 2), &objects);
    let experiment = Experiment::new(25e6, 1, Traffic::Objects(objects));
    let [hosted, _] = shares(&machine, &experiment, Outcome::Ok);
    assert!(hosted < 0.25, "{hosted}");
}

/// The report has the status, and so the count of cycles, which has carried into its upper word.
#[test]
fn a_processor_counts_the_cycles_of_its_sleep_without_edges() {
    let mut processor = Processor::new(4096);
    processor.image = vec![
        0xf000_02b7, // lui t0, 0xf0000
        0x0100_0313, // li t1, POLL
        0x0062_aa23, // sw t1, INTERRUPT_MASK(t0)
        0x0073_1313, // slli t1, t1, 7
        0x3043_1073, // csrw mie, t1
        0xffff_0337, // lui t1, 0xffff0
        0xb003_1073, // csrw mcycle, t1
        0x1050_0073, // wfi
        0xb000_2373, // csrr t1, mcycle
        0xb800_23f3, // csrr t2, mcycleh
        0x0273_0333, // mul t1, t1, t2
        0x0062_a223, // sw t1, HALT(t0)
    ]
    .into();
    let network = network(|it| {
        (it.nodes, it.node) = (2, NodeKind::Processor(processor));
        it.collector = Some(Collector::new(200_000));
    });
    let experiment = Experiment::new(25e6, 1, Traffic::Program { limit: 1_000_000 });
    let [_, clocked] = shares(&network.build().unwrap(), &experiment, Outcome::Fault);
    assert!(clocked < 0.05, "{clocked}");
}
