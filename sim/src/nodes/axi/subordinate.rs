//! One node's subordinate: it checks what it is given, and answers in the next cycle unless it stalls.

use super::burst::Burst;
use super::channel::{Handshake, Pins, Port};
use super::scoreboard::Scoreboard;
use std::collections::VecDeque;

#[derive(Default)]
pub struct Subordinate {
    /// Those whose data have yet to pass, and the next beat of the first: reads and then writes.
    bursts: [VecDeque<Burst>; 2],
    beats: [u32; 2],
    /// Writes that it has yet to answer.
    written: VecDeque<Burst>,
    address_states: [Handshake; 2],
    w: Handshake,
    b: Handshake,
    r: Handshake,
}

const READS: usize = 0;
const WRITES: usize = 1;

impl Subordinate {
    pub fn answer(&mut self, port: &Port, pins: &mut Pins, scoreboard: &mut Scoreboard) {
        let beat = self.beats[READS];
        let put = self.bursts[READS].front().map(|burst| {
            move |pins: &mut Pins| {
                pins.set_all(&port.r.data, |word| burst.data(beat, word));
                pins.set(port.r.resp, burst.resp(beat));
                pins.set(port.r.last, (beat == burst.command.len).into());
            }
        });
        if pins.offer(&port.r, &mut self.r, put) {
            scoreboard.give(&self.bursts[READS][0]);
            self.advance(READS);
        }
        let put = (self.written.front())
            .map(|burst| |pins: &mut Pins| pins.set(port.b.resp, burst.resp(0)));
        if pins.offer(&port.b, &mut self.b, put) {
            scoreboard.give(&self.written[0]);
            self.written.pop_front();
        }
    }

    pub fn listen(
        &mut self,
        port: &Port,
        pins: &mut Pins,
        scoreboard: &mut Scoreboard,
    ) -> Result<(), String> {
        for (direction, channel) in port.addresses.iter().enumerate() {
            if pins.accept(channel, &mut self.address_states[direction], true)? {
                let burst =
                    scoreboard.arrive(pins.node, direction == WRITES, pins.command(channel))?;
                self.bursts[direction].push_back(burst);
            }
        }
        if pins.accept(&port.w, &mut self.w, !self.bursts[WRITES].is_empty())? {
            let (burst, beat) = (&self.bursts[WRITES][0], self.beats[WRITES]);
            let is_right = pins.get(port.w.last) == u32::from(beat == burst.command.len)
                && pins.have(&port.w.data, |word| burst.data(beat, word))
                && pins.have(&port.w.strobes, |word| burst.strobes(beat, word));
            if !is_right {
                return Err(format!("beat {beat} of {} is wrong", burst.describe()));
            }
            let written = self.advance(WRITES);
            self.written.extend(written);
        }
        Ok(())
    }

    /// Counts a beat, and gives the burst that it has ended.
    fn advance(&mut self, direction: usize) -> Option<Burst> {
        self.beats[direction] += 1;
        if self.beats[direction] <= self.bursts[direction][0].command.len {
            return None;
        }
        self.beats[direction] = 0;
        self.bursts[direction].pop_front()
    }
}
