//! Runs several machines of one shape in one engine, and shows each to its host as if it were alone.

use crate::{Engine, Error};
use ocube_netlist::{Design, KindId, Place, RamId, SignalId};
use std::cell::RefCell;

pub struct Copies {
    engine: Box<dyn Engine>,
    kinds: Vec<Kind>,
    edges: u64,
    /// A copy has been left in the middle of its work, and may keep the whole from ever being still.
    pub has_abandoned_one: bool,
    /// Instances in the whole design's numbering.
    instances: RefCell<Vec<u32>>,
    values: Vec<(u32, u32)>,
}

struct Kind {
    /// The instances of one copy, and from the start of one to the next.
    count: u32,
    stride: u32,
    words: usize,
    /// Each one-bit output of all copies, and the edges after which it was read.
    outputs: RefCell<Vec<(Option<u64>, Vec<u64>)>>,
}

impl Copies {
    /// `whole` is `Design::side_by_side(designs)`, and `engine` is new and made from it.
    pub fn new(designs: &[&Design], whole: &Design, engine: Box<dyn Engine>) -> Self {
        let kinds = designs[0].kinds().map(|(id, kind)| Kind {
            count: kind.count,
            stride: kind.stride(),
            words: whole.kind(id).count.div_ceil(u64::BITS) as usize,
            outputs: vec![(None, Vec::new()); kind.flat.outputs.len()].into(),
        });
        let mut copies = Self {
            engine,
            kinds: kinds.collect(),
            edges: 0,
            has_abandoned_one: false,
            instances: RefCell::default(),
            values: Vec::new(),
        };
        for (copy, design) in designs.iter().enumerate().skip(1) {
            copies.view(copy).load_rams(design, whole);
        }
        copies
    }

    /// An edge given through one view reaches every copy.
    pub fn view(&mut self, copy: usize) -> View<'_> {
        View {
            copies: self,
            copy: copy as u32,
        }
    }
}

pub struct View<'a> {
    copies: &'a mut Copies,
    copy: u32,
}

impl View<'_> {
    #[inline]
    fn locate(&self, kind: KindId, instance: u32) -> u32 {
        let Kind { count, stride, .. } = self.copies.kinds[kind.0];
        assert!(instance < count, "there is no instance {instance}");
        self.copy * stride + instance
    }

    /// Writes the words in which `own` differs from `whole`.
    fn load_rams(&mut self, own: &Design, whole: &Design) {
        for (id, kind) in own.kinds() {
            let rams = kind.flat.rams.iter().zip(&whole.kind(id).flat.rams);
            for (index, (wanted, loaded)) in rams.enumerate() {
                let contents = [&wanted.contents, &loaded.contents];
                for address in 0..contents[0].len().max(contents[1].len()) {
                    let [word, other] = contents.map(|it| it.get(address).copied().unwrap_or(0));
                    for instance in (0..kind.count).take_while(|_| word != other) {
                        self.write_ram(RamId { kind: id, index }, instance, address as u32, word);
                    }
                }
            }
        }
    }
}

impl Engine for View<'_> {
    fn clock(&mut self) -> Result<(), Error> {
        self.clock_during(&mut || ())
    }

    fn clock_during(&mut self, meanwhile: &mut dyn FnMut()) -> Result<(), Error> {
        self.copies.edges += 1;
        self.copies.engine.clock_during(meanwhile)
    }

    fn reset(&mut self) -> Result<(), Error> {
        self.copies.edges += 1;
        self.copies.engine.reset()
    }

    fn is_quiescent(&self) -> Option<bool> {
        let whole = self.copies.engine.is_quiescent();
        whole.filter(|&is_quiescent| is_quiescent || !self.copies.has_abandoned_one)
    }

    fn drive(&mut self, input: SignalId, instance: u32, value: u32) {
        let instance = self.locate(input.kind, instance);
        self.copies.engine.drive(input, instance, value);
    }

    fn drive_each(&mut self, input: SignalId, values: &[(u32, u32)]) {
        let mut moved = std::mem::take(&mut self.copies.values);
        moved.clear();
        moved.extend((values.iter()).map(|&(own, value)| (self.locate(input.kind, own), value)));
        self.copies.engine.drive_each(input, &moved);
        self.copies.values = moved;
    }

    fn read(&self, signal: SignalId, instance: u32) -> u32 {
        (self.copies.engine).read(signal, self.locate(signal.kind, instance))
    }

    fn read_range(&self, signal: SignalId, first: u32, values: &mut [u32]) {
        (self.copies.engine).read_range(signal, self.locate(signal.kind, first), values);
    }

    fn read_each(&self, signal: SignalId, instances: &[u32], values: &mut [u32]) {
        let mut moved = self.copies.instances.borrow_mut();
        moved.clear();
        moved.extend(instances.iter().map(|&own| self.locate(signal.kind, own)));
        self.copies.engine.read_each(signal, &moved, values);
    }

    fn read_all(&self, output: SignalId, bits: &mut [u64]) {
        let (kind, Place::Output(index)) = (&self.copies.kinds[output.kind.0], output.place) else {
            panic!("{output:?} is not an output");
        };
        let ((read_after, all), edges) = (&mut kind.outputs.borrow_mut()[index], self.copies.edges);
        if read_after.replace(edges) != Some(edges) {
            all.resize(kind.words, 0);
            self.copies.engine.read_all(output, all);
        }
        // A copy starts a word, or lies within one.
        let first = self.copy * kind.stride;
        for (own, word) in bits.iter_mut().zip(&all[(first / u64::BITS) as usize..]) {
            *own = word >> (first % u64::BITS);
        }
        bits[bits.len() - 1] &= u64::MAX >> (kind.count.wrapping_neg() % u64::BITS);
    }

    fn read_ram(&self, ram: RamId, instance: u32, address: u32) -> u32 {
        (self.copies.engine).read_ram(ram, self.locate(ram.kind, instance), address)
    }

    fn write_ram(&mut self, ram: RamId, instance: u32, address: u32, value: u32) {
        let instance = self.locate(ram.kind, instance);
        self.copies.engine.write_ram(ram, instance, address, value);
    }
}
