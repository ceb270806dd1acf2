//! The paths that packets take through a mesh, as its wires show them.

use super::saturating;
use ocube_engine::{Engine, EngineKind};
use ocube_hw::{EAST, NORTH, Routing, SOUTH, TurnModel, WEST, Waypoint};
use ocube_sim::{LinkMonitor, Observer, Outcome, Pattern};
use ocube_testbenches::{input_queued, lattice, run};
use std::collections::{BTreeMap, BTreeSet};

const SIDE: u32 = 4;

/// The column of each router, and the link by which the packet left it.
type Path = Vec<(u32, u32)>;

/// By source, destination and tag.
struct Recorder(LinkMonitor, BTreeMap<[u32; 3], Path>);

impl Observer for Recorder {
    fn observe(&mut self, cycle: u64, engine: &dyn Engine) -> std::io::Result<()> {
        self.0.observe(engine, cycle, |it| {
            let packet = [it.source, it.destination, it.tag.unwrap()];
            self.1
                .entry(packet)
                .or_default()
                .push((it.router % SIDE, it.channel.link));
        });
        Ok(())
    }
}

/// The different paths from each node to each other under heavy load, all of which are shortest.
fn shortest_paths(routing: Routing, cycles: u64) -> BTreeMap<[u32; 2], BTreeSet<Path>> {
    let machine = input_queued(lattice(&[SIDE; 2], false), |it, _| it.routing = routing)
        .build()
        .unwrap();
    let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
    let mut recorder = Recorder(LinkMonitor::new(&machine).unwrap(), BTreeMap::new());
    let experiment = saturating(Pattern::Uniform, 32, [0, cycles]);
    let report = ocube_sim::run(&machine, &experiment, &mut *engine, &mut recorder).unwrap();
    assert_eq!(report.outcome, Outcome::Ok);
    let mut paths = BTreeMap::<_, BTreeSet<_>>::new();
    for ([from, to, _], path) in recorder.1 {
        let distance = (from % SIDE).abs_diff(to % SIDE) + (from / SIDE).abs_diff(to / SIDE);
        assert_eq!(path.len() as u32, distance, "{from} to {to}: {path:?}");
        paths.entry([from, to]).or_default().insert(path);
    }
    paths
}

/// The column, the direction before and the direction after.
fn turns(path: &Path) -> impl Iterator<Item = [u32; 3]> {
    let steps = path.windows(2).map(|it| [it[1].0, it[0].1, it[1].1]);
    steps.filter(|[_, before, after]| before != after)
}

#[test]
fn a_turn_model_takes_every_turn_but_those_that_it_forbids() {
    let is_vertical = |link| link == NORTH || link == SOUTH;
    for model in [
        TurnModel::WestFirst,
        TurnModel::NorthLast,
        TurnModel::NegativeFirst,
        TurnModel::OddEven,
    ] {
        let is_forbidden = |[column, before, after]: [u32; 3]| match model {
            TurnModel::WestFirst => after == WEST,
            TurnModel::NorthLast => before == NORTH,
            TurnModel::NegativeFirst => {
                [EAST, NORTH].contains(&before) && [WEST, SOUTH].contains(&after)
            }
            _ if column % 2 == 0 => before == EAST,
            _ => after == WEST,
        };
        let paths = shortest_paths(Routing::Turns(model), 2000);
        let taken = BTreeSet::from_iter(paths.values().flatten().flat_map(turns));
        assert!(
            !taken.iter().copied().any(is_forbidden),
            "{model:?}: {taken:?}"
        );
        // In the inner columns, every turn is on some shortest path.
        for turn in (16..48).map(|it| [it / 16, it / 4 % 4, it % 4]) {
            let is_turn = is_vertical(turn[1]) != is_vertical(turn[2]);
            assert_eq!(
                taken.contains(&turn),
                is_turn && !is_forbidden(turn),
                "{model:?}: {turn:?}"
            );
        }
    }
}

#[test]
fn o1turn_takes_both_paths_of_one_turn() {
    for ([from, to], paths) in shortest_paths(Routing::O1Turn, 2000) {
        let must_turn = from % SIDE != to % SIDE && from / SIDE != to / SIDE;
        assert_eq!(paths.len(), 1 + usize::from(must_turn), "{from} to {to}");
        assert!(paths.iter().all(|path| turns(path).count() <= 1));
    }
}

#[test]
fn romm_goes_by_way_of_every_router_between_the_ends() {
    for ([from, to], paths) in shortest_paths(Routing::Romm, 12_000) {
        // The way changes with the waypoint's column, and with each row before the last.
        let [across, up] = [
            (from % SIDE).abs_diff(to % SIDE),
            (from / SIDE).abs_diff(to / SIDE),
        ];
        assert_eq!(paths.len() as u32, across * up + 1, "{from} to {to}");
    }
}

#[test]
fn valiant_doubles_the_mean_distance() {
    let network = input_queued(lattice(&[SIDE; 2], false), |it, _| {
        it.routing = Routing::Valiant(Waypoint::Router)
    });
    let report = run(&network, &saturating(Pattern::Uniform, 32, [0, 5000]));
    // Between two routers that are drawn independently, in each of two dimensions.
    let mean_distance = 2.0 * f64::from(SIDE * SIDE - 1) / f64::from(3 * SIDE);
    let ratio = report.mean_hops.unwrap() / mean_distance;
    assert!((ratio - 2.0).abs() < 0.04, "{ratio}");
}
