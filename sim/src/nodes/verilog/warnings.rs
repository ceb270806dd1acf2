//! What a run did that the user's module had no port to learn of.

use super::tiles::Tiles;
use crate::measure::matcher::Disorder;
use ocube_engine::Engine;
use ocube_hw::Pinout;
use ocube_hw::packet::TAG_BITS;

pub(super) const HANDSHAKES: &str = "to arrive whole on this network, each message waits for a \
    request and a grant of one word each, which the figures count as messages too";

const CURE: &str = "or set `ports.whole_messages: true`";

/// `deaf` is the first tile that was sent a word in this class, if the module cannot receive any.
pub(super) fn of_class(
    pinout: &Pinout,
    class: u32,
    disorder: Disorder,
    deaf: Option<u32>,
) -> Vec<String> {
    let [valid, source, user] =
        ["tvalid", "tid", "tuser"].map(|wire| Pinout::role("s", class, wire));
    if !pinout.has(&valid) {
        let warning = |node| {
            format!("messages to node {node} were thrown away, since the module has no `{valid}`")
        };
        return Vec::from_iter(deaf.map(warning));
    }
    let user_bits = pinout.width(&user).unwrap_or(0);
    let interleaved = disorder
        .interleaved
        .filter(|_| !pinout.has(&source))
        .map(|node| {
            format!(
                "words of messages from different sources were interleaved at node {node}, and the \
             module cannot tell them apart; give it `{source}`, {CURE}"
            )
        });
    let packets = disorder
        .packets
        .filter(|_| user_bits <= TAG_BITS)
        .map(|node| {
            format!(
                "the packets of a message reached node {node} out of order, and the module cannot \
             tell; read their numbers in `{user}[23:16]`, {CURE}"
            )
        });
    let messages = disorder.messages.filter(|_| user_bits == 0).map(|node| {
        format!(
            "a message overtook another from the same source to node {node}, and the module \
             cannot tell; if their order matters, tag them with `tuser`, {CURE}"
        )
    });
    [interleaved, packets, messages]
        .into_iter()
        .flatten()
        .collect()
}

pub(super) fn of_console(tiles: &Tiles, engine: &dyn Engine) -> Option<String> {
    let node = *tiles.with(engine, "has_lost_byte", true).first()?;
    Some(format!(
        "node {node} printed while the console was busy, so bytes were lost; give the module \
         `console_ready`, and wait for it"
    ))
}
