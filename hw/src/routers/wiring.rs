//! Puts routers into a design, and joins their links as the graph says.

use super::probes::LinkWire;
use crate::error::probe;
use crate::{Channel, End, Error, Fabric};
use ocube_netlist::prelude::Block;
use ocube_netlist::{Design, Inputs, KindId, SignalId};
use std::collections::BTreeMap;

/// The design under construction, as a [`Router`](super::Router) sees it.
///
/// Link `l` has the data wires `tx_data_l` and `rx_data_l`. Channel `c` has its own wires, `tx_c_valid`
/// and `rx_c_valid` among them, where `c = (class * virtual_channels + virtual_channel) * links + l`.
/// Fields `tx_data`, `rx_data`, `tx` and `rx` of type `Vec` give these names.
pub struct Wiring<'a> {
    design: &'a mut Design,
    fabric: &'a Fabric,
    /// The most words that cross a stream port in a cycle.
    pub(crate) beat_words: u32,
}

impl<'a> Wiring<'a> {
    pub(crate) fn new(design: &'a mut Design, fabric: &'a Fabric, beat_words: u32) -> Self {
        Self {
            design,
            fabric,
            beat_words,
        }
    }

    pub fn fabric(&self) -> &'a Fabric {
        self.fabric
    }

    /// For constants, and for wires that are not links.
    pub fn design(&mut self) -> &mut Design {
        self.design
    }

    /// Adds the nodes' routers at the first call, and the switches at the second. An input
    /// `address`, if the block has one, is tied to the number of the node or switch.
    pub fn add_routers<B: Block + Inputs + 'static>(
        &mut self,
        construct: impl Fn() -> B + Send + Sync + 'static,
    ) -> Result<KindId, Error> {
        let graph = self.fabric.graph();
        let (name, count) = match self.design.kinds().count() {
            0 => ("node", graph.nodes()),
            _ if self.fabric.attached.is_some() => ("router", graph.switches()),
            _ => ("switch", graph.switches()),
        };
        let kind = self.design.add_kind(name, count, construct)?;
        if self.design.signal(kind, "address").is_some() {
            self.design.tie(kind, "address", |number| number)?;
        }
        Ok(kind)
    }

    /// Joins every link of the graph. `forward` names the wires of a channel that run with its
    /// data, and `backward` those that run against it.
    pub fn join_links(&mut self, forward: &[&str], backward: &[&str]) -> Result<(), Error> {
        let graph = self.fabric.graph();
        self.require_routers()?;
        let mut pairs = BTreeMap::<_, Vec<[u32; 2]>>::new();
        for router in 0..graph.routers() {
            for link in 0..graph.links(router) {
                if let Some(End {
                    router: far,
                    link: far_link,
                }) = graph.far_end(router, link)
                {
                    let [(from, sender), (to, receiver)] =
                        [router, far].map(|router| self.fabric.instance(router));
                    let ends = [(from.0, link), (to.0, far_link)];
                    pairs.entry(ends).or_default().push([sender, receiver]);
                }
            }
        }
        for (ends, instances) in pairs {
            let ends = ends.map(|(kind, link)| (KindId(kind), link));
            self.join(ends, &instances, [forward, backward])?;
        }
        Ok(())
    }

    /// The probe of one output channel.
    pub fn link_wire(&self, kind: KindId, class: u32, channel: Channel) -> Result<LinkWire, Error> {
        let share = class * self.fabric.virtual_channels() + channel.virtual_channel;
        let index = share * self.links(kind) + channel.link;
        Ok(LinkWire {
            class,
            channel,
            valid: self.probe(kind, &format!("tx_{index}_valid"))?,
            data: self.probe(kind, &format!("tx_data_{}", channel.link))?,
            hold: self.design.signal(kind, &format!("tx_{index}_hold")),
        })
    }

    /// A port or register, by its path in waves. It is an error if there is none.
    pub fn probe(&self, kind: KindId, path: &str) -> Result<SignalId, Error> {
        probe(self.design, kind, path)
    }

    pub(crate) fn require_routers(&self) -> Result<(), Error> {
        let lacks = match self.design.kinds().count() {
            0 => "a block for the nodes",
            1 if self.fabric.graph().switches() > 0 => "a block for this topology's switches",
            _ => return Ok(()),
        };
        Err(Error::Part {
            owner: "router".into(),
            lacks: lacks.into(),
        })
    }

    fn links(&self, kind: KindId) -> u32 {
        self.fabric.graph().links(self.fabric.router(kind, 0))
    }

    /// Joins one link of each sender to one link of its receiver. An end is a kind and a link.
    fn join(
        &mut self,
        ends: [(KindId, u32); 2],
        instances: &[[u32; 2]],
        [forward, backward]: [&[&str]; 2],
    ) -> Result<(), Error> {
        let partners = [0, 1].map(|side| {
            let mut partners = vec![None; self.design.kind(ends[side].0).count as usize];
            for pair in instances {
                partners[pair[side] as usize] = Some(pair[1 - side]);
            }
            partners
        });
        let links = ends.map(|(kind, _)| self.links(kind));
        let mut connect = |names: [String; 2], to: usize| {
            let [from, into] = [1 - to, to].map(|side| (ends[side].0, &*names[side]));
            (self.design).connect(from, into, |instance| partners[to][instance as usize])
        };
        let [(_, out), (_, back)] = ends;
        connect([format!("tx_data_{out}"), format!("rx_data_{back}")], 1)?;
        for share in 0..self.fabric.classes() * self.fabric.virtual_channels() {
            let [tx, rx] = [0, 1].map(|side| share * links[side] + ends[side].1);
            for (wires, to) in [(forward, 1), (backward, 0)] {
                for wire in wires {
                    connect([format!("tx_{tx}_{wire}"), format!("rx_{rx}_{wire}")], to)?;
                }
            }
        }
        Ok(())
    }
}
