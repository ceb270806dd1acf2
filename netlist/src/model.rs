//! One instance of a block, run by rust-hdl's own `update` code.

use crate::Error;
use crate::ir::{Module, mask};
use crate::pins::Inputs;
use crate::primitives::{Primitive, Storage};
use crate::scope::{Scope, literal_value};
use rust_hdl::prelude::*;

/// A pass settles at least one level of logic, so only a loop can need this many.
const MAX_PASSES: usize = 10_000;

pub(crate) trait Top: Block + Inputs {}

impl<B: Block + Inputs> Top for B {}

/// Inputs, outputs, registers and RAMs are numbered as in the kind's flat module.
pub struct Model {
    block: Box<dyn Top>,
    /// For each pin, the input that it is, or `None` for the clock.
    pins: Vec<Option<usize>>,
    outputs: Vec<Tap>,
    registers: Vec<Tap>,
    ram_data: Vec<Tap>,
    rams: Vec<Storage>,
}

/// Where the visitor meets a signal, and which of its values that is.
#[derive(Clone, Copy)]
struct Tap {
    ordinal: usize,
    index: usize,
    width: u32,
}

impl Model {
    pub(crate) fn new(mut block: Box<dyn Top>, flat: &Module) -> Result<Self, Error> {
        let scope = Scope::of(&flat.name, block.as_ref());
        let mut listed = Vec::new();
        block.for_each_pin(&mut |pin| listed.push(pin.id()));
        let mut inputs = scope
            .fields
            .iter()
            .filter(|field| field.role == AtomKind::InputParameter);
        if let Some(missing) = inputs.find(|field| !listed.contains(&field.id)) {
            let signal = format!("{}.{}", flat.name, missing.name());
            return Err(Error::Wiring {
                signal,
                reason: "it is missing from the block's `inputs!`".into(),
            });
        }
        let pins = listed.iter().map(|&id| {
            scope
                .ports(AtomKind::InputParameter)
                .position(|field| field.id == id)
        });

        let primitive = |path: &str| scope.at(path).expect("flat names are paths of the block");
        let output_of = |path: &str| {
            primitive(path)
                .ports(AtomKind::OutputParameter)
                .next()
                .expect("it has one")
                .ordinal
        };
        let storage = |path: &str| match &primitive(path).primitive {
            Some(Primitive::Ram(words)) => words.clone(),
            _ => unreachable!("`{path}` was lowered as a RAM"),
        };
        let outputs = scope
            .ports(AtomKind::OutputParameter)
            .map(|field| (field.ordinal, field.width));
        let mut model = Self {
            block,
            pins: pins.collect(),
            outputs: taps(outputs),
            registers: taps(
                flat.registers
                    .iter()
                    .map(|register| (output_of(&register.name), register.width)),
            ),
            ram_data: taps(
                flat.rams
                    .iter()
                    .map(|ram| (output_of(&ram.name), ram.width)),
            ),
            rams: flat.rams.iter().map(|ram| storage(&ram.name)).collect(),
        };
        model.settle(&vec![0; flat.inputs.len()], 0);
        Ok(model)
    }

    /// Applies `inputs`, then gives one rising clock edge.
    pub fn clock(&mut self, inputs: &[u32], reset: bool) {
        let reset = u32::from(reset) << 1;
        self.settle(inputs, reset);
        self.settle(inputs, reset | 1);
    }

    fn settle(&mut self, inputs: &[u32], clock: u32) {
        let mut values = self
            .pins
            .iter()
            .map(|pin| pin.map_or(clock, |input| inputs[input]));
        self.block
            .for_each_pin(&mut |pin| pin.set(values.next().expect("pins were counted")));
        let settled = (0..MAX_PASSES).any(|_| {
            self.block.update_all();
            !self.block.has_changed()
        });
        assert!(settled, "lowering rejects combinational loops");
    }

    pub fn outputs(&self) -> Vec<u32> {
        self.sample(&self.outputs)
    }

    pub fn registers(&self) -> Vec<u32> {
        self.sample(&self.registers)
    }

    pub fn ram_data(&self) -> Vec<u32> {
        self.sample(&self.ram_data)
    }

    pub fn read_ram(&self, ram: usize, address: u32) -> u32 {
        self.rams[ram].borrow()[address as usize]
    }

    pub fn write_ram(&mut self, ram: usize, address: u32, value: u32) {
        self.rams[ram].borrow_mut()[address as usize] = value;
    }

    fn sample(&self, taps: &[Tap]) -> Vec<u32> {
        let mut sampler = Sampler {
            taps,
            ordinal: 0,
            values: vec![0; taps.len()],
        };
        self.block.accept("", &mut sampler);
        sampler.values
    }
}

fn taps(signals: impl Iterator<Item = (usize, u32)>) -> Vec<Tap> {
    let mut taps: Vec<Tap> = signals
        .enumerate()
        .map(|(index, (ordinal, width))| Tap {
            ordinal,
            index,
            width,
        })
        .collect();
    taps.sort_by_key(|tap| tap.ordinal);
    taps
}

struct Sampler<'a> {
    /// Those still ahead.
    taps: &'a [Tap],
    ordinal: usize,
    values: Vec<u32>,
}

impl Probe for Sampler<'_> {
    fn visit_atom(&mut self, _: &str, signal: &dyn Atom) {
        if let [tap, rest @ ..] = self.taps
            && tap.ordinal == self.ordinal
        {
            let value = literal_value(&signal.verilog()).expect("signals have at most 32 bits");
            self.values[tap.index] = value as u32 & mask(tap.width);
            self.taps = rest;
        }
        self.ordinal += 1;
    }
}
