//! A whole machine: kinds of block, their instances, and the wires between them.

use crate::flatten::{flatten, inlined};
use crate::ir::{Module, NodeId, Op, mask};
use crate::lower::lower;
use crate::model::{Model, Top};
use crate::scope::Scope;
use crate::{Edits, Error, Inputs, Preload};
use rust_hdl::prelude::Block;
use std::sync::Arc;

/// A kind of block in a [`Design`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KindId(#[doc(hidden)] pub usize);

/// A port or register that every instance of a kind has, and that every engine can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SignalId {
    pub kind: KindId,
    #[doc(hidden)]
    pub place: Place,
}

/// An index into the lists of [`Kind::flat`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Input(usize),
    Output(usize),
    Register(usize),
    RamData(usize),
}

/// A RAM that every instance of a kind has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RamId {
    pub kind: KindId,
    #[doc(hidden)]
    pub index: usize,
}

/// What drives one input of every instance of a kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Driver {
    /// A port of the machine: the host drives it.
    External,
    /// A value for each instance.
    Constants(Vec<u32>),
    /// Outputs of other instances. No two bundles reach the same instance, and an instance that
    /// none reaches sees zero.
    Wires(Vec<Bundle>),
}

impl Driver {
    pub fn bundles(&self) -> &[Bundle] {
        match self {
            Self::Wires(bundles) => bundles,
            _ => &[],
        }
    }
}

/// Wires from one output of a kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle {
    pub kind: KindId,
    pub output: usize,
    /// For each receiving instance, the instance that drives it.
    pub sources: Vec<Option<u32>>,
}

impl Bundle {
    /// The receiving and the driving instance of each wire.
    pub fn wires(&self) -> impl Iterator<Item = (usize, usize)> {
        self.sources
            .iter()
            .enumerate()
            .filter_map(|(to, &from)| Some((to, from? as usize)))
    }

    /// The `d` for which every wire runs from instance `i ^ d` to instance `i`, if there is one.
    pub fn xor_distance(&self) -> Option<u32> {
        let mut distances = self.wires().map(|(to, from)| (to ^ from) as u32);
        let first = distances.next()?;
        distances.all(|distance| distance == first).then_some(first)
    }
}

/// Identical instances of one block, elaborated once.
#[derive(Clone)]
pub struct Kind {
    /// What its instances are called: `node` gives `node_0`, `node_1` and so on.
    pub name: String,
    pub count: u32,
    /// The block with its hierarchy.
    pub module: Arc<Module>,
    /// The same ports, registers and RAMs without hierarchy, named by their dotted paths.
    pub flat: Arc<Module>,
    /// One for each input.
    pub drivers: Vec<Driver>,
    /// For each output, whether it drives instances. The others are ports of the machine.
    pub internal_outputs: Vec<bool>,
    /// Some of `flat` was read from Verilog, so it needs a reset and has no [`Self::model`].
    pub is_foreign: bool,
    pub preloads: Vec<Preload>,
    construct: Arc<dyn Fn() -> Box<dyn Top> + Send + Sync>,
}

impl Kind {
    /// A new instance that runs the block's Rust code.
    pub fn model(&self) -> Model {
        Model::new((self.construct)(), &self.flat).expect("checked when the kind was added")
    }
}

/// Kinds of block, their instances, and the wires between them.
///
/// An input that is neither tied nor connected is a port of the machine, as is an output that
/// drives nothing.
#[derive(Clone, Default)]
pub struct Design {
    pub(crate) kinds: Vec<Kind>,
    pub(crate) edits: Edits,
    /// The ports that [`Self::keep_only_ports`] leaves in any case.
    pub(crate) kept_ports: Vec<(KindId, String)>,
}

impl Design {
    /// Adds `count` instances, called `name`, of the block that `construct` makes.
    pub fn add_kind<B: Block + Inputs + 'static>(
        &mut self,
        name: &str,
        count: u32,
        construct: impl Fn() -> B + Send + Sync + 'static,
    ) -> Result<KindId, Error> {
        if count == 0 || self.kinds.iter().any(|kind| kind.name == name) {
            let reason = "a kind needs a name of its own and at least one instance".into();
            return Err(Error::Wiring {
                signal: name.into(),
                reason,
            });
        }
        let block = construct();
        let module = lower(&Scope::of(name, &block), name)?;
        let edited = self.edits.modules.get(name).map(|[_, flat]| flat.clone());
        let is_foreign = edited.is_some() || !module.wrappings().is_empty();
        let flat = edited.map_or_else(|| flatten(&module, name).map(Arc::new), Ok)?;
        if let Some(output) = flat
            .outputs
            .iter()
            .find(|output| !is_registered(&flat, output.value))
        {
            return Err(Error::Unregistered {
                signal: format!("{name}.{}", output.name),
            });
        }
        if !is_foreign {
            Model::new(Box::new(block), &flat)?;
        }
        self.kinds.push(Kind {
            name: name.into(),
            count,
            drivers: vec![Driver::External; flat.inputs.len()],
            internal_outputs: vec![false; flat.outputs.len()],
            module: Arc::new(module),
            flat,
            is_foreign,
            preloads: Vec::new(),
            construct: Arc::new(move || Box::new(construct())),
        });
        Ok(KindId(self.kinds.len() - 1))
    }

    /// Ties an input of each instance to the constant that `value` gives for it.
    pub fn tie(
        &mut self,
        kind: KindId,
        input: &str,
        value: impl Fn(u32) -> u32,
    ) -> Result<(), Error> {
        let index = self.input(kind, input)?;
        let values: Vec<u32> = (0..self.kind(kind).count).map(value).collect();
        let width = self.kind(kind).flat.inputs[index].declared_width;
        if let Some(value) = values.iter().find(|&&value| value > mask(width)) {
            return Err(self.wiring(kind, input, format!("{value} does not fit in {width} bits")));
        }
        match &mut self.kinds[kind.0].drivers[index] {
            driver @ Driver::External => *driver = Driver::Constants(values),
            _ => return Err(self.wiring(kind, input, "it is driven already")),
        }
        Ok(())
    }

    /// Wires the output `from` to the input `to`. For each receiving instance, `source` gives the
    /// instance that drives it, if any.
    pub fn connect(
        &mut self,
        from: (KindId, &str),
        to: (KindId, &str),
        source: impl Fn(u32) -> Option<u32>,
    ) -> Result<(), Error> {
        let (sender, receiver) = (self.kind(from.0), self.kind(to.0));
        let input = self.input(to.0, to.1)?;
        let output = (sender
            .flat
            .outputs
            .iter()
            .position(|output| output.name == from.1))
        .ok_or_else(|| self.wiring(from.0, from.1, "there is no such output"))?;
        if sender.flat.outputs[output].declared_width != receiver.flat.inputs[input].declared_width
        {
            return Err(self.wiring(to.0, to.1, format!("`{}` has another width", from.1)));
        }
        let sources: Vec<_> = (0..receiver.count).map(source).collect();
        if let Some(instance) = sources
            .iter()
            .flatten()
            .find(|&&instance| instance >= sender.count)
        {
            return Err(self.wiring(
                to.0,
                to.1,
                format!("there is no {} {instance}", sender.name),
            ));
        }
        let overlaps = |other: &Bundle| {
            other
                .sources
                .iter()
                .zip(&sources)
                .any(|(a, b)| a.and(*b).is_some())
        };
        let mut bundles = match &receiver.drivers[input] {
            Driver::External => Vec::new(),
            Driver::Wires(bundles) if !bundles.iter().any(overlaps) => bundles.clone(),
            _ => return Err(self.wiring(to.0, to.1, "it is driven already")),
        };
        bundles.push(Bundle {
            kind: from.0,
            output,
            sources,
        });
        self.kinds[to.0.0].drivers[input] = Driver::Wires(bundles);
        self.kinds[from.0.0].internal_outputs[output] = true;
        Ok(())
    }

    /// Of the ports of the machine, leaves only those that `keep` names. The other inputs see zero.
    pub fn keep_only_ports(&mut self, keep: impl Fn(&str) -> bool) {
        for (index, kind) in self.kinds.iter_mut().enumerate() {
            let is_kept = |name: &str| {
                self.kept_ports
                    .iter()
                    .any(|it| it.0.0 == index && it.1 == name)
            };
            let keep = |name: &str| keep(name) || is_kept(name);
            for (driver, input) in kind.drivers.iter_mut().zip(&kind.flat.inputs) {
                if matches!(driver, Driver::External) && !keep(&input.name) {
                    *driver = Driver::Wires(Vec::new());
                }
            }
            for (internal, output) in kind.internal_outputs.iter_mut().zip(&kind.flat.outputs) {
                *internal |= !keep(&output.name);
            }
        }
    }

    /// Spares a port from every later [`Self::keep_only_ports`].
    #[doc(hidden)]
    pub fn always_keep_port(&mut self, kind: KindId, port: &str) {
        self.kept_ports.push((kind, port.into()));
    }

    /// The port or register at `path`, such as `queue_0.credits`, unless it was optimised away.
    pub fn signal(&self, kind: KindId, path: &str) -> Option<SignalId> {
        self.signals(kind).find(|&signal| self.path(signal) == path)
    }

    /// The RAM at `path`.
    pub fn ram(&self, kind: KindId, path: &str) -> Option<RamId> {
        let index = self
            .kind(kind)
            .flat
            .rams
            .iter()
            .position(|ram| ram.name == path)?;
        Some(RamId { kind, index })
    }

    /// Every signal of a kind that can be read.
    pub fn signals(&self, kind: KindId) -> impl Iterator<Item = SignalId> {
        let flat = &self.kind(kind).flat;
        let inputs = (0..flat.inputs.len())
            .filter(|&index| flat.inputs[index].width > 0)
            .map(Place::Input);
        let read_registers = (0..flat.rams.len()).filter(|&it| !flat.rams[it].shape.reads_at_once);
        inputs
            .chain((0..flat.outputs.len()).map(Place::Output))
            .chain((0..flat.registers.len()).map(Place::Register))
            .chain(read_registers.map(Place::RamData))
            .map(move |place| SignalId { kind, place })
    }

    /// The name of a signal within its instance.
    pub fn path(&self, signal: SignalId) -> String {
        let flat = &self.kind(signal.kind).flat;
        match signal.place {
            Place::Input(index) => flat.inputs[index].name.clone(),
            Place::Output(index) => flat.outputs[index].name.clone(),
            Place::Register(index) => flat.registers[index].name.clone(),
            Place::RamData(index) => format!("{}.read_data", flat.rams[index].name),
        }
    }

    /// The bits of a signal that are left after optimisation.
    pub fn width(&self, signal: SignalId) -> u32 {
        let flat = &self.kind(signal.kind).flat;
        match signal.place {
            Place::Input(index) => flat.inputs[index].width,
            Place::Output(index) => flat.output_width(index),
            Place::Register(index) => flat.registers[index].width,
            Place::RamData(index) => flat.rams[index].width,
        }
    }

    /// The flat module of a kind that was read from Verilog, with its [`Module::wires`].
    #[doc(hidden)]
    pub fn with_wires(&self, kind: KindId) -> Option<Module> {
        let Kind {
            name,
            module,
            is_foreign,
            ..
        } = self.kind(kind);
        let source = self
            .edits
            .modules
            .get(name)
            .map_or(module, |[source, _]| source);
        is_foreign.then(|| inlined(source, name).expect("it has been flattened before"))
    }

    /// Whether any of it was read from Verilog.
    #[doc(hidden)]
    pub fn has_foreign(&self) -> bool {
        self.kinds.iter().any(|kind| kind.is_foreign)
    }

    #[doc(hidden)]
    pub fn kinds(&self) -> impl Iterator<Item = (KindId, &Kind)> {
        self.kinds
            .iter()
            .enumerate()
            .map(|(index, kind)| (KindId(index), kind))
    }

    #[doc(hidden)]
    pub fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[id.0]
    }

    /// The index of an input that the host may drive.
    #[doc(hidden)]
    pub fn external_input(&self, signal: SignalId) -> usize {
        match signal.place {
            Place::Input(index)
                if matches!(self.kind(signal.kind).drivers[index], Driver::External) =>
            {
                index
            }
            _ => panic!("`{}` is not an external input", self.path(signal)),
        }
    }

    fn input(&self, kind: KindId, name: &str) -> Result<usize, Error> {
        (self
            .kind(kind)
            .flat
            .inputs
            .iter()
            .position(|input| input.name == name))
        .ok_or_else(|| self.wiring(kind, name, "there is no such input"))
    }

    pub(crate) fn wiring(&self, kind: KindId, port: &str, reason: impl Into<String>) -> Error {
        Error::Wiring {
            signal: format!("{}.{port}", self.kind(kind).name),
            reason: reason.into(),
        }
    }
}

/// Whether a value is only bits of registers and constants, rearranged.
fn is_registered(module: &Module, id: NodeId) -> bool {
    match &module[id].op {
        Op::Const(_) | Op::Register(_) => true,
        &Op::RamData(ram) => !module.rams[ram].shape.reads_at_once,
        op @ (Op::Slice { .. } | Op::Concat(_)) => op
            .operands()
            .into_iter()
            .all(|id| is_registered(module, id)),
        _ => false,
    }
}
