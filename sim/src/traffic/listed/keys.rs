//! The keys of a trace.

use super::{Listing, csv};
use crate::keys;
use ocube_config::{Diagnostic, Key, Result, Settings};
use ocube_hw::Network;
use std::path::Path;

pub const KEYS: &[&Key] = &[
    &keys::FILE,
    &keys::REPLY_BITS,
    &keys::STALL_FRACTION,
    &keys::STALL_NODES,
    &keys::STALL_FROM,
    &keys::SEED,
];

pub fn read(
    settings: &mut Settings,
    path: &Path,
    network: &Network,
    clock_hz: f64,
) -> Result<Listing> {
    let mut warnings = Vec::new();
    let listing = csv::read(path, network, clock_hz, &mut warnings)?;
    settings.warn(warnings);
    // So the machine that made an export also replays it.
    if listing.has_replies() && settings.is_set(&keys::REPLY_BITS) {
        let title = "`traffic.reply_bits` has no effect with this trace";
        let place = settings.place(&keys::REPLY_BITS);
        settings.warn([Diagnostic::bad_input(title).at(place, "the trace has its own replies")]);
        settings.forget(&keys::REPLY_BITS);
    }
    Ok(listing)
}
