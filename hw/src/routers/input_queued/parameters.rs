//! The router's parameters, and their limits.

use crate::error::{require, within};
use crate::{Error, Fabric};

const MAX_BUFFER_FLITS: u32 = 1024;
const MAX_ITERATIONS: u32 = 8;
const MAX_SPEEDUP: u32 = 4;
const MAX_DELAY: u32 = 64;

/// How requests are matched with what they ask for. Every arbiter is round-robin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Allocator {
    /// Each input picks an output, and each output one of the inputs that picked it.
    SeparableInputFirst,
    /// Each output picks an input, and each input one of the outputs that picked it.
    SeparableOutputFirst,
    /// Output-first, over again for so many iterations among those that are left.
    Islip { iterations: u32 },
    /// One diagonal of the requests after another, which leaves no match unmade.
    Wavefront,
}

/// The virtual-channel router. [`Network::router`](crate::Network::router) takes one.
///
/// By default a hop takes 5 cycles: route computation, channel allocation, switch allocation,
/// traversal and the link. Each of `look_ahead`, `speculation` and `bypass` saves one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputQueued {
    /// In each virtual channel of each input.
    pub buffer_flits: u32,
    pub switch_allocator: Allocator,
    pub channel_allocator: Allocator,
    /// The crossbar inputs of each link, among which its virtual channels are shared out.
    pub input_speedup: u32,
    /// A packet asks for a channel as soon as it is at the front, by the route that came with it.
    pub look_ahead: bool,
    /// A packet asks for the switch while it asks for a channel.
    pub speculation: bool,
    /// A flit that finds its channel empty takes its first step in the cycle in which it arrives.
    pub bypass: bool,
    /// From winning the switch to being on the link.
    pub traversal_cycles: u32,
    /// The cycles that a router takes to count a credit that has come.
    pub credit_cycles: u32,
    /// A channel takes a new packet only once all its credits are back.
    pub wait_for_tail_credit: bool,
    /// The flits of several messages may reach a node in turns.
    pub interleave: bool,
}

impl Default for InputQueued {
    fn default() -> Self {
        Self {
            buffer_flits: 8,
            switch_allocator: Allocator::SeparableInputFirst,
            channel_allocator: Allocator::SeparableInputFirst,
            input_speedup: 1,
            look_ahead: false,
            speculation: false,
            bypass: false,
            traversal_cycles: 1,
            credit_cycles: 0,
            wait_for_tail_credit: false,
            interleave: false,
        }
    }
}

impl InputQueued {
    /// The cycles that a packet at the front of its channel takes before it can win the switch.
    pub(super) fn set_up_cycles(&self) -> u32 {
        u32::from(!self.look_ahead) + u32::from(!self.speculation)
    }

    /// With a link of one cycle, and nothing in the way.
    pub(super) fn hop_cycles(&self) -> u32 {
        self.set_up_cycles() + u32::from(!self.bypass) + self.traversal_cycles + 1
    }

    pub(super) fn validate_on(&self, fabric: &Fabric) -> Result<(), Error> {
        within(1..=MAX_BUFFER_FLITS, "buffer_flits", self.buffer_flits)?;
        within(1..=MAX_DELAY, "traversal_cycles", self.traversal_cycles)?;
        within(0..=MAX_DELAY, "credit_cycles", self.credit_cycles)?;
        for allocator in [self.switch_allocator, self.channel_allocator] {
            if let Allocator::Islip { iterations } = allocator {
                within(1..=MAX_ITERATIONS, "allocator_iterations", iterations)?;
            }
        }
        let (speedup, channels) = (self.input_speedup, fabric.virtual_channels());
        within(1..=MAX_SPEEDUP, "input_speedup", speedup)?;
        let expected = format!(
            "a divisor of the {channels} virtual channels{}",
            if fabric.spares() > 0 {
                ", with the spare"
            } else {
                ""
            }
        );
        require(
            channels.is_multiple_of(speedup),
            "input_speedup",
            speedup,
            expected,
        )
    }
}
