//! What each input virtual channel holds, and what it waits for.

use crate::packet::TAG_BITS;
use crate::routers::input_queued::header::{LABEL, ROUTE};
use crate::routers::input_queued::layout::Layout;
use crate::routing::ones;
use crate::{Buffer, Buffers, Channel, Contents, Error, Place, Role, State, Waits};
use ocube_netlist::ir::mask;
use ocube_netlist::{Design, KindId, RamId, SignalId};
use std::collections::HashMap;
use std::sync::Arc;

/// A register, unless it is always zero and so was not built.
type Register = Option<SignalId>;

/// One channel of one port of every router: as an input, and the credits of the output of that number.
struct Probe {
    buffer: Buffer,
    written: Register,
    fetched: Register,
    occupied: Register,
    loading: Register,
    control: Vec<Register>,
    active: Register,
    port: Register,
    channel: Register,
    credits: Register,
    /// Those of the route word and of the label, and the channel's first address in them.
    rams: [Option<RamId>; 2],
    base: u32,
}

pub struct Channels {
    layout: Arc<Layout>,
    /// By port, then channel.
    probes: Vec<Probe>,
}

impl Channels {
    pub fn find(design: &Design, layout: &Arc<Layout>, kind: KindId) -> Result<Self, Error> {
        let by_path: HashMap<_, _> = design
            .signals(kind)
            .map(|it| (design.path(it), it))
            .collect();
        let (count, speedup) = (layout.virtual_channels(), layout.speedup());
        let probe = |index: usize| {
            let (port, channel) = (index / layout.channels(), index % layout.channels());
            let (input, member) = (
                format!("input_{}", channel % speedup * layout.ports() + port),
                channel / speedup,
            );
            let find = |block: &str, name: &str| {
                by_path
                    .get(&format!("{input}.{block}_{member}.{name}"))
                    .copied()
            };
            let [written, fetched, occupied, loading] =
                ["written", "fetched", "occupied", "loading"].map(|it| find("queue", it));
            Probe {
                buffer: Buffer {
                    block: format!("{input}.channel_{member}"),
                    kind,
                    class: (channel / count) as u32,
                    role: Role::Input(Channel {
                        link: port as u32,
                        virtual_channel: (channel % count) as u32,
                    }),
                    occupancy: None,
                    credits: None,
                    registers: [written, fetched, occupied].into_iter().flatten().collect(),
                    most_packets: layout.router.buffer_flits,
                },
                written,
                fetched,
                occupied,
                loading,
                control: (0..layout.control_masks(port).len())
                    .map(|it| find("queue", &format!("control_{it}")))
                    .collect(),
                active: find("channel", "active"),
                port: find("channel", "port"),
                channel: find("channel", "channel"),
                credits: by_path
                    .get(&format!("output_{port}.channel_{channel}.credits"))
                    .copied(),
                rams: [ROUTE, LABEL]
                    .map(|word| design.ram(kind, &format!("{input}.flits.word_{word}"))),
                base: (member as u32) << layout.slot_bits(),
            }
        };
        let probes: Vec<_> = (0..layout.ports() * layout.channels()).map(probe).collect();
        match probes
            .iter()
            .any(|it| it.occupied.is_some() && it.active.is_some() && it.rams[1].is_some())
        {
            true => Ok(Self {
                layout: layout.clone(),
                probes,
            }),
            false => Err(Error::Part {
                owner: "router".into(),
                lacks: "the registers of its channels".into(),
            }),
        }
    }

    /// Where each packet is going, and the credits that it needs.
    pub fn usual_signals(&self) -> Vec<SignalId> {
        let of_probe = |it: &Probe| [it.active, it.port, it.channel, it.credits];
        self.probes.iter().flat_map(of_probe).flatten().collect()
    }

    fn reader<'a>(&self, state: &'a dyn State, router: u32) -> impl Fn(Register) -> u32 + use<'a> {
        let instance = self.layout.fabric.instance(router).1;
        move |register| register.map_or(0, |it| state.read(it, instance))
    }

    fn flits(&self, state: &dyn State, place: Place) -> u32 {
        let (probe, read) = (&self.probes[place.buffer], self.reader(state, place.router));
        match read(probe.occupied) {
            0 => 0,
            _ => {
                1 + (read(probe.written).wrapping_sub(read(probe.fetched))
                    & mask(self.layout.slot_bits()))
            }
        }
    }

    fn index(&self, class: u32, channel: Channel) -> usize {
        let own = class * self.layout.fabric.virtual_channels() + channel.virtual_channel;
        channel.link as usize * self.layout.channels() + own as usize
    }

    /// The buffer that an output channel feeds, unless that is a terminal's.
    fn beyond(&self, router: u32, class: u32, output: Channel) -> Option<Place> {
        let end = self.layout.fabric.graph().far_end(router, output.link)?;
        let buffer = self.index(
            class,
            Channel {
                link: end.link,
                ..output
            },
        );
        (end.router >= self.layout.fabric.nodes()).then_some(Place {
            router: end.router,
            buffer,
        })
    }

    /// The output channel that the packet in a buffer holds.
    fn held_by(&self, state: &dyn State, place: Place) -> Option<Channel> {
        let (probe, read) = (&self.probes[place.buffer], self.reader(state, place.router));
        (read(probe.active) == 1).then(|| Channel {
            link: read(probe.port).trailing_zeros(),
            virtual_channel: read(probe.channel).trailing_zeros(),
        })
    }

    /// The output channels that the head at the front of a buffer may take.
    fn allowed(&self, state: &dyn State, place: Place) -> Vec<Channel> {
        let (layout, read) = (&self.layout, self.reader(state, place.router));
        let mut allowed = Vec::new();
        for group in 0..layout.groups() {
            let word = read(self.probes[place.buffer].control[group / layout.masks_in_word()]);
            for link in
                ones((word >> layout.mask_offset(group) & mask(layout.ports() as u32)).into())
            {
                let members = layout.fabric.members(group as u32);
                allowed.extend(members.map(|virtual_channel| Channel {
                    link,
                    virtual_channel,
                }));
            }
        }
        allowed
    }

    /// The flits that the buffer beyond must hold, if it is to keep a new packet from an output.
    fn barring_flits(&self, output: Channel) -> Option<u32> {
        let (layout, escapes) = (&self.layout, self.layout.escapes());
        let is_adaptive = escapes != 0 && escapes >> output.virtual_channel & 1 == 0;
        match layout.router.wait_for_tail_credit || is_adaptive {
            true => Some(1),
            false => layout.adapts().then_some(layout.router.buffer_flits),
        }
    }
}

impl Buffers for Channels {
    fn all(&self) -> Vec<&Buffer> {
        self.probes.iter().map(|probe| &probe.buffer).collect()
    }

    fn contents(&self, state: &dyn State, place: Place) -> Contents {
        let (probe, flits) = (&self.probes[place.buffer], self.flits(state, place));
        let head = (flits > 0).then(|| {
            let instance = self.layout.fabric.instance(place.router).1;
            let address = probe.base | self.reader(state, place.router)(probe.fetched);
            let [route, label] = probe
                .rams
                .map(|ram| ram.map_or(0, |it| state.read_ram(it, instance, address)));
            (label >> TAG_BITS, self.layout.header.destination(route))
        });
        Contents {
            packets: flits,
            head,
        }
    }

    fn waits(&self, state: &dyn State, place: Place) -> Option<Waits> {
        let (probe, router) = (&self.probes[place.buffer], place.router);
        let (class, read) = (probe.buffer.class, self.reader(state, router));
        if read(probe.occupied) == 0 || read(probe.loading) == 1 {
            return None;
        }
        let beyond_with = |output, flits| {
            self.beyond(router, class, output)
                .filter(|&it| self.flits(state, it) >= flits)
        };
        if let Some(output) = self.held_by(state, place) {
            return Some(vec![vec![beyond_with(
                output,
                self.layout.router.buffer_flits,
            )?]]);
        }
        let rivals = (0..self.probes.len()).filter(|&it| self.probes[it].buffer.class == class);
        let rivals = rivals.map(|buffer| Place { router, buffer });
        let holders: HashMap<_, _> = rivals
            .filter_map(|it| Some((self.held_by(state, it)?, it)))
            .collect();
        let barriers = |output| {
            let beyond = self
                .barring_flits(output)
                .and_then(|flits| beyond_with(output, flits));
            let barriers = Vec::from_iter(holders.get(&output).copied().into_iter().chain(beyond));
            (!barriers.is_empty()).then_some(barriers)
        };
        self.allowed(state, place)
            .into_iter()
            .map(barriers)
            .collect()
    }
}
