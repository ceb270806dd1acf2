//! The routers' service ports, and what a manager writes there.
//!
//! | Address | Holds |
//! | --- | --- |
//! | 0 | A mask of the links that are down. The router routes nothing until this is written |
//! | 1 | The bit of the newest spare |
//! | 2 | A mask of the link numbers that are down at any router. An adaptive packet takes such a link while it still has a choice |
//! | From 3 | Each spare's table. For each bit of a link's number, it has a bit for each destination |

use crate::error::{probe, require};
use crate::routing::Detours;
use crate::{Error, Fabric};
use ocube_netlist::ir::width_of;
use ocube_netlist::{Design, KindId, SignalId};

const MOST_LINKS: u32 = u32::BITS;

/// The shape of the spares' tables, and the signals by which they are written.
#[derive(Clone)]
pub struct ServicePorts {
    /// For each node, its place in a table, which is how headers name it.
    pub places: Vec<u32>,
    /// The bits of a link's number, and the words that hold one of them for every place.
    pub link_bits: u32,
    pub words: u32,
    /// For each kind of router: its `service_write`, `service_address` and `service_data`.
    pub inputs: Vec<[SignalId; 3]>,
}

impl ServicePorts {
    pub const DOWN: u32 = 0;
    pub const NEWEST: u32 = 1;
    pub const DAMAGED: u32 = 2;
    pub const TABLES: u32 = 3;

    /// It has no signals until [`Self::find`].
    pub(crate) fn new(fabric: &Fabric, place: impl Fn(u32) -> u32) -> Self {
        let places = Vec::from_iter((0..fabric.nodes()).map(place));
        Self {
            link_bits: width_of(degree(fabric).max(2) - 1),
            words: places.iter().max().map_or(1, |last| last / u32::BITS + 1),
            places,
            inputs: Vec::new(),
        }
    }

    pub(crate) fn validate(fabric: &Fabric) -> Result<(), Error> {
        let (graph, spares) = (fabric.graph(), fabric.spares());
        if spares == 0 {
            return Ok(());
        }
        let several = "0, with no dead nodes, in a machine of one node";
        require(fabric.nodes() > 1, "spares", spares, several)?;
        let few = format!("0 where a router has more than {MOST_LINKS} links");
        require(degree(fabric) <= MOST_LINKS, "spares", spares, few)?;
        // A packet gets no spare while it has a live link, so it could turn back from a dead one for ever.
        let misroutes = fabric.built_in.as_ref().is_some_and(|it| it.misroutes());
        let minimal = "`escape` or `ordered` with dead links or spares, since `adaptive` can lead away from the destination here";
        require(!misroutes, "routing", "`adaptive`", minimal)?;
        let runs_both_ways = |router| {
            (0..graph.links(router)).all(|link| {
                let back = graph
                    .far_end(router, link)
                    .map(|end| graph.far_end(end.router, end.link));
                back.is_none_or(|back| {
                    back.is_some_and(|it| (it.router, it.link) == (router, link))
                })
            })
        };
        let expected =
            "0, with no dead links or nodes, where links run one way and leave no other route";
        require(
            (0..graph.routers()).all(runs_both_ways),
            "spares",
            spares,
            expected,
        )
    }

    /// Makes the service inputs of these kinds ports of the machine.
    pub(crate) fn find(mut self, design: &mut Design, kinds: &[KindId]) -> Result<Self, Error> {
        for &kind in kinds {
            let [write, address, data] =
                ["service_write", "service_address", "service_data"].map(|port| {
                    design.always_keep_port(kind, port);
                    probe(design, kind, port)
                });
            self.inputs.push([write?, address?, data?]);
        }
        Ok(self)
    }

    pub fn table_words(&self) -> u32 {
        self.link_bits * self.words
    }

    /// The words of one router's table.
    pub fn table(&self, detours: &Detours, router: u32) -> Vec<u32> {
        let mut table = vec![0; self.table_words() as usize];
        for (node, place) in (0..).zip(&self.places) {
            let link = detours.link(router, node);
            for bit in 0..self.link_bits {
                table[(bit * self.words + place / u32::BITS) as usize] |=
                    (link >> bit & 1) << (place % u32::BITS);
            }
        }
        table
    }
}

fn degree(fabric: &Fabric) -> u32 {
    fabric
        .graph()
        .node_links()
        .max(fabric.graph().switch_links())
}
