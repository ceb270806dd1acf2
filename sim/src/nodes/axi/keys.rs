//! The keys of the traffic that the host's AXI4 managers make.

use super::transactions::Transactions;
use crate::keys::SEED;
use ocube_config::{Key, Kind, Result, Settings};
use ocube_hw::axi::{MAX_BURST, PAGE_BYTES, keys as bridge};

static COUNT: Key = Key::new("traffic.transactions.count", Kind::Whole).or("100");
static READS: Key = Key::new("traffic.transactions.reads", Kind::Fraction).or("0.5");
static BEATS: Key = Key::new("traffic.transactions.beats", Kind::Whole).or("16");
static OUTSTANDING: Key = Key::new("traffic.transactions.outstanding", Kind::Whole).or("8");
static MIXED: Key = Key::new("traffic.transactions.mixed", Kind::Flag).or("false");
static STALLS: Key = Key::new("traffic.transactions.stalls", Kind::Fraction).or("0");

pub const KEYS: &[&Key] = &[&COUNT, &READS, &BEATS, &OUTSTANDING, &MIXED, &STALLS, &SEED];

const MAX_STALLS: f64 = 0.99;

pub fn read(settings: &mut Settings) -> Result<Transactions> {
    let axi = bridge::read(settings)?;
    if axi.longest_burst < settings.count(&BEATS) {
        settings.imply(&BEATS, axi.longest_burst)?;
    }
    let (beats, is_mixed) = (
        settings.within(&BEATS, 1..=MAX_BURST)?,
        settings.flag(&MIXED),
    );
    let in_a_page = PAGE_BYTES as u32 * u8::BITS / axi.data_bits;
    if !is_mixed && beats > in_a_page {
        let expected = format!("at most {in_a_page}, since a burst cannot cross 4 KiB");
        return Err(settings.refuse(&BEATS, &expected));
    }
    if !is_mixed && beats > axi.longest_burst {
        let expected = format!(
            "at most {}, which is `axi.longest_burst`",
            axi.longest_burst
        );
        return Err(settings.refuse(&BEATS, &expected));
    }
    let stalls = settings.number(&STALLS);
    if stalls > MAX_STALLS {
        return Err(settings.refuse(&STALLS, &format!("at most {MAX_STALLS}")));
    }
    Ok(Transactions {
        regions: axi
            .map
            .regions(axi.address_bits, settings.count(&crate::keys::NODES)),
        axi,
        count: settings.within(&COUNT, 1..=1_000_000_000)?,
        reads: settings.number(&READS),
        beats,
        outstanding: settings.within(&OUTSTANDING, 1..=256)?,
        is_mixed,
        stalls,
    })
}
