//! Random networks under random traffic.

use super::deadlock::assert_is_a_cycle;
use crate::port::{Messages, messages, send_all};
use crate::properties::has_drained;
use ocube_engine::EngineKind;
use ocube_hw::{Allocator, Machine};
use ocube_sim::{Experiment, Outcome, Stall};
use ocube_testbenches::flit_networks::flit_networks;
use ocube_testbenches::networks::loads;
use ocube_testbenches::{
    Host, heavy_traffic, input_queued, run, run_audited, run_on, seeded, short_or_long,
    single_switch,
};
use proptest::prelude::*;

fn a_stopped_receiver_is_no_deadlock(
    machine: &Machine,
    mut experiment: Experiment,
) -> Result<(), TestCaseError> {
    experiment.stall = Some(Stall {
        nodes: Some(vec![0]),
        fraction: 1.0,
        from: 20,
    });
    let report = run_on(EngineKind::Lanes, machine, &experiment);
    let allowed = match report.messages.delivered == report.messages.sent {
        true => &[Outcome::Ok, Outcome::Saturated][..],
        false => &[Outcome::Blocked],
    };
    prop_assert!(
        allowed.contains(&report.outcome),
        "{:?}, {:?}",
        report.outcome,
        report.problem
    );
    Ok(())
}

/// Both sides stall, even within a message, and each class has two messages for no node.
fn serves_a_host(
    machine: &Machine,
    messages: &Messages,
    stalls: [u32; 2],
) -> Result<(), TestCaseError> {
    let (mut host, nodes) = (Host::new(machine), machine.network().nodes);
    for class in 0..host.classes.len() {
        host.classes[class].stalls = stalls;
        host.send(class, 0, nodes, 3);
        send_all(&mut host, class, nodes, messages);
        host.send(class, nodes - 1, 65_535, 1);
    }
    host.drain();
    for class in &mut host.classes {
        if !machine.keeps_order() {
            class.forget_order();
        }
        prop_assert_eq!(&class.received, &class.sent);
        prop_assert_eq!(class.dropped, 2);
        prop_assert!(class.interleaved == 0 || machine.plan().contract().interleaves);
    }
    (0..100).for_each(|_| host.engine.clock().unwrap());
    prop_assert_eq!(host.engine.is_quiescent(), Some(true));
    Ok(())
}

/// Its chain of logic is thousands of gates long, and a test's thread has a small stack.
#[test]
#[ignore = "long: `make soak` runs it"]
fn a_large_wavefront_is_built_and_works() {
    let network = input_queued(single_switch(5), |it, router| {
        (it.virtual_channels, router.channel_allocator) = (Some(16), Allocator::Wavefront);
    });
    let report = run(&network, &heavy_traffic(&network, 20, 1));
    assert_eq!(report.outcome, Outcome::Ok);
    assert!(report.messages.delivered > 10);
}

proptest! {
    #![proptest_config(seeded(short_or_long(20, 100)))]

    // One test does all this, since building the machine takes most of the time.
    #[test]
    fn random_networks_deliver_by_allowed_hops_unless_their_channels_have_a_cycle(
        network in flit_networks(),
        load in loads(200),
        messages in messages(),
        stalls in [0..14u32, 0..14u32],
    ) {
        let (machine, experiment) = (network.build().unwrap(), load.on(&network));
        let is_certified = machine.plan().check().unwrap().is_deadlock_free();
        prop_assert!(is_certified || !machine.plan().is_safe_by_design());
        let (report, hops) = run_audited(&machine, &experiment);
        match &report.deadlock {
            Some(deadlock) if !is_certified => assert_is_a_cycle(machine.plan(), deadlock),
            _ => has_drained(&report, hops)?,
        }
        if is_certified {
            a_stopped_receiver_is_no_deadlock(&machine, experiment)?;
            serves_a_host(&machine, &messages, stalls)?;
        }
    }
}
