//! What the managers ask for, drawn at random.

use super::burst::{Burst, Command, FIXED, INCR, WRAP};
use ocube_hw::axi::{Axi, DECERR, PAGE_BYTES, Region, SLVERR};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

/// FIXED, WRAP and exclusive bursts have at most so many beats.
const SHORT_BEATS: u32 = 16;

/// An exclusive access has at most so many bytes.
const EXCLUSIVE_BYTES: u32 = 128;

/// Managers use so few IDs that transactions often share one.
const IDS: u32 = 4;

#[derive(Debug)]
pub struct Transactions {
    pub axi: Axi,
    /// Ascending.
    pub regions: Vec<Region>,
    /// For each manager.
    pub count: u32,
    pub reads: f64,
    pub beats: u32,
    pub outstanding: u32,
    /// Every kind of burst and response, with up to `beats`. Otherwise all are full INCR bursts.
    pub is_mixed: bool,
    pub stalls: f64,
}

impl Transactions {
    pub fn draw(&self, manager: u32, is_write: bool, random: &mut Pcg64Mcg) -> Burst {
        let bus_bytes = self.axi.data_bits / u8::BITS;
        let mut command = match self.is_mixed {
            true => self.mixed_command(bus_bytes.ilog2(), random),
            false => {
                let spare = PAGE_BYTES as u32 / bus_bytes - self.beats;
                Command {
                    address: (random.random_range(0..=spare) * bus_bytes).into(),
                    len: self.beats - 1,
                    size: bus_bytes.ilog2(),
                    burst: INCR,
                    ..Command::default()
                }
            }
        };
        // The lowest and the highest IDs, so that every bit is used.
        command.id =
            random.random_range(0..IDS).wrapping_sub(IDS / 2) & ((1 << self.axi.id_bits) - 1);
        command.address += self.page(random);
        let after = self
            .regions
            .partition_point(|it| it.base <= command.address);
        let target = match self.regions[..after]
            .last()
            .filter(|it| command.address <= it.last)
        {
            None => Err(DECERR),
            Some(_) if command.len >= self.axi.longest_burst => Err(SLVERR),
            Some(region) => Ok(region.node),
        };
        Burst {
            manager,
            is_write,
            command,
            target,
            seed: random.random(),
            has_holes: self.is_mixed && random.random_ratio(1, 4),
            has_errors: self.is_mixed && random.random_ratio(1, 8),
            bus_bytes,
        }
    }

    /// In a mix, some are at a region's edge or just outside it.
    fn page(&self, random: &mut Pcg64Mcg) -> u64 {
        let Region { base, last, .. } = self.regions[random.random_range(0..self.regions.len())];
        let edges = [
            base,
            last,
            base.wrapping_sub(1),
            last.wrapping_add(1),
            random.random(),
        ];
        let address = match self.is_mixed && random.random_ratio(1, 4) {
            true => edges[random.random_range(0..edges.len())],
            false => random.random_range(base..=last),
        };
        address & (u64::MAX >> (u64::BITS - self.axi.address_bits)) & !(PAGE_BYTES - 1)
    }

    /// Any that AXI4 allows, with an address in the first page.
    fn mixed_command(&self, widest: u32, random: &mut Pcg64Mcg) -> Command {
        let size = match random.random() {
            true => widest,
            false => random.random_range(0..=widest),
        };
        let (page, short) = (PAGE_BYTES as u32, self.beats.min(SHORT_BEATS));
        let (burst, lock, beats) = match random.random_range(0..8) {
            0 => (FIXED, 0, random.random_range(1..=short)),
            1 if short > 1 => (WRAP, 0, 1 << random.random_range(1..=short.ilog2())),
            2 => (
                INCR,
                1,
                1 << random.random_range(0..=short.min(EXCLUSIVE_BYTES >> size).ilog2()),
            ),
            3 => (INCR, 0, self.beats.min(page >> size)),
            4 => (INCR, 0, 1),
            _ => (
                INCR,
                0,
                random.random_range(1..=self.beats.min(page >> size)),
            ),
        };
        let address = match (burst, lock) {
            (WRAP, _) => random.random_range(0..page) >> size << size,
            (_, 1) => random.random_range(0..page) & !((beats << size) - 1),
            _ => random.random_range(0..page - ((beats - 1) << size)),
        };
        Command {
            id: 0,
            address: address.into(),
            len: beats - 1,
            size,
            burst,
            lock,
            cache: random.random_range(0..16),
            prot: random.random_range(0..8),
            qos: random.random_range(0..16),
        }
    }
}
