//! The S-cube's keys and defaults.

use super::sizes::Priority;
use crate::keys::{SOURCE_QUEUE, SWITCHING};
use ocube_config::{Key, Kind, Result, Settings};

/// The messages that a processor of the thesis's S-cube can queue.
const QUEUED_MESSAGES: u32 = 4;

pub static PRIORITY: Key = Key::new("network.priority", Kind::Word(&["length", "age"]))
    .or("length")
    .needs(&SWITCHING, &["circuit"]);

pub const KEYS: &[&Key] = &[&SWITCHING, &PRIORITY, &SOURCE_QUEUE];

pub fn settle(settings: &mut Settings) -> Result<()> {
    let fits = |settings: &Settings| settings.word(&SWITCHING) == "circuit";
    if !fits(settings) {
        settings.imply(&SWITCHING, "circuit")?;
    }
    if !fits(settings) {
        return Err(settings.refuse(&SWITCHING, "`circuit` with `network.router: circuit`"));
    }
    settings.imply(&SOURCE_QUEUE, QUEUED_MESSAGES)
}

/// The priority and the source queue.
pub(crate) fn read(settings: &Settings) -> (Priority, u32) {
    let priority = match settings.word(&PRIORITY) {
        "age" => Priority::Age,
        _ => Priority::Length,
    };
    (priority, settings.count(&SOURCE_QUEUE))
}
