//! The keys that say how messages arrive.

use super::Delivery;
use ocube_config::{Key, Kind, Settings};

pub static WHOLE_MESSAGES: Key = Key::new("ports.whole_messages", Kind::Flag).quiet();
pub static LONGEST_MESSAGE: Key = Key::new("ports.longest_message", Kind::Bytes).quiet();

pub fn delivery(settings: &Settings) -> Delivery {
    let given = |key| settings.is_set(key).then_some(key);
    Delivery {
        whole: given(&WHOLE_MESSAGES).map(|key| settings.flag(key)),
        longest_bytes: given(&LONGEST_MESSAGE).map(|key| settings.count(key)),
    }
}
