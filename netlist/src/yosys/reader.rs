//! Turns one flat module of Yosys's into one of the netlist, and knows the value of each net.

use super::arithmetic::{Value, Wide};
use super::json::{self, Bit, Direction, number};
use super::names::{Names, path, remark};
use super::{read_enables, rules};
use crate::draft::Draft;
use crate::ir::{Input, MAX_WIDTH, NodeId, Op, Output, Wire};
use crate::{Error, Imported, ImportedPort, Remark, Sources};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Reader<'a> {
    pub source: &'a json::Module,
    pub sources: &'a Sources,
    pub names: Names<'a>,
    pub draft: Draft,
    /// The node that holds each net, and the net's place in it.
    nets: FxHashMap<u32, (NodeId, u32)>,
    undriven: FxHashSet<&'a str>,
    pub warnings: Vec<Remark>,
}

pub(super) fn read(source: &json::Module, sources: Sources) -> Result<Imported, Remark> {
    let control = |wanted: &str| {
        let mut inputs = (source.ports.iter()).filter(|(_, it)| it.direction == Direction::Input);
        inputs.find(|(name, port)| name.eq_ignore_ascii_case(wanted) && port.bits.len() == 1)
    };
    let controls = ["clock", "reset"].map(control);
    let [clock, reset] = controls.map(|found| found.map(|(_, port)| port.bits[0]));
    let controls = controls.map(|found| found.map(|(name, _)| name.clone()));
    let ((cells, dropped), names) = (rules::hardware(source), Names::of(source));
    rules::check(source, &cells, &names, clock)?;

    let mut reader = Reader {
        source,
        sources: &sources,
        names,
        draft: Draft::default(),
        nets: FxHashMap::default(),
        undriven: FxHashSet::default(),
        warnings: Vec::from_iter(dropped),
    };
    if let Some(reset) = reset {
        let value = reader.draft.builder.intern(1, Op::Reset);
        reader.define(&[reset], &[value]);
    }
    let ports =
        (source.ports.iter()).filter(|(name, _)| !controls.iter().flatten().any(|it| it == *name));
    let (inputs, outputs): (Vec<_>, Vec<_>) =
        ports.partition(|it| it.1.direction == Direction::Input);
    let mut ports = Vec::from_iter(
        inputs
            .iter()
            .map(|(name, port)| reader.add_input(name, port)),
    );
    let registers = reader.declare_registers(&cells);
    let memories = reader.declare_memories(&cells)?;
    reader.evaluate_logic(&cells, &registers, &memories)?;
    reader.drive_registers(&cells, &registers);
    reader.drive_memories(&cells, &memories);
    ports.extend(
        outputs
            .iter()
            .map(|(name, port)| reader.add_output(name, port)),
    );

    reader.add_wires();

    let mut module = match std::mem::take(&mut reader.draft).finish() {
        Ok(module) => module,
        Err(Error::Loop { signals }) => return Err(reader.explain_loop(&cells, &signals)),
        Err(other) => unreachable!("every stand-in is driven: {other}"),
    };
    if let Err(ram) = module.read_levels() {
        let memory = memories.iter().rfind(|it| it.first_ram <= ram);
        return Err(memory
            .expect("each RAM is of a memory")
            .explain_loop(&cells));
    }
    read_enables::add(&mut module);
    Ok(Imported {
        ports,
        memories: memories.into_iter().map(|it| it.summary).collect(),
        warnings: reader.warnings,
        inputs: Vec::new(),
        sources,
        controls,
        module,
    })
}

impl Reader<'_> {
    pub fn wide(&mut self, limb: u32) -> Wide<'_> {
        let builder = &mut self.draft.builder;
        Wide { builder, limb }
    }

    pub fn define(&mut self, bits: &[Bit], value: &[NodeId]) {
        let builder = &self.draft.builder;
        let places =
            (value.iter()).flat_map(|&limb| (0..builder.width(limb)).map(move |it| (limb, it)));
        let nets = bits.iter().zip(places);
        (self.nets).extend(nets.filter_map(|(bit, place)| Some((bit.net()?, place))));
    }

    /// The value of `bits`, in limbs of the given width.
    pub fn signal(&mut self, bits: &[Bit], limb: u32) -> Value {
        for &bit in bits {
            self.warn_if_undriven(bit);
        }
        self.value(bits, limb)
    }

    fn value(&mut self, bits: &[Bit], limb: u32) -> Value {
        let home = |bit: &Bit| self.nets.get(&bit.net()?).copied();
        let are_neighbours =
            |low: &Bit, high: &Bit| home(low).map(|(node, at)| (node, at + 1)) == home(high);
        let runs = (bits.chunk_by(are_neighbours)).flat_map(|run| run.chunks(MAX_WIDTH as usize));
        let pieces = runs.map(|run| match home(&run[0]) {
            Some((node, offset)) => self.draft.builder.slice(node, offset, run.len() as u32),
            None => self.draft.builder.constant(run.len() as u32, number(run)),
        });
        let pieces: Vec<_> = pieces.collect();
        self.wide(limb).pack(&pieces)
    }

    fn warn_if_undriven(&mut self, bit: Bit) {
        if bit.net().is_some_and(|net| !self.nets.contains_key(&net))
            && let Some((name, wire, _)) = self.names.wire(bit)
            && self.undriven.insert(name)
        {
            let message = format!("`{name}` has bits that nothing drives, which read as 0");
            self.warnings.push(remark(&wire.attributes, message));
        }
    }

    /// Those that are whole: Yosys has removed the logic that nothing uses.
    fn add_wires(&mut self) {
        for (
            name,
            json::Wire {
                hide_name, bits, ..
            },
        ) in &self.source.netnames
        {
            let is_known = |bit: &Bit| bit.net().is_none_or(|net| self.nets.contains_key(&net));
            if *hide_name == 0 && !bits.is_empty() && bits.iter().all(is_known) {
                let (path, words) = (path(name), self.value(bits, MAX_WIDTH));
                self.draft.module.wires.push(Wire { path, words });
            }
        }
    }

    fn add_input(&mut self, name: &str, port: &json::Port) -> ImportedPort {
        let first_word = self.draft.module.inputs.len();
        for (word, bits) in port.bits.chunks(MAX_WIDTH as usize).enumerate() {
            let width = bits.len() as u32;
            let value = (self.draft.builder).intern(width, Op::Input(first_word + word));
            self.define(bits, &[value]);
            self.draft.module.inputs.push(Input {
                name: name.into(),
                width,
                declared_width: width,
            });
        }
        self.describe_port(name, port, first_word)
    }

    fn add_output(&mut self, name: &str, port: &json::Port) -> ImportedPort {
        let first_word = self.draft.module.outputs.len();
        for value in self.signal(&port.bits, MAX_WIDTH) {
            self.draft.module.outputs.push(Output {
                name: name.into(),
                value,
                declared_width: self.draft.builder.width(value),
            });
        }
        self.describe_port(name, port, first_word)
    }

    fn describe_port(&self, name: &str, port: &json::Port, first_word: usize) -> ImportedPort {
        ImportedPort {
            name: name.into(),
            width: port.bits.len() as u32,
            is_input: port.direction == Direction::Input,
            place: remark(&self.source.netnames[name].attributes, "").place,
            first_word,
        }
    }
}
