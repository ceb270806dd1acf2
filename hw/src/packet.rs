//! The packet format: two header words, then a fixed number of payload words.
//!
//! | Word | Bits 31 to 0 |
//! | --- | --- |
//! | route | source (16), destination (16) |
//! | label | ends the message (1), payload words in use less one (7), packet number (8), tag (16) |
//!
//! On a mesh or torus that routes without tables, the destination is its row above its column.

pub const WORD_BITS: u32 = 32;
pub const HEADER_WORDS: u32 = 2;
pub const ADDRESS_BITS: u32 = 16;
pub const TAG_BITS: u32 = 16;
pub const NUMBER_BITS: u32 = 8;
pub const LENGTH_BITS: u32 = 7;
