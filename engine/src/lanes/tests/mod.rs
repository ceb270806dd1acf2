//! Every way of running the lanes agrees with a plain interpreter, on random netlists.

mod coasting;
pub(super) mod netlists;
mod plain;

use super::few::Few;
use super::many::Many;
use super::{InstructionSet, Part};
use crate::Engine;
use fastrand::Rng;
use netlists::RandomKind;
use ocube_netlist::ir::mask;
use ocube_netlist::{Driver, KindId, Place, RamId, SignalId};
use plain::Plain;

const CYCLES: u32 = 24;

type Engines = Vec<(String, Box<dyn Engine>)>;

fn parts(kinds: &[RandomKind]) -> Vec<Part<'_>> {
    kinds.iter().map(RandomKind::part).collect()
}

/// Each instruction set with its own code and with the interpreter. One of the two has three threads.
fn engines(kinds: &[RandomKind], random: &mut Rng) -> Engines {
    let (parts, mut engines) = (parts(kinds), Engines::new());
    for set in InstructionSet::offered() {
        let is_threaded = random.bool();
        for is_native in [true, false] {
            let many = Many::new(&parts, set).for_test(is_native, is_threaded == is_native);
            engines.push((
                format!("bits, {}, native: {is_native}", set.name()),
                Box::new(many),
            ));
        }
        if kinds.iter().all(|kind| kind.count <= 128) {
            engines.push((
                format!("words, {}", set.name()),
                Box::new(Few::new(&parts, set)),
            ));
        }
    }
    engines
}

/// Changes some inputs and words of RAM, in one instance or a run of them.
fn disturb(random: &mut Rng, kinds: &[RandomKind], plain: &mut Plain, engines: &mut Engines) {
    let own = random.usize(..kinds.len());
    let (kind, from) = (KindId(own), &kinds[own]);
    let (first, length) = (random.u32(..from.count), [1, 2000][random.usize(..2)]);
    for instance in first..from.count.min(first + length) {
        let state = &mut plain.0[own][instance as usize];
        for (input, driver) in from.drivers.iter().enumerate() {
            if matches!(driver, Driver::External) && random.bool() {
                let (place, value) = (Place::Input(input), random.u32(..));
                state.inputs[input] = value & mask(from.module.inputs[input].width);
                for (_, engine) in engines.iter_mut() {
                    engine.drive(SignalId { kind, place }, instance, value);
                }
            }
        }
        for (index, ram) in from.module.rams.iter().enumerate() {
            let (address, value) = (
                random.usize(..ram.words()),
                random.u32(..) & mask(ram.width),
            );
            if random.u8(..4) == 0 {
                state.rams[index][address] = value;
                for (_, engine) in engines.iter_mut() {
                    engine.write_ram(RamId { kind, index }, instance, address as u32, value);
                }
            }
        }
    }
}

fn compare_signals(kinds: &[RandomKind], plain: &Plain, lanes: &dyn Engine, context: &str) {
    for (kind, instances) in (0..).map(KindId).zip(&plain.0) {
        let mut columns: Vec<_> = (instances[0].signals().map(|it| (it.0, Vec::new()))).collect();
        for instance in instances {
            (columns.iter_mut().zip(instance.signals())).for_each(|(all, it)| all.1.push(it.1));
        }
        for (place, expected) in columns {
            let (signal, first) = (SignalId { kind, place }, expected.len() / 3);
            let mut found = vec![0; expected.len()];
            (0..first).for_each(|instance| found[instance] = lanes.read(signal, instance as u32));
            lanes.read_range(signal, first as u32, &mut found[first..]);
            assert_eq!(found, expected, "{signal:?}, {context}");
            if matches!(place, Place::Output(index) if kinds[kind.0].module.output_width(index) == 1)
            {
                let word = |bits: &[u32]| {
                    bits.iter()
                        .rev()
                        .fold(0, |all, &bit| all << 1 | u64::from(bit))
                };
                let expected: Vec<u64> = expected.chunks(64).map(word).collect();
                let mut found = vec![u64::MAX; expected.len()];
                lanes.read_all(signal, &mut found);
                assert_eq!(found, expected, "all of {signal:?}, {context}");
            }
        }
    }
}

fn compare_rams(plain: &Plain, lanes: &dyn Engine, context: &str) {
    for (kind, instances) in (0..).map(KindId).zip(&plain.0) {
        for (instance, state) in (0..).zip(instances) {
            for (index, words) in state.rams.iter().enumerate() {
                let read = |address| lanes.read_ram(RamId { kind, index }, instance, address);
                let found: Vec<u32> = (0..words.len() as u32).map(read).collect();
                assert_eq!(&found, words, "RAM {index} of {instance}, {context}");
            }
        }
    }
}

#[test]
fn every_evaluator_agrees_with_a_plain_interpreter_on_random_netlists() {
    let cases = std::env::var("PROPTEST_CASES").map_or(150, |cases| cases.parse().unwrap());
    let (mut guarded, mut word_registers, mut stills) = (0, 0, 0);
    for seed in 0..cases {
        let random = &mut Rng::with_seed(seed);
        let kinds = netlists::design(random);
        let (mut plain, mut engines) = (Plain::new(&kinds), engines(&kinds, random));
        for cycle in 0..CYCLES {
            // The quiet spells let blocks fall asleep.
            if cycle % 12 < 4 {
                disturb(random, &kinds, &mut plain, &mut engines);
            }
            let (before, resets) = (plain.clone(), random.u8(..30) == 0);
            plain.edge(&kinds, resets);
            for (name, lanes) in &mut engines {
                let context = format!("{name}, seed {seed}, cycle {cycle}");
                if lanes.is_quiescent() == Some(true) && !resets {
                    assert!(plain == before, "it was not still: {context}");
                    stills += 1;
                }
                if resets { lanes.reset() } else { lanes.clock() }.unwrap();
                compare_signals(&kinds, &plain, &**lanes, &context);
                // The host would jump without having seen the change.
                let claims_stillness = lanes.is_quiescent() == Some(true) && !resets;
                assert!(
                    !claims_stillness || plain.has_the_outputs_of(&before),
                    "{context}"
                );
            }
        }
        for (name, lanes) in &engines {
            compare_rams(&plain, &**lanes, &format!("{name}, seed {seed}"));
        }
        let (own_guards, own_words) =
            Many::new(&parts(&kinds), InstructionSet::offered()[0]).guards_and_word_registers();
        (guarded, word_registers) = (guarded + own_guards, word_registers + own_words);
    }
    println!("{guarded} guards, {word_registers} word registers, {stills} stills");
    assert!(
        guarded.min(word_registers).min(stills) >= cases as usize / 10,
        "too little was tried"
    );
}
