//! What keeps one flow between two neighbours from filling their link.
//!
//! Each limit is worked out alone, so where several come close the flow gets less than the lowest.

use super::InputQueued;
use crate::routing::Draw;
use crate::{Ceiling, Fabric};

/// A link, as its sender's credits see it.
#[derive(Clone, Copy)]
struct CreditLoop {
    /// Those that one flow may use.
    channels: f64,
    /// From spending a credit to spending it again.
    cycles: u32,
    /// The further cycles for which a head keeps its place at the far end.
    set_up: u32,
}

impl InputQueued {
    fn between_routers(&self, fabric: &Fabric) -> CreditLoop {
        let uses_all = fabric.relation.offers_a_choice()
            || fabric
                .scheme
                .phases()
                .is_some_and(|it| it.draw != Draw::Ties);
        let channels = match uses_all {
            true => fabric.native_channels(),
            false => fabric.members(fabric.native_groups() - 1).len() as u32,
        };
        let plain = 2 * fabric.longest_latency()
            + self.traversal_cycles
            + self.credit_cycles
            + 1
            + u32::from(!self.bypass);
        let protection = fabric.protection();
        CreditLoop {
            channels: channels.into(),
            cycles: match protection.has_cells() {
                true => protection.credit_loop_cells(plain) * protection.cell_cycles,
                false => plain,
            },
            set_up: self.set_up_cycles(),
        }
    }

    fn at_terminal(&self, fabric: &Fabric) -> CreditLoop {
        CreditLoop {
            channels: fabric.native_channels().into(),
            cycles: 4 + self.traversal_cycles + self.credit_cycles,
            set_up: 0,
        }
    }

    /// The share of a link's rate that one channel's credits allow.
    fn channel_share(&self, link: CreditLoop, flits: f64) -> f64 {
        let (depth, cycles) = (f64::from(self.buffer_flits), f64::from(link.cycles));
        // From one head to another: some rounds of all the credits, and then flits in a row.
        let rounds = (flits / depth).floor().max(1.0);
        let in_a_row = (-rounds * depth).rem_euclid(flits);
        let with_heads =
            (rounds * depth + in_a_row) / (rounds * cycles + in_a_row + f64::from(link.set_up));
        with_heads.min(depth / cycles)
    }

    /// The cycles in which a channel that has all its credits sends so many flits.
    fn sending_cycles(&self, link: CreditLoop, flits: f64) -> f64 {
        let rounds = (flits / f64::from(self.buffer_flits)).ceil();
        flits + (rounds - 1.0).max(0.0) * f64::from(link.cycles.saturating_sub(self.buffer_flits))
    }

    /// A node sends one packet at a time, and starts the next once the rest of this one fits in its
    /// router's buffer. This is the time from one to the next, if they go on by `link`.
    fn injection_cycles(&self, link: CreditLoop, flits: f64) -> f64 {
        let beyond_buffer = flits - f64::from(self.buffer_flits);
        let first_loop = 3 + u32::from(!self.bypass) + self.set_up_cycles();
        match beyond_buffer > 0.0 {
            true => self.sending_cycles(link, beyond_buffer) + f64::from(first_loop),
            false => flits,
        }
    }

    /// `flits` is the mean length of a packet.
    pub(super) fn ceiling_for(&self, fabric: &Fabric, flits: f64) -> Option<Ceiling> {
        let links = [self.between_routers(fabric), self.at_terminal(fabric)];
        let by_packets = |link: CreditLoop| {
            let (busy, rest) = match self.wait_for_tail_credit {
                true => (
                    self.sending_cycles(link, flits),
                    link.cycles + link.set_up - u32::from(self.speculation),
                ),
                false => (flits, self.set_up_cycles()),
            };
            Ceiling {
                share: link.channels * flits / (busy + f64::from(rest)),
                cause: format!(
                    "a virtual channel rests for {rest} cycles between packets; raise `network.virtual_channels`"
                ),
                cure: None,
            }
        };
        let longest_loop = (links.iter()).fold(0, |most, it| (it.cycles + it.set_up).max(most));
        let by_credits = |link: CreditLoop| {
            // Unless they interleave, a node receives one packet at a time too.
            let ejection = if self.interleave {
                flits
            } else {
                self.sending_cycles(link, flits)
            };
            let one_by_one = flits / ejection.max(self.injection_cycles(links[0], flits));
            Ceiling {
                share: one_by_one.min(link.channels * self.channel_share(link, flits)),
                cause: format!(
                    "a credit takes up to {longest_loop} cycles to come back; raise `network.buffer_flits` to {longest_loop}"
                ),
                cure: None,
            }
        };
        let limits = links
            .into_iter()
            .flat_map(|link| [by_packets(link), by_credits(link)]);
        let lowest = limits.min_by(|a, b| a.share.total_cmp(&b.share));
        lowest.filter(|it| it.share < fabric.protection().payload_share())
    }
}
