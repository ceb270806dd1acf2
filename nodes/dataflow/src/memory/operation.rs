//! What a message asks for, which is in the lowest four bits of its tag.
//!
//! A reply is a continuation and a value. A request has an address as its third word.

use ocube_netlist::prelude::*;

codes! {
    Operation, decoded by OperationDecoder from 4 bits;
    Reply = 0 => is_reply,
    Load = 1 => is_load,
    Store = 2 => is_store,
    Clear = 3 => is_clear,
    Read = 4 => is_read,
    Write = 5 => is_write,
    Take = 6 => is_take,
    Put = 7 => is_put,
    /// It is for the node, which has the frames.
    Frame = 8 => is_frame,
    ;
    gets = is_read | is_take,
    fills = is_write | is_put,
}

impl Operation {
    /// Each at the index of its code, with its name.
    pub const ALL: [(Self, &str); 9] = [
        (Self::Reply, "reply"),
        (Self::Load, "load"),
        (Self::Store, "store"),
        (Self::Clear, "clear"),
        (Self::Read, "read"),
        (Self::Write, "write"),
        (Self::Take, "take"),
        (Self::Put, "put"),
        (Self::Frame, "frame"),
    ];

    pub fn of_tag(tag: u32) -> Self {
        Self::ALL[tag as usize % 16].0
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}
