//! A design that is no network: two kinds, irregular wiring, and names that are keywords.

use ocube_netlist::prelude::*;
use ocube_netlist::{Design, KindId};

/// Adds what it is given to a total, and keeps the latest totals in RAM.
#[derive(LogicBlock)]
struct Tally {
    pub clock: Signal<In, ClockReset>,
    pub step: Signal<In, Bits<12>>,
    pub weight: Signal<In, Bits<12>>,
    pub logic: Signal<In, Bits<8>>,
    pub sum: Signal<Out, Bits<12>>,
    pub recalled: Signal<Out, Bits<12>>,
    total: Register<Bits<12>>,
    history: Ram<12>,
}
inputs!(Tally: clock, step, weight, logic);

impl Logic for Tally {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, total);
        clock!(self, clock, history);
        self.total.d.next = self.total.q.val() + self.step.val() + self.weight.val();
        self.sum.next = self.total.q.val();
        self.history.write.next = self.logic.val().get_bit(4);
        self.history.write_address.next = bit_cast::<32, 12>(self.total.q.val());
        self.history.write_data.next = self.total.q.val();
        self.history.read.next = true;
        self.history.read_address.next =
            bit_cast::<32, 12>(self.total.q.val()) + bit_cast::<32, 8>(self.logic.val());
        self.recalled.next = self.history.read_data.val();
    }
}

#[derive(Default, LogicBlock)]
struct Relay {
    pub clock: Signal<In, ClockReset>,
    pub given: Signal<In, Bits<12>>,
    pub passed: Signal<Out, Bits<12>>,
    /// The name that the top module gives to the instance.
    block: Register<Bits<12>>,
}
inputs!(Relay: clock, given);

impl Logic for Relay {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, block);
        self.block.d.next = !self.given.val();
        self.passed.next = self.block.q.val();
    }
}

pub const TALLY: KindId = KindId(0);

/// A third of the tallies hear a relay, a third another tally, and a third nothing.
pub fn design(tallies: u32) -> Design {
    let mut design = Design::default();
    let tally = || Tally {
        clock: Signal::default(),
        step: Signal::default(),
        weight: Signal::default(),
        logic: Signal::default(),
        sum: Signal::default(),
        recalled: Signal::default(),
        total: Register::new(5.into()),
        history: Ram::new(3, &[9.into(), 0.into(), 4000.into()]),
    };
    let tally = design.add_kind("tally", tallies, tally).unwrap();
    let relay = design.add_kind("relay", 3, Relay::default).unwrap();
    design.tie(tally, "weight", |i| (i * i + 1) % 4096).unwrap();
    let mut connect = |from, to, source: &dyn Fn(u32) -> Option<u32>| {
        design.connect(from, to, source).unwrap();
    };
    connect((relay, "passed"), (tally, "step"), &|i| {
        (i % 3 == 0).then_some(i / 3 % 3)
    });
    connect((tally, "sum"), (tally, "step"), &|i| {
        (i % 3 == 1).then_some((i + 2) % tallies)
    });
    connect((tally, "sum"), (relay, "given"), &|i| Some(tallies - 1 - i));
    design
}
