//! What a Verilog bench needs in order to inject a machine's faults, and to be its manager.

use super::manager::DROPPING_OFFSET;
use super::{cuts, noise};
use ocube_hw::Machine;
use ocube_hw::survival::{LinkEnds, ServicePorts, Status};
use ocube_netlist::{Design, Place, SignalId};
use std::collections::BTreeSet;

/// Each is empty if the machine has neither faults nor spares.
#[derive(Default)]
pub struct Parts {
    /// Declarations and processes, which need a `clock` and a `reset`.
    pub body: String,
    /// Lines for the machine's instance, each with its comma.
    pub pins: String,
    /// A statement that prints what has happened.
    pub summary: &'static str,
}

fn fill(template: &str, values: &[(&str, String)]) -> String {
    values.iter().fold(template.into(), |text, (name, value)| {
        text.replace(&format!("@{name}@"), value)
    })
}

fn lines(statements: impl IntoIterator<Item = String>) -> String {
    statements
        .into_iter()
        .map(|it| format!("      {it}\n"))
        .collect()
}

/// The top module's name for a port, and its bits over all instances.
fn port(design: &Design, signal: SignalId) -> (String, u32) {
    let kind = design.kind(signal.kind);
    let bits = match signal.place {
        Place::Input(index) => kind.flat.inputs[index].declared_width,
        Place::Output(index) => kind.flat.outputs[index].declared_width,
        _ => unreachable!("it is a port"),
    };
    (
        ocube_gen::port_name(design, signal.kind, &design.path(signal)),
        kind.count * bits,
    )
}

/// With `waits_for_manager`, the faults' cycle 0 is the one in which the routers open.
pub fn parts(machine: &Machine, waits_for_manager: bool) -> Parts {
    let (design, probes) = (machine.design(), machine.probes());
    let Some(ends) = probes.link_ends.as_ref().filter(|it| !it.ports.is_empty()) else {
        return without_links(machine);
    };
    let (mut wires, mut pins) = (String::new(), String::new());
    for &signal in &ends.ports {
        let (name, bits) = port(design, signal);
        wires += &match signal.place {
            Place::Input(_) => format!("  reg [{}:0] {name} = 0;\n", bits - 1),
            _ => format!("  wire [{}:0] {name};\n", bits - 1),
        };
        pins += &format!("    .{name}({name}),\n");
    }
    let mut processes = String::new();
    if machine.network().faults.bit_error_rate > 0.0 {
        processes += &errors(machine, ends);
    }
    if let Status::Cells {
        injected: Some(_), ..
    } = ends.status
    {
        let cut = |(at, end)| format!("if (fault_cycle == 64'd{at}) link_end_cut[{end}] <= 1'b1;");
        processes += &fill(
            include_str!("cuts.v.in"),
            &[("CUTS", lines(cuts(machine).into_iter().map(cut)))],
        );
    }
    if let Some(service) = &probes.service {
        processes += &manager(machine, ends, service);
        pins += &service_pins(machine, service, |first, count, name, bits| {
            format!("manager_{name}[{} +: {}]", first * bits, count * bits)
        });
    }
    let counters: &[_] = match ends.status {
        Status::Cells {
            injected: Some(_), ..
        } => &["bad_cells", "replays"],
        Status::Coded { .. } => &["corrected"],
        _ => &[],
    };
    let show = |it: &&str| {
        format!(
            "$write(\", %0d {}\", total_of(link_end_{it}));",
            it.replace('_', " ")
        )
    };
    let outages = machine.plan().outages();
    let values = [
        ("ENDS", ends.attachments.len().to_string()),
        ("WIRES", wires),
        (
            "COUNTS_FROM_RESET",
            u8::from(!waits_for_manager || probes.service.is_none()).to_string(),
        ),
        (
            "LAST_FAILURE",
            outages.cuts.last().map_or(0, |it| it.0).to_string(),
        ),
        ("COUNTERS", lines(counters.iter().map(show))),
        ("PROCESSES", processes),
    ];
    Parts {
        body: fill(include_str!("faults.v.in"), &values),
        pins,
        summary: "show_faults;\n        ",
    }
}

/// A machine of one router has no link to watch, and is opened at once.
fn without_links(machine: &Machine) -> Parts {
    let tie = |_, count: u32, name: &str, bits| {
        format!("{{{count}{{{bits}'d{}}}}}", u8::from(name == "write"))
    };
    let pins = machine
        .probes()
        .service
        .as_ref()
        .map(|it| service_pins(machine, it, tie));
    Parts {
        pins: pins.unwrap_or_default(),
        ..Parts::default()
    }
}

/// `value` is given the first router of a kind, their count, and the input's name and bits.
fn service_pins(
    machine: &Machine,
    service: &ServicePorts,
    value: impl Fn(u32, u32, &str, u32) -> String,
) -> String {
    let inputs = service
        .inputs
        .iter()
        .flat_map(|it| it.iter().zip(["write", "address", "data"]));
    let pin = |(&signal, name): (&SignalId, &str)| {
        let (count, (port, bits)) = (
            machine.design().kind(signal.kind).count,
            port(machine.design(), signal),
        );
        let first = machine.plan().fabric().router(signal.kind, 0);
        format!(
            "    .{port}({}),\n",
            value(first, count, name, bits / count)
        )
    };
    inputs.map(pin).collect()
}

fn errors(machine: &Machine, ends: &LinkEnds) -> String {
    let faults = &machine.network().faults;
    let places = noise::wires(ends).enumerate();
    let places = places
        .map(|(wire, (word, bit))| format!("flip_place[{wire}] = {word} * ENDS * 32 + {bit};"));
    let words = (0..ends.flips.len())
        .rev()
        .map(|word| format!("link_end_flip_{word}"));
    let values = [
        ("RATE", faults.bit_error_rate.to_string()),
        ("SEED", faults.seed.to_string()),
        (
            "GAP_SCALE",
            format!("{:e}", noise::gap_scale(faults.bit_error_rate)),
        ),
        ("LONGEST_GAP", format!("{:e}", noise::LONGEST_GAP)),
        ("END_WIRES", noise::wires(ends).count().to_string()),
        ("WORDS", ends.flips.len().to_string()),
        ("PLACES", lines(places)),
        ("FLIPS", Vec::from_iter(words).join(", ")),
    ];
    fill(include_str!("noise.v.in"), &values)
}

fn manager(machine: &Machine, ends: &LinkEnds, service: &ServicePorts) -> String {
    let (graph, fabric) = (machine.graph(), machine.plan().fabric());
    let links = (0..graph.routers())
        .flat_map(|router| (0..graph.links(router)).map(move |link| (router, link)));
    let links = links.filter_map(|(router, link)| {
        Some(format!(
            "add_link({router}, {link}, {});",
            graph.far_end(router, link)?.router
        ))
    });
    let attachments = ends.attachments.iter().enumerate();
    let attachments = attachments.map(|(end, it)| {
        format!(
            "add_end({end}, {}, {}, {});",
            it.port().router,
            it.port().link,
            it.partner
        )
    });
    let places = service
        .places
        .iter()
        .enumerate()
        .map(|(node, it)| format!("table_place[{node}] = {it};"));
    let numbers = [
        ("NODES", graph.nodes()),
        ("ROUTERS", graph.routers()),
        ("DEGREE", graph.node_links().max(graph.switch_links())),
        ("LINK_BITS", service.link_bits),
        ("WORDS", service.words),
        ("SPARES", machine.network().spares),
        ("VIRTUAL_CHANNELS", fabric.virtual_channels()),
        ("CLASSES", fabric.classes()),
        ("DOWN", ServicePorts::DOWN),
        ("NEWEST", ServicePorts::NEWEST),
        ("DAMAGED", ServicePorts::DAMAGED),
        ("TABLES", ServicePorts::TABLES),
        ("DROPPING_OFFSET", DROPPING_OFFSET),
    ];
    let mut values = Vec::from_iter(numbers.map(|(name, number)| (name, number.to_string())));
    values.push((
        "SETTLING",
        machine.plan().outages().settling_cycles.to_string(),
    ));
    values.push(("GRAPH", lines(links.chain(attachments).chain(places))));
    fill(include_str!("manager.v.in"), &values)
}

/// The function `may_be_lost` and the count `excused`, if not every node can reach every other.
pub fn excuses(machine: &Machine) -> Option<String> {
    let islands = machine.plan().outages().islands(machine.plan().fabric());
    let island = |(node, it): (usize, &Option<u32>)| {
        format!("{node}: island = {};", it.map_or(-1, i64::from))
    };
    let cases = lines(islands.iter().enumerate().map(island));
    (islands.iter().any(|it| it.is_none() || *it != islands[0]))
        .then(|| fill(include_str!("excuses.v.in"), &[("ISLANDS", cases)]))
}

/// A process that excuses the messages which are under way when a router dies in mid-run.
pub fn exposure(machine: &Machine) -> String {
    let times = machine.plan().outages().dead_routers.values();
    let times = BTreeSet::from_iter(times.filter(|&&at| at > 0));
    let deaths = Vec::from_iter(
        times
            .iter()
            .map(|&at| format!("fault_cycle == 64'd{}", at + 1)),
    );
    match deaths.is_empty() || machine.probes().link_ends.is_none() {
        true => String::new(),
        false => fill(
            include_str!("exposure.v.in"),
            &[("DEATHS", deaths.join(" || "))],
        ),
    }
}
