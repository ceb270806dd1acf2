//! Registers, RAMs, reset and wires behave alike on every engine.

use crate::{design_of, difference, signal};
use ocube_netlist::prelude::*;
use ocube_netlist::{Design, KindId};
use ocube_testbenches::all_engines;

#[derive(LogicBlock)]
struct Cell {
    clock: Signal<In, ClockReset>,
    address: Signal<In, Bits<32>>,
    write: Signal<In, Bit>,
    neighbour: Signal<In, Bits<12>>,
    count: Signal<Out, Bits<12>>,
    word: Signal<Out, Bits<12>>,
    counter: Register<Bits<12>>,
    ram: Ram<12>,
}
inputs!(Cell: clock, address, write, neighbour);

impl Cell {
    fn new() -> Self {
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            write: Signal::default(),
            neighbour: Signal::default(),
            count: Signal::default(),
            word: Signal::default(),
            counter: Register::new(5.into()),
            ram: Ram::new(2, &[10.into(), 11.into()]),
        }
    }
}

impl Logic for Cell {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, counter);
        clock!(self, clock, ram);
        self.counter.d.next = self.neighbour.val() + bit_cast::<12, 32>(self.address.val()) + 1;
        self.count.next = self.counter.q.val();
        self.ram.read.next = true;
        self.ram.read_address.next = self.address.val();
        self.ram.write.next = self.write.val();
        self.ram.write_address.next = self.address.val();
        self.ram.write_data.next = self.counter.q.val();
        self.word.next = self.ram.read_data.val();
    }
}

#[test]
fn a_ram_is_loaded_read_before_it_is_written_and_spared_by_reset() {
    let (design, kind) = design_of(3, Cell::new);
    let [address, write, count, word] =
        ["address", "write", "count", "word"].map(|path| signal(&design, kind, path));
    let ram = design.ram(kind, "ram").unwrap();
    for (name, mut engine) in all_engines(&design) {
        engine.write_ram(ram, 1, 1, 77);
        for instance in 0..3 {
            engine.drive(address, instance, 5);
        }
        engine.drive(write, 2, 1);
        engine.clock().unwrap();
        assert_eq!(
            [0, 1, 2].map(|instance| engine.read(word, instance)),
            [11, 77, 11],
            "{name}"
        );
        assert_eq!(engine.read(count, 2), 6, "{name}");
        engine.drive(write, 2, 0);
        engine.reset().unwrap();
        assert_eq!(engine.read(count, 2), 5, "{name}");
        assert_eq!(
            [0, 1, 2, 3].map(|address| engine.read_ram(ram, 2, address)),
            [10, 5, 0, 0],
            "{name}"
        );
    }
}

/// Two kinds, wired as a cube's dimension, as a ring and across the kinds.
fn wired() -> (Design, KindId) {
    let (mut design, first) = design_of(150, Cell::new);
    let second = design.add_kind("other", 70, Cell::new).unwrap();
    design.tie(first, "address", |instance| instance).unwrap();
    design
        .tie(second, "address", |instance| 3 * instance)
        .unwrap();
    let exchanged = |instance: u32| Some(instance ^ 66).filter(|&other| other < 150);
    design
        .connect((first, "count"), (first, "neighbour"), exchanged)
        .unwrap();
    design
        .connect((second, "count"), (second, "neighbour"), |instance| {
            instance.checked_sub(1)
        })
        .unwrap();
    design
        .connect((first, "word"), (second, "neighbour"), |instance| {
            (instance == 0).then_some(149)
        })
        .unwrap();
    (design, second)
}

#[test]
fn wires_carry_each_output_to_its_instance() {
    let (design, second) = wired();
    let mut engines = all_engines(&design);
    for cycle in 0..3 {
        engines
            .iter_mut()
            .for_each(|(_, engine)| engine.clock().unwrap());
        assert_eq!(difference(&design, &engines), None, "cycle {cycle}");
    }
    // The other kind's RAM gives 11, and two cells add 3 times their instance and 1.
    assert_eq!(
        engines[0].1.read(signal(&design, second, "count"), 1),
        11 + 1 + 3 + 1
    );
}

#[test]
fn an_input_has_one_driver() {
    let (mut design, second) = wired();
    let error = design
        .connect((second, "word"), (second, "neighbour"), Some)
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "cannot connect `other.neighbour`: it is driven already"
    );
}
