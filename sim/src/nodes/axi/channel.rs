//! The wires of the bridges' AXI4 ports, and their handshakes.
//!
//! Every output of a bridge is a register, so the host knows before an edge what passes at it.

use super::burst::Command;
use ocube_engine::Engine;
use ocube_hw::axi::KIND;
use ocube_hw::{Error, Machine};
use ocube_netlist::SignalId;
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

/// A wire is `None` if the machine has no use for it, or the channel has none such.
type Wire = Option<SignalId>;

pub struct Channel {
    valid: SignalId,
    ready: SignalId,
    /// In the order of [`Command`]'s fields, with two for the address.
    command: [Wire; 10],
    pub id: Wire,
    pub resp: Wire,
    pub last: Wire,
    pub data: Vec<SignalId>,
    pub strobes: Vec<SignalId>,
}

/// The five channels of every node's manager, or of every node's subordinate.
pub struct Port {
    /// AR and then AW.
    pub addresses: [Channel; 2],
    pub w: Channel,
    pub b: Channel,
    pub r: Channel,
}

impl Port {
    /// `side` is `s` for the managers and `m` for the subordinates.
    pub fn find(machine: &Machine, side: &str) -> Result<Self, Error> {
        let channel = |name: &str| {
            let probe = |wire: &str| machine.probe(KIND, &format!("{side}_{name}_{wire}"));
            let words = |wire| {
                (0..)
                    .map_while(|it| probe(&format!("{wire}_{it}")).ok())
                    .collect()
            };
            let command = [
                "id",
                "addr",
                "addr_high",
                "len",
                "size",
                "burst",
                "lock",
                "cache",
                "prot",
                "qos",
            ];
            Ok::<_, Error>(Channel {
                valid: probe("valid")?,
                ready: probe("ready")?,
                command: command.map(|wire| probe(wire).ok()),
                id: probe("id").ok(),
                resp: probe("resp").ok(),
                last: probe("last").ok(),
                data: words("data"),
                strobes: words("strb"),
            })
        };
        Ok(Self {
            addresses: [channel("ar")?, channel("aw")?],
            w: channel("w")?,
            b: channel("b")?,
            r: channel("r")?,
        })
    }
}

/// What the host knows of a channel of one node from the last cycle.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Handshake {
    #[default]
    Idle,
    Waiting,
    Passed,
}

/// One node's pins in one cycle.
pub struct Pins<'a> {
    pub engine: &'a mut dyn Engine,
    pub node: u32,
    pub random: &'a mut Pcg64Mcg,
    pub stalls: f64,
    /// Something has passed on a channel.
    pub has_moved: &'a mut bool,
}

impl Pins<'_> {
    /// Offers the next transfer, which `put` drives, if there is one. Tells whether one passes.
    pub fn offer(
        &mut self,
        channel: &Channel,
        state: &mut Handshake,
        put: Option<impl FnOnce(&mut Self)>,
    ) -> bool {
        if *state != Handshake::Waiting {
            let Some(put) = put.filter(|_| !self.is_stalled()) else {
                if std::mem::take(state) == Handshake::Passed {
                    self.engine.drive(channel.valid, self.node, 0);
                }
                return false;
            };
            put(self);
            self.engine.drive(channel.valid, self.node, 1);
        }
        self.settle(state, self.engine.read(channel.ready, self.node) == 1)
    }

    /// Takes what is on offer if it `can`, and tells whether that passes.
    pub fn accept(
        &mut self,
        channel: &Channel,
        state: &mut Handshake,
        can: bool,
    ) -> Result<bool, String> {
        if self.engine.read(channel.valid, self.node) == 0 {
            return match std::mem::take(state) {
                Handshake::Waiting => Err(format!(
                    "node {}'s bridge has withdrawn a transfer",
                    self.node
                )),
                _ => Ok(false),
            };
        }
        let passes = can && !self.is_stalled();
        self.engine.drive(channel.ready, self.node, passes.into());
        Ok(self.settle(state, passes))
    }

    pub fn get(&self, wire: Wire) -> u32 {
        wire.map_or(0, |it| self.engine.read(it, self.node))
    }

    pub fn set(&mut self, wire: Wire, value: u32) {
        if let Some(wire) = wire {
            self.engine.drive(wire, self.node, value);
        }
    }

    /// Whether `wires` have the words that `expected` gives.
    pub fn have(&self, wires: &[SignalId], expected: impl Fn(u32) -> u32) -> bool {
        (wires.iter().zip(0..)).all(|(&wire, word)| self.get(Some(wire)) == expected(word))
    }

    pub fn set_all(&mut self, wires: &[SignalId], value: impl Fn(u32) -> u32) {
        (wires.iter().zip(0..)).for_each(|(&wire, word)| self.set(Some(wire), value(word)));
    }

    pub fn command(&self, channel: &Channel) -> Command {
        let [id, low, high, len, size, burst, lock, cache, prot, qos] =
            channel.command.map(|it| self.get(it));
        let address = u64::from(high) << 32 | u64::from(low);
        Command {
            id,
            address,
            len,
            size,
            burst,
            lock,
            cache,
            prot,
            qos,
        }
    }

    pub fn set_command(&mut self, channel: &Channel, it: &Command) {
        let (low, high) = (it.address as u32, (it.address >> 32) as u32);
        let values = [
            it.id, low, high, it.len, it.size, it.burst, it.lock, it.cache, it.prot, it.qos,
        ];
        for (wire, value) in channel.command.into_iter().zip(values) {
            self.set(wire, value);
        }
    }

    fn is_stalled(&mut self) -> bool {
        self.stalls > 0.0 && self.random.random_bool(self.stalls)
    }

    fn settle(&mut self, state: &mut Handshake, passes: bool) -> bool {
        *state = if passes {
            Handshake::Passed
        } else {
            Handshake::Waiting
        };
        *self.has_moved |= passes;
        passes
    }
}
