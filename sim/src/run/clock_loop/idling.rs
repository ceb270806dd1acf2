//! Clocks a machine without its host, for as long as that would have nothing to do.
//!
//! On a small machine most cycles are such: words cross the links a bit at a time, or the nodes
//! compute. Where only counters move, the engine gives many edges at once.

use super::Run;
use crate::debug::watchdog::Watchdog;
use crate::ports::Ports;
use crate::{Error, Observer, Running, Traffic};
use ocube_engine::Engine;
use ocube_hw::Machine;
use ocube_netlist::SignalId;
use std::ops::Range;

/// The engine is asked once in so many cycles whether only counters move.
const COASTING_PERIOD: u64 = 8;

/// The host returns after so many edges in any case, to tell of its progress.
const MOST_EDGES: u32 = 4096;

/// Looking costs as much as the host saves in a cycle, so where every edge wakes it, it looks ever less often.
const LONGEST_PAUSE: u32 = 16;

/// Watches the outputs by which the host would learn that it has something to do.
pub(super) struct Lookout {
    /// Each with its words in a sample.
    outputs: Vec<(SignalId, Range<usize>)>,
    /// As the host last saw them, and as they are.
    samples: [Vec<u64>; 2],
    /// The chances to idle that are passed over: from now, and after the next that lasts one edge.
    pause: u32,
    next_pause: u32,
}

impl Lookout {
    pub fn new(machine: &Machine, workload: &Running) -> Self {
        let mut signals = Vec::from_iter(machine.probes().links.iter().map(|link| link.valid));
        for class in 0..machine.network().classes {
            let port = machine.stream_port(class);
            signals.extend([port.m_valid, port.s_ready]);
            signals.extend(machine.node_port(class).map(|node| node.valid));
        }
        if let Running::Driver(driver) = workload {
            signals.extend(driver.wakers());
        }
        let mut words = 0;
        let outputs = signals.into_iter().map(|signal| {
            let (first, count) = (words, machine.design().kind(signal.kind).count);
            words += count.div_ceil(u64::BITS) as usize;
            (signal, first..words)
        });
        Self {
            outputs: outputs.collect(),
            samples: [vec![0; words], vec![0; words]],
            pause: 0,
            next_pause: 0,
        }
    }

    fn begin(&mut self, engine: &dyn Engine) {
        engine.read_all_each(&self.outputs, &mut self.samples[0]);
    }

    fn sees_a_change(&mut self, engine: &dyn Engine) -> bool {
        let [seen, now] = &mut self.samples;
        engine.read_all_each(&self.outputs, now);
        seen.iter()
            .zip(now)
            .fold(0, |any, (seen, now)| any | seen ^ *now)
            != 0
    }
}

impl Run<'_> {
    /// In mid-cycle: whether no word moves at any port, and nobody minds missing the next cycles.
    pub(super) fn may_idle(&self, observer: &dyn Observer) -> bool {
        self.classes.iter().all(Ports::is_idle)
            && self.records.follower.is_none()
            && self.ending.is_none()
            && observer.wanted_cycle() > self.cycle + 2
    }

    /// Gives the edge that ends a cycle, and goes on until an output wakes the host. Like a jump, it
    /// stops in the cycle before anything is due.
    pub(super) fn idle(
        &mut self,
        lookout: &mut Lookout,
        engine: &mut dyn Engine,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let is_empty = self.undelivered() == 0;
        let until = self
            .idle_until(is_empty, engine)
            .min(observer.wanted_cycle());
        lookout.pause = lookout.pause.saturating_sub(1);
        if until <= self.cycle + 1 || lookout.pause > 0 {
            return Ok(engine.clock()?);
        }
        lookout.begin(engine);
        for edges in 1.. {
            let may_coast =
                is_empty && self.cycle.is_multiple_of(COASTING_PERIOD) && self.is_settled();
            let coasted = if may_coast {
                engine.coast(until - self.cycle)
            } else {
                0
            };
            if coasted > 0 {
                self.cycle += coasted - 1;
            } else {
                engine.clock()?;
            }
            // An engine that cannot coast is left to the host's jump.
            let can_jump = may_coast && coasted == 0 && engine.is_quiescent() == Some(true);
            let is_due = until <= self.cycle + 1 || edges == MOST_EDGES;
            if is_due || can_jump || lookout.sees_a_change(engine) {
                let is_wasted = edges == 1 && coasted == 0 && !can_jump;
                lookout.next_pause = if is_wasted {
                    LONGEST_PAUSE.min(lookout.next_pause + 1)
                } else {
                    0
                };
                lookout.pause = lookout.next_pause;
                break;
            }
            self.count_activity();
            self.cycle += 1;
            self.sample_energy(engine);
            if self.links.busy() > 0 {
                self.watchdog.quiet_since = self.cycle;
            }
        }
        Ok(())
    }

    /// The first cycle that needs the host, even if no output changes.
    fn idle_until(&self, is_empty: bool, engine: &dyn Engine) -> u64 {
        let due = match &self.workload {
            Running::Driver(driver) if driver.is_over() => 0,
            Running::Driver(driver) => driver.idle_until(),
            // A user's source may count on being asked in each cycle while messages are under way.
            _ if matches!(self.experiment.traffic, Traffic::Custom(_)) => 0,
            // Only the host can find that such an engine is quiescent.
            _ if is_empty && engine.is_quiescent().is_none() => 0,
            _ => (self.next_due()).unwrap_or(if is_empty { 0 } else { u64::MAX }),
        };
        let examination = if is_empty {
            u64::MAX
        } else {
            Watchdog::next_examination(self.cycle)
        };
        due.min(examination).min(self.limit).min(self.faults_due())
    }
}
