//! Writes the module that holds an instance of a user's own.

use super::File;
use super::library::Block;
use super::names::escaped;
use super::ports::Port;
use super::text::{Doc, Text, concatenation, doc, literal, range, select};
use crate::yosys::assignments;
use ocube_netlist::ir::{Op, Side};
use ocube_netlist::{ImportedPort, Wrapping};

/// What the wrapper calls the user's module.
pub const INSTANCE: &str = "source";

pub(super) fn file(block: &Block, wrapping: &Wrapping) -> File {
    let controls = block.controls.iter().map(|name| Port::control(name));
    let ports = block.ports().map(|(name, width, port)| match port.side {
        Side::Input(_) => Port::new(Port::INPUT, width, name, port),
        Side::Output(_) => Port::new(Port::OUTPUT, width, name, port),
    });
    let ports = Vec::from_iter(controls.chain(ports));
    Text::module(&block.name, &block.module.about, &ports, |text| {
        body(text, block, wrapping)
    })
}

fn body(text: &mut Text, block: &Block, wrapping: &Wrapping) {
    let (imported, module, mut names) =
        (&*wrapping.imported, block.module, block.namespace.clone());
    let (mut pins, mut unused, mut assignments_of_outputs) = (Vec::new(), Vec::new(), Vec::new());
    for (&ours, theirs) in block.controls.iter().zip(&imported.controls) {
        match theirs {
            Some(theirs) => pins.push((theirs.clone(), doc(ours))),
            None => unused.push(ours.to_string()),
        }
    }
    for port in &imported.ports {
        if port.is_input {
            pins.push((escaped(&port.name), input(block, wrapping, port)));
            continue;
        }
        let wire = names.claim(&format!("{INSTANCE}_{}", port.name));
        text.line(format!("wire {}{wire};", range(port.width)));
        for (index, output) in module.outputs.iter().enumerate() {
            if let Some((_, word)) = wrapping
                .joined(&output.name, false)
                .filter(|it| it.0 == port)
            {
                let value = match module.output_width(index) {
                    width if width == port.width => wire.clone(),
                    width => select(&wire, word * u32::BITS, width),
                };
                assignments_of_outputs.push((index, value));
            }
        }
        pins.push((escaped(&port.name), doc(&wire)));
        unused.push(wire);
    }
    let head = format!(
        "{} {}",
        imported.sources.top,
        assignments(&imported.sources)
    );
    let pins = pins
        .iter()
        .map(|(name, value)| (name.as_str(), value.clone()));
    text.instance(head.trim_end(), INSTANCE, pins.collect());
    for (index, (output, name)) in module.outputs.iter().zip(&block.outputs).enumerate() {
        let joined = assignments_of_outputs.iter().find(|it| it.0 == index);
        let value = match (joined, &module[output.value].op) {
            (Some((_, value)), _) => value.clone(),
            (None, &Op::Const(default)) => literal(module.output_width(index), default),
            _ => unreachable!("an output that is not joined is a constant"),
        };
        text.line(format!("assign {name} = {value};"));
    }
    text.sink(&names.claim("unused"), unused);
}

/// The fields that are joined to `port`, with zeros for the rest of it.
fn input(block: &Block, wrapping: &Wrapping, port: &ImportedPort) -> Doc {
    let mut parts = Vec::new();
    for word in 0..port.words() {
        let mut fields = block.module.inputs.iter().zip(&block.inputs);
        let field = fields.find(|(it, _)| wrapping.joined(&it.name, true) == Some((port, word)));
        parts.extend(field.map(|(_, name)| doc(name)));
        let zeros = port.bits_in_word(word) - field.map_or(0, |(it, _)| it.width);
        parts.extend((zeros > 0).then(|| doc(literal(zeros, 0))));
    }
    match &parts[..] {
        [only] => only.clone(),
        _ => concatenation(parts.into_iter().rev()),
    }
}
