//! What the optimiser must remove.

use crate::{design_of, signal};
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
