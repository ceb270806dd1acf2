//! Reads the links' own wires, as a logic analyser would, and tells what crossed them.

use crate::node_set::NodeSet;
use crate::state::EngineState;
use ocube_engine::Engine;
use ocube_hw::packet::{ADDRESS_BITS, TAG_BITS, WORD_BITS};
use ocube_hw::{Channel, Header, LinkWire, Machine};
use ocube_netlist::ir::mask;
use rustc_hash::FxHashMap;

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
    /// For each instance, a packet of flits whose tail has yet to cross.
    unfinished: FxHashMap<u32, Crossing>,
}

/// It must see every cycle in which a link is active, from the first.
pub struct LinkMonitor {
    machine: Machine,
    /// `None` if headers travel beside the data.
    header: Option<Header>,
    taps: Vec<Tap>,
}

impl LinkMonitor {
    /// `None` if the router does not say what its links carry.
    pub fn new(machine: &Machine) -> Option<Self> {
        Self::of_channels(machine, |_| true)
    }

    pub(crate) fn of_channels(
        machine: &Machine,
        is_wanted: impl Fn(Channel) -> bool,
    ) -> Option<Self> {
        let tap = |wire: LinkWire| {
            let count = machine.design().kind(wire.valid.kind).count;
            Tap {
                wire,
                sending: NodeSet::empty(count),
                holding: NodeSet::empty(count),
                partials: vec![Partial::default(); count as usize],
                unfinished: FxHashMap::default(),
            }
        };
        let probes = machine.probes();
        (probes.header.is_some() || probes.flits.is_some()).then(|| Self {
            machine: machine.clone(),
            header: probes.header,
            taps: machine
                .probes()
                .links
                .iter()
                .copied()
                .filter(|it| is_wanted(it.channel))
                .map(tap)
                .collect(),
        })
    }

    pub fn observe(&mut self, engine: &dyn Engine, cycle: u64, crossed: impl FnMut(Crossing)) {
        match self.header {
            Some(header) => self.observe_words(header.route_word, (engine, cycle), crossed),
            None => self.observe_flits((engine, cycle), crossed),
        }
    }

    /// The packets of flits that are partly across a link. Each ends with its latest flit.
    pub fn unfinished(&self) -> impl Iterator<Item = Crossing> {
        self.taps
            .iter()
            .flat_map(|tap| tap.unfinished.values().copied())
    }

    fn observe_flits(
        &mut self,
        (engine, cycle): (&dyn Engine, u64),
        mut crossed: impl FnMut(Crossing),
    ) {
        let (fabric, Some(flits)) = (self.machine.plan().fabric(), &self.machine.probes().flits)
        else {
            return;
        };
        for Tap {
            wire,
            sending,
            unfinished,
            ..
        } in &mut self.taps
        {
            for instance in sending.sample(engine, wire.valid).iter() {
                let router = fabric.router(wire.valid.kind, instance);
                let flit = flits.read(&EngineState(engine), router, wire.channel.link);
                let start = unfinished.remove(&instance).map_or(cycle, |it| it.start);
                let crossing = Crossing {
                    router,
                    class: wire.class,
                    channel: wire.channel,
                    source: flit.source,
                    destination: flit.destination,
                    tag: Some(flit.tag),
                    number: 0,
                    start,
                    addressed: start + u64::from(fabric.link_delay(router, wire.channel.link)),
                    end: cycle,
                };
                if flit.is_tail {
                    crossed(crossing);
                } else {
                    unfinished.insert(instance, crossing);
                }
            }
        }
    }

    fn observe_words(
        &mut self,
        route_word: u32,
        (engine, cycle): (&dyn Engine, u64),
        mut crossed: impl FnMut(Crossing),
    ) {
        let machine = &self.machine;
        let phits = machine.probes().phits_at_once;
        let (width, packet_cycles) = (
            machine.network().link_width * phits,
            machine.plan().contract().unit_cycles() / phits,
        );
        for Tap {
            wire,
            sending,
            holding,
            partials,
            ..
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
