//! What runs on one node of an ocube machine: objects, their messages, their moves and the
//! garbage collector, and the programs that they run. It meets the machine only through
//! [`Platform`], and allocates only as it starts.
//!
//! This crate serves `ocube-sim` and has no stable interface.

#![no_std]

extern crate alloc;

mod arena;
mod collector;
mod event;
pub mod firmware;
mod heap;
mod id;
mod letters;
mod line;
mod location;
mod mailbox;
mod migration;
mod notices;
mod packet;
mod placement;
mod platform;
mod policies;
mod random;
mod runtime;
mod safeguard;
mod scheduler;
mod settings;
pub mod simula;
mod stochastic;
mod storage;
mod survival;
mod transport;
mod turn;

pub use event::{Event, Purpose, Resource, Round, Stage, Stint};
pub use heap::{Activity, ObjectView};
pub use id::{Id, Node};
pub use mailbox::{Envelope, Letter, REPLY};
pub use packet::{Errand, MAX_PACKET_WORDS, MIN_PACKET_WORDS, account_of, errand_of, is_part};
pub use placement::ESTIMATE_UNIT;
pub use platform::{Account, BLOCK_WORDS, Class, Command, Platform, Work};
pub use policies::{Balance, Locality, Locate, MAX_HOMES, MAX_REPORTS, Policies};
pub use random::{Chance, Spread};
pub use runtime::{Progress, Runtime};
pub use safeguard::Safeguard;
pub use settings::{Limits, MAX_OBJECTS, Response, Schedule, Settings};
pub use stochastic::{Behaviour, Stochastic};
pub use storage::StoredView;
pub use survival::{Loss, Recovery, Survival};
pub use turn::{Program, Refusal, Turn};
