//! One node's ports in the top module, and what joins them to the machine's.

use super::buses::Buses;
use ocube_hw::soc::{Channel, Direction, Field, SocPort};

/// A port of the top module.
pub struct Pin {
    pub name: String,
    pub direction: Direction,
    pub bits: u32,
    /// A line to go above its declaration.
    pub attributes: String,
}

impl Pin {
    pub fn new(name: impl Into<String>, direction: Direction, bits: u32) -> Self {
        Self {
            name: name.into(),
            direction,
            bits,
            attributes: String::new(),
        }
    }

    /// The attributes tell Vivado which interfaces the clock serves, and that the reset is active high.
    pub fn clock_and_reset(prefix: &str, interfaces: &[String]) -> [Self; 2] {
        /// Some tools cannot read a longer string.
        const LONGEST: usize = 8192;
        let buses = Some(interfaces.join(":")).filter(|it| (1..LONGEST).contains(&it.len()));
        let buses = buses.map_or(String::new(), |it| format!(", ASSOCIATED_BUSIF {it}"));
        [
            (
                "clock",
                "CLK",
                format!("ASSOCIATED_RESET {prefix}reset{buses}"),
            ),
            ("reset", "RST", "POLARITY ACTIVE_HIGH".into()),
        ]
        .map(|(role, pin, parameters)| Self {
            attributes: format!(
                "(* X_INTERFACE_INFO = \"xilinx.com:signal:{role}:1.0 {prefix}{role} {pin}\", \
                 X_INTERFACE_PARAMETER = \"{parameters}\" *)"
            ),
            ..Self::new(format!("{prefix}{role}"), Direction::In, 1)
        })
    }
}

pub struct Node {
    pub number: u32,
    pub crosses_clocks: bool,
    pub pins: Vec<Pin>,
    /// What the names of its interfaces' pins begin with.
    pub interfaces: Vec<String>,
    pub body: Vec<String>,
}

impl Node {
    /// `shares` are the blocks at this node, each with its instance.
    pub fn new(number: u32, shares: &[(&SocPort, u32)], buses: &mut Buses, prefix: &str) -> Self {
        let mut node = Self {
            number,
            crosses_clocks: shares.iter().any(|(port, _)| port.crosses_clocks),
            pins: Vec::new(),
            interfaces: Vec::new(),
            body: Vec::new(),
        };
        if node.crosses_clocks {
            node.cross_reset(prefix);
        }
        for &(port, instance) in shares {
            let mut inside = |field: &Field| buses.take((port.kind, instance), field);
            for channel in &port.channels {
                node.add_channel(channel, &mut inside, prefix);
            }
            for flag in &port.flags {
                node.add_flag(flag, joined(inside(flag)), prefix);
            }
        }
        if node.crosses_clocks {
            let controls = Pin::clock_and_reset(&format!("n{number}_"), &node.interfaces);
            node.pins.splice(0..0, controls);
        }
        node
    }

    fn named(&self, name: &str) -> String {
        format!("n{}_{name}", self.number)
    }

    fn add_channel(
        &mut self,
        channel: &Channel,
        inside: &mut dyn FnMut(&Field) -> Vec<String>,
        prefix: &str,
    ) {
        let (forward, back) = match channel.direction {
            Direction::In => (Direction::In, Direction::Out),
            Direction::Out => (Direction::Out, Direction::In),
        };
        let fields = (channel.payload.iter().map(|field| (field, forward)))
            .chain([(&channel.valid, forward), (&channel.ready, back)]);
        for (field, direction) in fields {
            let name = self.named(&field.name);
            if !self.crosses_clocks {
                self.assign(&name, direction, &joined(inside(field)));
            }
            self.pins.push(Pin::new(name, direction, field.bits()));
        }
        let valid = self.named(&channel.valid.name);
        let interface = valid.rsplit_once('_').map_or("", |(start, _)| start).into();
        if !self.interfaces.contains(&interface) {
            self.interfaces.push(interface);
        }
        if self.crosses_clocks {
            self.cross_channel(channel, inside, prefix);
        }
    }

    fn add_flag(&mut self, flag: &Field, inside: String, prefix: &str) {
        let name = self.named(&flag.name);
        if self.crosses_clocks {
            let pins = [
                ("clock", self.named("clock")),
                ("clear", "1'b0".into()),
                ("from", inside),
                ("to", name.clone()),
            ];
            let module = format!("{prefix}_synchronizer #(.WIDTH({}))", flag.bits());
            (self.body).push(instance(&module, &format!("{name}_crossing"), pins));
        } else {
            self.assign(&name, Direction::Out, &inside);
        }
        self.pins.push(Pin::new(name, Direction::Out, flag.bits()));
    }

    fn assign(&mut self, pin: &str, direction: Direction, inside: &str) {
        self.body.push(match direction {
            Direction::In => format!("assign {inside} = {pin};"),
            Direction::Out => format!("assign {pin} = {inside};"),
        });
    }

    fn cross_reset(&mut self, prefix: &str) {
        let wires = ["machine_hold", "machine_clear", "node_hold", "node_clear"];
        let declared = wires.map(|wire| self.named(wire)).join(", ");
        let controls = [
            ("machine_clock", "clock".into()),
            ("machine_reset", "reset".into()),
            ("node_clock", self.named("clock")),
            ("node_reset", self.named("reset")),
        ];
        let pins = (controls.into_iter()).chain(wires.map(|wire| (wire, self.named(wire))));
        let module = format!("{prefix}_crossing_reset");
        let block = instance(&module, &self.named("reset_crossing"), pins);
        self.body.extend([format!("wire {declared};"), block]);
    }

    fn cross_channel(
        &mut self,
        channel: &Channel,
        inside: &mut dyn FnMut(&Field) -> Vec<String>,
        prefix: &str,
    ) {
        let payload = || channel.payload.iter().rev();
        let of_machine = [
            "clock".into(),
            self.named("machine_hold"),
            self.named("machine_clear"),
            joined(inside(&channel.valid)),
            joined(inside(&channel.ready)),
            joined(payload().flat_map(&mut *inside).collect()),
        ];
        let of_node = [
            self.named("clock"),
            self.named("node_hold"),
            self.named("node_clear"),
            self.named(&channel.valid.name),
            self.named(&channel.ready.name),
            joined(payload().map(|field| self.named(&field.name)).collect()),
        ];
        let ends = match channel.direction {
            Direction::In => [("from", of_node), ("to", of_machine)],
            Direction::Out => [("from", of_machine), ("to", of_node)],
        };
        let pins = ends.into_iter().flat_map(|(end, wires)| {
            let roles = ["clock", "hold", "clear", "valid", "ready", "data"];
            (roles.map(|role| format!("{end}_{role}")).into_iter()).zip(wires)
        });
        let bits: u32 = payload().map(Field::bits).sum();
        let module = format!("{prefix}_crossing_fifo #(.WIDTH({bits}))");
        let name = self.named(&format!("{}_crossing", channel.valid.name));
        self.body.push(instance(&module, &name, pins));
    }
}

/// A concatenation, with a few parts on each line.
pub fn joined(parts: Vec<String>) -> String {
    match &parts[..] {
        [only] => only.clone(),
        _ => {
            let lines: Vec<_> = parts.chunks(3).map(|line| line.join(", ")).collect();
            format!("{{{}}}", lines.join(",\n    "))
        }
    }
}

pub fn instance(
    module: &str,
    name: &str,
    pins: impl IntoIterator<Item = (impl std::fmt::Display, String)>,
) -> String {
    let pins = (pins.into_iter()).map(|(pin, wire)| format!("  .{pin}({wire})"));
    format!(
        "{module} {name} (\n{}\n);",
        Vec::from_iter(pins).join(",\n")
    )
}
