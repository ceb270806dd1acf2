//! Reads the header of the flit on a link.

use crate::error::probe;
use crate::packet::TAG_BITS;
use crate::routers::input_queued::layout::Layout;
use crate::{Error, Flit, Flits, State};
use ocube_netlist::ir::mask;
use ocube_netlist::{Design, KindId, SignalId};
use std::sync::Arc;

pub struct Sidebands {
    layout: Arc<Layout>,
    /// For interfaces and for routers: each link's tail bit, route word and label.
    wires: [Vec<[SignalId; 3]>; 2],
}

impl Sidebands {
    pub fn find(design: &Design, layout: &Arc<Layout>) -> Result<Self, Error> {
        let of_kind = |kind, links: usize| {
            let find =
                |link, wire| probe(design, KindId(kind), &format!("tx_header_{link}_{wire}"));
            let of_link = |link| {
                Ok([
                    find(link, "tail")?,
                    find(link, "route")?,
                    find(link, "label")?,
                ])
            };
            (0..links).map(of_link).collect::<Result<_, Error>>()
        };
        Ok(Self {
            layout: layout.clone(),
            wires: [of_kind(0, 1)?, of_kind(1, layout.ports())?],
        })
    }
}

impl Flits for Sidebands {
    fn read(&self, state: &dyn State, router: u32, link: u32) -> Flit {
        let (kind, instance) = self.layout.fabric.instance(router);
        let [tail, route, label] =
            self.wires[kind.0][link as usize].map(|it| state.read(it, instance));
        Flit {
            source: label >> TAG_BITS,
            destination: self.layout.header.destination(route),
            tag: label & mask(TAG_BITS),
            is_tail: tail == 1,
        }
    }
}
