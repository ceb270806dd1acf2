//! Accumulates the figures of a report.

use crate::delays::Delays;
use crate::ledger::{Arrival, Verdict};
use crate::{Delivery, DistanceDelay, Messages, Outcome, Report};
use ocube_hw::{Cube, Machine};
use std::ops::Range;

pub(crate) struct Statistics {
    window: Range<u64>,
    cube: Cube,
    /// The payload words that one link can carry in a cycle.
    link_words_per_cycle: f64,
    pub messages: Messages,
    /// Over the whole run, unlike `messages.out_of_order`.
    pub overtaken: u64,
    message_delays: Delays,
    packet_delays: Delays,
    /// Messages and their total delay at each distance.
    by_distance: Vec<(u64, u128)>,
    delivered_words: u64,
    waiting_node_cycles: u64,
    busy_link_cycles: u64,
}

impl Statistics {
    pub fn new(machine: &Machine, window: Range<u64>) -> Self {
        let (network, cube) = (machine.network(), machine.cube());
        Self {
            window,
            cube,
            link_words_per_cycle: f64::from(network.payload_words())
                / f64::from(network.frame_cycles()),
            messages: Messages::default(),
            overtaken: 0,
            message_delays: Delays::default(),
            packet_delays: Delays::default(),
            by_distance: vec![(0, 0); cube.dimensions() as usize + 1],
            delivered_words: 0,
            waiting_node_cycles: 0,
            busy_link_cycles: 0,
        }
    }

    pub fn undelivered(&self) -> u64 {
        self.messages.sent - self.messages.delivered
    }

    pub fn count_activity(&mut self, cycle: u64, waiting_nodes: u32, busy_links: u64) {
        if self.window.contains(&cycle) {
            self.waiting_node_cycles += u64::from(waiting_nodes);
            self.busy_link_cycles += busy_links;
        }
    }

    pub fn count_packet(&mut self, cycle: u64, arrival: &Arrival) {
        if self.window.contains(&cycle) {
            self.delivered_words += u64::from(arrival.words);
        }
        if self.window.contains(&arrival.created) {
            self.packet_delays.record(cycle - arrival.created);
        }
    }

    pub fn count_message(&mut self, delivery: &Delivery, verdict: Verdict) {
        self.messages.delivered += 1;
        self.messages.corrupt += u64::from(verdict.corrupt);
        self.overtaken += u64::from(verdict.overtaken);
        if self.window.contains(&delivery.created) {
            let delay = delivery.arrived - delivery.created;
            self.messages.measured += 1;
            self.messages.out_of_order += u64::from(verdict.overtaken);
            self.message_delays.record(delay);
            let (messages, total) = &mut self.by_distance
                [self.cube.distance(delivery.source, delivery.destination) as usize];
            *messages += 1;
            *total += u128::from(delay);
        }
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
        let node_cycles = f64::from(self.cube.nodes()) * measured_cycles;
        let links: u32 = (0..self.cube.nodes())
            .map(|node| self.cube.links(node).count_ones())
            .sum();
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
        });
        Report {
            outcome: Outcome::Ok,
            cycles,
            clock_hz,
            messages: self.messages,
            message_delay_us: self.message_delays.summary(cycles_per_us),
            packet_delay_us: self.packet_delays.summary(cycles_per_us),
            message_delay_cycles: self.message_delays.summary(1.0),
            mean_distance: ratio(hops as f64, self.messages.measured as f64),
            delay_by_distance: delay_by_distance.collect(),
            delay_histogram: self.message_delays.bins(cycles_per_us),
            processor_active_pct: ratio(
                100.0 * (node_cycles - self.waiting_node_cycles as f64),
                node_cycles,
            ),
            port_active_pct: ratio(
                100.0 * self.busy_link_cycles as f64,
                f64::from(links) * measured_cycles,
            ),
            throughput: ratio(
                self.delivered_words as f64,
                node_cycles * self.link_words_per_cycle,
            ),
            digest: format!("{digest:016x}"),
            problem: None,
        }
    }
}
