//! The interface of a router.

use super::contract::{Ceiling, Contract};
use super::probes::Probes;
use super::wiring::Wiring;
use crate::{Error, Fabric};
use std::fmt::Debug;

/// A design of router, with its parameters. [`Network::router`](crate::Network::router) takes one.
///
/// Toward its node a router has the ports `s_axis` and `m_axis`, of the types
/// [`StreamIn`](crate::cells::StreamIn) and [`StreamOut`](crate::cells::StreamOut), and with two
/// classes also `s_reply` and `m_reply`. After a message's last word, `s_axis.tready` is next high
/// when the router is done with that message.
pub trait Router: Debug + Send + Sync {
    /// A few words for the heading of a report, such as "wormhole switching".
    fn describe(&self) -> String;

    /// How it carries messages over links of `link_width` wires.
    fn contract(&self, link_width: u32) -> Contract;

    /// Refuses a fabric that it cannot serve.
    fn validate(&self, _fabric: &Fabric) -> Result<(), Error> {
        Ok(())
    }

    /// Adds the routers and joins their links.
    fn build(&self, wiring: &mut Wiring) -> Result<Probes, Error>;

    /// What keeps a flow between two neighbours from filling their link, if anything does.
    /// `message_words` is the mean length, given where the traffic asks for a load.
    fn ceiling(&self, _link_width: u32, _message_words: Option<f64>) -> Option<Ceiling> {
        None
    }

    /// As [`Self::ceiling`], for a router whose limits follow from the fabric too.
    #[doc(hidden)]
    fn ceiling_on(
        &self,
        fabric: &Fabric,
        _contract: &Contract,
        message_words: Option<f64>,
    ) -> Option<Ceiling> {
        self.ceiling(fabric.link_width(), message_words)
    }

    /// Whether it puts ends on its links when they are reliable or noisy.
    #[doc(hidden)]
    fn has_link_ends(&self) -> bool {
        false
    }

    /// What its progress rests on that the deadlock check does not show, a sentence each.
    fn caveats(&self) -> Vec<String> {
        Vec::new()
    }

    /// A setting, as `key=value`, under which it would starve no sender.
    fn starvation_cure(&self) -> Option<String> {
        None
    }

    /// The fewest packets that can fill a cycle of so many channels. The Verilog bench keeps fewer
    /// under way on a network that can deadlock.
    fn packets_to_deadlock(&self, _channels: u32) -> u32 {
        2
    }

    /// The bytes that the buffers of all routers hold at least, found without building them. A
    /// machine that cannot fit in memory is then refused at once.
    fn least_buffer_bytes(&self, _fabric: &Fabric) -> Result<u64, Error> {
        Ok(0)
    }
}
