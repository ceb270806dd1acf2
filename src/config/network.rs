//! Turns the `network` keys into a plan, or points at the value to blame.

use super::faults;
use crate::parts::Chosen;
use ocube_config::quantity::{BIT_RATE, FREQUENCY};
use ocube_config::{Diagnostic, Edge, Result, Settings};
use ocube_hw::built_in::{key_of_edges, own_links, terminals};
use ocube_hw::packet::WORD_BITS;
use ocube_hw::survival::keys::{CELL_FLITS, RELIABLE};
use ocube_hw::{Collector, Error, Network, Plan, Routing, keys, soc};
use ocube_sim::{built_in, clock};
use std::ops::RangeInclusive;

/// Within this range, a wave file can count the longest run in 63 bits.
const CLOCK_HZ: RangeInclusive<f64> = 1.0..=1e12;

/// A router with more takes over ten seconds to build.
const MANY_CHANNELS: u32 = 200;

/// Also settles the defaults that follow from the topology.
pub fn plan(settings: &mut Settings, parts: &Chosen) -> Result<Plan> {
    let mut network = Network::default();
    network.topology = (parts.topology.make)(settings)?;
    network.nodes = settings.count(&keys::NODES);
    network.terminals = terminals(settings);
    network.link_latency = keys::latency(settings, &keys::LINK_LATENCY)?.unwrap_or(1);
    network.link_width = settings.count(&keys::LINK_WIDTH);
    network.virtual_channels = settings.count_unless_auto(&keys::VIRTUAL_CHANNELS);
    network.classes = settings.count(&keys::CLASSES);
    network.reliable = settings.flag(&RELIABLE);
    network.cell_flits = settings.count(&CELL_FLITS);
    network.routing = (parts.routing.make)(settings, &network.topology)?;
    parts.router.put_in(&mut network, settings)?;
    network.node = (parts.node.make)(settings)?;
    if keys::carries_flits(settings) {
        network.own_links = own_links(settings);
    }
    let plan = |network: &Network, settings: &Settings| {
        network
            .plan()
            .map_err(|error| blame(error, settings, settings.edges()))
    };
    network.ports = soc::keys::read(settings);
    if network.ports.is_some_and(|it| !it.takes_any_words()) {
        plan(&network, settings)?;
        network.ports = None;
    }
    let timeless = plan(&network, settings)?;
    // Times need the clock, which follows only from a network that is known to be valid.
    let clock_hz = clock_hz(settings, &network)?;
    let has_faults = faults::put_in(&mut network, settings, clock_hz)?;
    if settings.flag(&keys::COLLECTOR) {
        let pause = clock::register_cycles(settings, &keys::PAUSE, 0, clock_hz)?;
        let mut collector = Collector::new(pause.round() as u32);
        collector.heartbeat = built_in::heartbeat(settings, &network, clock_hz)?;
        network.collector = Some(collector);
    }
    match has_faults || network.collector.is_some() {
        true => plan(&network, settings),
        false => Ok(timeless),
    }
}

pub fn clock_hz(settings: &Settings, network: &Network) -> Result<f64> {
    // A whole frame, header included, takes as long as its payload alone would at the link rate.
    let (key, units, cycles, bits) = match settings.get(&keys::CLOCK) {
        Some(_) => (&keys::CLOCK, &FREQUENCY, 1, 1),
        None => (
            &keys::LINK_RATE,
            &BIT_RATE,
            network.frame_cycles(),
            network.frame_bits(),
        ),
    };
    let clock_hz = settings.number(key) * f64::from(cycles) / f64::from(bits);
    if !CLOCK_HZ.contains(&clock_hz) {
        let limit = |hz: &f64| units.format(hz * f64::from(bits) / f64::from(cycles));
        let expected = format!(
            "from {} to {}",
            limit(CLOCK_HZ.start()),
            limit(CLOCK_HZ.end())
        );
        return Err(settings.refuse(key, &expected));
    }
    Ok(clock_hz)
}

/// For networks that can be built, but are probably not what was meant.
pub fn warnings(settings: &Settings, parts: &Chosen, plan: &Plan) -> Vec<Diagnostic> {
    let (routing, topology) = (parts.routing.name, parts.topology.name);
    let (count, needed) = (plan.virtual_channels(), plan.needed_channels());
    let mut warnings = Vec::new();
    if count < needed {
        let consequence = match plan.is_safe_by_design() {
            true => "with none to spare for adapting, packets keep to the ordered path",
            false => "with fewer, the network can deadlock",
        };
        let title =
            format!("`{routing}` routing on this {topology} needs {needed} virtual channels");
        warnings.push(
            Diagnostic::bad_input(title)
                .at(settings.place(&keys::VIRTUAL_CHANNELS), consequence)
                .help(format!(
                    "set `network.virtual_channels` to `auto` or {needed}"
                )),
        );
    }
    let own = settings.edges().iter().find(|it| it.has_own_link());
    if let Some(edge) = own.filter(|_| !keys::carries_flits(settings)) {
        let title = format!(
            "a link's own latency and width have no effect with `network.router: {}`",
            parts.router.name
        );
        warnings.push(Diagnostic::bad_input(title).at(&edge.place, "used only by `input-queued`"));
    }
    let (mut network, width) = (plan.network().clone(), plan.network().link_width);
    network.ports = soc::keys::read(settings);
    let contract = network.contract();
    if contract.carries_flits && contract.beat_words * WORD_BITS < width {
        let title = match (contract.beat_words, network.ports) {
            (1, None) => format!(
                "`{}` nodes have 32-bit ports, so each flit of {width} bits carries one word",
                parts.node.name
            ),
            (words, _) => format!(
                "a flit carries one beat of a port, or an equal part of one, so only {} of its \
                 {width} bits are used",
                words * WORD_BITS
            ),
        };
        warnings.push(Diagnostic::bad_input(title).at(
            settings.place(&keys::LINK_WIDTH),
            "the rest of each flit is zero",
        ));
    }
    let channels = plan.graph().switch_links() * count;
    if contract.carries_flits && channels > MANY_CHANNELS {
        let title = format!(
            "a router has {channels} channels, so the machine will be slow to build and to run"
        );
        let label = "the channel allocator grows with the square of ports times virtual channels";
        warnings
            .push(Diagnostic::bad_input(title).at(settings.place(&keys::VIRTUAL_CHANNELS), label));
    }
    if parts.topology.ignores_routing
        && matches!(plan.network().routing, Routing::Adaptive | Routing::Escape)
        && settings.is_users(&keys::ROUTING)
    {
        let title = format!("`network.routing` has no effect with `network.topology: {topology}`");
        let label = "there is only one path between two nodes";
        warnings.push(Diagnostic::bad_input(title).at(settings.place(&keys::ROUTING), label));
    }
    warnings
}

/// `edges` are those that an error of the graph refers to.
pub fn blame(error: Error, settings: &Settings, edges: &[Edge]) -> Diagnostic {
    let highest = edges.iter().max_by_key(|edge| edge.highest_node());
    match (&error, highest) {
        (
            Error::Parameter {
                name: "nodes",
                expected,
                ..
            },
            Some(edge),
        ) if !settings.is_users(&keys::NODES) => {
            Diagnostic::bad_input(format!("there can be no node {}", edge.highest_node())).at(
                &edge.place,
                format!("the number of nodes must be {expected}"),
            )
        }
        (Error::Parameter { name, expected, .. }, _) => {
            let key =
                (settings.keys().key(name)).or(settings.keys().key(&format!("network.{name}")));
            match key.filter(|key| settings.is_set(key)) {
                Some(key) => settings.refuse(key, expected),
                None => Diagnostic::bad_input(error),
            }
        }
        (
            Error::Edges {
                edge: Some(index), ..
            },
            _,
        ) if *index < edges.len() => {
            Diagnostic::bad_input(&error).at(&edges[*index].place, "this edge")
        }
        (&Error::Link { from, to, .. }, _) => {
            let own = |ends| {
                edges
                    .iter()
                    .rfind(|it| it.ends == ends && it.has_own_link())
            };
            match own([from, to]).or(own([to, from])) {
                Some(edge) => Diagnostic::bad_input(&error).at(&edge.place, "this edge"),
                None => Diagnostic::bad_input(&error)
                    .at(settings.place(&keys::TOPOLOGY), "of this topology"),
            }
        }
        (Error::Edges { .. }, _) => {
            let Some(key) = key_of_edges(settings) else {
                return Diagnostic::bad_input(error)
                    .at(settings.place(&keys::TOPOLOGY), "this topology");
            };
            let last = settings.count(&keys::NODES) - 1;
            Diagnostic::bad_input(error)
                .at(settings.place(key), "these edges")
                .help(format!(
                    "nodes are numbered from 0, so the edges must join all of 0 to {last}"
                ))
        }
        _ => Diagnostic::bad_input(error),
    }
}
