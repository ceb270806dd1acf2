//! The interfaces of traffic and of the host's side of a node.

use crate::measure::theory::Demand;
use crate::ports::Ports;
use crate::{Beat, Delivery, Ending, Error, Message, Observer, Report};
use ocube_engine::Engine;
use ocube_hw::Machine;
use ocube_netlist::SignalId;
use std::fmt::Debug;
use std::ops::Range;

/// What runs on a machine, with its parameters. [`Traffic::Custom`](crate::Traffic::Custom) takes
/// one.
pub trait Workload: Debug + Send + Sync {
    fn profile(&self) -> Profile {
        Profile::default()
    }

    /// Begins one run. The same setup must give the same run.
    fn start<'a>(&'a self, setup: Setup<'a>) -> Result<Running<'a>, Error>;
}

/// What is known of a workload before it starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// Another seed gives other messages.
    pub has_seed: bool,
    /// Messages are created whether or not the network keeps up, so it can saturate. The source
    /// must then give its [`Source::word_rate`], and a window that ends.
    pub is_open_loop: bool,
    /// The source sends in the second class too.
    pub has_replies: bool,
    /// Advice for a window in which nothing was created, such as "raise `traffic.load`".
    pub to_send_more: Option<&'static str>,
}

/// What a workload starts on.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Setup<'a> {
    pub machine: &'a Machine,
    pub seed: u64,
    pub clock_hz: f64,
}

impl Setup<'_> {
    /// Refuses a machine whose stream ports the host cannot drive.
    pub fn require_ports(&self) -> Result<(), Error> {
        match self.machine.node_port(0) {
            None => Ok(()),
            Some(_) => Err(Error::Misfit {
                needs: "ports on the nodes, not processors or other hardware".into(),
            }),
        }
    }
}

/// A workload during one run.
#[non_exhaustive]
pub enum Running<'a> {
    /// Traffic for nodes that are bare ports.
    Source(Box<dyn Source + 'a>),
    /// The host's side of nodes, which decide themselves what to send and when to receive.
    Driver(Box<dyn Driver + 'a>),
}

/// Decides which messages are created, and when. Times are cycles.
///
/// The run offers each message on its node's stream port, checks it on arrival and measures it.
pub trait Source {
    /// The earliest cycle in which there may be more to do, as far as is known now. The run ends
    /// when this is `None` and every message has arrived.
    fn next_due(&self) -> Option<u64>;

    /// The next message that exists by `cycle`. It is asked in each cycle until it gives `None`.
    fn create(&mut self, _cycle: u64) -> Result<Option<Message>, Error> {
        Ok(None)
    }

    /// Likewise in the second class, after [`Self::create`].
    fn create_reply(&mut self) -> Option<Message> {
        None
    }

    /// The network has taken all of a message from `node`, which is free to go on.
    fn handed_over(&mut self, _node: u32, _cycle: u64) {}

    /// A message has arrived whole. One that depends on it can be created from the next cycle on.
    fn delivered(&mut self, _delivery: &Delivery) {}

    /// What it has not done, if that is a fault: a message that it still waits for, say. It is asked
    /// when the run has drained or reached its limit, and makes the outcome `unfinished`.
    fn unfinished(&self) -> Option<String> {
        None
    }

    /// The cycles that are measured. By default, all of them.
    fn window(&self) -> Range<u64> {
        0..u64::MAX
    }

    /// In an open loop, the payload words that `node` creates in a cycle, on average. By default,
    /// none.
    fn word_rate(&self, _node: u32) -> f64 {
        0.0
    }

    /// The share of its work that is done, from 0 to 1.
    fn progress(&self, _cycle: u64) -> f64 {
        0.0
    }

    /// Adds its own [`Report::figures`] and warnings.
    fn add_to(&self, _report: &mut Report) {}

    /// Does what it can of the work for `cycle`, while the engine is busy with the edge before it.
    #[doc(hidden)]
    fn prepare(&mut self, _cycle: u64) {}

    /// The distribution from which messages are drawn, if they are.
    #[doc(hidden)]
    fn demand(&self) -> Option<Demand<'_>> {
        None
    }

    /// The payload that was due in the window, and that sources gave up sending.
    #[doc(hidden)]
    fn abandoned_words(&self) -> u64 {
        0
    }
}

/// The host's side of a kind of node: it serves and watches the nodes, and ends the run.
///
/// Where nodes are hardware, the run finds their messages on their ports, and [`Source::create`]
/// is not asked.
pub trait Driver: Source {
    /// Starts each cycle. An ending stops the run at once.
    fn act(&mut self, controls: Controls) -> Result<Option<Ending>, Error>;

    /// The run ends now and is in order, even with messages on their way.
    fn is_over(&self) -> bool {
        false
    }

    /// The run has ended, for whatever reason, and [`Source::add_to`] comes next.
    fn conclude(&mut self, _engine: &dyn Engine) {}

    /// The one-bit outputs whose changes it must see, if it gives an [`Self::idle_until`].
    fn wakers(&self) -> Vec<SignalId> {
        Vec::new()
    }

    /// The first cycle in which it must act again, unless one of those changes or a word moves.
    /// Until then the run may clock the machine without it, which is faster.
    fn idle_until(&self) -> u64 {
        0
    }

    /// A node's hardware has begun a message.
    fn sent(&mut self, _message: &Message, _first_word: u32) {}

    /// A word has come out of the network. Class 0 is requests, and class 1 replies.
    fn heard(&mut self, _class: usize, _beat: Beat, _cycle: u64) {}

    /// As [`Source::handed_over`], in the second class.
    fn reply_handed_over(&mut self, _node: u32, _cycle: u64) {}
}

/// What a [`Driver`] can see and do in one cycle.
pub struct Controls<'a> {
    pub cycle: u64,
    pub engine: &'a mut dyn Engine,
    pub observer: &'a mut dyn Observer,
    pub(crate) ports: &'a mut [Ports],
    /// Some link was sending in the last cycle.
    pub(crate) are_links_busy: bool,
    /// What the watchdog has found in this cycle.
    pub(crate) ending: Option<&'a mut Ending>,
}

impl Controls<'_> {
    /// Gives the words of the message `id`, before it is created.
    pub fn set_words(&mut self, class: usize, id: u64, words: Vec<u32>) {
        *self.ports[class].scoreboard.contents(id) = words;
    }

    /// Whether a node that is a bare port takes what arrives. At first all do.
    pub fn set_open(&mut self, class: usize, node: u32, is_open: bool) {
        (self.ports[class].receivers).set_open(self.engine, node, is_open);
    }
}

impl<'a> Running<'a> {
    pub(crate) fn source(&self) -> &(dyn Source + 'a) {
        match self {
            Self::Source(source) => &**source,
            Self::Driver(driver) => &**driver,
        }
    }

    pub(crate) fn source_mut(&mut self) -> &mut (dyn Source + 'a) {
        match self {
            Self::Source(source) => &mut **source,
            Self::Driver(driver) => &mut **driver,
        }
    }

    pub(crate) fn driver(&mut self) -> Option<&mut (dyn Driver + 'a)> {
        match self {
            Self::Source(_) => None,
            Self::Driver(driver) => Some(&mut **driver),
        }
    }
}
