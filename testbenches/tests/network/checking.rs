//! A run notices damage that is done to packets on their way.

use ocube_engine::{Engine, EngineKind, Error};
use ocube_hw::{Routing, StreamPort, Topology};
use ocube_netlist::{RamId, SignalId};
use ocube_sim::{Normal, Outcome, Pattern, Report, Traffic};
use ocube_testbenches::{heavy_traffic, network};

/// An engine whose host sees `signal` of node 1 through `distort`.
struct Distorted {
    engine: Box<dyn Engine>,
    signal: SignalId,
    distort: fn(u32) -> u32,
}

impl Engine for Distorted {
    fn clock(&mut self) -> Result<(), Error> {
        self.engine.clock()
    }

    fn reset(&mut self) -> Result<(), Error> {
        self.engine.reset()
    }

    fn drive(&mut self, input: SignalId, instance: u32, value: u32) {
        self.engine.drive(input, instance, value);
    }

    fn read(&self, signal: SignalId, instance: u32) -> u32 {
        let value = self.engine.read(signal, instance);
        if (signal, instance) == (self.signal, 1) {
            (self.distort)(value)
        } else {
            value
        }
    }

    fn read_all(&self, output: SignalId, bits: &mut [u64]) {
        self.engine.read_all(output, bits);
        bits[0] = bits[0] & !2 | u64::from(self.read(output, 1)) << 1;
    }

    fn read_ram(&self, ram: RamId, instance: u32, address: u32) -> u32 {
        self.engine.read_ram(ram, instance, address)
    }

    fn write_ram(&mut self, ram: RamId, instance: u32, address: u32, value: u32) {
        self.engine.write_ram(ram, instance, address, value);
    }
}

fn run(signal: fn(StreamPort) -> SignalId, distort: fn(u32) -> u32) -> Report {
    let network = network(|network| (network.nodes, network.link_width) = (4, 32));
    let machine = network.build().unwrap();
    let engine = EngineKind::Lanes.start(machine.design()).unwrap();
    let mut engine = Distorted {
        engine,
        signal: signal(machine.stream_port(0)),
        distort,
    };
    ocube_sim::run(
        &machine,
        &heavy_traffic(&network, 50, 1),
        &mut engine,
        &mut (),
    )
    .unwrap()
}

fn assert_fault(report: &Report, words: &str) {
    assert_eq!(report.outcome, Outcome::Fault);
    assert!(
        report.problem.as_ref().unwrap().contains(words),
        "{:?}",
        report.problem
    );
}

#[test]
fn a_stuck_data_bit_is_corruption_and_changes_the_digest() {
    let (clean, damaged) = (
        run(|port| port.m_data, |data| data),
        run(|port| port.m_data, |data| data | 1 << 17),
    );
    assert_eq!((clean.outcome, clean.messages.corrupt), (Outcome::Ok, 0));
    assert_fault(&damaged, "arrived corrupt");
    assert_ne!(damaged.digest, clean.digest);
}

#[test]
fn a_missing_end_of_frame_is_corruption() {
    assert_fault(&run(|port| port.m_last, |_| 0), "arrived corrupt");
}

#[test]
fn a_packet_from_nowhere_is_a_fault() {
    assert_fault(
        &run(|port| port.m_user, |tag| tag ^ 0x4000),
        "was not on its way there",
    );
}

#[test]
fn reordering_beyond_the_packet_numbers_is_a_fault() {
    let network = network(|network| {
        (network.topology, network.nodes) = (Topology::Mesh { shape: None }, 36);
        (network.routing, network.link_width, network.packet_bits) = (Routing::Escape, 32, 32);
        (network.queue, network.input_buffer) = (16, 16);
    });
    let outcome = |packets: f64| {
        let mut experiment = heavy_traffic(&network, 3, 1);
        if let Traffic::Synthetic(traffic) = &mut experiment.traffic {
            traffic.pattern = Pattern::Hotspot {
                nodes: vec![0],
                share: 0.3,
            };
            traffic.message_bits = Normal {
                mean: 32.0 * packets,
                sd: 0.0,
            };
        }
        ocube_testbenches::run(&network, &experiment)
    };
    assert_eq!(outcome(256.0).outcome, Outcome::Ok);
    assert_fault(&outcome(3000.0), "packet numbers wrap at 256");
}

#[test]
fn lost_packets_are_a_fault_and_not_a_deadlock() {
    assert_fault(&run(|port| port.m_valid, |_| 0), "every queue is empty");
}
