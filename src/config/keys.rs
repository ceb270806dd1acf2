//! Every key of a machine. Reading, `--set`, suggestions, warnings and `show` follow this table.
//!
//! A new key or word needs a line here, one in `validate`, and a row in `docs/configuration.md`.

use super::quantity::{BIT_RATE, FREQUENCY};
use super::value::Kind;

pub struct Key {
    pub path: &'static str,
    pub kind: Kind,
    /// The value in the `ecube` preset.
    pub default: Option<&'static str>,
    /// The key that this one stands in for. The user may set only one of the two.
    pub replaces: Option<&'static Key>,
    /// The key has an effect only while another has one of these words.
    pub needs: Option<(&'static Key, &'static [&'static str])>,
}

const fn key(path: &'static str, kind: Kind) -> Key {
    Key {
        path,
        kind,
        default: None,
        replaces: None,
        needs: None,
    }
}

impl Key {
    const fn or(mut self, default: &'static str) -> Self {
        self.default = Some(default);
        self
    }

    const fn replaces(mut self, other: &'static Key) -> Self {
        self.replaces = Some(other);
        self
    }

    const fn needs(mut self, other: &'static Key, words: &'static [&'static str]) -> Self {
        self.needs = Some((other, words));
        self
    }
}

macro_rules! keys {
    ($($name:ident = $key:expr;)*) => {
        $(pub static $name: Key = $key;)*
        /// In the order in which `show` prints them.
        pub static ALL: &[&Key] = &[$(&$name),*];
    };
}

/// The patterns whose messages are drawn at random.
const DRAWN: &[&str] = &["locality", "uniform"];

keys! {
    TOPOLOGY = key("network.topology", Kind::Word(&["cube"])).or("cube");
    NODES = key("network.nodes", Kind::Whole).or("64");
    ROUTING = key("network.routing", Kind::Word(&["ordered", "adaptive"])).or("ordered");
    SWITCHING = key("network.switching", Kind::Word(&["store-forward"])).or("store-forward");
    LINK_RATE = key("network.link_rate", Kind::Rate(&BIT_RATE)).or("20 Mbit/s");
    CLOCK = key("network.clock", Kind::Rate(&FREQUENCY)).replaces(&LINK_RATE);
    LINK_WIDTH = key("network.link_width", Kind::Whole).or("1");
    PACKET_BITS = key("network.packet_bits", Kind::Whole).or("256");
    QUEUE = key("network.queue", Kind::Whole).or("4");
    INPUT_BUFFER = key("network.input_buffer", Kind::Whole).or("2");
    SOURCE_QUEUE = key("network.source_queue", Kind::Whole).or("0");
    VIRTUAL_CHANNELS = key("network.virtual_channels", Kind::Word(&["auto", "1"])).or("auto");

    NODE_KIND = key("node.kind", Kind::Word(&["port"])).or("port");

    PATTERN = key("traffic.pattern", Kind::Word(&["locality", "uniform", "trace"])).or("locality");
    ALPHA = key("traffic.alpha", Kind::Number).or("8").needs(&PATTERN, &["locality"]);
    BITS_MEAN = key("traffic.message_bits.mean", Kind::Bits).or("768").needs(&PATTERN, DRAWN);
    BITS_SD = key("traffic.message_bits.sd", Kind::Bits).or("256").needs(&PATTERN, DRAWN);
    INTERVAL_MEAN = key("traffic.interval.mean", Kind::Time).or("30 us").needs(&PATTERN, DRAWN);
    INTERVAL_SD = key("traffic.interval.sd", Kind::Time).or("15 us").needs(&PATTERN, DRAWN);
    FILE = key("traffic.file", Kind::File).needs(&PATTERN, &["trace"]);

    WARMUP = key("run.warmup", Kind::Time).or("2 ms").needs(&PATTERN, DRAWN);
    MEASURE = key("run.measure", Kind::Time).or("8 ms").needs(&PATTERN, DRAWN);
    SEED = key("run.seed", Kind::Whole).or("1");
}

/// Each preset, with the YAML by which it differs from the defaults.
pub const PRESETS: &[(&str, &str)] = &[("ecube", "{}"), ("ncube", "network: {routing: adaptive}")];
