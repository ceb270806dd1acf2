//! The generators' keys.

use super::Generator;
use ocube_config::{Key, Kind, Settings};

static MESSAGES: Key = Key::new("generator.messages", Kind::Whole).or("120");
static WORDS: Key = Key::new("generator.words", Kind::Whole).or("15");

pub const KEYS: &[&Key] = &[&MESSAGES, &WORDS];

pub fn read(settings: &Settings) -> Generator {
    Generator::new(settings.count(&MESSAGES), settings.count(&WORDS))
}
