//! The keys that protect a machine's links, and those that inject faults.

use super::{DeadLink, Death, Faults};
use ocube_config::{Diagnostic, Key, Kind, Record, Result, Settings, Value};

/// Later faults are beyond any run.
const LAST_CYCLE: f64 = (1u64 << 48) as f64;
const MAX_MANAGER_DELAY: f64 = (1 << 30) as f64;

const DEATH: Kind = Kind::Records(&[("node", Kind::Whole), ("at", Kind::Time)]);

pub static RELIABLE: Key = Key::new("network.reliable", Kind::Flag).or("false").quiet();
pub static CELL_FLITS: Key = Key::new("network.cell_flits", Kind::Whole)
    .or("4")
    .needs(&RELIABLE, &["true"])
    .quiet();
pub static SPARES: Key = Key::new("network.spares", Kind::Whole).or("0").quiet();
pub static BIT_ERROR_RATE: Key = Key::new("faults.bit_error_rate", Kind::Number)
    .or("0")
    .quiet();
pub static LINKS: Key = Key::new(
    "faults.links",
    Kind::Records(&[("between", Kind::Nodes), ("at", Kind::Time)]),
);
pub static RANDOM_LINKS: Key = Key::new("faults.random_links", Kind::Whole).or("0").quiet();
pub static NODES: Key = Key::new("faults.nodes", DEATH);
pub static PROCESSORS: Key = Key::new("faults.processors", DEATH);
pub static MANAGER_DELAY: Key = Key::new("faults.manager_delay", Kind::Time).or("0").quiet();

pub const KEYS: &[&Key] = &[
    &RELIABLE,
    &CELL_FLITS,
    &SPARES,
    &BIT_ERROR_RATE,
    &LINKS,
    &RANDOM_LINKS,
    &NODES,
    &PROCESSORS,
    &MANAGER_DELAY,
];

/// Dead links need spares, and spares need reliable links. A study's point without dead links gets
/// the same hardware as its others.
pub fn settle(settings: &mut Settings) -> Result<()> {
    let is_listed = |key| !settings.records(key).is_empty();
    if is_listed(&LINKS) || is_listed(&NODES) || settings.is_users(&RANDOM_LINKS) {
        settings.imply(&SPARES, 1)?;
    }
    if settings.count(&SPARES) > 0 {
        settings.imply(&RELIABLE, true)?;
        settings.announce(&RELIABLE);
        settings.announce(&SPARES);
    }
    Ok(())
}

pub fn read(settings: &Settings, clock_hz: f64, seed: u64) -> Result<Faults> {
    let link = |record: &Record| match record.get("between") {
        Some(Value::Wholes(ends)) if ends.len() == 2 => Ok(DeadLink {
            between: [0, 1].map(|end| number(ends[end])),
            at: time(record, clock_hz)?,
        }),
        _ => Err(Diagnostic::bad_input("a dead link is between two routers")
            .at(&record.place, "write it like `{between: [0, 1], at: 1 ms}`")),
    };
    let death = |record: &Record| match record.get("node") {
        Some(&Value::Whole(node)) => Ok(Death {
            node: number(node),
            at: time(record, clock_hz)?,
        }),
        _ => unreachable!("a record has its first field"),
    };
    let deaths = |key| {
        settings
            .records(key)
            .iter()
            .map(death)
            .collect::<Result<_>>()
    };
    let manager_delay = settings.cycles(&MANAGER_DELAY, clock_hz).ceil();
    if manager_delay > MAX_MANAGER_DELAY {
        return Err(settings.refuse(
            &MANAGER_DELAY,
            &format!("at most {MAX_MANAGER_DELAY} cycles"),
        ));
    }
    Ok(Faults {
        bit_error_rate: settings.number(&BIT_ERROR_RATE),
        links: settings
            .records(&LINKS)
            .iter()
            .map(link)
            .collect::<Result<_>>()?,
        random_links: settings.count(&RANDOM_LINKS),
        nodes: deaths(&NODES)?,
        processors: deaths(&PROCESSORS)?,
        manager_delay: manager_delay as u32,
        seed,
    })
}

/// Whatever overflows is no node, which a later check says.
fn number(whole: u64) -> u32 {
    u32::try_from(whole).unwrap_or(u32::MAX)
}

fn time(record: &Record, clock_hz: f64) -> Result<u64> {
    let Some(Value::Time(time)) = record.get("at") else {
        return Ok(0);
    };
    match time.cycles(clock_hz) {
        cycles if cycles <= LAST_CYCLE => Ok(cycles.round() as u64),
        _ => Err(Diagnostic::bad_input("no run lasts until this fault").at(
            &record.place,
            format!("`at` must be at most {LAST_CYCLE} cycles"),
        )),
    }
}
