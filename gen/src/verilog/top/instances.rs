//! The generate loop that makes the instances of one kind and connects their ports.

use super::Top;
use super::table::Table;
use crate::verilog::library::{Block, instance_name};
use crate::verilog::names::Namespace;
use crate::verilog::text::{Doc, Text, doc, literal, literal_in, select};
use ocube_netlist::ir::{Side, mask, width_of};
use ocube_netlist::{Bundle, Driver, Kind, KindId};
use std::collections::HashSet;

/// The longest generate loop that Verilator unrolls without being asked.
const LONGEST_LOOP: u32 = 1024;

pub(super) struct Instances<'a> {
    top: &'a Top<'a>,
    kind: &'a Kind,
    block: &'a Block<'a>,
    label: String,
    instance: String,
    /// The label and the variable of the outer loop, if one loop is not enough.
    banks: Option<(String, String)>,
    sink: String,
    tables: Vec<Table>,
    /// The name and the value of each `localparam` that says which instance drives this one.
    sources: Vec<(String, String)>,
    pins: Vec<(&'a str, Doc)>,
    padding: Vec<String>,
    unused: Vec<String>,
    /// The outputs that are wired to only some of these instances.
    pub needs_zero: HashSet<(KindId, usize)>,
}

impl<'a> Instances<'a> {
    pub fn new(top: &'a Top<'a>, id: KindId, names: &mut Namespace) -> Self {
        let kind = top.design.kind(id);
        let block = top.library.block(&kind.module);
        let mut this = Self {
            top,
            kind,
            block,
            label: names.claim(&kind.name),
            // Each loop is a scope of its own, so several can use this name.
            instance: names.clone().claim(instance_name(kind)),
            banks: (kind.count > LONGEST_LOOP).then(|| (names.claim("bank"), names.claim("b"))),
            sink: names.claim(&format!("{}_unused", kind.name)),
            tables: Vec::new(),
            sources: Vec::new(),
            pins: (block.controls.iter().map(|&name| (name, doc(name)))).collect(),
            padding: Vec::new(),
            unused: Vec::new(),
            needs_zero: HashSet::new(),
        };
        let nets = &top.nets[id.0];
        for port in &kind.module.ports {
            match port.side {
                Side::Input(at) => this.connect_input(at, nets.inputs[at].as_deref(), names),
                Side::Output(at) => this.connect_output(id, at, &nets.outputs[at]),
            }
        }
        this
    }

    fn connect_input(&mut self, index: usize, port: Option<&str>, names: &mut Namespace) {
        let input = &self.kind.module.inputs[index];
        let (width, declared) = (input.width, input.declared_width);
        if let Some(port) = port.filter(|_| width < declared) {
            self.unused.push(field(port, declared, width, declared));
        }
        if width == 0 {
            return;
        }
        let value = match (port, &self.kind.drivers[index]) {
            (Some(port), _) => doc(field(port, declared, 0, width)),
            (_, Driver::Constants(values)) => doc(self.constant(index, values, names)),
            (_, driver) if driver.bundles().is_empty() => doc(literal(width, 0)),
            (_, driver) => {
                let wires = (driver.bundles().iter())
                    .map(|bundle| doc(self.wire(&input.name, width, bundle, names)));
                Doc::intersperse(wires, Doc::line().append("| "))
            }
        };
        self.pins.push((&self.block.inputs[index], value));
    }

    fn connect_output(&mut self, id: KindId, index: usize, net: &str) {
        let width = self.kind.module.output_width(index);
        let declared = self.kind.module.outputs[index].declared_width;
        let value = if self.kind.internal_outputs[index] {
            let read = self.bits_read(id, index);
            match read {
                0 => self.unused.push(format!("{net}[i]")),
                _ if read < width => {
                    (self.unused).push(select(&format!("{net}[i]"), read, width - read))
                }
                _ => {}
            }
            format!("{net}[i]")
        } else {
            if width < declared {
                let above = field(net, declared, width, declared);
                (self.padding).push(format!(
                    "assign {above} = {};",
                    literal(declared - width, 0)
                ));
            }
            field(net, declared, 0, width)
        };
        self.pins.push((&self.block.outputs[index], doc(value)));
    }

    /// The width of the widest input that an output drives.
    fn bits_read(&self, id: KindId, output: usize) -> u32 {
        let drives = |bundle: &Bundle| (bundle.kind, bundle.output) == (id, output);
        (self.top.design.kinds())
            .flat_map(|(_, kind)| kind.module.inputs.iter().zip(&kind.drivers))
            .filter(|(_, driver)| driver.bundles().iter().any(drives))
            .fold(0, |widest, (input, _)| widest.max(input.width))
    }

    fn constant(&mut self, index: usize, all: &[u32], names: &mut Namespace) -> String {
        let module = &self.kind.module;
        let (input, width) = (&module.inputs[index].name, module.inputs[index].width);
        let values: Vec<u32> = all.iter().map(|value| value & mask(width)).collect();
        if values.iter().all(|&value| value == values[0]) {
            literal_in(module.input_radix(index), width, values[0])
        } else if (values.iter().zip(0..)).all(|(&value, i)| value == i & mask(width)) {
            select("i", 0, width)
        } else {
            self.table(input, width, values, names)
        }
    }

    fn table(&mut self, name: &str, width: u32, values: Vec<u32>, names: &mut Namespace) -> String {
        let same = |table: &&Table| table.width == width && table.values == values;
        if let Some(table) = self.tables.iter().find(same) {
            return table.entry();
        }
        let table = Table {
            name: names.claim(&name.to_uppercase()),
            width,
            values,
        };
        let entry = table.entry();
        self.tables.push(table);
        entry
    }

    /// What one bundle gives to an input of `width` bits.
    fn wire(&mut self, input: &str, width: u32, bundle: &Bundle, names: &mut Namespace) -> String {
        let array = &self.top.nets[bundle.kind.0].outputs[bundle.output];
        let sender = self.top.design.kind(bundle.kind);
        // In a part of a design, the output of a lone instance can be a port as well.
        if !sender.internal_outputs[bundle.output] {
            return select(array, 0, width);
        }
        let source = self.source(&format!("{input}_from_{array}"), bundle, names);
        let wire = format!("{array}[{source}]");
        match sender.module.output_width(bundle.output) {
            sent if sent < width => format!("{{{}, {wire}}}", literal(width - sent, 0)),
            sent if sent > width => select(&wire, 0, width),
            _ => wire,
        }
    }

    /// The instance that drives instance `i`, or one past the last if none does.
    fn source(&mut self, name: &str, bundle: &Bundle, names: &mut Namespace) -> String {
        let senders = self.top.design.kind(bundle.kind).count;
        let complete = bundle.sources.iter().all(Option::is_some);
        if !complete {
            self.needs_zero.insert((bundle.kind, bundle.output));
        }
        let wherever_possible = |distance: &u32| {
            let mut sources = bundle.sources.iter().zip(0..);
            sources.all(|(source, i)| source.is_some() == (i ^ distance < senders))
        };
        let (name, value) = match bundle.xor_distance().filter(wherever_possible) {
            Some(0) if complete => return "i".into(),
            Some(distance) if complete => return format!("i ^ {distance}"),
            Some(distance) => (
                format!("ACROSS_{distance}"),
                format!("(i ^ {distance}) < {senders} ? i ^ {distance} : {senders}"),
            ),
            None if let Some(source) = shifted(bundle, senders) => (name.to_uppercase(), source),
            None => {
                let values = bundle.sources.iter().map(|from| from.unwrap_or(senders));
                let table = format!("all_{name}");
                let entry = self.table(&table, width_of(senders), values.collect(), names);
                let padding = literal(u32::BITS - width_of(senders), 0);
                (name.to_uppercase(), format!("{{{padding}, {entry}}}"))
            }
        };
        if let Some((name, _)) = self.sources.iter().find(|(_, known)| *known == value) {
            return name.clone();
        }
        let name = names.claim(&name);
        self.sources.push((name.clone(), value));
        name
    }

    pub fn paths(&self) -> Vec<String> {
        let path = |i| {
            let bank =
                (self.banks.as_ref()).map(|(bank, _)| format!("{bank}[{}].", i / LONGEST_LOOP));
            format!(
                "{}{}[{i}].{}",
                bank.unwrap_or_default(),
                self.label,
                self.instance
            )
        };
        (0..self.kind.count).map(path).collect()
    }

    pub fn declare_tables(&self, text: &mut Text) {
        self.tables.iter().for_each(|table| table.declare(text));
    }

    pub fn write(&self, text: &mut Text) {
        let count = self.kind.count;
        if let Some((_, b)) = &self.banks {
            text.line(format!("genvar {b};"));
        }
        text.line("generate");
        text.indented(|text| match &self.banks {
            None => self.write_loop(text, format!("i = 0; i < {count}")),
            Some((bank, b)) => {
                text.line(format!(
                    "// Two loops, because some tools unroll no more than {LONGEST_LOOP} turns \
                     of one."
                ));
                text.line(format!(
                    "for ({b} = 0; {b} < {}; {b} = {b} + 1) begin : {bank}",
                    count.div_ceil(LONGEST_LOOP)
                ));
                let bounds = format!(
                    "i = {b} * {LONGEST_LOOP}; i < ({b} + 1) * {LONGEST_LOOP} && i < {count}"
                );
                text.indented(|text| self.write_loop(text, bounds));
                text.line("end");
            }
        });
        text.line("endgenerate");
        text.gap();
    }

    fn write_loop(&self, text: &mut Text, bounds: String) {
        text.line(format!("for ({bounds}; i = i + 1) begin : {}", self.label));
        text.indented(|text| {
            for (name, value) in &self.sources {
                text.line(format!("localparam integer {name} = {value};"));
            }
            text.instance(&self.block.name, &self.instance, self.pins.clone());
            self.padding.iter().for_each(|line| text.line(line));
            text.sink(&self.sink, self.unused.clone());
        });
        text.line("end");
    }
}

/// The source of instance `i`, if the wires join consecutive instances to consecutive instances.
fn shifted(bundle: &Bundle, senders: u32) -> Option<String> {
    let (first, source) = bundle.wires().next()?;
    let mut wires = bundle.wires().enumerate();
    if !wires.all(|(step, wire)| wire == (first + step, source + step)) {
        return None;
    }
    let end = first + bundle.wires().count();
    let shift = match source < first {
        true => format!("i - {}", first - source),
        false => format!("i + {}", source - first),
    };
    Some(format!("i >= {first} && i < {end} ? {shift} : {senders}"))
}

/// Bits `from..to` of instance `i`'s share of a packed port.
fn field(port: &str, declared: u32, from: u32, to: u32) -> String {
    match (declared, from) {
        (1, _) => format!("{port}[i]"),
        (_, 0) => format!("{port}[i*{declared} +: {to}]"),
        _ => format!("{port}[i*{declared} + {from} +: {}]", to - from),
    }
}
