//! Routers wired into a cube, and the signals through which a host meets them.

use crate::blocks::Router;
use crate::{Cube, Network, Queue};
use ocube_netlist::{Design, Error, KindId, SignalId};

/// An elaborated network.
#[derive(Clone)]
pub struct Machine {
    network: Network,
    design: Design,
    node: KindId,
}

/// The AXI4-Stream port of every node: `s_` into the network and `m_` out of it.
#[derive(Clone, Copy)]
pub struct StreamPort {
    pub s_data: SignalId,
    pub s_valid: SignalId,
    pub s_ready: SignalId,
    pub s_last: SignalId,
    pub s_destination: SignalId,
    pub s_user: SignalId,
    pub s_dropped: SignalId,
    pub m_data: SignalId,
    pub m_valid: SignalId,
    pub m_ready: SignalId,
    pub m_last: SignalId,
    pub m_source: SignalId,
    pub m_user: SignalId,
}

impl Machine {
    pub(crate) fn new(network: &Network) -> Result<Self, Error> {
        let (cube, parameters) = (network.cube(), network.clone());
        let mut design = Design::default();
        let node = design.add_kind("node", network.nodes, move || Router::new(&parameters))?;
        design.tie(node, "address", |address| address)?;
        design.tie(node, "links", |address| cube.links(address))?;
        for dimension in 0..cube.dimensions() {
            for (from, to, wire) in [
                ("tx", "rx", "data"),
                ("tx", "rx", "valid"),
                ("rx", "tx", "credit"),
            ] {
                let (from, to) = (
                    format!("{from}_{dimension}_{wire}"),
                    format!("{to}_{dimension}_{wire}"),
                );
                design.connect((node, &from), (node, &to), |address| {
                    cube.neighbour(address, dimension)
                })?;
            }
        }
        Ok(Self {
            network: network.clone(),
            design,
            node,
        })
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    pub fn design(&self) -> &Design {
        &self.design
    }

    #[doc(hidden)]
    pub fn cube(&self) -> Cube {
        self.network.cube()
    }

    #[doc(hidden)]
    pub fn stream_port(&self) -> StreamPort {
        StreamPort {
            s_data: self.signal("s_axis_tdata"),
            s_valid: self.signal("s_axis_tvalid"),
            s_ready: self.signal("s_axis_tready"),
            s_last: self.signal("s_axis_tlast"),
            s_destination: self.signal("s_axis_tdest"),
            s_user: self.signal("s_axis_tuser"),
            s_dropped: self.signal("s_axis_dropped"),
            m_data: self.signal("m_axis_tdata"),
            m_valid: self.signal("m_axis_tvalid"),
            m_ready: self.signal("m_axis_tready"),
            m_last: self.signal("m_axis_tlast"),
            m_source: self.signal("m_axis_tid"),
            m_user: self.signal("m_axis_tuser"),
        }
    }

    /// For each dimension, the wire that is high while a node sends on that link.
    #[doc(hidden)]
    pub fn link_activity(&self) -> Vec<SignalId> {
        (0..self.cube().dimensions())
            .map(|dimension| self.signal(&format!("tx_{dimension}_valid")))
            .collect()
    }

    /// The queues of every node: the processor's, then the output FIFOs, then the input buffers.
    #[doc(hidden)]
    pub fn queues(&self) -> Vec<Queue> {
        let queue = |block: String, dimension| Queue::new(self, self.node, block, dimension);
        let of_links = |block| {
            (0..self.cube().dimensions()).map(move |d| queue(format!("{block}_{d}"), Some(d)))
        };
        [queue("injector".into(), None)]
            .into_iter()
            .chain(of_links("sender"))
            .chain(of_links("receiver"))
            .collect()
    }

    pub(crate) fn signal(&self, path: &str) -> SignalId {
        self.design
            .signal(self.node, path)
            .unwrap_or_else(|| panic!("every router has `{path}`"))
    }
}
