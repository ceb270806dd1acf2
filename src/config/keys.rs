//! Every key of a machine. Reading, `--set`, suggestions, warnings and `show` follow this table.
//!
//! A new key or word needs a line here, one in `network` or `experiment`, and a row in
//! `docs/configuration.md`.

use super::quantity::{BIT_RATE, FREQUENCY};
use super::value::Kind;

pub struct Key {
    pub path: &'static str,
    pub kind: Kind,
    /// The value in the `ecube` preset.
    pub default: Option<&'static str>,
    /// The keys that this one stands in for. The user may set only it or them.
    pub replaces: &'static [&'static Key],
    /// The key has an effect only while another has one of these words.
    pub needs: Option<(&'static Key, &'static [&'static str])>,
}

const fn key(path: &'static str, kind: Kind) -> Key {
    Key {
        path,
        kind,
        default: None,
        replaces: &[],
        needs: None,
    }
}

impl Key {
    const fn or(mut self, default: &'static str) -> Self {
        self.default = Some(default);
        self
    }

    const fn replaces(mut self, others: &'static [&'static Key]) -> Self {
        self.replaces = others;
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

const TOPOLOGIES: &[&str] = &[
    "cube",
    "tree",
    "ring",
    "torus",
    "mesh",
    "butterfly",
    "graph",
];
const SWITCHINGS: &[&str] = &["store-forward", "cut-through", "wormhole", "circuit"];
const WITH_PACKETS: &[&str] = SWITCHINGS.split_at(3).0;
const WITH_WHOLE_PACKETS: &[&str] = SWITCHINGS.split_at(2).0;
const PATTERNS: &[&str] = &[
    "locality",
    "uniform",
    "transpose",
    "bit-complement",
    "bit-reverse",
    "shuffle",
    "tornado",
    "neighbor",
    "hotspot",
    "trace",
];
/// The patterns whose messages are drawn at random.
const DRAWN: &[&str] = PATTERNS.split_at(9).0;

keys! {
    TOPOLOGY = key("network.topology", Kind::Word(TOPOLOGIES)).or("cube");
    NODES = key("network.nodes", Kind::Whole).or("64");
    SHAPE = key("network.shape", Kind::Shape).needs(&TOPOLOGY, &["torus", "mesh"]);
    BRANCHING = key("network.branching", Kind::Whole).or("4").needs(&TOPOLOGY, &["tree"]);
    CHORD = key("network.chord", Kind::WholeOrAuto).or("auto").needs(&TOPOLOGY, &["ring"]);
    RADIX = key("network.radix", Kind::Whole).or("2").needs(&TOPOLOGY, &["butterfly"]);
    EDGES = key("network.edges", Kind::Edges).needs(&TOPOLOGY, &["graph"]);
    EDGES_FILE = key("network.edges_file", Kind::File)
        .replaces(&[&EDGES]).needs(&TOPOLOGY, &["graph"]);
    ROUTING = key("network.routing", Kind::Word(&["ordered", "adaptive", "escape"])).or("ordered");
    SWITCHING = key("network.switching", Kind::Word(SWITCHINGS)).or("store-forward");
    PRIORITY = key("network.priority", Kind::Word(&["length", "age"]))
        .or("length").needs(&SWITCHING, &["circuit"]);
    LINK_RATE = key("network.link_rate", Kind::Rate(&BIT_RATE)).or("20 Mbit/s");
    CLOCK = key("network.clock", Kind::Rate(&FREQUENCY)).replaces(&[&LINK_RATE]);
    LINK_WIDTH = key("network.link_width", Kind::Whole).or("1");
    PACKET_BITS = key("network.packet_bits", Kind::Whole).or("256").needs(&SWITCHING, WITH_PACKETS);
    QUEUE = key("network.queue", Kind::Whole).or("4").needs(&SWITCHING, WITH_WHOLE_PACKETS);
    INPUT_BUFFER = key("network.input_buffer", Kind::Whole)
        .or("2").needs(&SWITCHING, WITH_WHOLE_PACKETS);
    QUEUE_WORDS = key("network.queue_words", Kind::Whole).or("16").needs(&SWITCHING, &["wormhole"]);
    SOURCE_QUEUE = key("network.source_queue", Kind::Whole).or("0");
    VIRTUAL_CHANNELS = key("network.virtual_channels", Kind::WholeOrAuto).or("auto");
    CLASSES = key("network.classes", Kind::Whole).or("1");

    NODE_KIND = key("node.kind", Kind::Word(&["port"])).or("port");

    PATTERN = key("traffic.pattern", Kind::Word(PATTERNS)).or("locality");
    ALPHA = key("traffic.alpha", Kind::Number).or("8").needs(&PATTERN, &["locality"]);
    HOTSPOT_NODES = key("traffic.hotspot.nodes", Kind::Nodes).or("[0]").needs(&PATTERN, &["hotspot"]);
    HOTSPOT_SHARE = key("traffic.hotspot.share", Kind::Fraction)
        .or("0.25").needs(&PATTERN, &["hotspot"]);
    BITS_MEAN = key("traffic.message_bits.mean", Kind::Bits).or("768").needs(&PATTERN, DRAWN);
    BITS_SD = key("traffic.message_bits.sd", Kind::Bits).or("256").needs(&PATTERN, DRAWN);
    INTERVAL_MEAN = key("traffic.interval.mean", Kind::Time).or("30 us").needs(&PATTERN, DRAWN);
    INTERVAL_SD = key("traffic.interval.sd", Kind::Time).or("15 us").needs(&PATTERN, DRAWN);
    LOAD = key("traffic.load", Kind::Number)
        .replaces(&[&INTERVAL_MEAN, &INTERVAL_SD]).needs(&PATTERN, DRAWN);
    FILE = key("traffic.file", Kind::File).needs(&PATTERN, &["trace"]);
    REPLY_BITS = key("traffic.reply_bits", Kind::Whole);
    STALL_FRACTION = key("traffic.stall.fraction", Kind::Fraction);
    STALL_NODES = key("traffic.stall.nodes", Kind::Nodes);
    STALL_FROM = key("traffic.stall.from", Kind::Time);

    WARMUP = key("run.warmup", Kind::Time).or("2 ms").needs(&PATTERN, DRAWN);
    MEASURE = key("run.measure", Kind::Time).or("8 ms").needs(&PATTERN, DRAWN);
    SEED = key("run.seed", Kind::Whole).or("1");
}

/// Each preset, with the assignments by which it differs from the defaults.
pub const PRESETS: &[(&str, &[&str])] = &[
    ("ecube", &[]),
    ("ncube", &["network.routing=adaptive"]),
    (
        "scube",
        &["network.routing=adaptive", "network.switching=circuit"],
    ),
    ("tree", &["network.topology=tree"]),
    (
        "ring",
        &["network.topology=ring", "network.routing=adaptive"],
    ),
    (
        "array",
        &["network.topology=torus", "network.routing=adaptive"],
    ),
];
