//! The routes round a dead link or node, mostly of a 6-cube, and what the check for deadlock says of them.

use crate::support::{cut, reliable};
use ocube_hw::survival::{Detours, DownLinks};
use ocube_hw::{Channel, Channels, Death, End, Network, Plan, Routing, RoutingRelation, Verdict};
use ocube_sim::{Experiment, Stepper, Traffic};
use ocube_testbenches::{lattice, network, short_or_long};
use std::collections::{HashMap, HashSet};
use std::iter::successors;
use std::sync::Arc;

const NODES: u32 = 64;

fn links() -> impl Iterator<Item = [u32; 2]> {
    let pairs = (0..NODES).flat_map(|node| (0..6).map(move |bit| [node, node ^ 1 << bit]));
    pairs.filter(|[a, b]| a < b)
}

fn without(link: [u32; 2]) -> Network {
    reliable(NODES, 32, |it| cut(it, link, 0))
}

fn pairs() -> impl Iterator<Item = [u32; 2]> {
    (0..NODES * NODES)
        .map(|it| [it / NODES, it % NODES])
        .filter(|[a, b]| a != b)
}

/// Each router on the way, with the one channel that the relation allows there.
fn path(plan: &Plan, [mut router, destination]: [u32; 2]) -> Vec<(u32, Channel)> {
    let mut path: Vec<(u32, Channel)> = Vec::new();
    while router != destination {
        let channels = (0..12).map(|it| Channel {
            link: it % 6,
            virtual_channel: it / 6,
        });
        let input = path.last().map(|it| it.1);
        let [channel] =
            Vec::from_iter(channels.filter(|&it| plan.allows(router, destination, input, it)))[..]
        else {
            panic!("ordered routing has one path");
        };
        path.push((router, channel));
        router ^= 1 << channel.link;
    }
    path
}

/// The same paths on one virtual channel.
#[derive(Debug, Default)]
struct WithoutSpare(HashMap<(u32, u32, Option<u32>), Vec<u32>>);

impl WithoutSpare {
    /// Takes away each turn that leads to no other, until only cycles can be left.
    fn has_cycle(&self) -> bool {
        let mut turns = HashSet::new();
        for (&(router, _, input), links) in &self.0 {
            for (input, &link) in input
                .into_iter()
                .flat_map(|it| links.iter().map(move |link| (it, link)))
            {
                turns.insert([(router ^ 1 << input, input), (router, link)]);
            }
        }
        loop {
            let (before, held) = (
                turns.len(),
                HashSet::<_>::from_iter(turns.iter().map(|it| it[0])),
            );
            turns.retain(|it| held.contains(&it[1]));
            if turns.len() == before {
                return before > 0;
            }
        }
    }
}

impl RoutingRelation for WithoutSpare {
    fn route(&self, router: u32, destination: u32, input: Option<Channel>, allowed: &mut Channels) {
        let links = &self.0[&(router, destination, input.map(|it| it.link))];
        links.iter().for_each(|&link| allowed.allow_link(link));
    }
}

#[test]
fn each_dead_link_is_certified_reroutes_64_pairs_and_would_often_give_a_cycle_without_the_spare() {
    let (mut most_hops, mut with_cycle) = (0, 0);
    let links = Vec::from_iter(links().step_by(short_or_long(23, 1)));
    for &link in &links {
        let plan = without(link).plan().unwrap();
        assert_eq!(plan.check().unwrap().verdict, Verdict::Acyclic, "{link:?}");
        let (mut rerouted, mut hops, mut folded) = (0, 0, WithoutSpare::default());
        for pair in pairs() {
            let (path, mut input) = (path(&plan, pair), None);
            assert!(
                path.iter()
                    .all(|&(at, it)| !link.contains(&at) || !link.contains(&(at ^ 1 << it.link)))
            );
            rerouted += u32::from(path.iter().any(|(_, it)| it.virtual_channel == 1));
            hops += path.len();
            for (router, channel) in path {
                folded
                    .0
                    .entry((router, pair[1], input.replace(channel.link)))
                    .or_default()
                    .push(channel.link);
            }
        }
        assert_eq!(rerouted, 64, "{link:?}");
        most_hops = most_hops.max(hops);
        let has_cycle = folded.has_cycle();
        let folded = network(|it| it.routing = Routing::Custom(Arc::new(folded)));
        assert_eq!(
            folded.plan().unwrap().check().unwrap().is_deadlock_free(),
            !has_cycle
        );
        with_cycle += usize::from(has_cycle);
    }
    let mean_hops = most_hops as f64 / 4032.0;
    println!("at most {mean_hops:.4} hops; {with_cycle} links give a cycle");
    assert!((192.0 / 63.0..3.09).contains(&mean_hops), "{mean_hops}");
    assert!((1..links.len()).contains(&with_cycle), "{with_cycle}");
}

#[test]
fn each_dead_node_is_certified_from_the_start_and_in_mid_run() {
    for (node, at) in (0..NODES).flat_map(|node| [(node, 0), (node, 5000)]) {
        let network = reliable(NODES, 32, |it| {
            (it.spares, it.faults.nodes) = (1, vec![Death { node, at }])
        });
        assert_eq!(
            network.plan().unwrap().check().unwrap().verdict,
            Verdict::Acyclic,
            "{node}"
        );
    }
}

#[test]
fn a_spare_does_not_hide_the_cycles_of_adaptive_routing() {
    let mut network = without([0, 1]);
    network.routing = Routing::Adaptive;
    assert!(!network.plan().unwrap().check().unwrap().is_deadlock_free());
    network.routing = Routing::Escape;
    assert_eq!(
        network.plan().unwrap().check().unwrap().verdict,
        Verdict::Escapes
    );
}

#[test]
fn the_hardware_takes_as_many_hops_as_the_relation() {
    let machine = without([21, 23]).build().unwrap();
    let engine = ocube_engine::EngineKind::Lanes
        .start(machine.design())
        .unwrap();
    let mut stepper = Stepper::new(
        &machine,
        &Experiment::new(1e6, 1, Traffic::Generated),
        engine,
    )
    .unwrap();
    pairs().for_each(|[from, to]| _ = stepper.offer(from, to, 256).unwrap());
    let report = stepper.finish().unwrap();
    let hops: usize = pairs().map(|pair| path(machine.plan(), pair).len()).sum();
    assert_eq!(report.messages.delivered, 4032);
    assert!(
        (report.mean_hops.unwrap() * 4032.0 - hops as f64).abs() < 1e-6,
        "{:?}",
        report.mean_hops
    );
}

#[test]
fn the_nodes_behind_a_dead_link_of_a_mesh_share_its_two_detours_evenly() {
    let mesh = reliable(NODES, 32, |it| it.topology = lattice(&[8, 8], false).0);
    let plan = mesh.plan().unwrap();
    let graph = &**plan.fabric().graph();
    let ends = (0..NODES).flat_map(|router| (0..4).map(move |link| End { router, link }));
    let beyond = |end: &End| graph.far_end(end.router, end.link);
    let mut tried = 0;
    for (end, far) in ends.filter_map(|end| Some((end, beyond(&end)?))) {
        let aside = (0..4).filter(|&link| ![end.link, far.link].contains(&link));
        if aside
            .clone()
            .any(|link| beyond(&End { link, ..end }).is_none())
        {
            continue;
        }
        let mut down = DownLinks::none(graph);
        down.add(end);
        down.add(far);
        let detours = Detours::new(graph, &down);
        let line = successors(Some(far.router), |&router| {
            Some(beyond(&End { router, ..end })?.router)
        });
        let taken = Vec::from_iter(line.map(|node| detours.link(end.router, node)));
        let shares = aside.map(|link| taken.iter().filter(|&&it| it == link).count());
        let shares = Vec::from_iter(shares);
        assert_eq!(shares[0] + shares[1], taken.len());
        assert!(shares[0].abs_diff(shares[1]) <= 1, "{end:?}: {taken:?}");
        tried += 1;
    }
    // Each way along the seven links of the six inner rows and columns.
    assert_eq!(tried, 2 * 7 * 12);
}
