//! Every operator means in the netlist and in Verilog what it means in Rust.

use crate::{difference, repeated, signal};
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;
use ocube_netlist::{Design, KindId};
use ocube_testbenches::{all_engines, seeded};
use proptest::prelude::any;
use proptest::test_runner::TestRunner;
use std::cell::RefCell;

const WORDS: usize = 30;
const FLAGS: usize = 24;
const CASTS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
struct Fields {
    first: Bits<2>,
    second: Bits<3>,
}

#[derive(LogicBlock)]
struct Operators<const N: usize> {
    clock: Signal<In, ClockReset>,
    a: Signal<In, Bits<N>>,
    b: Signal<In, Bits<N>>,
    word: Vec<Signal<Out, Bits<N>>>,
    flag: Vec<Signal<Out, Bit>>,
    cast: Vec<Signal<Out, Bits<32>>>,
    w: Vec<Register<Bits<N>>>,
    f: Vec<Register<Bit>>,
    c: Vec<Register<Bits<32>>>,
    distance: Signal<Local, Bits<6>>,
    position: Signal<Local, Bits<2>>,
    low: Signal<Local, Bit>,
    high: Signal<Local, Bit>,
    x: Signal<Local, Signed<N>>,
    y: Signal<Local, Signed<N>>,
    half_x: Signal<Local, Signed<16>>,
    half_y: Signal<Local, Signed<16>>,
    fields: Signal<Local, Fields>,
    top: Constant<Bits<N>>,
    _words: usize,
    _flags: usize,
    _casts: usize,
}

impl<const N: usize> Operators<N> {
    fn new() -> Self {
        Self {
            clock: Signal::default(),
            a: Signal::default(),
            b: Signal::default(),
            word: repeated(WORDS),
            flag: repeated(FLAGS),
            cast: repeated(CASTS),
            w: repeated(WORDS),
            f: repeated(FLAGS),
            c: repeated(CASTS),
            distance: Signal::default(),
            position: Signal::default(),
            low: Signal::default(),
            high: Signal::default(),
            x: Signal::default(),
            y: Signal::default(),
            half_x: Signal::default(),
            half_y: Signal::default(),
            fields: Signal::default(),
            top: Constant::new((1u32 << (N - 1)).to_bits()),
            _words: WORDS,
            _flags: FLAGS,
            _casts: CASTS,
        }
    }
}

impl<const N: usize> Logic for Operators<N> {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self._words {
            self.w[i].clock.next = self.clock.val();
            self.word[i].next = self.w[i].q.val();
        }
        for i in 0..self._flags {
            self.f[i].clock.next = self.clock.val();
            self.flag[i].next = self.f[i].q.val();
        }
        for i in 0..self._casts {
            self.c[i].clock.next = self.clock.val();
            self.cast[i].next = self.c[i].q.val();
        }
        self.distance.next = bit_cast::<6, N>(self.b.val());
        self.position.next = bit_cast::<2, N>(self.b.val());
        self.low.next = self.a.val().get_bit(0);
        self.high.next = (self.b.val() & self.top.val()).any();
        self.x.next = signed_cast(self.a.val());
        self.y.next = signed_cast(self.b.val());
        // rust-hdl cannot take the magnitude of the most negative value.
        self.half_x.next = signed_cast(bit_cast::<16, N>(self.a.val()) | 1);
        self.half_y.next = signed_cast(bit_cast::<16, N>(!self.b.val()) | 1);

        self.w[0].d.next = self.a.val() + self.b.val();
        self.w[1].d.next = self.a.val() - self.b.val();
        self.w[2].d.next = self.a.val() & self.b.val();
        self.w[3].d.next = self.a.val() | self.b.val();
        self.w[4].d.next = self.a.val() ^ self.b.val();
        self.w[5].d.next = !self.a.val();
        self.w[6].d.next = self.a.val() << self.distance.val();
        self.w[7].d.next = self.a.val() >> self.distance.val();
        self.w[8].d.next = self.a.val() << 3;
        self.w[9].d.next = self.a.val() >> 3;
        self.w[10].d.next = self.a.val() << 40;
        self.w[11].d.next = self.a.val() + 15;
        self.w[12].d.next = 7 - self.a.val();
        self.w[13].d.next = (self.a.val() + self.b.val()) >> 1;
        self.w[14].d.next = (self.a.val() << 2) >> 2;
        self.w[15].d.next = self.a.val() & 5 | self.b.val() & 10;
        self.w[16].d.next = self.a.val().replace_bit(2, self.high.val());
        self.w[17].d.next = self
            .a
            .val()
            .replace_bit(self.position.val().index(), self.high.val());
        self.w[18].d.next = unsigned_cast(self.x.val() + self.y.val());
        self.w[19].d.next = unsigned_cast(self.x.val() - self.y.val());
        self.w[20].d.next = unsigned_cast(-signed_cast(self.a.val() | 1));
        self.w[21].d.next = self.a.val() ^ self.top.val();
        self.w[22].d.next = self.w[22].q.val() + self.a.val();
        self.w[23].d.next = self.w[24].q.val() ^ self.a.val();
        self.w[24].d.next = self.w[23].q.val();
        self.w[25].d.next = self.a.val();
        if self.high.val() {
            self.w[25].d.next = self.a.val() - 1;
        } else if self.low.val() {
            self.w[25].d.next = self.b.val();
        }
        match self.position.val().index() {
            0 => self.w[26].d.next = self.a.val(),
            2 => self.w[26].d.next = 9.into(),
            _ => self.w[26].d.next = self.w[26].q.val() + 1,
        }
        self.w[27].d.next = self.a.val() & !self.b.val();
        self.fields.next.first = self.position.val();
        self.fields.next.second = bit_cast::<3, N>(self.a.val());
        self.w[28].d.next =
            bit_cast::<N, 2>(self.fields.val().first) + bit_cast::<N, 3>(self.fields.val().second);
        self.w[29].d.next = !(self.a.val() >> 2) + (self.b.val() & 3);

        self.f[0].d.next = self.a.val() == self.b.val();
        self.f[1].d.next = self.a.val() != self.b.val();
        self.f[2].d.next = self.a.val() < self.b.val();
        self.f[3].d.next = self.a.val() <= self.b.val();
        self.f[4].d.next = self.a.val() > self.b.val();
        self.f[5].d.next = self.a.val() >= self.b.val();
        self.f[6].d.next = self.a.val().any();
        self.f[7].d.next = self.a.val().all();
        self.f[8].d.next = self.a.val().xor();
        self.f[9].d.next = self.low.val() && self.high.val();
        self.f[10].d.next = self.low.val() || !self.high.val();
        self.f[11].d.next = self.low.val() ^ self.high.val();
        self.f[12].d.next = self.low.val() == self.high.val();
        self.f[13].d.next = self.a.val().get_bit(self.position.val().index());
        self.f[14].d.next = self.x.val() < self.y.val();
        self.f[15].d.next = self.x.val() >= self.y.val();
        self.f[16].d.next = self.a.val() + self.b.val() < self.a.val();
        self.f[17].d.next = self.a.val() - 1 == self.b.val();
        self.f[18].d.next = self.a.val() > 2;
        self.f[19].d.next = self.a.val() >> 1 <= 7;
        self.f[20].d.next = self.a.val().get_bits::<2>(1) == self.position.val();
        self.f[21].d.next = !self.a.val() == self.b.val();
        self.f[22].d.next = !self.f[22].q.val() & !self.low.val() | self.high.val();
        self.f[23].d.next = self.x.val() > self.y.val();

        self.c[0].d.next = bit_cast::<32, N>(self.a.val() + self.b.val());
        self.c[1].d.next = bit_cast::<32, 3>(bit_cast::<3, N>(self.a.val()));
        self.c[2].d.next =
            bit_cast::<32, 3>(self.a.val().get_bits::<3>(self.position.val().index()));
        self.c[3].d.next = bit_cast::<16, N>(self.a.val()) * bit_cast::<16, N>(self.b.val());
        self.c[4].d.next = unsigned_cast(self.half_x.val() * self.half_y.val());
        self.c[5].d.next = unsigned_cast(signed_bit_cast::<32, 16>(self.half_y.val()));
        self.c[6].d.next = bit_cast::<32, N>(self.a.val()) + bit_cast::<32, N>(self.b.val());
        self.c[7].d.next =
            bit_cast::<32, N>(self.a.val()) << 9 | bit_cast::<32, 6>(self.distance.val());
    }
}

impl<const N: usize> ocube_netlist::Inputs for Operators<N> {
    fn for_each_pin(&mut self, visit: &mut dyn FnMut(&mut dyn ocube_netlist::Pin)) {
        self.clock.for_each_pin(visit);
        self.a.for_each_pin(visit);
        self.b.for_each_pin(visit);
    }
}

/// More than one block of lanes, and not a whole number of them.
const INSTANCES: u32 = 67;

fn edge_values(width: u32) -> [u32; 12] {
    let (all, top) = (mask(width), 1 << (width - 1));
    [
        0,
        1,
        2,
        3,
        width - 1,
        width,
        top - 1,
        top,
        top + 1,
        all - 1,
        all,
        0xaaaa_aaaa,
    ]
    .map(|value| value & all)
}

/// Widths on both sides of each size of lane.
fn design() -> (Design, Vec<(KindId, u32)>) {
    fn add<const N: usize>(design: &mut Design) -> (KindId, u32) {
        let kind = design.add_kind(&format!("bits{N}"), INSTANCES, Operators::<N>::new);
        (kind.unwrap(), N as u32)
    }
    let mut design = Design::default();
    let kinds = [
        add::<4>, add::<8>, add::<9>, add::<16>, add::<17>, add::<32>,
    ]
    .map(|add| add(&mut design));
    (design, kinds.into())
}

#[test]
fn all_engines_agree_at_edge_values_and_random_ones() {
    let (design, kinds) = design();
    let engines = RefCell::new(all_engines(&design));
    let apply = |operands: &dyn Fn(u32, usize) -> (u32, u32)| {
        let mut engines = engines.borrow_mut();
        for (_, engine) in engines.iter_mut() {
            for &(kind, width) in &kinds {
                let [a, b] = ["a", "b"].map(|name| signal(&design, kind, name));
                for instance in 0..INSTANCES {
                    let (left, right) = operands(width, instance as usize);
                    engine.drive(a, instance, left);
                    engine.drive(b, instance, right);
                }
            }
            engine.clock().unwrap();
        }
        assert_eq!(difference(&design, &engines), None);
    };
    for first in (0..12 * 12).step_by(INSTANCES as usize) {
        apply(&|width, instance| {
            let (pair, values) = (first + instance, edge_values(width));
            (values[pair / 12 % 12], values[pair % 12])
        });
    }
    let pairs = proptest::collection::vec(any::<(u32, u32)>(), INSTANCES as usize);
    let mut config = seeded(8);
    // Each case is already hundreds of operand pairs.
    config.cases = config.cases.min(500);
    let result = TestRunner::new(config).run(&pairs, |pairs| {
        apply(&|_, instance| pairs[instance]);
        Ok(())
    });
    result.unwrap();
}
