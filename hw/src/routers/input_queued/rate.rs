//! What keeps one flow between two neighbours from filling their link.

use super::InputQueued;
use crate::{Ceiling, Fabric};

impl InputQueued {
    /// From winning the switch to winning it again with the same credit, over a link of `latency`.
    fn credit_loop(&self, latency: u32) -> u32 {
        2 * latency + self.traversal_cycles + self.credit_cycles + 1 + u32::from(!self.bypass)
    }

    /// `flits` is the mean length of a packet.
    pub(super) fn ceiling_for(&self, fabric: &Fabric, flits: f64) -> Option<Ceiling> {
        let (channels, set_up) = (f64::from(fabric.virtual_channels()), self.set_up_cycles());
        let round_trip = self.credit_loop(fabric.longest_latency());
        let turnover = match self.wait_for_tail_credit {
            true => round_trip - u32::from(self.speculation),
            false => set_up,
        };
        let by_packets = Ceiling {
            share: channels * flits / (flits + f64::from(turnover)),
            cause: format!(
                "a virtual channel rests for {turnover} cycles between packets; raise `network.virtual_channels`"
            ),
            cure: None,
        };
        let by_credits = Ceiling {
            share: channels * f64::from(self.buffer_flits) / f64::from(round_trip),
            cause: format!(
                "a credit takes {round_trip} cycles to come back over the longest link; raise `network.buffer_flits`"
            ),
            cure: None,
        };
        let lowest = [by_packets, by_credits]
            .into_iter()
            .min_by(|a, b| a.share.total_cmp(&b.share));
        lowest.filter(|it| it.share < 1.0)
    }
}
