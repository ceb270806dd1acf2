//! Adds the keys of faults to a network, and refuses those that its traffic could not survive.

use crate::parts::Chosen;
use ocube_config::{Diagnostic, Result, Settings};
use ocube_hw::survival::keys::{
    self, BIT_ERROR_RATE, CELL_FLITS, LINKS, MANAGER_DELAY, NODES, PROCESSORS, RELIABLE, SPARES,
};
use ocube_hw::{Blocking, Network, Plan};
use ocube_sim::Experiment;
use ocube_sim::built_in::survives_deaths;
use ocube_sim::keys::SEED;

/// Tells whether the network has changed.
pub fn put_in(network: &mut Network, settings: &mut Settings, clock_hz: f64) -> Result<bool> {
    let before = network.faults.clone();
    network.faults = keys::read(settings, clock_hz, before.seed)?;
    let has_faults = network.faults != before;
    network.faults.seed = settings.whole(&SEED);
    let outages = network.faults.outage_times().len();
    if outages > 1 && network.contract().blocking == Blocking::Packets {
        settings.imply(&SPARES, outages)?;
        settings.announce(&SPARES);
    }
    network.spares = settings.count(&SPARES);
    Ok(has_faults || network.spares > 0)
}

pub fn require_survivors(settings: &Settings, parts: &Chosen, plan: &Plan) -> Result<()> {
    if parts.node.has_passive_ports && plan.network().ports.is_none() {
        return Ok(());
    }
    let kind = match parts.node.has_passive_ports {
        true => "ports with adapters".into(),
        false => format!("`{}` nodes", parts.node.name),
    };
    for key in [&NODES, &PROCESSORS] {
        if !settings.records(key).is_empty() && !survives_deaths(settings) {
            let title = format!("{kind} cannot go on after `{}`", key.path);
            return Err(Diagnostic::bad_input(title)
                .at(settings.place(key), "they would wait for the dead for ever")
                .help("only port traffic, objects and Simula programs go on without the dead"));
        }
    }
    let listed = Vec::from_iter(plan.network().faults.deaths().iter().map(|it| it.node));
    if let Some(node) = plan
        .outages()
        .dead_nodes
        .keys()
        .find(|it| !listed.contains(it))
    {
        return Err(
            Diagnostic::bad_input(format!("node {node} would die with its router too"))
                .at(settings.place(&NODES), "list every node of a dead router"),
        );
    }
    let islands = plan.outages().islands(plan.fabric());
    let living = || islands.iter().enumerate().filter(|(_, it)| it.is_some());
    match living().find(|(_, it)| Some(*it) != living().next().map(|first| first.1)) {
        None => Ok(()),
        Some((node, _)) => Err(Diagnostic::bad_input(format!(
            "these dead links cut node {node} off from node 0"
        ))
        .at(
            settings.place(&LINKS),
            format!("{kind} cannot go on without their messages"),
        )),
    }
}

/// For what can be built, but is probably not what was meant.
pub fn warnings(settings: &Settings, plan: &Plan, experiment: &Experiment) -> Vec<Diagnostic> {
    let (protection, mut warnings) = (plan.fabric().protection(), Vec::new());
    if protection.has_injection && !protection.is_reliable {
        let warning = Diagnostic::bad_input(
            "these links have no protection, so a bit error can corrupt or stall them",
        );
        warnings.push(
            warning
                .at(
                    settings.place(&BIT_ERROR_RATE),
                    "injecting errors also makes each link 2 cycles longer",
                )
                .help("set `network.reliable: true`"),
        );
    }
    if protection.is_reliable
        && settings.is_users(&CELL_FLITS)
        && plan.contract().blocking != Blocking::Worms
    {
        let warning =
            Diagnostic::bad_input("`network.cell_flits` has no effect without wormhole switching");
        warnings.push(warning.at(
            settings.place(&CELL_FLITS),
            "a cell holds one packet, and circuits have no cells",
        ));
    }
    let faults = &plan.network().faults;
    if settings.is_users(&MANAGER_DELAY) && protection.spares == 0 && faults.processors.is_empty() {
        let warning = Diagnostic::bad_input("`faults.manager_delay` has no effect");
        warnings.push(warning.at(settings.place(&MANAGER_DELAY), "no link or node can die"));
    }
    if protection.is_reliable && experiment.energy.is_some() {
        let warning = Diagnostic::bad_input("the energy leaves out the ends of reliable links");
        warnings.push(warning.at(
            settings.place(&RELIABLE),
            "their buffers, codes, replays and idle cells are not counted",
        ));
    }
    warnings
}
