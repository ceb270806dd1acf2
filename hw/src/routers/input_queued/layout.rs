//! What the routers of one machine must have, and need not.

use super::InputQueued;
use super::header::Header;
use crate::faults::{ServicePorts, SpareTables};
use crate::routing::{MAX_PORTS, Scheme, Table, ones};
use crate::topology::Geometry;
use crate::{Error, Fabric, Routing};
use ocube_netlist::ir::{mask, width_of};

/// How a router finds a packet's way.
pub enum Rule {
    Formula(Geometry),
    Table(Table),
}

pub struct Layout {
    pub fabric: Fabric,
    pub router: InputQueued,
    pub rule: Rule,
    pub header: Header,
    /// The most words that cross a stream port in a cycle.
    pub beat_words: u32,
    /// For each input port, the outputs by which its packets can leave.
    pub turns: Vec<u32>,
    /// The ports that lead to a terminal in any router.
    pub terminal_ports: u32,
    /// Present if there are spare channels.
    pub service: Option<ServicePorts>,
}

/// The geometry, if the routing has a closed form on it.
fn formula(fabric: &Fabric) -> Option<Geometry> {
    let geometry = Geometry::of(fabric.topology(), &**fabric.core())?;
    let is_closed = match (&fabric.scheme, &geometry) {
        // These know only terminals that are nodes of the topology's own graph.
        (_, Geometry::FatTree(_) | Geometry::Ranges(_)) if fabric.attached.is_some() => false,
        (Scheme::Shortest | Scheme::Custom(_), _) => false,
        (Scheme::BuiltIn(Routing::Adaptive), Geometry::Lattice(it)) => !it.wraps,
        (Scheme::BuiltIn(Routing::Escape), Geometry::FatTree(_)) => false,
        _ => true,
    };
    is_closed.then_some(geometry)
}

impl Layout {
    pub fn new(fabric: &Fabric, router: InputQueued, beat_words: u32) -> Result<Self, Error> {
        let (graph, geometry) = (fabric.graph(), formula(fabric));
        let (routers, ports) = (graph.nodes()..graph.routers(), graph.switch_links());
        let header = Header::new(fabric, geometry.as_ref(), beat_words)?;
        let existing = (routers.clone()).fold(0, |all, it| all | graph.existing_links(it) as u32);
        let terminal_ports = (routers.clone()).fold(0, |all, it| all | terminal_ports(fabric, it));
        let rule = match geometry {
            Some(geometry) => Rule::Formula(geometry),
            None => Rule::Table(Table::new(fabric, routers)?),
        };
        let has_spares = fabric.spares() > 0;
        let turns = |port: u32| match &rule {
            _ if has_spares => existing,
            Rule::Table(table) => {
                let inputs =
                    (0..fabric.groups).map(|group| table.turns[(group * ports + port) as usize]);
                inputs
                    .flat_map(ones)
                    .fold(0, |all, channel| all | 1 << (channel % ports))
            }
            Rule::Formula(Geometry::FatTree(_) | Geometry::Ranges(_)) => existing,
            _ if existing >> port & 1 == 0 => 0,
            _ if terminal_ports >> port & 1 == 1 => existing,
            _ => existing & (terminal_ports | onward_links(fabric, port)),
        };
        Ok(Self {
            turns: (0..ports).map(turns).collect(),
            service: has_spares.then(|| ServicePorts::new(fabric, |node| header.place_of(node))),
            fabric: fabric.clone(),
            router,
            rule,
            header,
            beat_words,
            terminal_ports,
        })
    }

    pub fn ports(&self) -> usize {
        self.turns.len()
    }

    pub fn classes(&self) -> usize {
        self.fabric.classes() as usize
    }

    /// Of one class.
    pub fn virtual_channels(&self) -> usize {
        self.fabric.virtual_channels() as usize
    }

    /// Of one link, in all classes.
    pub fn channels(&self) -> usize {
        self.classes() * self.virtual_channels()
    }

    pub fn speedup(&self) -> usize {
        self.router.input_speedup as usize
    }

    /// Crossbar input `x` serves port `x % ports`, and of that the channels `x / ports + speedup * m`.
    pub fn crossbar_inputs(&self) -> usize {
        self.speedup() * self.ports()
    }

    pub fn slot_bits(&self) -> u32 {
        width_of(self.router.buffer_flits - 1)
    }

    pub fn flit_widths(&self) -> Vec<u32> {
        self.header.widths(self.fabric.link_width())
    }

    pub fn groups(&self) -> usize {
        self.fabric.groups as usize
    }

    /// The virtual channels of a group, within a class.
    pub fn members(&self, group: usize) -> u32 {
        let members = self.fabric.members(group as u32);
        mask(members.end) & !mask(members.start)
    }

    /// The channels of a link, in every class, that belong to the mask `groups`.
    pub fn channels_of(&self, groups: u32) -> u32 {
        let members: u32 = ones(groups.into())
            .map(|it| self.members(it as usize))
            .sum();
        (0..self.classes())
            .map(|class| members << (class * self.virtual_channels()))
            .sum()
    }

    /// A flit's control is its tail bit, and above that a mask of allowed ports for each group. This
    /// many masks fit in a word.
    pub fn masks_in_word(&self) -> usize {
        (MAX_PORTS as usize / self.ports()).min(self.groups())
    }

    /// Where in its word of control a group's mask starts.
    pub fn mask_offset(&self, group: usize) -> u32 {
        (1 + group % self.masks_in_word() * self.ports()) as u32
    }

    /// The bits in use of each word of control, at one input port.
    pub fn control_masks(&self, port: usize) -> Vec<u32> {
        let mut words = vec![0; self.groups().div_ceil(self.masks_in_word())];
        words[0] = 1;
        for group in 0..self.groups() {
            words[group / self.masks_in_word()] |= self.turns[port] << self.mask_offset(group);
        }
        words
    }

    /// A packet may have several links to choose from.
    pub fn adapts(&self) -> bool {
        self.fabric.relation.offers_a_choice() && !matches!(self.fabric.scheme, Scheme::AnyRoot)
    }

    /// The virtual channels of a class that are escape channels.
    pub fn escapes(&self) -> u32 {
        let groups = (0..self.fabric.groups).filter(|&it| self.fabric.is_escape(it));
        groups.map(|group| self.members(group as usize)).sum()
    }

    /// The words behind a router's service port.
    pub fn service_words(&self) -> usize {
        (self.service.as_ref()).map_or(0, |it| SpareTables::words(it, self.fabric.spares()))
    }

    pub fn has_cells(&self) -> bool {
        self.fabric.protection().has_cells()
    }

    pub fn has_narrow_link(&self, port: usize) -> bool {
        let graph = self.fabric.graph();
        (graph.nodes()..graph.routers()).any(|it| self.fabric.slowness(it, port as u32) > 1)
    }
}

pub fn terminal_ports(fabric: &Fabric, router: u32) -> u32 {
    let graph = fabric.graph();
    let is_terminal = |&port: &u32| {
        graph
            .far_end(router, port)
            .is_some_and(|it| it.router < graph.nodes())
    };
    (0..graph.links(router))
        .filter(is_terminal)
        .map(|port| 1 << port)
        .sum()
}

/// At least the links by which a closed form sends on what came by `link`.
fn onward_links(fabric: &Fabric, link: u32) -> u32 {
    let keeps_order = match (&fabric.scheme, fabric.routing()) {
        (Scheme::Randomised(phases, _), _) if phases.has_waypoint() => return u32::MAX,
        (_, routing) => matches!(routing, Routing::Ordered | Routing::Minimal),
    };
    if keeps_order {
        fabric.core().ordered_turns(0, link) as u32
    } else {
        !(1 << link)
    }
}
