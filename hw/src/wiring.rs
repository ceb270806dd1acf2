//! Makes the routers of each kind, ties their constants, and joins their links and their ports.

use crate::blocks::{CircuitRouter, Router};
use crate::layout::{Layout, Rule};
use crate::{End, Switching};
use ocube_netlist::{Design, Error, KindId};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The wires of a channel that run with its data, and those that run back.
const PACKET_WIRES: [&[&str]; 2] = [&["valid"], &["credit"]];
const CIRCUIT_WIRES: [&[&str]; 2] = [
    &["hold", "valid"],
    &["credit", "busy", "grown", "completed", "broken"],
];

/// Kinds are added in the order of `layouts`.
pub(crate) fn design(layouts: &[Arc<Layout>]) -> Result<Design, Error> {
    let mut design = Design::default();
    for layout in layouts {
        add_routers(&mut design, layout)?;
    }
    let graph = layouts[0].plan.graph();
    // A link of a kind, and the instance that a router is.
    let place = |router: u32, link: u32| match router.checked_sub(graph.nodes()) {
        None => ((KindId(0), link), router),
        Some(switch) => ((KindId(1), link), switch),
    };
    let mut pairs = BTreeMap::<_, Vec<[u32; 2]>>::new();
    for router in 0..graph.routers() {
        for link in 0..graph.links(router) {
            if let Some(End {
                router: far,
                link: far_link,
            }) = graph.far_end(router, link)
            {
                let (((from, link), sender), ((to, far_link), receiver)) =
                    (place(router, link), place(far, far_link));
                pairs
                    .entry([(from.0, link), (to.0, far_link)])
                    .or_default()
                    .push([sender, receiver]);
            }
        }
    }
    for (ends, instances) in pairs {
        join_links(&mut design, layouts, ends, &instances)?;
    }
    // Links that lead nowhere are not for the host to drive.
    design.keep_only_ports(|port| port.starts_with("s_") || port.starts_with("m_"));
    Ok(design)
}

fn add_routers(design: &mut Design, layout: &Arc<Layout>) -> Result<(), Error> {
    let (plan, first, own) = (&layout.plan, layout.routers.start, layout.clone());
    let (name, count) = (
        if layout.is_node() { "node" } else { "switch" },
        layout.routers.len() as u32,
    );
    let is_circuit = layout.network().switching == Switching::Circuit;
    let kind = match is_circuit {
        true => design.add_kind(name, count, move || CircuitRouter::new(own.network()))?,
        false => design.add_kind(name, count, move || Router::new(&own))?,
    };
    let mut tie = |input: &str, value: &dyn Fn(u32) -> u32| match design.signal(kind, input) {
        Some(_) => design.tie(kind, input, value),
        None => Ok(()),
    };
    tie("address", &|node| node)?;
    tie("position", &|node| plan.position(node))?;
    tie("links", &|node| plan.graph().existing_links(node) as u32)?;
    for index in 0..layout.bounds() as u32 {
        tie(&format!("bound_{index}"), &|instance| {
            plan.graph().bound(first + instance, index)
        })?;
    }
    if let Rule::Table(table) = &layout.rule {
        for index in 0..table.rows() * table.row_words() {
            tie(&format!("routes_{index}"), &|instance| {
                table.word(instance, index)
            })?;
        }
    }
    Ok(())
}

/// Joins one link of each sender to one link of its receiver. An end is a kind and a link.
fn join_links(
    design: &mut Design,
    layouts: &[Arc<Layout>],
    ends: [(usize, u32); 2],
    instances: &[[u32; 2]],
) -> Result<(), Error> {
    let (plan, kinds) = (&layouts[0].plan, ends.map(|(kind, _)| KindId(kind)));
    let partners = [0, 1].map(|side| {
        let mut partners = vec![None; layouts[ends[side].0].routers.len()];
        instances
            .iter()
            .for_each(|pair| partners[pair[side] as usize] = Some(pair[1 - side]));
        partners
    });
    let mut connect = |names: &[String; 2], to: usize| {
        let source = |instance: u32| partners[to][instance as usize];
        design.connect(
            (kinds[1 - to], &names[1 - to]),
            (kinds[to], &names[to]),
            source,
        )
    };
    connect(
        &[
            format!("tx_data_{}", ends[0].1),
            format!("rx_data_{}", ends[1].1),
        ],
        1,
    )?;
    let [forward, backward] = match plan.network().switching {
        Switching::Circuit => CIRCUIT_WIRES,
        _ => PACKET_WIRES,
    };
    for share in 0..plan.network().classes * plan.virtual_channels() {
        let [tx, rx] = ends.map(|(kind, link)| share * layouts[kind].links() as u32 + link);
        for (wires, to) in [(forward, 1), (backward, 0)] {
            for wire in wires {
                connect(&[format!("tx_{tx}_{wire}"), format!("rx_{rx}_{wire}")], to)?;
            }
        }
    }
    Ok(())
}

/// A kind, and what the names of some of its wires begin with.
type Wires<'a> = (KindId, &'a str);

/// Joins the instances of one number. `out` runs from the first end to the second.
pub(crate) fn join(
    design: &mut Design,
    ends: [Wires; 2],
    out: &[&str],
    back: &[&str],
) -> Result<(), Error> {
    for (wires, from, to) in [(out, 0, 1), (back, 1, 0)] {
        for wire in wires {
            let names = ends.map(|(_, prefix)| format!("{prefix}{wire}"));
            design.connect((ends[from].0, &names[from]), (ends[to].0, &names[to]), Some)?;
        }
    }
    Ok(())
}

/// Joins each node's `sender` and `receiver` to one class's stream port of its router.
pub(crate) fn join_port(
    design: &mut Design,
    class: u32,
    sender: Wires,
    receiver: Wires,
) -> Result<(), Error> {
    let name = ["axis", "reply"][class as usize];
    let (into, out_of) = (format!("s_{name}_"), format!("m_{name}_"));
    let back: &[_] = match design.signal(sender.0, &format!("{}dropped", sender.1)) {
        Some(_) => &["tready", "dropped"],
        None => &["tready"],
    };
    let out = |node| ["tdata", "tvalid", "tlast", "tuser", node];
    join(design, [sender, (KindId(0), &into)], &out("tdest"), back)?;
    let ends = [(KindId(0), &*out_of), receiver];
    join(design, ends, &out("tid"), &["tready"])
}

/// Joins each node to its agent of the signal tree.
pub(crate) fn join_agent(design: &mut Design, agent: KindId, node: Wires) -> Result<(), Error> {
    let ends = [(agent, ""), node];
    join(design, ends, &["poll", "sweep"], &["answer", "done"])
}
