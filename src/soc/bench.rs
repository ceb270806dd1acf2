//! A self-checking bench for the top module, which runs without ocube.

use super::node::{Pin, instance, joined};
use super::top::{Top, indented};
use ocube_gen::{File, GENERATED};
use ocube_hw::Machine;
use ocube_hw::adapter::Shape;
use ocube_hw::axi::{Axi, PAGE_BYTES, Region};
use ocube_hw::packet::{TAG_BITS, WORD_BITS};
use ocube_hw::soc::Direction;
use std::collections::BTreeSet;

/// A longer limit would only make the bench slow.
const MOST_BYTES: u32 = 256;

/// Of an AXI4 burst. The bench leaves them zero.
const ATTRIBUTES: [&str; 4] = ["lock", "cache", "prot", "qos"];

/// It is named after `inner`, as the bench of any machine is. Only streams and AXI4 have one.
pub fn file(machine: &Machine, axi: Option<&Axi>, top: &Top, inner: &str) -> Option<File> {
    let text = match axi {
        Some(axi) => of_bridges(machine, axi, top),
        None => of_streams(machine, machine.network().ports?.shape, top),
    };
    let takes_turns = !machine.plan().is_safe_by_design();
    let numbers = [
        ("NODES", machine.network().nodes),
        ("CROSSES", top.nodes[0].crosses_clocks.into()),
        ("TAKES_TURNS", takes_turns.into()),
    ];
    Some(File {
        path: format!("tb/{inner}_tb.v").into(),
        text: (filled(text, &numbers).replace("@GENERATED@", GENERATED))
            .replace("@TOP@", &top.name)
            .replace("@BENCH@", &format!("{inner}_tb")),
    })
}

fn of_streams(machine: &Machine, shape: Shape, top: &Top) -> String {
    let (network, contract) = (machine.network(), machine.plan().contract());
    let (is_whole, beat_bytes) = (shape.is_whole(contract), shape.data_bits / u8::BITS);
    let numbered = contract.packet_words.filter(|_| !machine.keeps_order());
    let packet_beats = numbered.map(|words| words / shape.data_bits.div_ceil(WORD_BITS));
    let longest = match (is_whole, packet_beats) {
        (true, _) => shape.longest_bytes().min(MOST_BYTES),
        (false, Some(beats)) => 3 * beats * beat_bytes,
        (false, None) => MOST_BYTES / 4 + 2 * beat_bytes,
    };
    let numbers = [
        ("CLASSES", network.classes),
        ("BYTES", beat_bytes),
        ("LONGEST", longest),
        ("PACKET_BYTES", packet_beats.unwrap_or(0) * beat_bytes),
        ("KEEP", shape.keep.into()),
        ("WHOLE", is_whole.into()),
        ("ORDERED", machine.keeps_order().into()),
    ];

    let mut pins = Vec::from_iter(top.shared.iter().map(|pin| (&pin.name, idle(pin))));
    for node in &top.nodes {
        pins.extend(node.pins.iter().map(|pin| {
            let wire = pin.name.split_once('_').map_or("", |(_, wire)| wire);
            let port = node.number + network.nodes * u32::from(wire.contains("reply"));
            let wire = match wire.replace("reply", "axis") {
                wire if wire == "clock" || wire == "reset" => format!("own_{wire}"),
                wire if wire == "m_axis_tuser" && pin.bits == TAG_BITS => "m_axis_tag".into(),
                wire => wire,
            };
            (&pin.name, format!("port[{port}].{wire}"))
        }));
    }
    let template = include_str!("streams_tb.v.in");
    let text = template.replace("@SOC@", &indented(&instance(&top.name, "soc", pins)));
    filled(text, &numbers)
}

fn of_bridges(machine: &Machine, axi: &Axi, top: &Top) -> String {
    let nodes = machine.network().nodes;
    let regions = axi.map.regions(axi.address_bits, nodes);
    let managers = axi.managers(nodes);
    let subordinates = Vec::from_iter(BTreeSet::from_iter(regions.iter().map(|it| it.node)));
    let mapped = (regions.iter()).map(|it| (it.base, it.last, it.node.to_string()));
    let unmapped = first_gap(&regions, axi.address_bits)
        .map(|base| (base, base + (PAGE_BYTES - 1), "UNMAPPED".into()));
    let map = Vec::from_iter((mapped.chain(unmapped).enumerate()).map(
        |(index, (base, last, node))| {
            format!("    map({index}, 64'h{base:x}, 64'h{last:x}, {node});")
        },
    ));
    let numbers = [
        ("MANAGERS", managers.len() as u32),
        ("SUBORDINATES", subordinates.len() as u32),
        ("REGIONS", map.len() as u32),
        ("ADDRESS_BITS", axi.address_bits),
        ("ID_BITS", axi.id_bits),
        ("SUBORDINATE_ID_BITS", axi.subordinate_id_bits(nodes)),
        ("BYTES", axi.data_bits / u8::BITS),
        ("LONGEST", axi.longest_burst),
    ];

    let mut pins = Vec::from_iter(top.shared.iter().map(|pin| (&pin.name, idle(pin))));
    for node in &top.nodes {
        let rank = |owners: &[u32]| owners.partition_point(|&it| it < node.number);
        pins.extend(node.pins.iter().map(|pin| {
            let wire = match Vec::from_iter(pin.name.split('_'))[1..] {
                [control] => format!("node[{}].own_{control}", node.number),
                [_, _, wire] if ATTRIBUTES.iter().any(|it| wire.ends_with(it)) => idle(pin),
                ["s", _, wire] => format!("manager[{}].{wire}", rank(&managers)),
                ["m", _, wire] => format!("subordinate[{}].{wire}", rank(&subordinates)),
                _ => idle(pin),
            };
            (&pin.name, wire)
        }));
    }
    let packed = |nodes: &[u32]| joined(nodes.iter().rev().map(|it| format!("16'd{it}")).collect());
    filled(include_str!("axi_tb.v.in").into(), &numbers)
        .replace("@MANAGER_NODES@", &packed(&managers))
        .replace("@SUBORDINATE_NODES@", &packed(&subordinates))
        .replace("@MAP@", &map.join("\n"))
        .replace("@SOC@", &indented(&instance(&top.name, "soc", pins)))
}

/// The lowest address that is in none of the ascending `regions`.
fn first_gap(regions: &[Region], address_bits: u32) -> Option<u64> {
    let ends = regions.iter().map(|it| u128::from(it.last) + 1);
    let bases = regions.iter().map(|it| u128::from(it.base));
    let mut gaps = ([0].into_iter().chain(ends)).zip(bases.chain([1 << address_bits]));
    gaps.find_map(|(from, to)| (from < to).then_some(from as u64))
}

fn filled(template: String, numbers: &[(&str, u32)]) -> String {
    numbers.iter().fold(template, |text, (name, value)| {
        text.replace(&format!("@{name}@"), &value.to_string())
    })
}

/// What a pin that the bench does not exercise is joined to.
fn idle(pin: &Pin) -> String {
    match (pin.name.rsplit('_').next(), pin.direction) {
        (Some(control @ ("clock" | "reset")), _) => control.into(),
        (_, Direction::In) => format!("{}'d0", pin.bits),
        (_, Direction::Out) => String::new(),
    }
}
