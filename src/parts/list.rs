//! The list of the parts and presets that are built in.

use super::Parts;
use ocube_config::{Key, Keys, Result, Settings};
use ocube_hw::{built_in as hw, survival};
use ocube_sim::TrafficPart;
use ocube_sim::{built_in as sim, keys};

/// Each preset, with the assignments by which it differs from the defaults.
pub const PRESETS: &[(&str, &[&str])] = &[
    ("ecube", &[]),
    ("ncube", &["network.routing=adaptive"]),
    (
        "scube",
        &["network.routing=adaptive", "network.switching=circuit"],
    ),
    ("tree", &["network.topology=tree"]),
    (
        "ring",
        &["network.topology=ring", "network.routing=adaptive"],
    ),
    (
        "array",
        &["network.topology=torus", "network.routing=adaptive"],
    ),
    ("objects", &["network.nodes=16", "traffic.pattern=objects"]),
    ("computer", &["network.nodes=4", "node.kind=processor"]),
    ("star-t", &["network.nodes=4", "node.kind=star-t"]),
    ("monsoon", &["network.nodes=8", "node.kind=monsoon"]),
    ("cluster", &["network.nodes=1", "node.kind=cluster"]),
];

/// What holds whichever parts are chosen.
pub const CHECK: fn(&mut Settings) -> Result<()> = |settings| {
    let interleaves = settings.has_effect(&hw::INTERLEAVE) && settings.flag(&hw::INTERLEAVE);
    if interleaves && settings.word(&keys::NODE_KIND) != sim::PORT.name {
        return Err(settings.refuse(&hw::INTERLEAVE, "`false` unless the nodes are bare ports"));
    }
    sim::require_collector(settings)
};

impl Parts {
    /// Those that the `ocube` command has.
    pub fn built_in() -> Self {
        let others = [
            sim::TRACE,
            sim::TASKS,
            sim::OBJECTS,
            sim::SIMULA,
            sim::PROGRAM,
            sim::SELF_TEST,
            sim::FROM_VERILOG,
            sim::TRANSACTIONS,
            sim::NOXIM,
            sim::BATCH,
            sim::COLLECTIVE,
            sim::SCHEDULE,
            ocube_dataflow::GRAPHS,
            ocube_dataflow::ID,
            ocube_cluster::FGHC,
        ];
        Self {
            topologies: vec![
                hw::CUBE,
                hw::TREE,
                hw::RING,
                hw::TORUS,
                hw::MESH,
                hw::BUTTERFLY,
                hw::GRAPH,
                hw::FLY,
                hw::FAT_TREE,
                hw::FLATTENED_BUTTERFLY,
                hw::DRAGONFLY,
            ],
            routings: [
                &[hw::ORDERED, hw::ADAPTIVE, hw::ESCAPE, hw::MINIMAL],
                &hw::TURN_MODELS[..],
                &hw::RANDOMISED,
                &[hw::TABLE],
            ]
            .concat(),
            routers: vec![hw::OUTPUT_QUEUED, hw::CIRCUIT, hw::INPUT_QUEUED],
            nodes: vec![
                sim::PORT,
                sim::GENERATOR,
                sim::HOSTED,
                sim::PROCESSOR,
                sim::VERILOG,
                sim::AXI,
                ocube_dataflow::STAR_T,
                ocube_dataflow::MONSOON,
                ocube_cluster::CLUSTER,
            ],
            traffic: [&sim::DRAWN[..], &others].concat(),
        }
    }

    /// The keys of every machine, with each part's among them. `shape` and `priority` are placed
    /// early because the order of `show` is released.
    pub(super) fn merged_keys(&self) -> Result<Keys> {
        macro_rules! lists {
            ($parts:expr) => {
                &Vec::from_iter($parts.iter().map(|part| (part.name, part.keys)))
            };
        }
        let mut all = Keys::default();
        all.place(&[&keys::TOPOLOGY, &keys::NODES, &keys::SHAPE])?;
        all.offer(&keys::TOPOLOGY, lists!(self.topologies))?;
        all.offer(&keys::ROUTING, lists!(self.routings))?;
        all.place(&[&keys::ROUTER, &keys::SWITCHING, &hw::PRIORITY])?;
        all.place(&[&keys::LINK_RATE, &keys::CLOCK, &keys::LINK_WIDTH])?;
        all.offer(&keys::ROUTER, lists!(self.routers))?;
        all.offer(&keys::NODE_KIND, lists!(self.nodes))?;
        // Nothing else is sure to end the traffic that a program adds.
        let with_limit = |part: &TrafficPart| {
            let limit = is_added(part).then_some(&keys::LIMIT);
            Vec::from_iter(part.keys.iter().copied().chain(limit))
        };
        let lists: Vec<_> = self.traffic.iter().map(with_limit).collect();
        let traffic = self
            .traffic
            .iter()
            .zip(&lists)
            .map(|(part, list)| (part.name, &list[..]));
        all.offer(&keys::PATTERN, &Vec::from_iter(traffic))?;
        all.share(&[
            &keys::NODES,
            &keys::LINK_RATE,
            &keys::CLOCK,
            &keys::LINK_WIDTH,
        ])?;
        all.share(&[&keys::TOPOLOGY, &keys::ROUTING, &keys::ROUTER])?;
        all.share(&[&keys::NODE_KIND, &keys::PATTERN])?;
        all.share(&[&keys::VIRTUAL_CHANNELS, &keys::CLASSES])?;
        all.share(&[&keys::COLLECTOR, &keys::PAUSE])?;
        all.share(ocube_sim::EnergyTable::KEYS)?;
        all.share(survival::keys::KEYS)?;
        Ok(all)
    }

    /// A board has no host, so it gets generators unless the machine asks for other work.
    pub(crate) fn imply_nodes_for_board(&self, settings: &mut Settings) -> Result<()> {
        let is_bare = settings.word(&keys::NODE_KIND) == sim::PORT.name
            && self
                .nodes_for(settings.word(&keys::PATTERN))
                .contains(&sim::PORT.name);
        match is_bare && !settings.is_users(&keys::PATTERN) {
            true => settings.imply(&keys::NODE_KIND, sim::GENERATOR.name),
            false => Ok(()),
        }
    }
}

pub fn is_added(traffic: &TrafficPart) -> bool {
    (Parts::built_in().traffic.iter()).all(|it| it.name != traffic.name)
}

/// `switching: circuit` is the older way to choose the circuit router. What only the input-queued
/// router can do chooses that.
pub fn imply_router(settings: &mut Settings) -> Result<()> {
    let is_given = |key: &&Key| settings.is_users(key) && settings.has_effect(key);
    let needs_flits = hw::TERMINAL_KEYS.iter().any(is_given)
        || settings.word(&keys::TOPOLOGY) == hw::DRAGONFLY.name
        || (hw::RANDOMISED.iter()).any(|it| it.name == settings.word(&keys::ROUTING));
    match settings.word(&keys::SWITCHING) {
        "circuit" => settings.imply(&keys::ROUTER, hw::CIRCUIT.name),
        _ if needs_flits => settings.imply(&keys::ROUTER, hw::INPUT_QUEUED.name),
        _ => Ok(()),
    }
}
