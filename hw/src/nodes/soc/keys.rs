//! The keys that fit bare nodes' stream ports to an SoC.

use super::StreamPorts;
use crate::adapter::Shape;
use crate::adapter::keys::{LONGEST_MESSAGE, WHOLE_MESSAGES, delivery};
use ocube_config::{Key, Kind, Settings};

pub static DATA_BITS: Key = Key::new("ports.data_bits", Kind::Whole).or("32").quiet();
pub static KEEP: Key = Key::new("ports.keep", Kind::Flag).or("true").quiet();
pub static CLOCK_CROSSING: Key = Key::new("ports.clock_crossing", Kind::Flag)
    .or("false")
    .quiet();

pub const KEYS: &[&Key] = &[
    &DATA_BITS,
    &KEEP,
    &WHOLE_MESSAGES,
    &LONGEST_MESSAGE,
    &CLOCK_CROSSING,
];

/// `None` unless the user has set one of the keys, and it has an effect.
pub fn read(settings: &Settings) -> Option<StreamPorts> {
    let is_asked = KEYS.iter().any(|key| settings.is_users(key));
    (is_asked && settings.has_effect(&DATA_BITS)).then(|| StreamPorts {
        shape: Shape {
            data_bits: settings.count(&DATA_BITS),
            keep: settings.flag(&KEEP),
            last: true,
            delivery: delivery(settings),
        },
        crosses_clocks: settings.flag(&CLOCK_CROSSING),
    })
}
