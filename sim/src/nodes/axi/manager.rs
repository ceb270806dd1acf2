//! One node's manager: it keeps some transactions outstanding, and checks their answers.

use super::burst::Burst;
use super::channel::{Handshake, Pins, Port};
use super::scoreboard::Scoreboard;
use super::transactions::Transactions;
use rand::RngExt;
use std::collections::VecDeque;

/// Of the reads, or of the writes, that subordinates have served.
#[derive(Default)]
pub struct Tally {
    pub transactions: u64,
    pub beats: u64,
    pub latency: u64,
}

#[derive(Default)]
pub struct Totals {
    /// Reads and then writes.
    pub served: [Tally; 2],
    /// By the bridge itself.
    pub refused: u64,
    pub longest_latency: u64,
}

#[derive(Default)]
pub struct Manager {
    begun: u32,
    /// Those whose addresses have yet to pass: reads and then writes.
    addresses: [VecDeque<Burst>; 2],
    /// Those whose data have yet to pass, and the next beat of the first.
    writes: VecDeque<Burst>,
    beat: u32,
    address_states: [Handshake; 2],
    w: Handshake,
    b: Handshake,
    r: Handshake,
}

impl Manager {
    /// Begins transactions until it has as many outstanding as it may.
    pub fn begin(&mut self, traffic: &Transactions, pins: &mut Pins, scoreboard: &mut Scoreboard) {
        while self.begun < traffic.count
            && scoreboard.of(pins.node).len() < traffic.outstanding as usize
        {
            let is_write = !pins.random.random_bool(traffic.reads);
            let burst = traffic.draw(pins.node, is_write, pins.random);
            if !scoreboard.enter(burst) {
                return;
            }
            self.begun += 1;
            self.addresses[usize::from(is_write)].push_back(burst);
            self.writes.extend(is_write.then_some(burst));
        }
    }

    pub fn ask(&mut self, port: &Port, pins: &mut Pins, scoreboard: &mut Scoreboard, cycle: u64) {
        for (direction, channel) in port.addresses.iter().enumerate() {
            let put = self.addresses[direction].front().map(|burst| {
                |pins: &mut Pins| {
                    pins.set_command(channel, &burst.command);
                    scoreboard.offered(burst, cycle);
                }
            });
            if pins.offer(channel, &mut self.address_states[direction], put) {
                self.addresses[direction].pop_front();
            }
        }
        let beat = self.beat;
        let put = self.writes.front().map(|burst| {
            move |pins: &mut Pins| {
                pins.set_all(&port.w.data, |word| burst.data(beat, word));
                pins.set_all(&port.w.strobes, |word| burst.strobes(beat, word));
                pins.set(port.w.last, (beat == burst.command.len).into());
            }
        });
        if pins.offer(&port.w, &mut self.w, put) {
            self.beat += 1;
            if beat == self.writes[0].command.len {
                self.writes.pop_front();
                self.beat = 0;
            }
        }
    }

    pub fn listen(
        &mut self,
        port: &Port,
        pins: &mut Pins,
        scoreboard: &mut Scoreboard,
        (totals, cycle): (&mut Totals, u64),
    ) -> Result<(), String> {
        for (is_write, channel, state) in
            [(false, &port.r, &mut self.r), (true, &port.b, &mut self.b)]
        {
            if !pins.accept(channel, state, true)? {
                continue;
            }
            let entry = scoreboard.answer(pins.node, is_write, pins.get(channel.id))?;
            let (burst, beat) = (entry.burst, entry.taken);
            let is_last = is_write || beat == burst.command.len;
            let is_unsent = |queue: &VecDeque<Burst>| queue.iter().any(|it| it.seed == burst.seed);
            let is_early =
                is_unsent(&self.addresses[usize::from(is_write)]) || is_unsent(&self.writes);
            let Some(offered) = entry.offered.filter(|_| !is_early) else {
                return Err(format!(
                    "{} is answered before it has been sent",
                    burst.describe()
                ));
            };
            if pins.get(channel.resp) != burst.resp(beat) {
                return Err(format!("{} has the wrong response", burst.describe()));
            }
            let ends_rightly = is_write || pins.get(channel.last) == u32::from(is_last);
            if !ends_rightly || !pins.have(&channel.data, |word| burst.data(beat, word)) {
                return Err(format!("beat {beat} of {} is wrong", burst.describe()));
            }
            entry.taken += 1;
            if is_last {
                scoreboard.remove(&burst);
                totals.count(&burst, cycle - offered);
            }
        }
        Ok(())
    }
}

impl Totals {
    pub fn transactions(&self) -> u64 {
        self.refused + self.served.iter().map(|it| it.transactions).sum::<u64>()
    }

    fn count(&mut self, burst: &Burst, latency: u64) {
        if burst.target.is_err() {
            self.refused += 1;
            return;
        }
        let tally = &mut self.served[usize::from(burst.is_write)];
        tally.transactions += 1;
        tally.beats += u64::from(burst.command.len + 1);
        tally.latency += latency;
        self.longest_latency = self.longest_latency.max(latency);
    }
}
