//! Finds the wires of each link in the design. Links that are wired alike share one cable.

use ocube_hw::Machine;
use ocube_netlist::{Design, KindId};
use std::collections::HashMap;

pub type Instance = (KindId, u32);

/// The blocks that a link's wires can touch.
#[derive(Clone, Copy)]
pub enum End {
    From,
    Through,
    To,
}

/// Each side is an end of the link, the kind of the block there, and the index of a port.
pub struct Wire {
    pub output: (End, KindId, usize),
    pub input: (End, KindId, usize),
}

/// One direction of a link. Its credits and other answers run back along the same cable.
pub struct Link {
    /// A block, and the number that it gives the link.
    pub from: (Instance, u32),
    pub to: (Instance, u32),
    /// The block that makes it long or narrow.
    pub through: Option<Instance>,
    pub latency: u32,
    pub width: u32,
    pub cable: usize,
}

pub struct Cabling {
    pub links: Vec<Link>,
    pub cables: Vec<Vec<Wire>>,
    /// Wires between the network's blocks that no link has. Only a user's router has any.
    pub other_wires: usize,
}

impl Cabling {
    pub fn of(machine: &Machine) -> Self {
        let (design, fabric) = (machine.design(), machine.plan().fabric());
        let graph = fabric.graph();
        let (mut links, mut cables) = (Vec::new(), Vec::new());
        let (mut known_inputs, mut known_cables) = (HashMap::new(), HashMap::new());
        for router in 0..graph.routers() {
            for port in 0..graph.links(router) {
                let Some(end) = graph.far_end(router, port) else {
                    continue;
                };
                let [from, to] = [router, end.router].map(|it| fabric.instance(it));
                let arriving = known_inputs.entry((to.0, end.link)).or_insert_with(|| {
                    inputs(design, to.0, "rx_", (end.link, graph.links(end.router)))
                });
                let sender = arriving.iter().find_map(|&input| driver(design, to, input));
                let through = sender.map(|it| it.0).filter(|&it| it != from);
                let mut link = Link {
                    from: (from, port),
                    to: (to, end.link),
                    through,
                    latency: fabric.latency(router, port),
                    width: fabric.link_width() / fabric.slowness(router, port),
                    cable: 0,
                };
                let shape = (from.0, port, to.0, end.link, through.map(|it| it.0));
                link.cable = *known_cables.entry(shape).or_insert_with(|| {
                    let ports = [router, end.router].map(|it| graph.links(it));
                    cables.push(wires(design, &link, ports));
                    cables.len() - 1
                });
                links.push(link);
            }
        }
        let listed: usize = links.iter().map(|link| cables[link.cable].len()).sum();
        Self {
            other_wires: count_wires(machine).saturating_sub(listed),
            links,
            cables,
        }
    }
}

/// The instance and the output that drive an input.
pub fn driver(
    design: &Design,
    (kind, number): Instance,
    input: usize,
) -> Option<(Instance, usize)> {
    let mut bundles = design.kind(kind).drivers[input].bundles().iter();
    bundles.find_map(|it| Some(((it.kind, it.sources[number as usize]?), it.output)))
}

/// `ports` is how many links the blocks at its two ends have.
fn wires(design: &Design, link: &Link, ports: [u32; 2]) -> Vec<Wire> {
    let ((from, from_port), (to, to_port)) = (link.from, link.to);
    // The inputs of each block, and the end that drives them unless the block between does.
    let mut groups = vec![
        (End::To, to, "rx_", (to_port, ports[1]), End::From),
        (End::From, from, "tx_", (from_port, ports[0]), End::To),
    ];
    if let Some(through) = link.through {
        groups.push((End::Through, through, "rx_", (0, 1), End::From));
        groups.push((End::Through, through, "tx_", (0, 1), End::To));
    }
    let mut wires = Vec::new();
    for (end, block, side, port, far_end) in groups {
        for input in inputs(design, block.0, side, port) {
            if let Some((source, output)) = driver(design, block, input) {
                let source_end = match Some(source) == link.through {
                    true => End::Through,
                    false => far_end,
                };
                wires.push(Wire {
                    output: (source_end, source.0, output),
                    input: (end, block.0, input),
                });
            }
        }
    }
    wires
}

/// The inputs that belong to one of so many `ports`. As [`ocube_hw::Wiring`] lays down, the number
/// in a wire's name counts through the ports first.
fn inputs(design: &Design, kind: KindId, side: &str, (port, ports): (u32, u32)) -> Vec<usize> {
    let number = |name: &str| {
        let mut words = name.strip_prefix(side)?.split('_');
        words.find_map(|word| word.parse::<u32>().ok())
    };
    (design.kind(kind).module.inputs.iter().enumerate())
        .filter(|(_, it)| it.width > 0 && number(&it.name).is_some_and(|it| it % ports == port))
        .map(|(index, _)| index)
        .collect()
}

fn count_wires(machine: &Machine) -> usize {
    let kinds = machine.design().kinds().take(machine.network_kinds());
    kinds
        .flat_map(|(_, kind)| kind.module.inputs.iter().zip(&kind.drivers))
        .filter(|(input, _)| input.width > 0)
        .flat_map(|(_, driver)| driver.bundles())
        .filter(|bundle| bundle.kind.0 < machine.network_kinds())
        .map(|bundle| bundle.wires().count())
        .sum()
}
