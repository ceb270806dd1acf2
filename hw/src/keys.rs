//! The keys that choose a network's parts, and those that several of them read.

use ocube_config::quantity::{BIT_RATE, FREQUENCY, Time, tidy};
use ocube_config::{Key, Kind, Result, Settings, Value};

/// The most cycles that a link may take.
pub(crate) const MAX_LATENCY: u32 = 1024;

pub(crate) const SWITCHINGS: &[&str] = &["store-forward", "cut-through", "wormhole", "circuit"];

pub static TOPOLOGY: Key = Key::new("network.topology", Kind::Part).or("cube");
pub static NODES: Key = Key::new("network.nodes", Kind::Whole).or("64");
pub static SHAPE: Key = Key::new("network.shape", Kind::Shape);
pub static ROUTING: Key = Key::new("network.routing", Kind::Part).or("ordered");
pub static ROUTER: Key = Key::new("network.router", Kind::Part)
    .or("output-queued")
    .quiet();
pub static SWITCHING: Key =
    Key::new("network.switching", Kind::Word(SWITCHINGS)).or("store-forward");
pub static LINK_RATE: Key = Key::new("network.link_rate", Kind::Rate(&BIT_RATE)).or("20 Mbit/s");
pub static CLOCK: Key = Key::new("network.clock", Kind::Rate(&FREQUENCY)).replaces(&[&LINK_RATE]);
pub static LINK_WIDTH: Key = Key::new("network.link_width", Kind::Whole).or("1");
pub static LINK_LATENCY: Key = Key::new("network.link_latency", Kind::Time).or("1 cycles");
pub static SOURCE_QUEUE: Key = Key::new("network.source_queue", Kind::Whole).or("0");
pub static VIRTUAL_CHANNELS: Key =
    Key::new("network.virtual_channels", Kind::WholeOrAuto).or("auto");
pub static CLASSES: Key = Key::new("network.classes", Kind::Whole).or("1");
pub static COLLECTOR: Key = Key::new("collector.enabled", Kind::Flag).or("false");
pub static PAUSE: Key = Key::new("collector.pause", Kind::Time)
    .or("2 ms")
    .needs(&COLLECTOR, &["true"]);

/// Reads the latency of a link, if it is set and has an effect. A time is rounded up to cycles.
#[doc(hidden)]
pub fn latency(settings: &Settings, key: &Key) -> Result<Option<u32>> {
    let cycles = match settings.get(key).filter(|_| settings.has_effect(key)) {
        None => return Ok(None),
        Some(&Value::Time(Time::Cycles(cycles))) => cycles,
        Some(_) if settings.is_set(&CLOCK) => {
            tidy(settings.cycles(key, settings.number(&CLOCK))).ceil()
        }
        Some(_) => {
            return Err(settings.refuse(
                key,
                "in cycles, such as `2 cycles`, unless `network.clock` is set",
            ));
        }
    };
    match cycles.fract() == 0.0 && (1.0..=MAX_LATENCY.into()).contains(&cycles) {
        true => Ok(Some(cycles as u32)),
        false => Err(settings.refuse(
            key,
            &format!("a whole number of cycles from 1 to {MAX_LATENCY}"),
        )),
    }
}

/// Whether the chosen router carries flits, and so has terminals and takes links that differ.
#[doc(hidden)]
pub fn carries_flits(settings: &Settings) -> bool {
    settings.has_effect(&LINK_LATENCY)
}
