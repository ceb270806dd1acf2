//! One flow fills its link, and where it cannot the ceiling is the one stated.

use super::saturating;
use ocube_engine::EngineKind;
use ocube_hw::{InputQueued, Machine, Network};
use ocube_sim::Pattern;
use ocube_testbenches::{input_queued, lattice, run_on, short_or_long};

type Change = fn(&mut Network, &mut InputQueued);

fn pair(channels: u32, change: Change) -> Machine {
    let network = input_queued(lattice(&[2], false), |it, router| {
        it.virtual_channels = Some(channels);
        change(it, router);
    });
    network.build().unwrap()
}

/// The rate of packets of so many flits, and the ceiling that is stated for them.
fn measured_and_stated(machine: &Machine, flits: u32) -> [f64; 2] {
    let (plan, bits) = (machine.plan(), flits * machine.network().link_width);
    let report = run_on(
        EngineKind::Lanes,
        machine,
        &saturating(Pattern::Uniform, bits, [500, 6000]),
    );
    let ceiling =
        plan.router()
            .ceiling_on(plan.fabric(), plan.contract(), Some((bits / 32).into()));
    [
        report.throughput.unwrap(),
        ceiling.map_or(1.0, |it| it.share),
    ]
}

fn fastest(router: &mut InputQueued) {
    (router.look_ahead, router.speculation, router.bypass) = (true, true, true);
}

#[test]
fn two_nodes_fill_their_link_with_packets_of_any_length_and_flits_of_any_width() {
    let cases: [(u32, Change); 4] = [
        (4, |_, _| {}),
        (1, |it, router| {
            it.link_width = short_or_long(128, 512);
            fastest(router);
        }),
        (2, |it, router| {
            (it.link_width, router.look_ahead) = (96, true)
        }),
        (4, |it, router| {
            (it.link_latency, router.buffer_flits) = (10, 32)
        }),
    ];
    for &(channels, change) in &cases[..short_or_long(2, 4)] {
        let machine = pair(channels, change);
        for flits in [1, 2, 5, 20] {
            let [rate, stated] = measured_and_stated(&machine, flits);
            assert!(
                rate > 0.99 && stated == 1.0,
                "{rate}, {stated} with {flits} flits on {:?}",
                machine.network()
            );
        }
    }
}

/// The ceiling always holds. The rate comes within 5% of it with one channel, and 25% with several.
#[test]
fn a_setting_that_cannot_fill_a_link_reaches_the_ceiling_that_it_states() {
    let cases: [(u32, Change); 14] = [
        (1, |_, router| router.buffer_flits = 2),
        (1, |it, router| {
            (
                it.link_latency,
                router.credit_cycles,
                router.traversal_cycles,
            ) = (6, 2, 3)
        }),
        (1, |_, router| router.wait_for_tail_credit = true),
        (1, |_, router| {
            router.buffer_flits = 2;
            fastest(router);
        }),
        (4, |_, router| router.buffer_flits = 1),
        (1, |_, _| {}),
        (1, |_, router| {
            (router.buffer_flits, router.speculation) = (1, true)
        }),
        (1, |_, router| {
            (router.buffer_flits, router.look_ahead) = (4, true)
        }),
        (1, |it, router| {
            (
                it.link_latency,
                router.wait_for_tail_credit,
                router.speculation,
            ) = (3, true, true)
        }),
        (1, |_, router| {
            router.wait_for_tail_credit = true;
            fastest(router);
        }),
        (2, |_, _| {}),
        (2, |_, router| router.wait_for_tail_credit = true),
        (2, |it, _| it.link_latency = 20),
        (4, |_, router| {
            (router.buffer_flits, router.interleave) = (2, true)
        }),
    ];
    let mut misses = Vec::new();
    for (case, &(channels, change)) in cases[..short_or_long(5, cases.len())].iter().enumerate() {
        let (machine, least) = (
            pair(channels, change),
            if channels == 1 { 0.95 } else { 0.75 },
        );
        for flits in [1, 2, 8, 32] {
            let [rate, stated] = measured_and_stated(&machine, flits);
            if !(least..1.02).contains(&(rate / stated)) {
                misses.push(format!("case {case}, {flits} flits: {rate} for {stated}"));
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}
