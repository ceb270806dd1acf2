//! A message as it is created, as its words come out of the network, and as it is delivered.

use crate::Error;

/// The last cycle in which a message may be created.
pub const MAX_CYCLES: u64 = 1_000_000_000_000;

/// The longest message. Longer draws are cut to it.
pub const MAX_MESSAGE_BITS: u32 = 1 << 20;

/// A message that is to be sent. Its words are made up, unless a [`Driver`](crate::Driver) sets them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message {
    /// The source's own name for it, which comes back in its [`Delivery`].
    pub id: u64,
    pub source: u32,
    pub destination: u32,
    /// Of 32 bits. At least one.
    pub words: u32,
    /// The cycle from which its latency counts. It may lie in the past.
    pub created: u64,
}

impl Message {
    /// Refuses one of more than the `longest` number of bytes that the ports take.
    pub(crate) fn require_at_most(&self, longest: Option<u32>) -> Result<(), Error> {
        let bytes = u64::from(self.words) * size_of::<u32>() as u64;
        match longest.filter(|&longest| bytes > u64::from(longest)) {
            None => Ok(()),
            Some(longest) => Err(Error::Misfit {
                needs: format!(
                    "a `ports.longest_message` above {longest} bytes: its message {} from node {} \
                     has {bytes}",
                    self.id, self.source
                ),
            }),
        }
    }

    /// Refuses one that a user's source or node has made wrongly.
    pub(crate) fn require_within(&self, nodes: u32, cycle: u64) -> Result<(), Error> {
        let needs = if self.source.max(self.destination) >= nodes {
            format!("more than the machine's {nodes} nodes")
        } else if self.words == 0 {
            "at least one word".into()
        } else if self.created > cycle {
            format!("a time of creation no later than the present cycle, {cycle}")
        } else {
            return Ok(());
        };
        let Self {
            id,
            source,
            destination,
            ..
        } = self;
        let needs =
            format!("{needs}: see its message {id}, from node {source} to node {destination}");
        Err(Error::Misfit { needs })
    }
}

/// One word that a node has taken from the network.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Beat {
    pub node: u32,
    pub source: u32,
    pub user: u32,
    pub data: u32,
    pub last: bool,
}

/// A message that has arrived whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Delivery {
    /// Its [`Message::id`]. Built-in traffic uses a trace's ids, or else counts from 0.
    pub id: u64,
    /// It is the answer to the message with this id.
    pub is_reply: bool,
    pub source: u32,
    pub destination: u32,
    pub created: u64,
    /// The cycle in which its first word was offered to the network.
    pub offered: u64,
    /// The cycle in which its last word was taken from the network.
    pub arrived: u64,
}
