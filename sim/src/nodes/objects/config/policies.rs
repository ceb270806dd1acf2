//! Turns the keys of migration, location and storage into the runtimes' policies.

use super::keys;
use crate::{DiskTiming, Objects, clock};
use ocube_config::{Diagnostic, Result, Settings};
use ocube_hw::Network;
use ocube_runtime::{Balance, Locality, Locate, MAX_HOMES, MAX_REPORTS, Policies};

const LEAST_BANDWIDTH: f64 = 1e3;

/// Settles the defaults that depend on the network and on other keys.
pub fn imply(settings: &mut Settings, network: &Network) -> Result<()> {
    settings.imply(&keys::RESIST, dimensions(network) / 2.0)?;
    if settings.is_set(&keys::DISK_EVERY) {
        settings.imply(&keys::LATENCY, "1 ms")?;
        return settings.imply(&keys::BANDWIDTH, "80 Mbit/s");
    }
    match [&keys::LATENCY, &keys::BANDWIDTH]
        .into_iter()
        .find(|key| settings.is_set(key))
    {
        None => Ok(()),
        Some(key) => Err(Diagnostic::bad_input(format!(
            "`{}` needs `storage.disk_every`",
            key.path
        ))
        .at(settings.place(key), "no node has a disk")),
    }
}

pub fn add(
    objects: &mut Objects,
    settings: &Settings,
    network: &Network,
    clock_hz: f64,
) -> Result<()> {
    let cycles = |key, least| {
        clock::register_cycles(settings, key, least, clock_hz).map(|it| it.round() as u32)
    };
    let policies = &mut objects.policies;
    if settings.has_effect(&keys::INERTIA) {
        policies.inertia = cycles(&keys::INERTIA, 0)?;
    }
    if settings.has_effect(&keys::RATE) {
        policies.locality = Some(Locality {
            rate: settings.within(&keys::RATE, 1..=32_767)? as u16,
            threshold: (256.0 * settings.number(&keys::RESIST) / dimensions(network)).round()
                as u16,
        });
    }
    if settings.has_effect(&keys::PERIOD) {
        policies.balance = Some(Balance {
            // A shorter round would leave a node no time for anything else.
            period: cycles(&keys::PERIOD, objects.slice.mean.ceil() as u32).map_err(|refusal| {
                refusal.help("a round lasts for `objects.slice.mean` at least")
            })?,
            reports: settings.within(&keys::REPORTS, 2..=MAX_REPORTS as u32)? as usize,
            margin: settings.within(&keys::MARGIN, 0..=1024)? as u16,
        });
    }
    policies.locate = match settings.has_effect(&keys::HOMES) {
        true => Locate::Homes(settings.within(&keys::HOMES, 1..=MAX_HOMES.into())? as u8),
        false => Locate::Broadcast,
    };
    policies.table = settings.within(&keys::TABLE, 16..=65_536)? as usize;
    if settings.is_set(&keys::DISK_EVERY) {
        let every = Some(settings.count(&keys::DISK_EVERY)).filter(|it| it.is_power_of_two());
        let refusal = || settings.refuse(&keys::DISK_EVERY, "a power of two, such as 4");
        policies.disk_every = Some(every.ok_or_else(refusal)?);
        let bandwidth = settings.number(&keys::BANDWIDTH);
        if bandwidth < LEAST_BANDWIDTH {
            return Err(settings.refuse(&keys::BANDWIDTH, "1 kbit/s or more"));
        }
        objects.disk = DiskTiming {
            latency: cycles(&keys::LATENCY, 0)?.into(),
            word: 32.0 * clock_hz / bandwidth,
        };
    }
    Ok(())
}

/// Refuses a memory that the runtime does not fit, and names the table if that may be the cause.
pub fn refuse_memory(settings: &Settings, error: crate::Error) -> Diagnostic {
    let refusal = too_small(settings, Diagnostic::bad_input(error));
    let entries = settings.count(&keys::TABLE) as usize;
    match entries > Policies::default().table {
        true => refusal.help(format!("`objects.table` takes {} KiB of it", entries / 128)),
        false => refusal,
    }
}

/// The thesis's d.
fn dimensions(network: &Network) -> f64 {
    network.nodes.next_power_of_two().ilog2().max(1).into()
}

pub fn too_small(settings: &Settings, refusal: Diagnostic) -> Diagnostic {
    refusal.at(settings.place(&keys::MEMORY), "this is too little")
}
