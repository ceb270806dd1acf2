//! Random networks with random faults, under random traffic.

use crate::support::{missing_credits, run_and_settle};
use ocube_hw::{Blocking, DeadLink, Death, Network};
use ocube_sim::{Delivery, Message, Observer, Outcome};
use ocube_testbenches::flit_networks::flit_networks;
use ocube_testbenches::networks::{Load, circuit_networks, loads, packet_networks};
use ocube_testbenches::{packet_cycles, run_audited, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use std::collections::HashMap;

/// The packet times for which there is traffic. A link takes 64 cells to go down and be routed round.
const FRAMES: u64 = 200;

#[derive(Clone, Debug)]
enum Failure {
    Link(Index),
    Node(Index),
    Processor(Index),
}

prop_compose! {
    /// Each failure comes with its share of the run, or is from the start.
    fn with_faults(networks: BoxedStrategy<Network>)(
        mut network in networks,
        rate in select(&[0.0, 1e-5, 1e-4, 1e-3][..]),
        cell_flits in select(&[4, 4, 1, 7][..]),
        failures in vec((
            prop_oneof![
                4 => any::<Index>().prop_map(Failure::Link),
                2 => any::<Index>().prop_map(Failure::Node),
                1 => any::<Index>().prop_map(Failure::Processor),
            ],
            proptest::option::weighted(0.6, 0.0..0.8),
        ), 0..4),
        seed in 0..1000u64,
    ) -> Network {
        (network.reliable, network.cell_flits, network.faults.seed) = (true, cell_flits, seed);
        let Ok(plan) = network.plan() else { return network };
        let (fabric, blocking) = (plan.fabric(), plan.contract().blocking);
        // Much more noise than this would bring a link down, or give a circuit a double error.
        network.faults.bit_error_rate = match blocking {
            Blocking::Never => rate / 1000.0,
            _ => f64::min(rate, 0.3 / f64::from(fabric.protection().cell_cycles * (network.link_width + 40))),
        };
        let ports = (0..plan.graph().routers()).flat_map(|router| (0..plan.graph().links(router)).map(move |link| (router, link)));
        let links = ports.filter(|&(router, link)| fabric.joins_routers(router, link));
        let links = links.map(|(router, link)| [router, plan.graph().far_end(router, link).unwrap().router]);
        let links = Vec::from_iter(links.map(|ends| ends.map(|it| it - fabric.first_of_core())));
        for (failure, share) in failures {
            let share = share.filter(|_| blocking == Blocking::Packets).unwrap_or(0.0);
            let at = (share * (FRAMES * packet_cycles(&network)) as f64) as u64;
            let death = |node: Index| Death { node: node.index(network.nodes as usize) as u32, at };
            let mut worse = network.clone();
            match failure {
                Failure::Link(_) if links.is_empty() => {}
                Failure::Link(link) => worse.faults.links.push(DeadLink { between: *link.get(&links), at }),
                Failure::Node(node) => worse.faults.nodes.push(death(node)),
                Failure::Processor(node) => worse.faults.processors.push(death(node)),
            }
            worse.spares = worse.faults.outage_times().len() as u32;
            // Some networks cannot have spares.
            if worse.plan().is_ok() {
                network = worse;
            }
        }
        network
    }
}

/// The messages that have not arrived, by class and id.
#[derive(Default)]
struct Missing(HashMap<(bool, u64), Message>);

impl Observer for Missing {
    fn created(&mut self, message: &Message, is_reply: bool) {
        self.0.insert((is_reply, message.id), *message);
    }

    fn delivered(&mut self, delivery: &Delivery) {
        assert!(
            self.0.remove(&(delivery.is_reply, delivery.id)).is_some(),
            "it came twice"
        );
    }

    fn wanted_cycle(&self) -> u64 {
        u64::MAX
    }
}

fn accounts_for_every_message(network: &Network, load: &Load) -> Result<(), TestCaseError> {
    prop_assume!(network.plan().is_ok(), "it is refused");
    let (machine, experiment, mut missing) = (
        network.build().unwrap(),
        load.on(network),
        Missing::default(),
    );
    let (plan, is_certified) = (
        machine.plan(),
        machine.plan().check().unwrap().is_deadlock_free(),
    );
    prop_assert!(is_certified || !plan.is_safe_by_design());
    let (report, engine) = run_and_settle(&machine, &experiment, &mut missing);
    if !is_certified && report.deadlock.is_some() {
        return Ok(());
    }
    prop_assert!(
        matches!(report.outcome, Outcome::Ok | Outcome::Saturated),
        "{:?}",
        report.problem
    );
    prop_assert_eq!(report.messages.corrupt, 0);
    let [unreachable, lost] = report
        .faults
        .as_ref()
        .map_or([0; 2], |it| [it.unreachable, it.lost]);
    prop_assert_eq!(missing.0.len() as u64, unreachable + lost);

    // Between nodes that stay connected, only a router that dies in mid-run can keep a message.
    let (islands, outages) = (plan.outages().islands(plan.fabric()), plan.outages());
    let is_connected = |it: &&Message| {
        let [from, to] = [it.source, it.destination].map(|node| islands[node as usize]);
        from.is_some() && from == to
    };
    let inexcusable = missing.0.values().filter(is_connected).count() as u64;
    let has_late_death = outages.dead_routers.values().any(|&at| at > 0);
    prop_assert!(
        inexcusable <= if has_late_death { lost } else { 0 },
        "{inexcusable} of {:?}",
        report.faults
    );

    // A link that is cut as the run ends keeps the credits that were on it.
    if outages.cuts.iter().all(|&(at, _)| at == 0) {
        prop_assert_eq!(missing_credits(&machine, &*engine), [""; 0]);
    }
    // Every hop is one that the check has seen, unless the manager may or may not take two failures together.
    let (times, doubt) = (
        network.faults.outage_times(),
        64 + 8 * u64::from(plan.fabric().protection().cell_cycles),
    );
    if times
        .windows(2)
        .all(|it| (it[1] - it[0]).abs_diff(outages.settling_cycles) > doubt)
    {
        prop_assert_eq!(run_audited(&machine, &experiment).0, report);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn random_faults_on_packet_networks_leave_every_message_delivered_or_counted(
        network in with_faults(packet_networks().prop_map(|mut it| {
            // Narrow links only make a case longer, and other tests have them.
            it.link_width = it.link_width.max(8);
            it
        }).boxed()),
        load in loads(FRAMES),
    ) {
        accounts_for_every_message(&network, &load)?;
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn random_faults_on_input_queued_routers_leave_every_message_delivered_or_counted(
        network in with_faults(flit_networks().boxed()),
        load in loads(FRAMES / 4),
    ) {
        accounts_for_every_message(&network, &load)?;
    }

    #[test]
    fn random_errors_on_circuits_are_all_corrected(
        network in with_faults(circuit_networks().boxed()),
        load in loads(FRAMES / 4),
    ) {
        accounts_for_every_message(&network, &load)?;
    }
}
