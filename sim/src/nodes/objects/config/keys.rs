//! The keys of objects, of the runtime's policies, and of the collector.

pub use crate::keys::*;
use ocube_config::quantity::BIT_RATE;
use ocube_config::{Key, Kind};
use ocube_runtime::Safeguard;

const MIGRATIONS: &[&str] = &["none", "random", "locality", "balance", "locality+balance"];
const BY_POLICY: &[&str] = MIGRATIONS.split_at(2).1;
const BY_LOCALITY: &[&str] = &["locality", "locality+balance"];
const BY_BALANCE: &[&str] = &["balance", "locality+balance"];
const ON: &[&str] = &["true"];

const OMISSIONS: &[&str] = &{
    let mut words = ["none"; 1 + Safeguard::NAMED.len() + Safeguard::AFTER_DEATH.len()];
    let mut index = 1;
    while index < words.len() {
        words[index] = match (index - 1).checked_sub(Safeguard::NAMED.len()) {
            None => Safeguard::NAMED[index - 1].0,
            Some(rank) => Safeguard::AFTER_DEATH[rank].0,
        };
        index += 1;
    }
    words
};

pub static SPEEDUP: Key = Key::new("node.speedup", Kind::Whole).or("10");
pub static PER_NODE: Key = Key::new("objects.per_node", Kind::Whole).or("50");
pub static CAPACITY: Key = Key::new("objects.capacity", Kind::WholeOrAuto).or("auto");
pub static REFERENCES_MEAN: Key = Key::new("objects.references.mean", Kind::Number).or("12");
pub static REFERENCES_SD: Key = Key::new("objects.references.sd", Kind::Number).or("10");
pub static EXECUTABLE: Key = Key::new("objects.executable", Kind::Fraction).or("0.4");
pub static FINISH: Key = Key::new("objects.finish", Kind::Fraction).or("0.12");
pub static CREATE: Key = Key::new("objects.create", Kind::Fraction).or("0.1");
pub static COMMUNICATE: Key = Key::new("objects.communicate", Kind::Fraction).or("0.3");
pub static PASS: Key = Key::new("objects.pass", Kind::Fraction).or("0.15");
pub static NEW_OBJECTS: Key =
    Key::new("objects.placement", Kind::Word(&["spread", "local"])).or("spread");
pub static MIGRATION: Key = Key::new("objects.migration", Kind::Word(MIGRATIONS)).or("random");
pub static MOVE: Key = Key::new("objects.move", Kind::Fraction)
    .or("0.2")
    .needs(&MIGRATION, &["random"]);
pub static RATE: Key = Key::new("objects.rate", Kind::Whole)
    .or("32")
    .needs(&MIGRATION, BY_LOCALITY);
pub static RESIST: Key = Key::new("objects.resist", Kind::Number).needs(&MIGRATION, BY_LOCALITY);
pub static INERTIA: Key = Key::new("objects.inertia", Kind::Time)
    .or("1 ms")
    .needs(&MIGRATION, BY_POLICY);
pub static PERIOD: Key = Key::new("objects.gossip.period", Kind::Time)
    .or("1 ms")
    .needs(&MIGRATION, BY_BALANCE);
pub static REPORTS: Key = Key::new("objects.gossip.reports", Kind::Whole)
    .or("6")
    .needs(&MIGRATION, BY_BALANCE);
pub static MARGIN: Key = Key::new("objects.gossip.margin", Kind::Whole)
    .or("0")
    .needs(&MIGRATION, BY_BALANCE);
pub static LOCATE: Key =
    Key::new("objects.locate", Kind::Word(&["homes", "broadcast"])).or("homes");
pub static HOMES: Key = Key::new("objects.homes", Kind::Whole)
    .or("1")
    .needs(&LOCATE, &["homes"]);
pub static TABLE: Key = Key::new("objects.table", Kind::Whole).or("256");
pub static LOCALITY: Key = Key::new("objects.locality", Kind::Fraction).or("0");
pub static DATA_WORDS: Key = Key::new("objects.data_words", Kind::Whole).or("0");
pub static CALL_QUEUE: Key = Key::new("objects.queue", Kind::Whole).or("4");
pub static SLICE_MEAN: Key = Key::new("objects.slice.mean", Kind::Time).or("167 us");
pub static SLICE_SD: Key = Key::new("objects.slice.sd", Kind::Time).or("80 us");
pub static TOUCHES: Key = Key::new("objects.touches", Kind::Whole).or("5");
pub static DISK_EVERY: Key = Key::new("storage.disk_every", Kind::Whole);
pub static LATENCY: Key = Key::new("storage.latency", Kind::Time);
pub static BANDWIDTH: Key = Key::new("storage.bandwidth", Kind::Rate(&BIT_RATE));
pub static KEEP_ALIVE: Key = Key::new("objects.keep_alive.period", Kind::Time).quiet();
pub static LIFETIME: Key = Key::new("objects.keep_alive.lifetime", Kind::Time).quiet();
pub static SCAN: Key = Key::new("objects.keep_alive.scan", Kind::Time).quiet();
pub static HEARTBEAT: Key = Key::new("faults.heartbeat", Kind::Time).or("1 ms").quiet();
pub static RESPONSE: Key = Key::new("collector.response", Kind::Word(&["interrupt", "polling"]))
    .or("interrupt")
    .needs(&COLLECTOR, ON);
pub static SHARE: Key = Key::new("collector.share", Kind::Fraction)
    .or("0.5")
    .needs(&COLLECTOR, ON);
pub static CHECK: Key = Key::new("collector.check", Kind::Flag).or("true");
pub static OMIT: Key = Key::new("collector.omit", Kind::Word(OMISSIONS)).or("none");
pub static COLLECTIONS: Key = Key::new("run.collections", Kind::Whole).replaces(&[&MEASURE]);

/// Those of objects that behave at random.
pub const OF_MODEL: &[&Key] = &[
    &PER_NODE,
    &CAPACITY,
    &REFERENCES_MEAN,
    &REFERENCES_SD,
    &EXECUTABLE,
    &FINISH,
    &CREATE,
    &COMMUNICATE,
    &PASS,
    &MIGRATION,
    &MOVE,
    &RATE,
    &RESIST,
    &INERTIA,
    &PERIOD,
    &REPORTS,
    &MARGIN,
    &LOCATE,
    &HOMES,
    &TABLE,
    &LOCALITY,
    &DATA_WORDS,
    &CALL_QUEUE,
    &SLICE_MEAN,
    &SLICE_SD,
    &TOUCHES,
    &DISK_EVERY,
    &LATENCY,
    &BANDWIDTH,
    &KEEP_ALIVE,
    &LIFETIME,
    &SCAN,
    &HEARTBEAT,
    &COLLECTOR,
    &PAUSE,
    &RESPONSE,
    &SHARE,
    &CHECK,
    &OMIT,
    &WARMUP,
    &MEASURE,
    &COLLECTIONS,
    &SEED,
];

pub const OF_SIMULA: &[&Key] = &[
    &MEMORY,
    &FILE,
    &NEW_OBJECTS,
    &MIGRATION,
    &MOVE,
    &RATE,
    &RESIST,
    &INERTIA,
    &PERIOD,
    &REPORTS,
    &MARGIN,
    &LOCATE,
    &HOMES,
    &TABLE,
    &CALL_QUEUE,
    &SLICE_MEAN,
    &SLICE_SD,
    &DISK_EVERY,
    &LATENCY,
    &BANDWIDTH,
    &KEEP_ALIVE,
    &LIFETIME,
    &SCAN,
    &HEARTBEAT,
    &COLLECTOR,
    &PAUSE,
    &RESPONSE,
    &SHARE,
    &CHECK,
    &OMIT,
    &LIMIT,
    &SEED,
];
