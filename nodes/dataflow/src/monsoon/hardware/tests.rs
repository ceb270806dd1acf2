//! The arithmetic against Rust's, and the matching of partners at every distance.

use super::Layout;
use super::alu::Alu;
use super::matcher::Matcher;
use crate::monsoon::arithmetic::compute;
use crate::monsoon::code::{Code, Instruction, Mode, Opcode, Port, destination};
use ocube_engine::EngineKind;
use ocube_netlist::Design;
use ocube_netlist::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

#[derive(Default, LogicBlock)]
struct AluRig {
    pub clock: Signal<In, ClockReset>,
    pub opcode: Signal<In, Bits<6>>,
    pub left: Signal<In, Bits<32>>,
    pub right: Signal<In, Bits<32>>,
    pub result: Signal<Out, Bits<32>>,
    alu: Alu,
}

inputs!(AluRig: clock, opcode, left, right);

impl Logic for AluRig {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, alu);
        self.alu.valid.next = true;
        self.alu.advance.next = !self.alu.is_dividing.val();
        self.alu.opcode.next = self.opcode.val();
        self.alu.left.next = self.left.val();
        self.alu.right.next = self.right.val();
        self.result.next = self.alu.result.val();
    }
}

/// Random words seldom cancel, tie or reach the ends of the range, so most of these are made to.
fn operands(random: &mut Xoshiro256PlusPlus) -> [u32; 2] {
    let mut word = || {
        let exponent = match random.random_range(0..4) {
            0 => [0, 1, 2, 126, 127, 157, 158, 253, 254, 255][random.random_range(0..10)],
            1 => random.random_range(110..160),
            _ => random.random_range(0..256),
        };
        let fraction = match random.random_range(0..4) {
            0 => [0, 1, 0x40_0000, 0x7f_fffe, 0x7f_ffff][random.random_range(0..5)],
            1 => random.random::<u32>() << random.random_range(0..23),
            _ => random.random(),
        };
        random.random::<u32>() << 31 | exponent << 23 | fraction & 0x7f_ffff
    };
    let [left, right] = [word(), word()];
    match random.random_range(0..5) {
        0 => [
            left,
            (left ^ right & 1 << 31)
                .wrapping_add(right % 5)
                .wrapping_sub(2),
        ],
        1 => [
            left,
            (left & 0x7f80_0000).wrapping_sub(random.random_range(0..28) << 23)
                | right & 0x807f_ffff,
        ],
        2 => [left, right].map(|it| (it as i32 >> random.random_range(0..32)) as u32),
        _ => [left, right],
    }
}

/// Each round gives every instance one operation, straight after the last.
fn check_arithmetic(opcodes: &[Opcode], operations: u32) {
    const INSTANCES: u32 = 500;
    let mut design = Design::default();
    let kind = design.add_kind("rig", INSTANCES, AluRig::default).unwrap();
    let [code, left, right, result] =
        ["opcode", "left", "right", "result"].map(|it| design.signal(kind, it).unwrap());
    let (mut engine, mut random) = (
        EngineKind::Lanes.start(&design).unwrap(),
        Xoshiro256PlusPlus::seed_from_u64(1991),
    );
    let mut in_flight = std::collections::VecDeque::new();
    for &opcode in opcodes
        .iter()
        .cycle()
        .take((operations / INSTANCES) as usize + 2)
    {
        let cases = Vec::from_iter((0..INSTANCES).map(|_| operands(&mut random)));
        for (instance, &[a, b]) in (0..).zip(&cases) {
            for (input, value) in [(code, opcode as u32), (left, a), (right, b)] {
                engine.drive(input, instance, value);
            }
        }
        let divides = matches!(
            opcode,
            Opcode::Divide | Opcode::Remainder | Opcode::FloatDivide
        );
        (0..if divides { 34 } else { 1 }).for_each(|_| engine.clock().unwrap());
        in_flight.push_back((opcode, cases));
        let Some((opcode, cases)) = (in_flight.len() == 3)
            .then(|| in_flight.pop_front())
            .flatten()
        else {
            continue;
        };
        for (instance, [a, b]) in (0..).zip(cases) {
            let found = engine.read(result, instance);
            assert_eq!(
                found,
                compute(opcode, a, b).unwrap_or(found),
                "{opcode:?} of {a:#x} and {b:#x}"
            );
        }
    }
}

#[test]
fn a_million_operations_on_floats_equal_rusts() {
    use Opcode::*;
    let arithmetic = [FloatAdd, FloatSubtract, FloatMultiply, FloatDivide];
    let others = [
        FloatLess,
        FloatAtMost,
        FloatEqual,
        FloatUnequal,
        ToFloat,
        Truncate,
    ];
    check_arithmetic(&[&arithmetic[..], &others, &arithmetic].concat(), 1_000_000);
}

#[test]
fn operations_on_integers_equal_rusts() {
    use Opcode::*;
    let opcodes = [
        Add, Subtract, Multiply, Divide, Remainder, And, Or, Xor, ShiftLeft, ShiftRight, Less,
        AtMost, Equal, Unequal, Copy,
    ];
    check_arithmetic(&opcodes, 200_000);
}

#[derive(LogicBlock)]
struct MatcherRig {
    pub clock: Signal<In, ClockReset>,
    pub advance: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub tag: Signal<In, Bits<32>>,
    pub value: Signal<In, Bits<32>>,
    /// The left operand above the right, or 0 if nothing has fired.
    pub fired: Signal<Out, Bits<32>>,
    matcher: Matcher,
    operands: Register<Bits<32>>,
}

inputs!(MatcherRig: clock, advance, valid, tag, value);

impl Logic for MatcherRig {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, matcher, operands);
        self.matcher.advance.next = self.advance.val();
        self.matcher.token_valid.next = self.valid.val();
        self.matcher.token_tag.next = self.tag.val();
        self.matcher.token_value.next = self.value.val();
        self.operands.d.next = 0.into();
        if self.advance.val() && self.matcher.fires.val() {
            self.operands.d.next = (self.matcher.left.val() << 16) | self.matcher.right.val();
        }
        self.fired.next = self.operands.q.val();
    }
}

#[test]
fn partners_match_when_1_to_9_cycles_apart_even_across_a_freeze() {
    let pair = Instruction {
        mode: Mode::Pair,
        slot: 1,
        ..Instruction::with_literal(Opcode::Subtract, 0)
    };
    let code = Code {
        instructions: vec![pair; 2],
        slots: 2,
    }
    .into();
    let layout = Layout {
        code,
        nodes: 1,
        classes: 2,
        frames: 2,
        tokens: 1,
        deferred: 1,
        heap_words: 16,
    };
    let rig = move || MatcherRig {
        clock: Signal::default(),
        advance: Signal::default(),
        valid: Signal::default(),
        tag: Signal::default(),
        value: Signal::default(),
        fired: Signal::default(),
        matcher: Matcher::new(&layout),
        operands: Register::default(),
    };
    let mut design = Design::default();
    let kind = design.add_kind("rig", 1, rig).unwrap();
    let [advance, valid, tag, value, fired] =
        ["advance", "valid", "tag", "value", "fired"].map(|it| design.signal(kind, it).unwrap());
    for (gap, freezes) in (1..=9).flat_map(|gap| [(gap, 0), (gap, 2)]) {
        // Three pairs use one slot, each straight after the last. The first comes in the other order.
        let token = |port, value| Some((destination(1, port), value));
        let pairs = [
            [token(Port::Right, 2), token(Port::Left, 1)],
            [token(Port::Left, 3), token(Port::Right, 4)],
            [token(Port::Left, 5), token(Port::Right, 6)],
        ];
        let spaced = pairs
            .iter()
            .flat_map(|&[first, second]| [vec![first], vec![None; gap - 1], vec![second]].concat());
        let (mut engine, mut found) = (EngineKind::Lanes.start(&design).unwrap(), Vec::new());
        for token in [None; 4].into_iter().chain(spaced).chain([None; 6]) {
            let (its_tag, its_value) = token.unwrap_or_default();
            for cycle in 0..=freezes {
                for (input, level) in [
                    (advance, (cycle == 0).into()),
                    (valid, token.is_some().into()),
                    (tag, its_tag),
                    (value, its_value),
                ] {
                    engine.drive(input, 0, level);
                }
                engine.clock().unwrap();
                found.extend(Some(engine.read(fired, 0)).filter(|&it| it != 0));
            }
        }
        assert_eq!(found, [0x1_0002, 0x3_0004, 0x5_0006], "{gap} apart");
    }
}
