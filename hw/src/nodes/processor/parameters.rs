//! What a processor has: its memory, its program and its disk.

use crate::error::require;
use crate::nodes::shared_memory::MulticoreKinds;
use crate::{Error, Shared, Site, Socket};
use ocube_netlist::KindId;
use std::fmt::Debug;
use std::sync::Arc;

/// Hardware that takes the place of a processor's DMA engines, and so has its stream ports.
pub trait Coprocessor: Debug + Send + Sync {
    /// Refuses a network or a processor that lacks what it needs.
    fn validate(&self, site: &Site, processor: &Processor) -> Result<(), Error>;

    /// Adds a block to every node and joins its streams. The processor is then joined to these fields:
    ///
    /// - `device`, a [`DevicePort`](crate::cells::DevicePort), for the words from `0xF000_0080`;
    /// - `words`, a `Vec` of 32-bit outputs, which loads from those words give;
    /// - `memory`, a `Vec` of [`MemoryPort`](crate::cells::MemoryPort), the first with priority.
    fn build(&self, socket: &mut Socket, processor: &Processor) -> Result<KindId, Error>;

    /// The bytes at the end of the processor's memory that a program must leave to it.
    fn reserved_bytes(&self) -> u32 {
        0
    }

    /// As [`Node::usual_signals`](crate::Node::usual_signals).
    fn usual_signals(&self) -> &[(&str, &str)] {
        &[]
    }

    /// The bytes of its own RAM, as [`Node::memory_bytes`](crate::Node::memory_bytes) counts them.
    fn memory_bytes(&self, _processor: &Processor) -> u64 {
        0
    }
}

/// Gives a processor 1 to 16 cores, and the memory that they share.
pub trait Multicore: Debug + Send + Sync {
    /// On each node.
    fn cores(&self) -> u32;

    /// Adds two kinds of block around those of a [`Blueprint`](crate::multicore::Blueprint), and
    /// joins them to each other. ocube joins their `pins`.
    fn build(&self, socket: &mut Socket, processor: &Processor) -> Result<MulticoreKinds, Error>;

    /// As [`Node::usual_signals`](crate::Node::usual_signals).
    fn usual_signals(&self) -> &[(&str, &str)];

    /// The bytes of RAM in one node, beyond the processor's memory.
    fn memory_bytes(&self) -> u64;
}

/// An RV32IM core with private memory, which holds the same program on every node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Processor {
    /// In bytes: a power of two from 4 KiB to 16 MiB.
    pub memory: u32,
    /// The first words of memory at power-on. The rest are zero, and a reset changes neither.
    pub image: Arc<[u32]>,
    /// The bytes from address 0 that hold only code and constants.
    pub read_only: u32,
    /// The address of the first instruction.
    pub entry: u32,
    /// Without it the core is RV32I.
    pub multiplies: bool,
    /// A power of two. The nodes whose addresses are its multiples have ports for disks.
    pub disk_every: Option<u32>,
    /// Without one, it has DMA engines.
    pub coprocessor: Option<Shared<dyn Coprocessor>>,
    /// Without one, it has one core.
    pub multicore: Option<Shared<dyn Multicore>>,
    /// With this it has a guard of its code and stack, which also bars loads from so many first bytes.
    #[doc(hidden)]
    pub guard: Option<u32>,
    /// It has the inputs by which a debugger holds the core and moves its program counter.
    #[doc(hidden)]
    pub has_debug_port: bool,
    /// The ELF file of the image, from which messages name functions and lines.
    #[doc(hidden)]
    pub file: Arc<[u8]>,
}

impl Processor {
    #[doc(hidden)]
    pub const MEMORY: std::ops::RangeInclusive<u32> = 1 << 12..=1 << 24;

    /// One with no program.
    pub fn new(memory: u32) -> Self {
        Self {
            memory,
            image: Arc::default(),
            read_only: 0,
            entry: 0,
            multiplies: true,
            disk_every: None,
            coprocessor: None,
            multicore: None,
            guard: None,
            has_debug_port: false,
            file: Arc::default(),
        }
    }

    pub(super) fn validate_memory(&self) -> Result<(), Error> {
        let (memory, entry) = (self.memory, self.entry);
        let is_size = memory.is_power_of_two() && Self::MEMORY.contains(&memory);
        require(
            is_size,
            "memory",
            memory,
            "a power of two from 4 KiB to 16 MiB",
        )?;
        let needed = 4 * self.image.len();
        let room = format_args!("at least the {needed} bytes of the program");
        require(needed <= memory as usize, "memory", memory, room)?;
        let every = self.disk_every.unwrap_or(1);
        require(
            every.is_power_of_two(),
            "disk_every",
            every,
            "a power of two",
        )?;
        let is_word = entry.is_multiple_of(4) && entry < memory;
        require(is_word, "entry", entry, "the address of a word of memory")
    }
}
