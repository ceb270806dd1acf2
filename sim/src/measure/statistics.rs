//! Accumulates the figures of a report.

use crate::Message;
use crate::measure::delays::Delays;
use crate::measure::scoreboard::{Arrival, Verdict};
use crate::{Delivery, DistanceDelay, Messages, Outcome, Report, SourceThroughput};
use ocube_hw::{Contract, Graph, Machine};
use std::ops::Range;
use std::sync::Arc;

const MANY_TURNS: u64 = 8;

#[derive(Clone, Copy, Default)]
struct Sender {
    /// It sends at some time, or is meant to.
    is_source: bool,
    delivered_words: u64,
    got_through: bool,
    waited_long: bool,
}

pub(crate) struct Statistics {
    window: Range<u64>,
    graph: Arc<dyn Graph>,
    contract: Contract,
    /// The links whose use is counted.
    links: u32,
    /// Where messages cross whole and not as flits, the packet delay is that of the first word.
    times_first_word: bool,
    /// The payload words that one link can carry in a cycle.
    link_words_per_cycle: f64,
    /// Of the unit in which links' use is counted: a packet or a flit.
    packet_words: u32,
    packet_cycles: u32,
    /// The ports' adapters send packets that belong to no message.
    has_other_packets: bool,
    pub messages: Messages,
    /// Over the whole run, unlike `messages.out_of_order`.
    pub overtaken: u64,
    pub misnumbered: u64,
    /// Messages that will never arrive, because of a failure.
    pub discarded: u64,
    message_delays: Delays,
    packet_delays: Delays,
    /// Messages and their total delay at each distance.
    by_distance: Vec<(u64, u128)>,
    offered_words: u64,
    /// The requests that arrived in the window.
    arrivals: u64,
    senders: Vec<Sender>,
    waiting_node_cycles: u64,
    busy_link_cycles: u64,
    /// These three cover the whole run. The last adds up the packets' shortest paths.
    all_busy_link_cycles: u64,
    packets: u64,
    shortest_crossings: u64,
    /// The last two again, of the messages that were created in the window.
    measured_packets: u64,
    measured_crossings: u64,
}

fn counted_links(machine: &Machine) -> u32 {
    let graph = machine.plan().fabric().core();
    (0..graph.routers())
        .map(|router| graph.existing_links(router).count_ones())
        .sum()
}

impl Statistics {
    pub fn new(machine: &Machine, window: Range<u64>, is_source: impl Fn(u32) -> bool) -> Self {
        let (contract, graph) = (machine.plan().contract(), machine.plan().graph());
        let sender = |node| Sender {
            is_source: is_source(node),
            ..Sender::default()
        };
        Self {
            window,
            graph: graph.clone(),
            contract: *contract,
            links: counted_links(machine),
            times_first_word: contract.packet_words.is_none() && !contract.carries_flits,
            link_words_per_cycle: 1.0 / contract.payload_word_cycles(),
            packet_words: contract.unit_payload_words(),
            packet_cycles: contract.unit_cycles() / machine.probes().phits_at_once,
            has_other_packets: machine.has_handshakes()
                || machine.network().ports.is_some_and(|it| it.shape.keep),
            messages: Messages::default(),
            overtaken: 0,
            misnumbered: 0,
            discarded: 0,
            message_delays: Delays::default(),
            packet_delays: Delays::default(),
            by_distance: vec![(0, 0); graph.diameter() as usize + 1],
            offered_words: 0,
            arrivals: 0,
            senders: (0..graph.nodes()).map(sender).collect(),
            waiting_node_cycles: 0,
            busy_link_cycles: 0,
            all_busy_link_cycles: 0,
            packets: 0,
            shortest_crossings: 0,
            measured_packets: 0,
            measured_crossings: 0,
        }
    }

    pub fn undelivered(&self) -> u64 {
        self.messages.sent - self.messages.delivered - self.discarded
    }

    pub fn count_sent(&mut self, message: &Message) {
        self.messages.sent += 1;
        self.senders[message.source as usize].is_source = true;
        let packets = u64::from(message.words.div_ceil(self.packet_words));
        self.packets += packets;
        let crossings =
            packets * u64::from(self.graph.distance(message.source, message.destination));
        self.shortest_crossings += crossings;
        if self.window.contains(&message.created) {
            self.offered_words += u64::from(self.contract.loaded_words(message.words));
            self.measured_packets += packets;
            self.measured_crossings += crossings;
        }
    }

    pub fn count_abandoned(&mut self, words: u64) {
        self.offered_words = self.offered_words.saturating_add(words);
    }

    pub fn count_activity(
        &mut self,
        cycle: u64,
        waiting_nodes: u32,
        [busy_links, serialising]: [u64; 2],
    ) {
        self.all_busy_link_cycles += busy_links;
        if self.window.contains(&cycle) {
            self.waiting_node_cycles += u64::from(waiting_nodes);
            self.busy_link_cycles += busy_links + serialising;
        }
    }

    pub fn count_packet(&mut self, cycle: u64, source: u32, arrival: &Arrival) {
        if self.window.contains(&cycle) {
            self.senders[source as usize].delivered_words +=
                u64::from(self.contract.loaded_words(arrival.words));
        }
        if self.window.contains(&arrival.created) {
            let arrived = if self.times_first_word {
                arrival.began
            } else {
                cycle
            };
            self.packet_delays.record(arrived - arrival.created);
        }
    }

    pub fn count_message(&mut self, delivery: &Delivery, verdict: Verdict) {
        self.messages.delivered += 1;
        self.messages.corrupt += u64::from(verdict.corrupt);
        self.overtaken += u64::from(verdict.overtaken);
        self.misnumbered += u64::from(verdict.misnumbered);
        let Range { start, end } = self.window;
        if !delivery.is_reply {
            let sender = &mut self.senders[delivery.source as usize];
            let in_window = delivery
                .arrived
                .min(end)
                .saturating_sub(delivery.created.max(start));
            sender.waited_long |= in_window > end.saturating_sub(start) / 4 * 3;
            sender.got_through |= self.window.contains(&delivery.arrived);
            self.arrivals += u64::from(self.window.contains(&delivery.arrived));
        }
        if self.window.contains(&delivery.created) {
            let delay = delivery.arrived - delivery.created;
            self.messages.measured += 1;
            self.messages.out_of_order += u64::from(verdict.overtaken);
            self.message_delays.record(delay);
            let (messages, total) = &mut self.by_distance
                [self.graph.distance(delivery.source, delivery.destination) as usize];
            *messages += 1;
            *total += u128::from(delay);
        }
    }

    /// The measured packets' shortest paths, and the detour of the whole run's average packet, since
    /// the wires do not tell whose packet they carry. Whole messages are taken to go the
    /// shortest way, since their time on a link does not tell how many they are.
    fn mean_hops(&self, mean_distance: f64) -> Option<f64> {
        if self.times_first_word {
            return Some(mean_distance);
        }
        let crossings = self.all_busy_link_cycles as f64 / f64::from(self.packet_cycles);
        let detours = (crossings - self.shortest_crossings as f64).max(0.0);
        let shortest = self.measured_crossings as f64 / self.measured_packets as f64;
        (self.undelivered() + self.discarded == 0 && !self.has_other_packets)
            .then(|| shortest + detours / self.packets as f64)
    }

    /// `link_words` is the payload that one link could carry in the window.
    fn source_throughput(&self, link_words: f64) -> Option<SourceThroughput> {
        let sources = self.senders.iter().filter(|sender| sender.is_source);
        let words = sources.map(|sender| sender.delivered_words);
        let (min, max) = (words.clone().min()?, words.clone().max()?);
        (link_words > 0.0).then(|| SourceThroughput {
            min: min as f64 / link_words,
            mean: words.clone().sum::<u64>() as f64 / words.count() as f64 / link_words,
            max: max as f64 / link_words,
        })
    }

    /// Where the others had only a few turns, a long wait shows a short window and no unfairness.
    fn starved(&self) -> Vec<u32> {
        let served = self
            .senders
            .iter()
            .filter(|sender| sender.got_through)
            .count() as u64;
        let had_turns = self.arrivals >= MANY_TURNS * served.max(1);
        let is_starved = |sender: &Sender| had_turns && sender.waited_long && !sender.got_through;
        (0..)
            .zip(&self.senders)
            .filter(|(_, sender)| is_starved(sender))
            .map(|(node, _)| node)
            .collect()
    }

    /// The report of a run that lasted `cycles`, as if nothing had gone wrong.
    pub fn report(&self, cycles: u64, clock_hz: f64, digest: u64) -> Report {
        let cycles_per_us = clock_hz / 1e6;
        let ratio = |part: f64, whole: f64| (whole > 0.0).then(|| part / whole);
        let measured_cycles = self
            .window
            .end
            .min(cycles)
            .saturating_sub(self.window.start) as f64;
        let node_cycles = f64::from(self.graph.nodes()) * measured_cycles;

        let distances = (0..)
            .zip(&self.by_distance)
            .filter(|(_, (messages, _))| *messages > 0);
        let hops: u64 = distances
            .clone()
            .map(|(distance, (messages, _))| u64::from(distance) * messages)
            .sum();
        let delay_by_distance = distances.map(|(distance, &(messages, total))| DistanceDelay {
            distance,
            messages,
            mean_delay_us: total as f64 / messages as f64 / cycles_per_us,
            mean_delay_cycles: total as f64 / messages as f64,
        });
        let mean_distance = ratio(hops as f64, self.messages.measured as f64);
        let delivered_words: u64 = self.senders.iter().map(|it| it.delivered_words).sum();
        Report {
            outcome: Outcome::Ok,
            cycles,
            clock_hz,
            messages: self.messages,
            message_delay_us: self.message_delays.summary(cycles_per_us),
            packet_delay_us: self.packet_delays.summary(cycles_per_us),
            message_delay_cycles: self.message_delays.summary(1.0),
            packet_delay_cycles: self.packet_delays.summary(1.0),
            mean_distance,
            mean_hops: mean_distance.and_then(|it| self.mean_hops(it)),
            delay_by_distance: delay_by_distance.collect(),
            delay_histogram: self.message_delays.bins(cycles_per_us),
            processor_active_pct: ratio(
                100.0 * (node_cycles - self.waiting_node_cycles as f64),
                node_cycles,
            ),
            port_active_pct: ratio(
                100.0 * self.busy_link_cycles as f64,
                f64::from(self.links) * measured_cycles,
            ),
            throughput: ratio(
                delivered_words as f64,
                node_cycles * self.link_words_per_cycle,
            ),
            offered: ratio(
                self.offered_words as f64,
                node_cycles * self.link_words_per_cycle,
            ),
            source_throughput: self.source_throughput(measured_cycles * self.link_words_per_cycle),
            ideal_load: None,
            bottleneck: None,
            backlog: None,
            starved: self.starved(),
            digest: format!("{digest:016x}"),
            warnings: Vec::new(),
            problem: None,
            deadlock: None,
            energy: None,
            faults: None,
            follow: None,
            collector: None,
            objects: None,
            program: None,
            tasks: None,
            schedule: Vec::new(),
            figures: Default::default(),
            completion_cycles: None,
            node_outputs: Default::default(),
            processors: Vec::new(),
        }
    }
}
