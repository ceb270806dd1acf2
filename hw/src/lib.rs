//! The machine: a network of communication processors, described in rust-hdl.
//!
//! ```
//! let mut network = ocube_hw::Network::default();
//! network.topology = ocube_hw::Topology::Torus { shape: None };
//! assert!(network.plan()?.check()?.is_deadlock_free());
//! let machine = network.build()?;
//! # Ok::<(), ocube_hw::Error>(())
//! ```
//!
//! A machine is four choices, and each can be your own: a [`Graph`], a [`RoutingRelation`], a
//! [`Router`] and a [`Node`].

mod board;
pub mod cells;
mod check;
mod error;
mod faults;
mod flow_control;
pub mod keys;
mod machine;
mod macros;
mod network;
mod nodes;
pub mod packet;
mod plan;
mod router_part;
mod routers;
mod routing;
mod shared;
mod signal_tree;
mod topology;

#[doc(hidden)]
pub use board::BoardIo;
pub use check::{Analysis, Dependency, Verdict};
pub use error::{Error, require};
pub use faults::{DeadLink, Death, Faults};
pub use flow_control::{Blocking, Switching};
pub use machine::Machine;
pub use network::{Network, NodeKind};
#[doc(hidden)]
pub use nodes::axi;
pub use nodes::generator::Generator;
pub use nodes::processor::{Coprocessor, Processor, multicore};
#[doc(hidden)]
pub use nodes::verilog::{FurtherOutput, Pinout, Preload, Rule, VerilogNodes};
#[doc(hidden)]
pub use nodes::{Extent, NodeList, NodePort, StreamPort, TappedPort, WidePort};
pub use nodes::{Node, Site, Socket, Streams};
#[doc(hidden)]
pub use nodes::{adapter, soc};
pub use plan::Plan;
pub use router_part::RouterPart;
pub use routers::circuit::Priority;
pub use routers::input_queued::{Allocator, InputQueued};
pub use routers::{
    Buffer, Buffers, Ceiling, Contents, Contract, Header, LinkWire, Place, Probes, Role, Router,
    State, Waits, Wiring,
};
pub use routers::{Event, EventSignal, Events, Sign};
#[doc(hidden)]
pub use routers::{Flit, Flits};
pub use routing::part::RoutingPart;
pub use routing::{Channel, Channels, Fabric, Routing, RoutingRelation, TurnModel, Waypoint};
pub use shared::Shared;
pub use signal_tree::Collector;
#[doc(hidden)]
pub use signal_tree::{CollectorWires, WatchdogWires};
#[doc(hidden)]
pub use topology::MAX_TABLE_NODES;
pub use topology::{
    EAST, End, Graph, NORTH, OwnLink, SOUTH, Step, Terminals, Topology, TopologyPart, WEST,
};

/// What a host needs in order to inject faults, and to be the manager.
#[doc(hidden)]
pub mod survival {
    pub use crate::faults::{
        Attachment, Cable, CellFormat, LinkEnds, Outages, ServicePorts, Status, keys,
    };
    pub use crate::routing::{BAD_CELLS_TO_GO_DOWN, Detours, DownLinks, Protection};
}

/// The parts that `ocube` lists, and those of their keys that are read outside their folders.
#[doc(hidden)]
pub mod built_in {
    pub use crate::nodes::generator::keys as generator;
    pub use crate::router_part::{CIRCUIT, INPUT_QUEUED, OUTPUT_QUEUED};
    pub use crate::routers::circuit::keys::PRIORITY;
    pub use crate::routers::input_queued::keys::INTERLEAVE;
    pub use crate::routers::output_queued::keys::{PACKET_BITS, RAM_WIDTH};
    pub use crate::routing::part::{ADAPTIVE, ESCAPE, MINIMAL, ORDERED, RANDOMISED, TURN_MODELS};
    pub use crate::routing::route_file::TABLE;
    pub use crate::topology::built_in::*;
}
