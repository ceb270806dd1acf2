//! Takes the words that each node's stream port offers, unless the node stalls.

use crate::Beat;
use crate::node_set::NodeSet;
use crate::{MAX_STALL, Stall};
use ocube_engine::Engine;
use ocube_hw::{Extent, StreamPort, WidePort};
use ocube_netlist::SignalId;
use xxhash_rust::xxh3::xxh3_64_with_seed;

struct Slow {
    nodes: NodeSet,
    fraction: f64,
    from: u64,
    seed: u64,
}

impl Slow {
    fn stalls(&self, node: u32, cycle: u64) -> bool {
        let draw = xxh3_64_with_seed(
            [node.into(), cycle].map(u64::to_le_bytes).as_flattened(),
            self.seed,
        );
        self.fraction > MAX_STALL
            || f64::from(draw as u32) < self.fraction * (f64::from(u32::MAX) + 1.0)
    }
}

pub(crate) struct Receivers {
    port: StreamPort,
    wide: Option<WidePort>,
    offering: NodeSet,
    slow: Option<Slow>,
    /// Nodes whose buffers are full.
    closed: NodeSet,
    /// What drives `tready`, if the nodes do that themselves.
    own_ready: Option<SignalId>,
    /// The nodes that take a word in this cycle, and its `tid`, `tuser`, `tdata` and `tlast`.
    taking: Vec<u32>,
    taken: [Vec<u32>; 4],
    /// A word waits at a receiver that will take it sooner or later.
    is_lingering: bool,
    /// The first receiver that was offered a word after it had stopped.
    pub stopped: Option<u32>,
}

impl Receivers {
    pub fn new(
        (port, wide): (StreamPort, Option<WidePort>),
        nodes: u32,
        stall: Option<&Stall>,
        seed: u64,
        engine: &mut dyn Engine,
    ) -> Self {
        (0..nodes).for_each(|node| engine.drive(port.m_ready, node, 1));
        let slow = stall.map(|stall| {
            let mut slow = NodeSet::empty(nodes);
            match &stall.nodes {
                Some(listed) => listed.iter().for_each(|&node| slow.set(node, true)),
                None => (0..nodes).for_each(|node| slow.set(node, true)),
            }
            Slow {
                nodes: slow,
                fraction: stall.fraction,
                from: stall.from,
                seed,
            }
        });
        Self {
            slow,
            ..Self::open((port, wide), nodes)
        }
    }

    pub fn watching(port: StreamPort, nodes: u32, ready: SignalId) -> Self {
        Self {
            own_ready: Some(ready),
            ..Self::open((port, None), nodes)
        }
    }

    pub fn open((port, wide): (StreamPort, Option<WidePort>), nodes: u32) -> Self {
        Self {
            port,
            wide,
            offering: NodeSet::empty(nodes),
            slow: None,
            closed: NodeSet::empty(nodes),
            own_ready: None,
            taking: Vec::new(),
            taken: Default::default(),
            is_lingering: false,
            stopped: None,
        }
    }

    pub fn set_open(&mut self, engine: &mut dyn Engine, node: u32, is_open: bool) {
        if self.closed.contains(node) == is_open {
            self.closed.set(node, !is_open);
            engine.drive(self.port.m_ready, node, is_open.into());
        }
    }

    /// `tready` matters only beside `tvalid`, so it is drawn only then.
    pub fn take(&mut self, engine: &mut dyn Engine, cycle: u64, is_ready: impl Fn(u32) -> bool) {
        self.taking.clear();
        self.is_lingering = false;
        let port = &self.port;
        for node in self.offering.sample(engine, port.m_valid).iter() {
            if self.closed.contains(node)
                || !is_ready(node)
                || self
                    .own_ready
                    .is_some_and(|ready| engine.read(ready, node) == 0)
            {
                self.is_lingering = true;
                continue;
            }
            if let Some(slow) = self
                .slow
                .as_ref()
                .filter(|slow| cycle >= slow.from && slow.nodes.contains(node))
            {
                let stalls = slow.stalls(node, cycle);
                engine.drive(port.m_ready, node, (!stalls).into());
                if stalls {
                    self.is_lingering |= slow.fraction <= MAX_STALL;
                    self.stopped = self.stopped.or((slow.fraction > MAX_STALL).then_some(node));
                    continue;
                }
            }
            self.taking.push(node);
        }
        if !self.taking.is_empty() {
            let signals = [port.m_source, port.m_user, port.m_data, port.m_last];
            for (signal, values) in signals.into_iter().zip(&mut self.taken) {
                values.resize(self.taking.len(), 0);
                engine.read_each(signal, &self.taking, values);
            }
            self.add_upper_words(engine);
        }
    }

    /// Follows the first word of each wide beat with its others. Only the last of all can end a message.
    fn add_upper_words(&mut self, engine: &dyn Engine) {
        let Some(wide) = &self.wide else { return };
        let [sources, users, data, lasts] = &mut self.taken;
        for first in 0..self.taking.len() {
            let (node, mut previous) = (self.taking[first], first);
            let upper_words = match &wide.m_extent {
                Extent::UpperWords(output) => engine.read(*output, node) as usize,
                Extent::Keep(outputs) => {
                    let is_kept = |output: &&SignalId| engine.read(**output, node) != 0;
                    outputs[1..].iter().take_while(is_kept).count()
                }
            };
            for &word in &wide.m_upper[..upper_words] {
                self.taking.push(node);
                sources.push(sources[first]);
                users.push(users[first]);
                data.push(engine.read(word, node));
                let last = std::mem::take(&mut lasts[previous]);
                previous = lasts.len();
                lasts.push(last);
            }
        }
    }

    /// A receiver that has not stopped has seen a word in this cycle.
    pub fn has_seen_word(&self) -> bool {
        self.is_lingering || !self.taking.is_empty()
    }

    /// No port offers a word.
    pub fn is_idle(&self) -> bool {
        self.offering.is_empty()
    }

    pub fn has_beats(&self) -> bool {
        !self.taking.is_empty()
    }

    /// The words that were taken in this cycle, until they are forgotten.
    pub fn beats(&self) -> impl ExactSizeIterator<Item = Beat> {
        let [sources, users, data, lasts] =
            self.taken.each_ref().map(|it| &it[..self.taking.len()]);
        (self.taking.iter().enumerate()).map(move |(index, &node)| Beat {
            node,
            source: sources[index],
            user: users[index],
            data: data[index],
            last: lasts[index] == 1,
        })
    }

    pub fn forget_beats(&mut self) {
        self.taking.clear();
    }
}
