//! Streams of instructions on which the core must agree with the model.

use crate::encoding::{Format, Kind, cause, set_register};
use crate::lockstep::{Outcome, compare};
use crate::node::{MEMORY, Node, RV32I, RV32IM};
use ocube_hw::Machine;
use ocube_testbenches::{all_engines, seeded};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use std::cell::RefCell;
use std::collections::BTreeSet;

const EDGES: [i32; 12] = [
    0,
    1,
    -1,
    2,
    31,
    32,
    0xffff,
    0x1_0000,
    -0x1_0000,
    i32::MAX,
    i32::MIN,
    i32::MIN + 1,
];

fn modelled_kinds(multiplies: bool) -> Vec<Kind> {
    let is_modelled = |kind: &Kind| match kind.format {
        Format::Csr | Format::Bare => false,
        Format::Multiply => multiplies,
        _ => true,
    };
    Kind::all().filter(is_modelled).collect()
}

fn value() -> impl Strategy<Value = u32> {
    let short = (any::<i32>(), 0..32).prop_map(|(value, shift)| value >> shift);
    let one_bit = (0..32).prop_map(|bit| 1_i32 << bit);
    prop_oneof![select(&EDGES), any::<i32>(), short, one_bit].prop_map(i32::cast_unsigned)
}

/// Mostly in memory, and never a device's, of which the model has none.
fn address() -> impl Strategy<Value = u32> {
    let word = (0..MEMORY / 4).prop_map(|index| 4 * index);
    let outside = value().prop_filter("a device", |address| address >> 12 != 0xf_0000);
    prop_oneof![3 => word, 3 => 0..MEMORY, 1 => MEMORY - 4..MEMORY + 4, 1 => outside]
}

/// An instruction, after those that set its operands. Some take what earlier ones have left.
fn instruction(kinds: Vec<Kind>) -> impl Strategy<Value = Vec<u32>> {
    let operand = || prop::option::weighted(0.7, value());
    let registers = [0..32_u32, 0..32, 0..32];
    let pair = prop_oneof![4 => (operand(), operand()), 1 => operand().prop_map(|it| (it, it))];
    let operands = (pair, value(), address());
    (select(kinds), registers, operands).prop_map(|(kind, [rd, mut rs1, rs2], operands)| {
        let ((mut a, b), immediate, address) = operands;
        let immediate = immediate.cast_signed();
        if let Format::Load | Format::Store | Format::JumpRegister = kind.format {
            let offset = immediate << 20 >> 20;
            (a, rs1) = (Some(address.wrapping_sub_signed(offset)), rs1.max(1));
        }
        let settings = [(rs2, b), (rs1, a)].into_iter();
        let settings = settings.filter_map(|(number, value)| Some(set_register(number, value?)));
        let word = kind.encode(rd, rs1, rs2, immediate);
        settings.flatten().chain([word]).collect()
    })
}

fn stream(multiplies: bool, length: usize) -> impl Strategy<Value = Vec<u32>> {
    let illegal = crate::legality::word().prop_filter("legal", |&word| Kind::of(word).is_none());
    let piece = prop_oneof![
        20 => instruction(modelled_kinds(multiplies)),
        1 => illegal.prop_map(|word| vec![word]),
    ];
    prop::collection::vec(piece, length).prop_map(|pieces| pieces.concat())
}

/// Every kind has run, every branch has gone both ways, and every fault has been met.
fn assert_complete(outcomes: &BTreeSet<Outcome>, multiplies: bool) {
    let mut expected = BTreeSet::new();
    for Kind { name, format, .. } in modelled_kinds(multiplies) {
        expected.extend(match format {
            Format::Branch => vec![Outcome::WentOn(name), Outcome::Jumped(name)],
            Format::Jump | Format::JumpRegister => vec![Outcome::Jumped(name)],
            _ => vec![Outcome::WentOn(name)],
        });
    }
    let faults = (0..=cause::STORE_FAULT).filter(|&it| it != cause::BREAKPOINT);
    expected.extend(faults.map(Outcome::Trapped));
    let missed: Vec<_> = expected.difference(outcomes).collect();
    assert!(missed.is_empty(), "the streams never had {missed:?}");
}

fn streams_agree(machine: &Machine, multiplies: bool) {
    let outcomes = RefCell::new(BTreeSet::new());
    proptest!(seeded(128), |(stream in stream(multiplies, 200))| {
        let seen = compare(Node::new(machine), &stream);
        outcomes.borrow_mut().extend(seen);
    });
    assert_complete(&outcomes.into_inner(), multiplies);
}

#[test]
fn random_rv32im_streams_agree_with_the_model() {
    streams_agree(&RV32IM, true);
}

#[test]
fn random_rv32i_streams_agree_with_the_model() {
    streams_agree(&RV32I, false);
}

#[test]
fn every_operation_agrees_with_the_model_on_every_pair_of_edges() {
    let edges = EDGES.map(i32::cast_unsigned);
    for kind in Kind::all() {
        let (Format::Register | Format::Multiply | Format::Branch) = kind.format else {
            continue;
        };
        let mut stream = Vec::new();
        for (a, b) in edges.iter().flat_map(|&a| edges.map(|b| (a, b))) {
            stream.extend([set_register(1, a), set_register(2, b)].concat());
            stream.push(kind.encode(3, 1, 2, -16));
        }
        let outcomes = compare(Node::new(&RV32IM), &stream);
        assert!(outcomes.contains(&Outcome::WentOn(kind.name)));
    }
}

#[test]
fn one_stream_agrees_with_the_model_on_every_engine() {
    let stream = stream(true, 1200).new_tree(&mut TestRunner::new(seeded(1)));
    let stream = stream.unwrap().current();
    for (name, engine) in all_engines(RV32IM.design()) {
        println!("on {name}");
        assert_complete(&compare(Node::on(&RV32IM, engine), &stream), true);
    }
}
