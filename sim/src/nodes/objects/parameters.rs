//! The stochastic program and the nodes that run it, as an experiment gives them.

use crate::{DiskTiming, Error, MAX_CYCLES, Normal, Simula};
use ocube_hw::Network;
use ocube_hw::packet::WORD_BITS;
use ocube_runtime::simula::Policy;
use ocube_runtime::{
    Behaviour, Chance, Limits, MAX_PACKET_WORDS, MIN_PACKET_WORDS, Policies, Safeguard, Schedule,
    Settings, Spread,
};

/// The most objects that a node can have room for.
pub const MAX_OBJECTS: u32 = ocube_runtime::MAX_OBJECTS as u32;

/// The greatest mean, and the greatest deviation, of an object's reference variables.
pub const MAX_REFERENCES: u32 = 1000;

pub const MAX_DATA_WORDS: u32 = 4096;

/// Objects that create, call, move and finish at random, as in the thesis's section 3.5, whose
/// figures are the defaults. Chances are from 0 to 1, and times are in cycles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Objects {
    /// A node starts with so many. With a collector, it creates only while it has fewer.
    pub per_node: u32,
    /// The objects that a node has room for. `None` is a third more than `per_node`.
    pub capacity: Option<u32>,
    /// The reference variables of an object.
    pub references: Normal,
    /// The share of the first objects that are executable.
    pub executable: f64,
    /// The chances, each time an object runs.
    pub finish: f64,
    pub create: f64,
    pub migrate: f64,
    pub communicate: f64,
    /// The chance that a variable is copied into a call, a reply or a new object.
    pub pass: f64,
    /// The chance that a move, or a reference of the first objects, stays among the neighbours.
    pub locality: f64,
    /// Data in each call, beside its references.
    pub data_words: u32,
    /// The calls that can wait at an object.
    pub queue: u32,
    pub slice: Normal,
    /// From one object to this many run in a slice.
    pub touches: u32,
    /// The chance that the collector comes first in a slice. It is 0.01 or more.
    pub collector_share: f64,
    pub response: Response,
    /// How many times faster a hosted node is than the RV32 core.
    pub speedup: u32,
    /// Whether the independent checker runs.
    pub check: bool,
    /// A rule that the runtimes break.
    #[doc(hidden)]
    pub omit: Option<Safeguard>,
    /// Messages made before this cycle are not measured.
    pub warmup: u64,
    pub length: Length,
    /// A program that runs in place of the random objects, until it ends.
    #[doc(hidden)]
    pub simula: Option<Simula>,
    #[doc(hidden)]
    pub policies: Policies,
    #[doc(hidden)]
    pub disk: DiskTiming,
}

/// When a node notices a command of the signal tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Response {
    Interrupt,
    /// As each of the collector's slices begins.
    Polling,
}

/// How long the objects go on. They then answer the calls that are under way, and stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Length {
    Collections(u32),
    /// After the warm-up.
    Cycles(u64),
}

impl Default for Objects {
    fn default() -> Self {
        Self {
            per_node: 50,
            capacity: None,
            references: Normal {
                mean: 12.0,
                sd: 10.0,
            },
            executable: 0.4,
            finish: 0.12,
            create: 0.1,
            migrate: 0.2,
            communicate: 0.3,
            pass: 0.15,
            locality: 0.0,
            data_words: 0,
            queue: 4,
            // A hundredth of the thesis's, at 25 MHz.
            slice: Normal {
                mean: 4175.0,
                sd: 2000.0,
            },
            touches: 5,
            collector_share: 0.5,
            response: Response::Interrupt,
            speedup: 10,
            check: true,
            omit: None,
            warmup: 0,
            length: Length::Collections(20),
            simula: None,
            policies: Policies::default(),
            disk: DiskTiming::default(),
        }
    }
}

fn spread(normal: Normal) -> Spread {
    Spread {
        mean: normal.mean.round() as u32,
        sd: normal.sd.round() as u32,
    }
}

fn frame_words(network: &Network) -> usize {
    let packet_words = network.contract().packet_words;
    packet_words.map_or(MAX_PACKET_WORDS, |it| MAX_PACKET_WORDS.min(it as usize))
}

impl Objects {
    /// About how many bytes a node's runtime and its share of the checker take.
    #[doc(hidden)]
    pub fn bytes_per_node(&self) -> u64 {
        if let Some(simula) = &self.simula {
            return simula.memory.into();
        }
        let Limits {
            objects,
            heap_words,
            letter_words,
            letters,
            ..
        } = (self.behaviour()).limits(self.slots() as usize, 1, MIN_PACKET_WORDS);
        let words = heap_words + (letters.max(4) + 7) * (letter_words + 3);
        let per_object = if self.check { 800 } else { 200 };
        let policies = 4 * self.policies.slot_words() * objects + 8 * self.policies.table;
        (8192 + 4 * words + per_object * objects + policies) as u64
    }

    /// Fails if hosted nodes would have too little memory.
    #[doc(hidden)]
    pub fn check_room(&self, network: &Network) -> Result<(), Error> {
        self.limits(network, 0).map(drop)
    }

    pub(crate) fn behaviour(&self) -> Behaviour {
        Behaviour {
            per_node: self.per_node as usize,
            references: spread(self.references),
            executable: Chance::new(self.executable),
            finish: Chance::new(self.finish),
            create: Chance::new(self.create),
            migrate: Chance::new(self.migrate),
            communicate: Chance::new(self.communicate),
            pass: Chance::new(self.pass),
            locality: Chance::new(self.locality),
            data_words: self.data_words as usize,
        }
    }

    pub(crate) fn policy(&self, simula: &Simula) -> Policy {
        Policy {
            placement: simula.placement,
            migrate: Chance::new(self.migrate),
        }
    }

    pub(crate) fn schedule(&self) -> Schedule {
        let slice = spread(self.slice);
        Schedule {
            slice,
            collector: Chance::new(self.collector_share),
            touches: (self.simula.is_none()).then_some(self.touches as usize),
            response: match self.response {
                Response::Interrupt => ocube_runtime::Response::Interrupt,
                Response::Polling => ocube_runtime::Response::Polling,
            },
            backoff: slice.mean.div_ceil(4),
        }
    }

    /// `taken` is the bytes of a node's memory that hold code.
    pub(crate) fn settings(
        &self,
        network: &Network,
        seed: u64,
        taken: usize,
    ) -> Result<Settings, Error> {
        Ok(Settings {
            nodes: network.nodes as usize,
            limits: self.limits(network, taken)?,
            schedule: self.schedule(),
            policies: self.policies,
            seed,
        })
    }

    fn limits(&self, network: &Network, taken: usize) -> Result<Limits, Error> {
        if let Some(needs) = self.misfit(network) {
            return Err(Error::Misfit { needs });
        }
        if let Some(simula) = &self.simula {
            return simula.limits(
                taken,
                self.queue as usize,
                frame_words(network),
                &self.policies,
            );
        }
        let slots = self.slots() as usize;
        let mut limits =
            (self.behaviour()).limits(slots, self.queue as usize, frame_words(network));
        if network.collector.is_none() {
            limits.creation = slots;
        }
        Ok(limits)
    }

    fn slots(&self) -> u32 {
        let third_more = self.per_node.saturating_add(self.per_node.div_ceil(3));
        self.capacity.unwrap_or(third_more.min(MAX_OBJECTS))
    }

    fn misfit(&self, network: &Network) -> Option<String> {
        let is_within = |normal: Normal, most: u32| {
            [normal.mean, normal.sd].map(|value| (0.0..=most.into()).contains(&value)) == [true; 2]
        };
        let chances = [
            self.executable,
            self.finish,
            self.create,
            self.migrate,
            self.communicate,
            self.pass,
            self.locality,
            self.collector_share,
        ];
        let needs = [
            (network.classes == 2, "two message classes".into()),
            (
                frame_words(network) >= MIN_PACKET_WORDS,
                format!(
                    "packets of {} bits or more",
                    MIN_PACKET_WORDS as u32 * WORD_BITS
                ),
            ),
            match self.length {
                _ if self.simula.is_some() => (true, String::new()),
                Length::Collections(count) => (
                    count > 0 && network.collector.is_some(),
                    "a collector, and at least one collection".into(),
                ),
                Length::Cycles(cycles) => (
                    (1..=MAX_CYCLES.saturating_sub(self.warmup)).contains(&cycles),
                    format!("a length of 1 to {MAX_CYCLES} cycles"),
                ),
            },
            (
                (1..=self.slots()).contains(&self.per_node) && self.slots() <= MAX_OBJECTS,
                format!("1 to {MAX_OBJECTS} objects on a node, and the capacity for them"),
            ),
            (
                is_within(self.references, MAX_REFERENCES),
                format!("a mean and a deviation of up to {MAX_REFERENCES} references"),
            ),
            (
                self.data_words <= MAX_DATA_WORDS,
                format!("no more than {MAX_DATA_WORDS} words of data in a call"),
            ),
            (
                is_within(self.slice, u32::MAX) && self.slice.mean >= 1.0,
                format!("a slice of 1 to {} cycles", u32::MAX),
            ),
            (
                chances.iter().all(|chance| (0.0..=1.0).contains(chance)),
                "chances from 0 to 1".into(),
            ),
            (
                self.collector_share >= 0.01,
                "a hundredth of the slices or more for the collector".into(),
            ),
            (
                self.check || self.omit.is_none(),
                "the checker, to stop a runtime that breaks a rule".into(),
            ),
            (
                self.policies.survival.map_or(0, |it| it.deaths.into())
                    == network.faults.deaths().len()
                    && self.policies.survival.is_some()
                        == network.collector.is_some_and(|it| it.heartbeat.is_some()),
                "its dead processors to be given by the key `faults.processors`".into(),
            ),
            (
                self.queue > 0 && self.touches > 0 && self.speedup > 0,
                "a queue, a number of touches and a speedup above 0".into(),
            ),
        ];
        (needs.into_iter()).find_map(|(is_met, needs)| (!is_met).then_some(needs))
    }
}
