//! Makes the interfaces and routers, ties their constants, and says how they behave.

use super::InputQueued;
use super::ends::{cell_format, link_wires};
use super::interface::{self, Interface};
use super::joins::join_all;
use super::layout::{Layout, Rule, terminal_ports};
use super::probes::{Channels, Sidebands, find_events};
use super::route;
use super::router::Router as RouterBlock;
use crate::error::require;
use crate::faults::LinkEnds;
use crate::packet::WORD_BITS;
use crate::{Blocking, Ceiling, Channel, Contract, Error, Fabric, Probes, Router, Routing, Wiring};
use ocube_netlist::{Design, KindId};
use std::sync::Arc;

const MAX_UGAL_THRESHOLD: u32 = 1 << 20;

impl Router for InputQueued {
    fn describe(&self) -> String {
        format!("input-queued routers of {} cycles a hop", self.hop_cycles())
    }

    fn contract(&self, link_width: u32) -> Contract {
        let mut contract = Contract::whole_messages(link_width, 0);
        contract.blocking = Blocking::Worms;
        contract.carries_flits = true;
        contract.beat_words = link_width.div_ceil(WORD_BITS);
        (contract.interleaves, contract.mixes_messages) = (self.interleave, self.interleave);
        contract
    }

    fn validate(&self, fabric: &Fabric) -> Result<(), Error> {
        if let Routing::Ugal { threshold, .. } = *fabric.routing() {
            let expected = format!("at most {MAX_UGAL_THRESHOLD}");
            require(
                threshold <= MAX_UGAL_THRESHOLD,
                "ugal_threshold",
                threshold,
                expected,
            )?;
        }
        self.validate_on(fabric)?;
        if fabric.protection().has_ends() {
            let layout = Layout::new(fabric, *self, 1)?;
            link_wires(&layout).validate(fabric)?;
            cell_format(&layout).map_or(Ok(()), |format| format.validate())?;
        }
        Ok(())
    }

    fn has_link_ends(&self) -> bool {
        true
    }

    fn build(&self, wiring: &mut Wiring) -> Result<Probes, Error> {
        let fabric = wiring.fabric();
        let layout = Arc::new(Layout::new(fabric, *self, wiring.beat_words)?);
        let (of_nodes, of_routers) = (layout.clone(), layout.clone());
        let nodes = wiring.add_routers(move || Interface::new(&of_nodes))?;
        let routers = wiring.add_routers(move || RouterBlock::new(&of_routers))?;
        tie_constants(wiring.design(), &layout, [nodes, routers])?;
        join_all(wiring.design(), &layout)?;

        // The links of terminals count only where the topology's own graph has them.
        let counted = match &fabric.attached {
            Some(attached) => vec![(routers, attached.core_links)],
            None => vec![(nodes, 1), (routers, layout.ports() as u32)],
        };
        let mut probes = Probes::new(Vec::new());
        if fabric.protection().has_ends() {
            probes.link_ends = LinkEnds::add(
                wiring.design(),
                fabric,
                &link_wires(&layout),
                cell_format(&layout),
            )?;
        }
        if let Some(service) = layout.service.clone() {
            let router = |node| Some(fabric.instance(fabric.router_of(node)).1);
            wiring
                .design()
                .connect((routers, "is_open"), (nodes, "is_open"), router)?;
            probes.service = Some(service.find(wiring.design(), &[routers])?);
        }
        for (kind, links) in counted {
            for class in 0..fabric.classes() {
                for virtual_channel in 0..fabric.virtual_channels() {
                    for link in 0..links {
                        probes.links.push(wiring.link_wire(
                            kind,
                            class,
                            Channel {
                                link,
                                virtual_channel,
                            },
                        )?);
                    }
                }
            }
        }
        probes.keeps_order =
            fabric.native_channels() == 1 && !layout.adapts() && !fabric.draws_paths();
        probes.flits = Some(Arc::new(Sidebands::find(wiring.design(), &layout)?));
        let channels = Channels::find(wiring.design(), &layout, routers)?;
        probes.usual_signals = channels.usual_signals();
        probes.buffers = Some(Arc::new(channels));
        probes.events = Some(find_events(wiring.design(), &layout, routers));
        Ok(probes)
    }

    fn ceiling_on(
        &self,
        fabric: &Fabric,
        contract: &Contract,
        message_words: Option<f64>,
    ) -> Option<Ceiling> {
        self.ceiling_for(
            fabric,
            (message_words? / f64::from(contract.beat_words)).ceil(),
        )
    }

    fn least_buffer_bytes(&self, fabric: &Fabric) -> Result<u64, Error> {
        let graph = fabric.graph();
        let channels = graph.switch_links() * fabric.classes() * fabric.virtual_channels();
        // Beside its data, a flit has at least a route word, a label and its control.
        let flit_bytes = (fabric.link_width() + 3 * WORD_BITS) / u8::BITS;
        let factors = [graph.switches(), channels, self.buffer_flits, flit_bytes];
        Ok(factors.map(u64::from).iter().product())
    }
}

fn tie_constants(
    design: &mut Design,
    layout: &Layout,
    [nodes, routers]: [KindId; 2],
) -> Result<(), Error> {
    let (fabric, graph) = (&layout.fabric, layout.fabric.graph());
    let first = graph.nodes();
    let has_coordinates = matches!(&layout.rule, Rule::Formula(it) if it.sides().is_some());
    let position = |router: u32| {
        if has_coordinates {
            layout.header.position_of(router)
        } else {
            0
        }
    };
    design.tie(nodes, "position", |node| {
        graph
            .far_end(node, 0)
            .map_or(0, |end| position(end.router - first))
    })?;
    for index in 0..interface::seeds(layout) as u32 {
        design.tie(nodes, &format!("seed_{index}"), |node| seed(node, index))?;
    }

    design.tie(routers, "position", position)?;
    design.tie(routers, "terminals", |it| {
        terminal_ports(fabric, first + it)
    })?;
    for port in 0..layout.ports() as u32 {
        design.tie(routers, &format!("rest_{port}"), |it| {
            fabric.slowness(first + it, port) - 1
        })?;
    }
    for index in 0..route::bounds(layout) as u32 {
        design.tie(routers, &format!("bound_{index}"), |it| {
            graph.bound(first + it, index)
        })?;
    }
    if let Rule::Table(table) = &layout.rule {
        for index in 0..route::table_words(layout) {
            design.tie(routers, &format!("routes_{index}"), |it| {
                table.word(it, index)
            })?;
        }
    }
    Ok(())
}

fn seed(node: u32, index: u32) -> u32 {
    let hash = xxhash_rust::xxh3::xxh3_64_with_seed(&node.to_le_bytes(), index.into());
    (hash as u32).max(1)
}
