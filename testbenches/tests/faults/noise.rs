//! Bit errors on packet links.

use crate::support::{
    SWITCHINGS, WIDTHS, cell_cycles, flat_out, has_all_intact, missing_credits, reliable,
    run_and_settle,
};
use ocube_engine::EngineKind;
use ocube_hw::{Network, Switching};
use ocube_sim::Outcome;
use ocube_testbenches::{input_queued, lattice, run, run_on, short_or_long};

const RATES: [f64; 3] = [1e-5, 1e-4, 1e-3];

/// Each width with each switching, and in the short form one of the rates for each.
fn noisy_networks() -> Vec<Network> {
    let mut networks = Vec::new();
    for (index, width) in WIDTHS.into_iter().enumerate() {
        for (turn, switching) in SWITCHINGS.into_iter().enumerate() {
            let one = (index + turn) % RATES.len();
            networks.extend(
                short_or_long(&RATES[one..=one], &RATES)
                    .iter()
                    .map(|&rate| {
                        reliable(4, width, |it| {
                            (it.switching, it.faults.bit_error_rate, it.faults.seed) =
                                (switching, rate, index as u64)
                        })
                    }),
            );
        }
    }
    networks.extend(RATES.map(|rate| {
        input_queued(lattice(&[2, 2], false), |it, _| {
            (it.reliable, it.faults.bit_error_rate) = (true, rate)
        })
    }));
    networks
}

/// About so many cells cross each link.
fn experiment(network: &Network) -> ocube_sim::Experiment {
    let cells = short_or_long(150 * u64::from(network.link_width), 5000);
    let mut with_cells = network.clone();
    with_cells.reliable = true;
    flat_out(400, [0, cells * cell_cycles(&with_cells)])
}

#[test]
fn every_message_and_every_credit_survives_and_bad_cells_are_as_many_as_chance_gives() {
    for network in noisy_networks() {
        let machine = network.build().unwrap();
        let (report, engine) = run_and_settle(&machine, &experiment(&network), &mut ());
        assert!(
            has_all_intact(&report),
            "{:?} on {network:?}",
            report.problem
        );
        assert_eq!(missing_credits(&machine, &*engine), [""; 0], "{network:?}");

        let (ends, faults) = (
            machine.probes().link_ends.as_ref().unwrap(),
            report.faults.unwrap(),
        );
        let wires: u32 = ends.flips.iter().map(|it| it.1).sum();
        let cell_bits = cell_cycles(&network) as i32 * wires as i32;
        if network.router.is_none() {
            assert_eq!(
                cell_bits,
                if network.switching == Switching::Wormhole {
                    192
                } else {
                    384
                }
            );
        }
        let chance = 1.0 - (1.0 - network.faults.bit_error_rate).powi(cell_bits);
        let cells =
            (ends.attachments.len() as u64 * (report.cycles / cell_cycles(&network))) as f64;
        let deviations =
            (faults.bad_cells as f64 - cells * chance) / (cells * chance * (1.0 - chance)).sqrt();
        println!(
            "{} wires, {cell_bits} bits, {chance:.4}: {} of {cells}",
            network.link_width, faults.bad_cells
        );
        assert!(
            deviations.abs() < 5.0,
            "{faults:?} in {cells} cells of {network:?}"
        );
        assert!(
            faults.bad_cells > 0 && faults.replays > 0,
            "{faults:?} on {network:?}"
        );
    }
}

#[test]
fn unprotected_links_fail_the_same_test() {
    for mut network in noisy_networks() {
        network.reliable = false;
        let report = run(&network, &experiment(&network));
        assert_eq!(report.outcome, Outcome::Fault, "{network:?}");
        assert!(report.problem.unwrap().ends_with("set `network.reliable`"));
    }
}

#[test]
fn a_link_that_noise_brings_down_ends_the_run_unless_there_is_a_spare() {
    let noisy = |switching| {
        reliable(4, 32, |it| {
            (it.switching, it.faults.bit_error_rate) = (switching, 0.05)
        })
    };
    let report = run(&noisy(Switching::CutThrough), &flat_out(256, [0, 5000]));
    assert_eq!(report.outcome, Outcome::Exhausted);
    assert!(report.problem.unwrap().contains("raise `network.spares`"));
    let report = run(&noisy(Switching::Wormhole), &flat_out(256, [0, 5000]));
    assert!(report.problem.unwrap().contains("worms cannot be rerouted"));
}

#[test]
fn the_engines_agree_on_errors_and_a_cut() {
    let network = reliable(4, 32, |it| {
        (it.packet_bits, it.faults.bit_error_rate) = (32, 1e-3);
        crate::support::cut(it, [0, 1], 100);
    });
    let (machine, experiment) = (network.build().unwrap(), flat_out(64, [0, 700]));
    let report = run_on(EngineKind::Lanes, &machine, &experiment);
    assert!(has_all_intact(&report));
    assert_eq!(report.faults.as_ref().unwrap().down_links, [[0, 1]]);
    for engine in [EngineKind::RustHdl, EngineKind::Verilator] {
        assert_eq!(run_on(engine, &machine, &experiment), report, "{engine:?}");
    }
}
