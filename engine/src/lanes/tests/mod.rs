//! Every way of running the lanes agrees with a plain interpreter, on random netlists.

mod netlists;
mod plain;
mod rows;

use super::{InstructionSet, Lanes, Part, WorkerPool};
use crate::Engine;
use fastrand::Rng;
use netlists::RandomKind;
use ocube_netlist::ir::mask;
use ocube_netlist::{Driver, KindId, Place, RamId, SignalId};
use plain::Plain;

const CYCLES: u32 = 24;

/// Each instruction set with its own code and with the interpreter. One of the two has three threads.
fn engines(kinds: &[RandomKind], random: &mut Rng) -> Vec<(String, Lanes)> {
    let parts = kinds.iter().map(|kind| Part {
        count: kind.count,
        module: &kind.module,
        drivers: &kind.drivers,
    });
    let (parts, mut engines): (Vec<_>, _) = (parts.collect(), Vec::new());
    for set in InstructionSet::offered() {
        let (mut lanes, mut interpreted) = (Lanes::of(&parts, set), Lanes::of(&parts, set));
        assert_eq!(lanes.kinds[0].code.is_some(), set.target().is_some());
        (interpreted.kinds.iter_mut()).for_each(|kind| kind.code = None);
        let threaded = if random.bool() {
            &mut lanes
        } else {
            &mut interpreted
        };
        threaded.workers = WorkerPool::new(3, threaded.blocks.len());
        engines.push((set.name().into(), lanes));
        engines.push((format!("{}, interpreted", set.name()), interpreted));
    }
    engines
}

/// Changes some inputs and words of RAM, in one instance or a run of them.
fn disturb(
    random: &mut Rng,
    kinds: &[RandomKind],
    plain: &mut Plain,
    engines: &mut [(String, Lanes)],
) {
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

fn compare_signals(kinds: &[RandomKind], plain: &Plain, lanes: &Lanes, context: &str) {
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

fn compare_rams(plain: &Plain, lanes: &Lanes, context: &str) {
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
                compare_signals(&kinds, &plain, lanes, &context);
            }
        }
        for (name, lanes) in &engines {
            compare_rams(&plain, lanes, &format!("{name}, seed {seed}"));
        }
        for program in engines[0].1.kinds.iter().map(|kind| &kind.program) {
            let sections = program.tape.stages.iter().flatten();
            guarded += sections.filter(|section| section.guard.is_some()).count();
            word_registers += program.loads.list.len();
        }
    }
    println!("{guarded} guards, {word_registers} word registers, {stills} stills");
    assert!(
        guarded.min(word_registers).min(stills) >= cases as usize / 10,
        "too little was tried"
    );
}
