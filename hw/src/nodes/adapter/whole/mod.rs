//! The stages that make messages arrive whole and in order.
//!
//! A sender stores each message before any of it leaves. That is enough on a network that neither
//! interleaves nor reorders such messages. On any other, a message is three:
//!
//! | Message | Tag | Data |
//! | --- | --- | --- |
//! | Request, to the receiver | [`REQUEST`] | The length above the user's tag |
//! | Grant, back to the sender | [`GRANT`] and a slot of the receiver's RAM | Nothing |
//! | Data | That slot | The message |
//!
//! A sender has one request open at a time, and a receiver hands its slots to the user in the order in
//! which it granted them, so messages keep their order. Everything that arrives has a place waiting
//! for it. A receiver therefore never holds the network up, and grants cannot be blocked by data.

mod envelope;
mod envelope_queue;
mod inbox;
mod message_ram;
mod outbox;
mod requester;

pub(super) use envelope::{EnvelopeIn, EnvelopeOut};
pub(super) use inbox::Inbox;
pub(super) use outbox::Outbox;
pub(super) use requester::Requester;

/// With four, some can be granted and on their way while one is read.
const SLOT_BITS: u32 = 2;
const REQUEST: u32 = 1 << SLOT_BITS;
const GRANT: u32 = 2 << SLOT_BITS;
