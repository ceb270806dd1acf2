//! Prepares the runtimes and the signal tree for `faults.processors`, or says why they cannot be.

use super::keys;
use crate::{Objects, clock};
use ocube_config::{Diagnostic, Key, Result, Settings};
use ocube_hw::Network;
use ocube_hw::survival::keys::{NODES, PROCESSORS};
use ocube_runtime::{Locate, Safeguard, Survival};

/// Every node keeps room for the names of each that may die.
const MOST_DEATHS: usize = 64;

/// A round of keep-alives takes a few steps for each object, so its period follows the slice.
const SLICES_IN_A_PERIOD: f64 = 60.0;

/// Whether the chosen traffic goes on after `faults.processors`.
pub fn survives_deaths(settings: &Settings) -> bool {
    settings.has_effect(&keys::HEARTBEAT)
}

/// The timeout of the agents' watchdogs, if they need any.
pub fn heartbeat(settings: &Settings, network: &Network, clock_hz: f64) -> Result<Option<u32>> {
    if network.faults.deaths().is_empty() || !survives_deaths(settings) {
        return Ok(None);
    }
    let cycles = clock::register_cycles(settings, &keys::HEARTBEAT, 0, clock_hz)?;
    Ok(Some(cycles.ceil() as u32))
}

/// Follows the other policies.
pub fn add(
    objects: &mut Objects,
    settings: &mut Settings,
    network: &Network,
    clock_hz: f64,
) -> Result<()> {
    let deaths = network.faults.deaths().len();
    if deaths == 0 {
        return without_deaths(objects, settings);
    }
    refuse_the_uncovered(objects, settings, network)?;
    let time = |key, least: u32, default: f64| match settings.is_set(key) {
        true => timer(settings, key, least, clock_hz),
        false => Ok((default.round() as u32).clamp(least, Survival::LONGEST)),
    };
    let slice = objects.slice.mean;
    let least = (slice.ceil() as u32).min(Survival::LONGEST);
    let shorter =
        |refusal: Diagnostic, least| refusal.help(format!("it must be at least `{least}`"));
    let period = time(&keys::KEEP_ALIVE, least, SLICES_IN_A_PERIOD * slice)
        .map_err(|it| shorter(it, keys::SLICE_MEAN.path))?;
    let [lifetime, scan] = [(&keys::LIFETIME, 2.0), (&keys::SCAN, 10.0)].map(|(key, periods)| {
        time(key, period, periods * f64::from(period))
            .map_err(|it| shorter(it, keys::KEEP_ALIVE.path))
    });
    objects.policies.survival = Some(Survival {
        deaths: deaths as u16,
        period,
        lifetime: lifetime?,
        scan: scan?,
    });
    Ok(())
}

fn timer(settings: &Settings, key: &Key, least: u32, clock_hz: f64) -> Result<u32> {
    match settings.cycles(key, clock_hz).round() {
        cycles if (least.into()..=Survival::LONGEST.into()).contains(&cycles) => Ok(cycles as u32),
        _ => Err(settings.refuse(
            key,
            &format!("from {least} to {} cycles", Survival::LONGEST),
        )),
    }
}

fn without_deaths(objects: &Objects, settings: &mut Settings) -> Result<()> {
    if Safeguard::AFTER_DEATH
        .iter()
        .any(|it| Some(it.1) == objects.omit)
    {
        return Err(
            Diagnostic::bad_input("this safeguard matters only after a processor's death")
                .at(settings.place(&keys::OMIT), "no processor dies")
                .help("set `faults.processors`, such as `[{node: 1, at: 5 ms}]`"),
        );
    }
    let all = [
        &keys::HEARTBEAT,
        &keys::KEEP_ALIVE,
        &keys::LIFETIME,
        &keys::SCAN,
    ];
    let unused = all
        .into_iter()
        .filter(|key| settings.is_users(key))
        .map(|key| {
            Diagnostic::bad_input(format!(
                "`{}` has no effect without `faults.processors`",
                key.path
            ))
            .at(settings.place(key), "no processor dies")
        });
    let unused = Vec::from_iter(unused);
    settings.warn(unused);
    Ok(())
}

fn refuse_the_uncovered(objects: &Objects, settings: &Settings, network: &Network) -> Result<()> {
    let deaths = network.faults.deaths();
    let refusal = |title: &str, key, label: &str| {
        Err(Diagnostic::bad_input(title).at(settings.place(key), label))
    };
    let records = [&PROCESSORS, &NODES].map(|key| settings.records(key));
    let records = Vec::from_iter(records.into_iter().flatten());
    if let Some(place) = network.faults.nodes.iter().position(|death| death.at > 0) {
        return Err(
            Diagnostic::bad_input("objects cannot go on after a router dies in mid-run")
                .at(
                    &settings.records(&NODES)[place].place,
                    "the packets inside it would be lost",
                )
                .help("leave out `at`, or list the node in `faults.processors`"),
        );
    } else if let Some(place) = deaths.iter().position(|death| death.node == 0) {
        let label = "it has the console, and a program's outermost block";
        return Err(
            Diagnostic::bad_input("the processor of node 0 must not die")
                .at(&records[place].place, label),
        );
    } else if deaths.len() > MOST_DEATHS {
        let title = format!("objects survive the deaths of at most {MOST_DEATHS} processors");
        return refusal(
            &title,
            &PROCESSORS,
            "every node keeps room for each one's names",
        );
    } else if network.collector.is_none() {
        let title = "objects without a collector cannot go on after `faults.processors`";
        return refusal(
            title,
            &keys::COLLECTOR,
            "only the signal tree notices a death",
        );
    } else if objects.policies.locate == Locate::Broadcast {
        let title = "objects that are found by broadcast cannot go on after `faults.processors`";
        return refusal(
            title,
            &keys::LOCATE,
            "only homes can tell that an object is lost",
        );
    } else if objects.policies.disk_every.is_some() {
        let title = "objects on disks cannot go on after `faults.processors`";
        return refusal(
            title,
            &keys::DISK_EVERY,
            "stored objects answer no roll call",
        );
    }
    Ok(())
}
