//! Flips single wires of the links, each with the same chance in every cycle.
//!
//! The wires of all cycles form one sequence, and the gaps between errors in it are geometric. The
//! bench draws the same gaps, so the generator is one that Verilog can state in a few lines.

use crate::{Ending, Outcome};
use ocube_engine::Engine;
use ocube_hw::Machine;
use ocube_hw::survival::{LinkEnds, Status};
use ocube_netlist::SignalId;

/// No run is long enough to meet the error after such a gap.
pub const LONGEST_GAP: f64 = (1u64 << 62) as f64;

pub struct Noise {
    machine: Machine,
    ends: LinkEnds,
    /// Of SplitMix64.
    state: u64,
    gap_scale: f64,
    /// The cycle of the next error, and its wire among those of all ends.
    cycle: u64,
    wire: u64,
    /// The inputs that are flipping in the present cycle, and their ends.
    flipping: Vec<(SignalId, u32)>,
    errors: u64,
}

/// What turns the logarithm of a uniform draw into a gap.
pub fn gap_scale(bit_error_rate: f64) -> f64 {
    1.0 / libm::log1p(-bit_error_rate)
}

/// For each wire into an end: the number of its `flip` input, and its bit in that.
pub fn wires(ends: &LinkEnds) -> impl Iterator<Item = (usize, u32)> {
    let words = ends.flips.iter().enumerate();
    words.flat_map(|(word, &(_, wires))| (0..wires).map(move |bit| (word, bit)))
}

impl Noise {
    pub fn of(machine: &Machine) -> Option<Self> {
        let faults = &machine.network().faults;
        let mut noise = Self {
            machine: machine.clone(),
            ends: machine
                .probes()
                .link_ends
                .clone()
                .filter(|_| faults.bit_error_rate > 0.0)?,
            state: faults.seed,
            gap_scale: gap_scale(faults.bit_error_rate),
            cycle: 0,
            wire: 0,
            flipping: Vec::new(),
            errors: 0,
        };
        noise.skip_gap();
        Some(noise)
    }

    pub fn errors(&self) -> u64 {
        self.errors
    }

    pub fn next_due(&self) -> u64 {
        if self.flipping.is_empty() {
            self.cycle
        } else {
            0
        }
    }

    fn end_wires(&self) -> u64 {
        self.ends
            .flips
            .iter()
            .map(|&(_, wires)| u64::from(wires))
            .sum()
    }

    fn skip_gap(&mut self) {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut draw = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        draw = (draw ^ draw >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        let uniform = (((draw ^ draw >> 31) >> 11) + 1) as f64 / (1u64 << 53) as f64;
        self.wire += (libm::log(uniform) * self.gap_scale).min(LONGEST_GAP) as u64;
        let all_wires = self.end_wires() * self.ends.attachments.len() as u64;
        self.cycle += self.wire / all_wires;
        self.wire %= all_wires;
    }

    /// Ends the last cycle's errors and begins this one's. An error that a code could not correct ends the run.
    pub fn act(&mut self, engine: &mut dyn Engine, cycle: u64) -> Option<Ending> {
        let mut ending = None;
        while let Some((input, end)) = self.flipping.pop() {
            engine.drive(input, end, 0);
            if matches!(self.ends.status, Status::Coded { failed, .. } if engine.read(failed, end) == 1)
            {
                let port = self.ends.attachments[end as usize].port();
                let problem = format!(
                    "in cycle {}, link {} of {} had two errors at once, which a circuit's code cannot correct",
                    cycle - 1,
                    port.link,
                    self.machine.graph().name(port.router)
                );
                ending = Some(Ending::new(Outcome::Fault, problem));
            }
        }
        let mut flips = 0;
        while self.cycle <= cycle {
            let (end, wire) = (self.wire / self.end_wires(), self.wire % self.end_wires());
            let (word, bit) = wires(&self.ends)
                .nth(wire as usize)
                .expect("the end has it");
            let place = (self.ends.flips[word].0, end as u32);
            if self.flipping.last() != Some(&place) {
                self.flipping.push(place);
                flips = 0;
            }
            flips |= 1 << bit;
            engine.drive(place.0, place.1, flips);
            (self.errors, self.wire) = (self.errors + 1, self.wire + 1);
            self.skip_gap();
        }
        ending
    }
}
