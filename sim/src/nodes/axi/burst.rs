//! One transaction. Its data, strobes and responses follow from its seed, so both ends know them.

use ocube_hw::axi::SLVERR;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub const FIXED: u32 = 0;
pub const INCR: u32 = 1;
pub const WRAP: u32 = 2;

const OKAY: u32 = 0;
const EXOKAY: u32 = 1;

/// What an address channel carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Command {
    pub id: u32,
    pub address: u64,
    pub len: u32,
    pub size: u32,
    pub burst: u32,
    pub lock: u32,
    pub cache: u32,
    pub prot: u32,
    pub qos: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Burst {
    pub manager: u32,
    pub is_write: bool,
    pub command: Command,
    /// The node of its subordinate, or else the response with which the bridge must refuse it.
    pub target: Result<u32, u32>,
    pub seed: u64,
    /// Some of its strobes are low.
    pub has_holes: bool,
    /// Its subordinate answers some of it with SLVERR.
    pub has_errors: bool,
    pub bus_bytes: u32,
}

impl Burst {
    pub fn data(&self, beat: u32, word: u32) -> u32 {
        match self.target {
            Err(_) if !self.is_write => 0,
            _ => self.hash(beat, word) as u32,
        }
    }

    /// Only the byte lanes of the beat's address can be high.
    pub fn strobes(&self, beat: u32, word: u32) -> u32 {
        let (address, bus) = (self.address_of(beat), u64::from(self.bus_bytes));
        let lanes = address % bus..=(address | ((1 << self.command.size) - 1)) % bus;
        let is_lane = |byte: &u32| lanes.contains(&u64::from(4 * word + byte));
        let all = (0..4).filter(is_lane).fold(0, |all, byte| all | 1 << byte);
        match self.has_holes {
            true => all & (self.hash(beat, word) >> 32) as u32,
            false => all,
        }
    }

    /// Of a beat that is read. A write has that of its first beat.
    pub fn resp(&self, beat: u32) -> u32 {
        match self.target {
            Err(refusal) => refusal,
            Ok(_) if self.has_errors && self.hash(beat, 0) >> 63 == 1 => SLVERR,
            Ok(_) if self.command.lock == 1 => EXOKAY,
            Ok(_) => OKAY,
        }
    }

    pub fn describe(&self) -> String {
        let (manager, address) = (self.manager, self.command.address);
        format!("node {manager}'s {} at {address:#x}", noun(self.is_write))
    }

    fn address_of(&self, beat: u32) -> u64 {
        let Command {
            address,
            len,
            size,
            burst,
            ..
        } = self.command;
        let stepped = (address >> size).wrapping_add(beat.into()) << size;
        let window = (u64::from(len + 1) << size) - 1;
        match burst {
            _ if burst == FIXED || beat == 0 => address,
            WRAP => address & !window | stepped & window,
            _ => stepped,
        }
    }

    fn hash(&self, beat: u32, word: u32) -> u64 {
        xxh3_64_with_seed([beat, word].map(u32::to_le_bytes).as_flattened(), self.seed)
    }
}

pub fn noun(is_write: bool) -> &'static str {
    if is_write { "write" } else { "read" }
}
