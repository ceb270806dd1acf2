//! A self-checking bench for the top module, which runs without ocube.

use super::node::{Pin, instance};
use super::top::{Top, indented};
use ocube_gen::{File, GENERATED};
use ocube_hw::Machine;
use ocube_hw::adapter::Shape;
use ocube_hw::packet::{TAG_BITS, WORD_BITS};
use ocube_hw::soc::Direction;

/// A longer limit would only make the bench slow.
const MOST_BYTES: u32 = 256;

/// It is named after `inner`, as the bench of any machine is.
pub fn file(machine: &Machine, top: &Top, inner: &str) -> File {
    let text = match machine.network().ports {
        Some(ports) => of_streams(machine, ports.shape, top),
        None => of_idle_channels(machine, top),
    };
    File {
        path: format!("tb/{inner}_tb.v").into(),
        text: (text.replace("@GENERATED@", GENERATED))
            .replace("@TOP@", &top.name)
            .replace("@BENCH@", &format!("{inner}_tb")),
    }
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
        ("NODES", network.nodes),
        ("CLASSES", network.classes),
        ("BYTES", beat_bytes),
        ("LONGEST", longest),
        ("PACKET_BYTES", packet_beats.unwrap_or(0) * beat_bytes),
        ("KEEP", shape.keep.into()),
        ("WHOLE", is_whole.into()),
        ("ORDERED", machine.keeps_order().into()),
        ("CROSSES", top.nodes[0].crosses_clocks.into()),
        ("TAKES_TURNS", (!machine.plan().is_safe_by_design()).into()),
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
    numbers.iter().fold(text, |text, (name, value)| {
        text.replace(&format!("@{name}@"), &value.to_string())
    })
}

fn of_idle_channels(machine: &Machine, top: &Top) -> String {
    let mut checks = Vec::new();
    for port in machine.soc_ports() {
        for (node, _) in &port.instances {
            checks.extend(port.channels.iter().map(|channel| {
                let (field, test, complaint) = match channel.direction {
                    Direction::In => (&channel.ready, "=== 1'bx", "unknown"),
                    Direction::Out => (&channel.valid, "!== 1'b0", "not low"),
                };
                let pin = format!("n{node}_{}", field.name);
                format!("  if (soc.{pin} {test}) $fatal(1, \"FAIL: {pin} is {complaint}\");")
            }));
        }
    }
    let pins = top.pins().map(|pin| (&pin.name, idle(pin)));
    include_str!("idle_tb.v.in")
        .replace("@SOC@", &indented(&instance(&top.name, "soc", pins)))
        .replace("@CHECKS@", &indented(&checks.join("\n")))
}

/// What a pin that the bench does not exercise is joined to.
fn idle(pin: &Pin) -> String {
    match (pin.name.rsplit('_').next(), pin.direction) {
        (Some(control @ ("clock" | "reset")), _) => control.into(),
        (_, Direction::In) => format!("{}'d0", pin.bits),
        (_, Direction::Out) => String::new(),
    }
}
