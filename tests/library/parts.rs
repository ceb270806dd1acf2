//! What happens to the keys, names and figures of parts that a program adds.

use crate::{built_in, machine, titles};
use ocube::hw::{
    Channel, Channels, End, Graph, NodeKind, Routing, RoutingRelation, Step, Topology, Verdict,
};
use ocube::sim::{Outcome, Traffic};
use ocube::{
    Figure, Key, Kind, NodePart, Parts, Result, RoutingPart, TopologyPart, TrafficPart, keys,
};
use std::sync::Arc;

static LAST: Key = Key::new("network.last", Kind::Whole).or("4");

static LOOP: TopologyPart = TopologyPart::new("loop", &[&LAST], |settings| {
    let nodes = settings.within(&LAST, 1..=99)? + 1;
    settings.imply(&keys::NODES, nodes)?;
    Ok(Topology::custom(Loop { nodes, step: 1 }))
});

/// Link 0 leads `step` ahead.
struct Loop {
    nodes: u32,
    step: u32,
}

impl Graph for Loop {
    fn nodes(&self) -> u32 {
        self.nodes
    }

    fn node_links(&self) -> u32 {
        1
    }

    fn far_end(&self, router: u32, link: u32) -> Option<End> {
        let router = (router + 1) % self.nodes * self.step;
        Some(End { router, link })
    }

    fn distance(&self, from: u32, to: u32) -> u32 {
        (to + self.nodes - from) % self.nodes
    }

    fn ordered(&self, _router: u32, _destination: u32) -> Step {
        Step::along(0)
    }
}

static DATELINE: RoutingPart = RoutingPart::new("dateline", &[], |_, _| {
    Ok(Routing::Custom(Arc::new(Dateline)))
});

#[derive(Debug)]
struct Dateline;

impl RoutingRelation for Dateline {
    fn route(&self, router: u32, destination: u32, _: Option<Channel>, allowed: &mut Channels) {
        allowed.allow(Channel {
            link: 0,
            virtual_channel: (router < destination).into(),
        });
    }

    fn virtual_channels(&self) -> u32 {
        2
    }
}

#[test]
fn a_topology_and_a_routing_work_with_the_built_in_router() -> Result<()> {
    let parts = Parts::built_in().with(LOOP).with(DATELINE);
    let bare = machine(&parts, "ecube", &["network.topology=loop"])?;
    assert!(matches!(bare.check()?.verdict, Verdict::Cycle(cycle) if cycle.len() == 5));
    let keys = [
        "network={topology: loop, routing: dateline}",
        "traffic={pattern: uniform, load: 0.2}",
    ];
    let config = machine(&parts, "ecube", &keys)?;
    assert!(config.check()?.is_deadlock_free());
    let report = config.simulate()?;
    assert_eq!(report.outcome, Outcome::Ok);
    assert!((report.mean_hops.unwrap() - 2.5).abs() < 0.2);
    assert!(
        config
            .describe(&report)
            .starts_with("5-node loop, dateline routing")
    );
    Ok(())
}

#[test]
fn a_part_s_keys_have_an_effect_only_with_that_part() -> Result<()> {
    let parts = Parts::built_in().with(LOOP);
    let chosen = machine(&parts, "ecube", &["network.topology=loop"])?;
    assert!(chosen.yaml().contains("  nodes: 5\n  last: 4\n  routing:"));
    let other = machine(&parts, "ecube", &["network.last=7"])?;
    assert_eq!(other.yaml(), built_in("ecube", &[]).yaml());
    assert_eq!(
        titles(other.warnings()),
        ["`network.last` has no effect with `network.topology: cube`"]
    );
    assert!(machine(&Parts::built_in(), "ecube", &["network.last=7"]).is_err());
    Ok(())
}

#[test]
fn parts_that_clash_or_are_broken_are_errors() {
    static SAME_KEY: Key = Key::new("network.queue", Kind::Whole);
    static SECTION: Key = Key::new("traffic.stall", Kind::Whole);
    static LISTS: [&[&Key]; 2] = [&[&SAME_KEY], &[&SECTION]];
    const THROUGHPUT: &[Figure] = &[Figure::new("throughput", "Mine", "")];
    let traffic = |name, keys| TrafficPart::new(name, keys, |_, _, _| Ok(Traffic::Generated));
    let node = NodePart::new("idle", &[], |_| Ok(NodeKind::Port));
    let broken = TopologyPart::new("broken", &[], |_| {
        Ok(Topology::custom(Loop { nodes: 64, step: 2 }))
    });
    let parts = Parts::built_in;
    for (parts, expected) in [
        (
            parts().with(traffic("Uniform", &[])),
            "are called `Uniform`",
        ),
        (
            parts().with(traffic("mine", LISTS[0])),
            "already a key `network.queue`",
        ),
        (
            parts().with(traffic("mine", LISTS[1])),
            "already a key `traffic.stall.",
        ),
        (
            parts().with(traffic("mine", &[]).with_figures(THROUGHPUT)),
            "two figures have the key",
        ),
        (
            parts().with(traffic("mine", &[]).on(&["idle"])),
            "not among the parts",
        ),
        (parts().with(node), "no traffic runs on the node `idle`"),
        (parts().with(broken), "router 64, which does not exist"),
    ] {
        let error = machine(&parts, "ecube", &["network.topology=broken"])
            .err()
            .unwrap();
        assert!(error.title().contains(expected), "{error}");
    }
}
