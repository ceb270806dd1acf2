//! The keys of the two nodes, and what both need of the network.

use ocube_config::{Diagnostic, Key, Kind, Result, Settings};
use ocube_hw::{Error, Site, require};
use ocube_sim::keys::{CLASSES, CLOCK, LINK_WIDTH, PACKET_BITS, SOURCE_QUEUE, SWITCHING};

pub static FRAMES: Key = Key::new("node.frames", Kind::Whole).or("1024");
pub static DEFERRED: Key = Key::new("node.deferred", Kind::Whole).or("1024");

pub static TOKENS: Key = Key::new("node.tokens", Kind::Whole).or("4096");

/// The most frames, tokens or deferred reads that a node can hold.
const MOST_PLACES: u32 = 1 << 17;
/// The words of a request.
const LONGEST_MESSAGE: u32 = 3;

pub fn places(settings: &Settings, key: &Key) -> Result<u32> {
    settings.within(key, 1..=MOST_PLACES)
}

/// The thesis's links would take 320 cycles over each message.
pub fn imply_network(settings: &mut Settings) -> Result<()> {
    settings.imply(&CLOCK, "25 MHz")?;
    settings.imply(&LINK_WIDTH, 32)?;
    settings.imply(&SWITCHING, "cut-through")?;
    settings.imply(&PACKET_BITS, 32 * LONGEST_MESSAGE)?;
    settings.imply(&SOURCE_QUEUE, 2)?;
    settings.imply(&CLASSES, 2)?;
    if settings.count(&CLASSES) == 1 {
        let title = "requests and replies share one class, so they can deadlock";
        let label = "a memory unit takes no request while its reply waits";
        settings.warn([Diagnostic::bad_input(title).at(settings.place(&CLASSES), label)]);
    }
    Ok(())
}

/// A receiver has room for one message, so each must arrive in one piece.
pub fn require_whole_messages(site: &Site) -> std::result::Result<(), Error> {
    let packets = "a way of switching packets, since these nodes need each message in one piece";
    require(
        !site.contract.interleaves,
        SWITCHING.path,
        "`circuit`",
        packets,
    )?;
    let words = site.contract.packet_words.unwrap_or(LONGEST_MESSAGE);
    let room = format!(
        "at least {}, so that a request is one packet",
        32 * LONGEST_MESSAGE
    );
    require(words >= LONGEST_MESSAGE, PACKET_BITS.path, 32 * words, room)
}
