//! The interface of a node.

use super::socket::{Site, Socket};
use crate::Error;
use std::fmt::Debug;

/// The hardware behind each router's stream ports. [`NodeKind::Custom`](crate::NodeKind::Custom)
/// takes one.
pub trait Node: Debug + Send + Sync {
    /// Refuses a network that lacks what it needs.
    fn validate(&self, _site: &Site) -> Result<(), Error> {
        Ok(())
    }

    /// Adds its blocks and joins them to the socket.
    fn build(&self, socket: &mut Socket) -> Result<(), Error>;

    /// The bytes of RAM in one node, so that a machine that cannot fit is refused at once.
    fn memory_bytes(&self) -> u64 {
        0
    }

    /// What waves show of it unless the user chooses: the names of blocks, each with a signal's path.
    fn usual_signals(&self) -> &[(&str, &str)] {
        &[]
    }

    /// The words that it gives or takes at once, where a flit has room for `flit_words`.
    #[doc(hidden)]
    fn beat_words(&self, _flit_words: u32) -> u32 {
        1
    }
}

/// No hardware: the routers' stream ports are the machine's.
#[derive(Debug)]
pub(crate) struct Bare;

impl Node for Bare {
    fn beat_words(&self, flit_words: u32) -> u32 {
        flit_words
    }

    fn build(&self, _socket: &mut Socket) -> Result<(), Error> {
        Ok(())
    }
}
