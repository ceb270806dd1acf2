//! What the optimiser must remove.

use crate::{design_of, difference, repeated, signal};
use ocube_engine::EngineKind;
use ocube_netlist::ir::{BinaryOp, Op};
use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
struct Wasteful {
    clock: Signal<In, ClockReset>,
    a: Signal<In, Bits<32>>,
    b: Signal<In, Bits<32>>,
    ignored: Signal<In, Bits<32>>,
    first: Signal<Out, Bits<32>>,
    second: Signal<Out, Bits<32>>,
    sum: Register<Bits<32>>,
    mirrored: Register<Bits<32>>,
    unread: Register<Bits<32>>,
    five: Constant<Bits<32>>,
}
inputs!(Wasteful: clock, a, b, ignored);

impl Logic for Wasteful {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, sum, mirrored, unread);
        self.sum.d.next = (self.a.val() + self.b.val()) & (self.five.val() + 10);
        self.mirrored.d.next = !(self.b.val() + self.a.val()) & 15;
        if self.five.val() > 6 {
            self.sum.d.next = self.ignored.val() - self.a.val();
        }
        self.unread.d.next = self.unread.q.val() - self.ignored.val();
        self.first.next = self.sum.q.val();
        self.second.next = self.mirrored.q.val();
    }
}

#[test]
fn constants_fold_sums_are_shared_widths_shrink_and_dead_logic_goes() {
    let (design, kind) = design_of(1, || Wasteful {
        clock: Signal::default(),
        a: Signal::default(),
        b: Signal::default(),
        ignored: Signal::default(),
        first: Signal::default(),
        second: Signal::default(),
        sum: Register::default(),
        mirrored: Register::default(),
        unread: Register::default(),
        five: Constant::new(5.into()),
    });
    let arithmetic: Vec<_> = (design.kind(kind).flat.nodes.iter())
        .filter_map(|node| match node.op {
            Op::Binary(op, ..) => Some((op, node.width)),
            _ => None,
        })
        .collect();
    assert_eq!(arithmetic, [(BinaryOp::Add, 4)]);
    for path in ["a", "b", "sum", "mirrored"] {
        assert_eq!(design.width(signal(&design, kind, path)), 4, "{path}");
    }
    assert_eq!(design.signal(kind, "unread"), None);
    assert_eq!(design.signal(kind, "ignored"), None);
}

/// Compares its input with each limit, in each of the ways that the optimiser cuts down.
#[derive(LogicBlock)]
struct Comparisons {
    clock: Signal<In, ClockReset>,
    a: Signal<In, Bits<5>>,
    results: Vec<Signal<Out, Bits<5>>>,
    held: Vec<Register<Bits<5>>>,
    limits: Vec<Constant<Bits<5>>>,
}
inputs!(Comparisons: clock, a);

impl Logic for Comparisons {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self.limits.len() {
            self.held[i].clock.next = self.clock.val();
            self.held[i].d.next = bits::<5>(0)
                .replace_bit(0, self.a.val() < self.limits[i].val())
                .replace_bit(1, self.a.val() > self.limits[i].val())
                .replace_bit(2, (self.a.val() & self.limits[i].val()) == 0)
                .replace_bit(3, (self.a.val() << 2) == self.limits[i].val())
                .replace_bit(4, (self.a.val() << 2) < self.limits[i].val());
            self.results[i].next = self.held[i].q.val();
        }
    }
}

#[test]
fn narrowed_comparisons_keep_their_meaning_for_every_value_and_limit() {
    let (design, kind) = design_of(1, || Comparisons {
        clock: Signal::default(),
        a: Signal::default(),
        results: repeated(32),
        held: repeated(32),
        limits: (0..32).map(|limit| Constant::new(bits(limit))).collect(),
    });
    let mut engines = [EngineKind::RustHdl, EngineKind::Lanes]
        .map(|engine| ("lanes".to_string(), engine.start(&design).unwrap()));
    for a in 0..32 {
        for (_, engine) in &mut engines {
            engine.drive(signal(&design, kind, "a"), 0, a);
            engine.clock().unwrap();
        }
        assert_eq!(difference(&design, &engines), None, "for {a}");
    }
}
