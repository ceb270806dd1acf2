//! Reads the links' own wires, as a logic analyser would, and tells what crossed them.

use crate::node_set::NodeSet;
use ocube_engine::Engine;
use ocube_hw::packet::{ADDRESS_BITS, TAG_BITS, WORD_BITS};
use ocube_hw::{Channel, Header, LinkWire, Machine};
use ocube_netlist::ir::mask;

/// A packet that has crossed a link, or a circuit that has let go of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crossing {
    pub router: u32,
    pub class: u32,
    pub channel: Channel,
    pub source: u32,
    pub destination: u32,
    /// `None` for a circuit that was broken before it carried its tag.
    pub tag: Option<u32>,
    pub number: u32,
    pub start: u64,
    /// The cycle by which the next router knew where it was going.
    pub addressed: u64,
    pub end: u64,
}

/// What has crossed one channel since its last packet or circuit ended.
#[derive(Clone, Copy, Default)]
struct Partial {
    /// The route and the label.
    words: [u32; 2],
    bits: u32,
    start: u64,
    addressed: u64,
}

struct Tap {
    wire: LinkWire,
    sending: NodeSet,
    holding: NodeSet,
    partials: Vec<Partial>,
}

/// It must see every cycle in which a link is active, from the first.
pub struct LinkMonitor {
    machine: Machine,
    header: Header,
    taps: Vec<Tap>,
}

impl LinkMonitor {
    /// `None` if the router does not say what its links carry.
    pub fn new(machine: &Machine) -> Option<Self> {
        let tap = |wire: LinkWire| {
            let count = machine.design().kind(wire.valid.kind).count;
            Tap {
                wire,
                sending: NodeSet::empty(count),
                holding: NodeSet::empty(count),
                partials: vec![Partial::default(); count as usize],
            }
        };
        Some(Self {
            machine: machine.clone(),
            header: machine.probes().header?,
            taps: machine.probes().links.iter().copied().map(tap).collect(),
        })
    }

    pub fn observe(&mut self, engine: &dyn Engine, cycle: u64, mut crossed: impl FnMut(Crossing)) {
        let (machine, route_word) = (&self.machine, self.header.route_word);
        let (width, packet_cycles) = (
            machine.network().link_width,
            machine.plan().contract().unit_cycles(),
        );
        for Tap {
            wire,
            sending,
            holding,
            partials,
        } in &mut self.taps
        {
            let mut finish = |instance: u32, partial: Partial| {
                let has = |word: u32| partial.bits / WORD_BITS > word;
                let [route, label] = partial.words;
                if has(route_word) {
                    crossed(Crossing {
                        router: machine.plan().fabric().router(wire.valid.kind, instance),
                        class: wire.class,
                        channel: wire.channel,
                        source: route >> ADDRESS_BITS,
                        destination: machine.plan().fabric().node_at(route & mask(ADDRESS_BITS)),
                        tag: has(route_word + 1).then_some(label & mask(TAG_BITS)),
                        number: label >> TAG_BITS & mask(machine.number_bits()),
                        start: partial.start,
                        addressed: partial.addressed,
                        end: cycle,
                    });
                }
            };
            for instance in sending.sample(engine, wire.valid).iter() {
                let partial = &mut partials[instance as usize];
                if partial.bits == 0 {
                    partial.start = cycle;
                }
                let index = (partial.bits / WORD_BITS).wrapping_sub(route_word);
                if let Some(word) = partial.words.get_mut(index as usize) {
                    *word |= engine.read(wire.data, instance) << (partial.bits % WORD_BITS);
                }
                partial.bits += width;
                if partial.bits == (route_word + 1) * WORD_BITS {
                    partial.addressed = cycle;
                }
                if wire.hold.is_none() && partial.bits == packet_cycles * width {
                    finish(instance, std::mem::take(partial));
                }
            }
            if let Some(hold) = wire.hold {
                let mut released = holding.clone();
                released.remove_all(holding.sample(engine, hold));
                released.iter().for_each(|instance| {
                    finish(instance, std::mem::take(&mut partials[instance as usize]))
                });
            }
        }
    }
}
