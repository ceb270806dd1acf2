//! A self-checking Verilog bench that runs without ocube.

mod deaths;

use crate::faults;
use crate::nodes::{Console, ends_by_last_line, verilog};
use ocube_gen::{Error, File, GENERATED, top_module};
use ocube_hw::packet::{ADDRESS_BITS, NUMBER_BITS, TAG_BITS, WORD_BITS};
use ocube_hw::{Collector, Machine, Plan, Verdict};
use ocube_netlist::ir::width_of;

/// Beyond this, looking for the shortest cycle of channels would take longer than generating.
const MOST_CHECKED_NODES: u32 = 1024;

/// The bench cuts a longer pause of the collector to this, since it could take hours to sit out.
const LONGEST_PAUSE: u32 = 256;

/// The bench and its Makefile, under `tb/`, for the [`ocube_gen::Verilog`] with the same `prefix`.
/// There is none for a machine that has neither stream ports nor a console.
pub fn bench_files(machine: &Machine, prefix: &str) -> Result<Vec<File>, Error> {
    if let Some(files) = verilog::bench::files(machine, prefix)? {
        return Ok(files);
    }
    let (top, network) = (top_module(prefix)?, machine.network());
    let bench = match machine.node_port(0) {
        None if !machine.soc_ports().is_empty() => return Ok(Vec::new()),
        None => include_str!("bench.v.in"),
        Some(_) if Console::of(machine.design()).is_some() => include_str!("console.v.in"),
        Some(_) => return Ok(Vec::new()),
    };
    let contract = machine.plan().contract();
    let payload_words = (contract.packet_words).unwrap_or(network.packet_bits / WORD_BITS);
    let packet_cycles = payload_words / contract.unit_payload_words() * contract.unit_cycles();
    let (fabric, packet_cycles) = (machine.plan().fabric(), packet_cycles.max(1));
    let packet_cycles = match fabric.protection().has_cells() {
        true => 2 * (packet_cycles + fabric.longest_link_delay()),
        false => packet_cycles * (1 + fabric.longest_link_delay()),
    };
    let is_numbered = !machine.keeps_order() && contract.packet_words.is_some();
    let numbers = [
        ("NODES", network.nodes),
        ("ROUTERS", machine.graph().routers()),
        ("CLASSES", network.classes),
        ("ORDERED", machine.keeps_order().into()),
        ("NUMBERED", is_numbered.into()),
        ("PAYLOAD_WORDS", payload_words),
        ("PACKET_CYCLES", packet_cycles),
        ("DEADLOCK_PACKETS", deadlock_packets(machine.plan())),
        ("IS_SIMULA", ends_by_last_line(machine).into()),
        ("ADDRESS_BITS", ADDRESS_BITS),
        ("TAG_BITS", TAG_BITS),
        ("NUMBER_BITS", NUMBER_BITS),
    ];
    let [disk_models, disk_pins] = disk_parts(machine);
    let fault_parts = fault_parts(machine);
    let fill = |path: String, template: &str| {
        let text = template
            .replace("@GENERATED@", GENERATED)
            .replace("@TOP@", &top)
            .replace("@COLLECTOR@", &collector_part(network.collector))
            .replace("@DISK_MODELS@", &disk_models)
            .replace("@DISK_PINS@", &disk_pins)
            .replace("@PINS@", &pins(machine));
        let text = numbers.iter().fold(text, |text, (name, value)| {
            text.replace(&format!("@{name}@"), &value.to_string())
        });
        let text = (fault_parts.iter()).fold(text, |text, (name, part)| text.replace(name, part));
        let path = path.into();
        File { path, text }
    };

    Ok(vec![
        fill(format!("tb/{top}_tb.v"), bench),
        bench_makefile(),
    ])
}

/// Runs every bench in its folder.
pub fn bench_makefile() -> File {
    File {
        path: "tb/Makefile".into(),
        text: include_str!("Makefile.in").replace("@GENERATED@", GENERATED),
    }
}

/// What drives and checks the signal tree's ports, and raises `collected` once it has seen enough.
fn collector_part(collector: Option<Collector>) -> String {
    let Some(Collector { pause, .. }) = collector else {
        return "  wire collected = 1'b1;  // this machine has no signal tree to wait for\n".into();
    };
    let kept = pause.min(LONGEST_PAUSE);
    let mut text = include_str!("collector.v.in").replace("@PAUSE@", &kept.to_string());
    if pause > kept {
        let literal = |cycles| format!("{}'d{cycles}", width_of(pause));
        text += &include_str!("long_pause.v.in")
            .replace("@WHOLE@", &literal(pause))
            .replace("@KEPT@", &literal(kept));
    }
    text
}

/// Each is empty if the machine has no faults.
fn fault_parts(machine: &Machine) -> [(&'static str, String); 10] {
    let has_ports = machine.node_port(0).is_none();
    let (parts, excuses) = (
        faults::bench::parts(machine, has_ports),
        faults::bench::excuses(machine),
    );
    let [death_body, death_pins] = deaths::parts(machine);
    let with_excuses = |text: &str| excuses.as_ref().map_or("", |_| text).to_owned();
    let delay = Some(machine.network().faults.manager_delay).filter(|&it| it > 0);
    [
        ("@FAULTS@", parts.body + &death_body),
        ("@FAULT_PINS@", parts.pins + &death_pins),
        ("@FAULT_SUMMARY@", parts.summary.into()),
        (
            "@MANAGER_DELAY@",
            delay.map_or(String::new(), |it| format!(" + {it}")),
        ),
        ("@OR_LOST@", with_excuses(" || may_be_lost(message)")),
        ("@AND_KEPT@", with_excuses(" && !may_be_lost(message)")),
        ("@EXCUSED@", with_excuses(" + excused")),
        ("@LESS_EXCUSED@", with_excuses(" - excused")),
        ("@EXPOSURE@", faults::bench::exposure(machine)),
        ("@EXCUSES@", excuses.clone().unwrap_or_default()),
    ]
}

/// A model behind each disk port, and the lines that join them.
fn disk_parts(machine: &Machine) -> [String; 2] {
    let Some((_, disks)) = machine
        .design()
        .kinds()
        .find(|(_, kind)| kind.name == "disk")
    else {
        return Default::default();
    };
    let wires = ["out_data", "out_valid", "in_data", "in_valid", "in_ready"];
    let pins = wires.map(|wire| format!("    .disk_{wire}(disk_{wire}),\n"));
    [
        include_str!("disks.v.in").replace("@DISKS@", &disks.count.to_string()),
        pins.concat() + "    .disk_out_ready({DISKS{1'b1}}),\n",
    ]
}

/// Joins each class's ports to their share of the bench's wires, which are named after class 0's.
fn pins(machine: &Machine) -> String {
    let wires = [
        ("s", "tdata", "*32"),
        ("s", "tvalid", ""),
        ("s", "tready", ""),
        ("s", "tlast", ""),
        ("s", "tdest", "*ADDRESS_BITS"),
        ("s", "tuser", "*TAG_BITS"),
        ("s", "dropped", ""),
        ("m", "tdata", "*32"),
        ("m", "tvalid", ""),
        ("m", "tready", ""),
        ("m", "tlast", ""),
        ("m", "tid", "*ADDRESS_BITS"),
        ("m", "tuser", "*USER_BITS"),
    ];
    let classes = &["axis", "reply"][..machine.network().classes as usize];
    let pins = classes.iter().enumerate().flat_map(|(index, class)| {
        wires.map(|(side, wire, times_width)| {
            let share = format!("NODES{times_width}");
            let start = if index == 0 { "0" } else { &share };
            format!("    .{side}_{class}_{wire}({side}_axis_{wire}[{start} +: {share}])")
        })
    });
    let tree = (machine.network().collector.iter()).flat_map(|_| {
        ["poll", "sweep", "answer", "done"].map(|wire| format!("    .gc_{wire}(gc_{wire})"))
    });
    // The bench sends one word in a beat.
    let upper = (0..).zip(classes).flat_map(|(class, name)| {
        let words = machine.wide_port(class).map_or(0, |it| it.s_upper.len());
        let wires = (0..words).map(|it| (it.to_string(), WORD_BITS));
        wires
            .chain((words > 0).then(|| ("words".into(), 4)))
            .flat_map(move |(wire, bits)| {
                [
                    format!("    .s_{name}_upper_{wire}({{NODES{{{bits}'d0}}}})"),
                    format!("    .m_{name}_upper_{wire}()"),
                ]
            })
    });
    pins.chain(upper)
        .chain(tree)
        .collect::<Vec<_>>()
        .join(",\n")
}

/// A lower bound on the packets of one class in a deadlock, or 0 if there can be none.
fn deadlock_packets(plan: &Plan) -> u32 {
    if plan.is_safe_by_design() {
        return 0;
    }
    let network = plan.network();
    // So small a check is over soon on one thread, which is within any caller's limit.
    let check = || plan.check_on(std::num::NonZeroUsize::MIN, &|_| {});
    let analysis = (network.nodes <= MOST_CHECKED_NODES).then(check);
    let channels = match analysis.and_then(Result::ok).map(|it| it.verdict) {
        Some(Verdict::Cycle(cycle)) => cycle.len() as u32,
        Some(_) => return 0,
        None => 2,
    };
    plan.router().packets_to_deadlock(channels)
}
