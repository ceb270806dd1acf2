//! The S-cube's code.

use crate::support::{flat_out, has_all_intact, missing_credits, run_and_settle};
use ocube_engine::EngineKind;
use ocube_hw::{Network, Priority};
use ocube_sim::Outcome;
use ocube_testbenches::{heavy_traffic, run, scube};

fn coded(link_width: u32, classes: u32, bit_error_rate: f64) -> Network {
    scube(|it| {
        (it.nodes, it.link_width, it.classes) = (8, link_width, classes);
        (it.reliable, it.faults.bit_error_rate) = (true, bit_error_rate);
    })
}

#[test]
fn a_thousand_single_errors_change_no_delay() {
    for (width, frames, priority) in [(1, 400, Priority::Length), (32, 4000, Priority::Age)] {
        let [mut clean, mut noisy] = [0.0, 3e-5].map(|rate| coded(width, 1, rate));
        (clean.priority, noisy.priority) = (priority, priority);
        let (machine, experiment) = (noisy.build().unwrap(), heavy_traffic(&clean, frames, 1));
        let (mut report, engine) = run_and_settle(&machine, &experiment, &mut ());
        assert!(has_all_intact(&report), "{:?}", report.problem);
        assert_eq!(missing_credits(&machine, &*engine), [""; 0]);
        let faults = report.faults.take().unwrap();
        assert!(
            faults.bit_errors > 1000 && faults.corrected == faults.bit_errors,
            "{faults:?}"
        );
        assert_eq!(report, run(&clean, &experiment));
    }
}

/// Every wire alone, and every pair, on an idle link.
#[test]
fn any_one_wire_is_corrected_and_any_two_are_detected() {
    for (width, classes, check_wires) in [(1, 1, 5), (8, 2, 6), (32, 2, 7)] {
        let mut network = coded(width, classes, 1e-9);
        network.nodes = 2;
        let machine = network.build().unwrap();
        let flips = &machine.probes().link_ends.as_ref().unwrap().flips;
        assert_eq!(
            Vec::from_iter(flips.iter().map(|it| it.1)),
            [width, 7 * classes, check_wires]
        );
        let wires = Vec::from_iter(
            flips
                .iter()
                .flat_map(|&(input, wires)| (0..wires).map(move |bit| (input, 1 << bit))),
        );
        let probe = |name| machine.probe("link_end", name).unwrap();
        let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
        for (index, first) in wires.iter().enumerate() {
            for second in &wires[index..] {
                engine.reset().unwrap();
                for &(input, _) in flips {
                    let of_input = [first, second].map(|it| if it.0 == input { it.1 } else { 0 });
                    engine.drive(input, 0, of_input[0] | of_input[1]);
                }
                engine.clock().unwrap();
                let read = ["corrected", "failed", "received_0", "received_1"]
                    .map(|it| engine.read(probe(it), 0));
                match first == second {
                    true => assert_eq!(read, [1, 0, 0, 0]),
                    false => assert_eq!(read[..2], [0, 1]),
                }
            }
        }
    }
}

#[test]
fn a_double_error_ends_the_run_and_so_does_a_single_one_without_the_code() {
    let mut network = coded(8, 1, 2e-3);
    let report = run(&network, &heavy_traffic(&network, 400, 1));
    assert_eq!(report.outcome, Outcome::Fault);
    assert!(report.problem.unwrap().contains("two errors at once"));
    network.reliable = false;
    assert_eq!(
        run(&network, &heavy_traffic(&network, 400, 1)).outcome,
        Outcome::Fault
    );
}

#[test]
fn a_circuit_keeps_its_rate_and_its_set_up_takes_as_long_as_is_stated() {
    for width in [4, 32] {
        let mut network = coded(width, 1, 0.0);
        network.nodes = 2;
        let stated = network
            .plan()
            .unwrap()
            .router()
            .ceiling(width, Some(8.0))
            .unwrap();
        let rate = run(&network, &flat_out(256, [1000, 40_000]))
            .throughput
            .unwrap();
        assert!(
            (rate / stated.share - 1.0).abs() < 0.02,
            "{rate} for {stated:?}"
        );
    }
}
