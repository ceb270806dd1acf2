//! The top module: the machine, and a set of ports for each node.

use super::buses::{Bus, Buses};
use super::node::{Node, Pin, instance};
use ocube_gen::{File, GENERATED};
use ocube_hw::Machine;
use ocube_hw::soc::Direction;
use ocube_netlist::KindId;
use std::collections::BTreeMap;

pub struct Top {
    pub name: String,
    /// The clock, the reset, and the machine's ports that belong to no node's block.
    pub shared: Vec<Pin>,
    pub nodes: Vec<Node>,
    /// The machine, with its wires.
    core: Vec<String>,
}

impl Top {
    pub fn new(machine: &Machine, prefix: &str, inner: &str) -> Self {
        let mut shares = BTreeMap::<_, Vec<_>>::new();
        for port in machine.soc_ports() {
            for &(node, instance) in &port.instances {
                shares.entry(node).or_default().push((port, instance));
            }
        }
        let mut buses = Buses::of(machine.design());
        let nodes: Vec<_> = (shares.iter())
            .map(|(&number, shares)| Node::new(number, shares, &mut buses, prefix))
            .collect();

        let on_this_clock = nodes.iter().filter(|node| !node.crosses_clocks);
        let interfaces = Vec::from_iter(on_this_clock.flat_map(|node| node.interfaces.clone()));
        let mut shared = Vec::from(Pin::clock_and_reset("", &interfaces));
        let stays_inside = |bus: &&Bus| {
            // Adapters have `bad_dest` for this, and bridges send only to nodes that exist.
            let is_routers_drop = bus.kind == KindId(0) && bus.name.ends_with("_dropped");
            is_routers_drop || machine.soc_ports().iter().any(|it| it.kind == bus.kind)
        };
        let (inside, passed): (Vec<_>, Vec<_>) = buses.0.iter().partition(stays_inside);
        shared.extend((passed.iter()).map(|bus| Pin::new(&bus.name, bus.direction, bus.bits())));

        let wires = (inside.iter()).map(|bus| format!("wire [{}:0] {};", bus.bits() - 1, bus.name));
        let names = ["clock", "reset"].into_iter();
        let pins = (names.chain(buses.0.iter().map(|bus| &*bus.name))).map(|it| (it, it.into()));
        let mut core = Vec::from_iter(wires);
        core.extend([String::new(), instance(inner, "machine", pins)]);
        core.extend(loose_ends(&inside));
        Self {
            name: format!("{prefix}_soc"),
            shared,
            nodes,
            core,
        }
    }

    fn pins(&self) -> impl Iterator<Item = &Pin> {
        (self.shared.iter()).chain(self.nodes.iter().flat_map(|node| &node.pins))
    }

    pub fn template(&self) -> File {
        let is_declared = |pin: &&Pin| !["clock", "reset"].contains(&&*pin.name);
        let wires = self.pins().filter(is_declared).map(|pin| {
            let direction = match pin.direction {
                Direction::In => "to",
                Direction::Out => "from",
            };
            format!("{:40}  // {direction} the machine\n", wire(pin) + ";")
        });
        let pins = self.pins().map(|pin| (&pin.name, pin.name.clone()));
        let text = format!(
            "// {GENERATED}. Edits are lost when it runs again.\n\
             // Copy what follows into the module that is to hold the machine.\n\n{}\n{}\n",
            String::from_iter(wires),
            instance(&self.name, "soc", pins),
        );
        let path = format!("{}.veo", self.name).into();
        File { path, text }
    }

    pub fn file(&self) -> File {
        let groups = [&self.shared].into_iter();
        let groups = groups.chain(self.nodes.iter().map(|node| &node.pins));
        let ports: Vec<_> = groups
            .map(|pins| Vec::from_iter(pins.iter().map(declaration)).join(",\n"))
            .collect();
        let mut body = self.core.clone();
        for node in &self.nodes {
            body.extend([String::new(), format!("// Node {}", node.number)]);
            body.extend(node.body.iter().cloned());
        }
        let clocks = match self.nodes.iter().any(|node| node.crosses_clocks) {
            true => "Node 3's ports follow `n3_clock`, which need not be related to `clock`.",
            false => "Every port follows `clock`.",
        };
        let text = format!(
            "// {GENERATED}. Edits are lost when it runs again.\n//\n\
             // The machine, with ports of their own for the nodes: node 3's begin with `n3_`.\n\
             // {clocks}\n// Resets are synchronous and active high.\n\n\
             `default_nettype none\n\nmodule {} (\n{}\n);\n\n{}\n\nendmodule\n\n`default_nettype wire\n",
            self.name,
            indented(&ports.join(",\n\n")),
            indented(&body.join("\n")),
        );
        let path = format!("{}.v", self.name).into();
        File { path, text }
    }
}

/// Ties the input bits that no node drives, and tells lint of the outputs that none reads.
fn loose_ends(buses: &[&Bus]) -> Vec<String> {
    let (mut lines, mut unread) = (vec![String::new()], vec!["1'b0"]);
    for bus in buses {
        let leftovers = bus.leftovers();
        match bus.direction {
            Direction::In => {
                let tie = |(slice, bits)| format!("assign {slice} = {bits}'d0;");
                lines.extend(leftovers.into_iter().map(tie));
            }
            Direction::Out => unread.extend((!leftovers.is_empty()).then_some(&*bus.name)),
        }
    }
    lines.push(format!("wire unused = &{{{}}};", unread.join(",\n  ")));
    lines
}

fn declaration(pin: &Pin) -> String {
    let direction = match pin.direction {
        Direction::In => "input ",
        Direction::Out => "output",
    };
    let text = format!("{}\n{direction} {}", pin.attributes, wire(pin));
    text.trim_start().into()
}

fn wire(pin: &Pin) -> String {
    let range = match pin.bits {
        1 => String::new(),
        bits => format!("[{}:0]", bits - 1),
    };
    format!("wire {range:7} {}", pin.name)
}

pub fn indented(text: &str) -> String {
    let lines = text.lines().map(|line| format!("  {line}"));
    Vec::from_iter(lines.map(|line| line.trim_end().to_owned())).join("\n")
}
