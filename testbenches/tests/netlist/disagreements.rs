//! The expressions for which rust-hdl's own Verilog differs from its Rust.

use crate::{design_of, repeated, signal};
use ocube_netlist::prelude::*;
use ocube_testbenches::all_engines;

#[derive(LogicBlock)]
struct Disputed {
    clock: Signal<In, ClockReset>,
    a: Signal<In, Bits<8>>,
    b: Signal<In, Bits<8>>,
    flag: Vec<Signal<Out, Bit>>,
    word: Vec<Signal<Out, Bits<16>>>,
    f: Vec<Register<Bit>>,
    w: Vec<Register<Bits<16>>>,
}
inputs!(Disputed: clock, a, b);

impl Logic for Disputed {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..4 {
            self.f[i].clock.next = self.clock.val();
            self.w[i].clock.next = self.clock.val();
            self.flag[i].next = self.f[i].q.val();
            self.word[i].next = self.w[i].q.val();
        }
        self.f[0].d.next = self.a.val() + 56 == 0;
        self.f[1].d.next = (self.a.val() + 56).any();
        self.f[2].d.next = self.a.val() & 8 == 8;
        self.f[3].d.next = !self.a.val() == 55;
        self.w[0].d.next = bit_cast::<16, 8>(self.a.val() + self.b.val());
        self.w[1].d.next = unsigned_cast(signed_bit_cast::<16, 8>(signed_cast(self.a.val())));
        self.w[3].d.next = bit_cast::<16, 8>(self.a.val());
        self.w[2].d.next = self.w[3].d.val();
        self.w[3].d.next = bit_cast::<16, 8>(self.b.val());
    }
}

#[test]
fn every_engine_gives_the_value_that_rust_does() {
    let (design, kind) = design_of(1, || Disputed {
        clock: Signal::default(),
        a: Signal::default(),
        b: Signal::default(),
        flag: repeated(4),
        word: repeated(4),
        f: repeated(4),
        w: repeated(4),
    });
    for (name, mut engine) in all_engines(&design) {
        engine.drive(signal(&design, kind, "a"), 0, 200);
        engine.drive(signal(&design, kind, "b"), 0, 100);
        engine.clock().unwrap();
        let values = [
            "flag_0", "flag_1", "flag_2", "flag_3", "word_0", "word_1", "word_2",
        ]
        .map(|path| engine.read(signal(&design, kind, path), 0));
        assert_eq!(values, [1, 0, 1, 1, 44, 65_480, 100], "{name}");
    }
}
