//! The bridges' messages. A transfer is what crosses a stream port in one cycle.
//!
//! A request, in class 0, starts with a header of a control word and one or two words of address.
//!
//! | | From the highest bit |
//! | --- | --- |
//! | Tag | pulled (1), write (1), `burst` (2), slot (4), `len` (8) |
//! | Control word | `id` (16), 0, `qos` (4), `prot` (3), `cache` (4), `lock` (1), `size` (3) |
//!
//! Write data are a transfer of strobes before every eight transfers of data. They follow the
//! header if the network delivers all that in one piece. Otherwise the write is pulled: its
//! subordinate's bridge makes room and sends a grant, which the data answer in class 1.
//!
//! In class 1 each message fits one packet, so none can be interleaved with another. Its tag has a
//! code in bits 15 to 13, and the receiver's slot in the lowest bits. Above the slot, data have
//! their offset in the burst, and the response to a write has `bresp` in bits 5 and 4.

/// The codes below this are read data, and give their `rresp`.
pub const WRITE_DATA: u32 = 4;
pub const GRANT: u32 = 5;
pub const WRITE_RESPONSE: u32 = 6;

/// The bits of a tag below its code.
pub const PLACE_BITS: u32 = 13;

/// One transfer holds the strobes of this many.
pub const STROBE_GROUP: u32 = 8;

pub const SLVERR: u32 = 2;
pub const DECERR: u32 = 3;
