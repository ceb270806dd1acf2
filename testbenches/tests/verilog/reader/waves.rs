//! A user's wires in waves, which are worked out apart from the engine.

use super::designs::RandomDesign;
use super::harness::{Harness, folder_of, request};
use ocube_engine::EngineKind;
use ocube_engine::waves::{Format, Probe, Recorder, Selection, add_wires};
use ocube_gen::yosys;
use std::fs::File;

#[test]
fn every_wire_of_a_random_design_is_recorded_whole_and_as_the_lanes_have_it() {
    let mut random = RandomDesign::new(3);
    let folder = folder_of(&[("top.v", &random.text), ("image.hex", &random.image)]);
    let harness = Harness::new(yosys::read(&request(&folder, &["top.v"])).unwrap(), 2);
    let (design, path) = (&harness.design, folder.path().join("run.vcd"));
    let mut probes = Vec::from_iter(design.signals(harness.kind).map(|it| Probe::of(design, it)));
    add_wires(design, &mut probes);
    assert!(probes.iter().all(|it| !it.path.ends_with("_31_0")));
    let selection = Selection::new(design, probes, &["sampled_1.body".into()]).unwrap();
    let files = vec![(Format::Vcd, File::create(&path).unwrap())];
    let mut recorder = Recorder::new(selection, 1e6, 0..20, files).unwrap();
    let (mut engine, mut sampled) = (EngineKind::Lanes.start(design).unwrap(), Vec::new());
    for cycle in 0..20 {
        harness.drive(&mut *engine, 1, &random.stimulus());
        recorder.record(cycle, &*engine).unwrap();
        engine.clock().unwrap();
        let words = harness.sampled(&*engine, 1).into_iter().rev();
        sampled.push(String::from_iter(words.map(|word| format!("{word:032b}"))));
    }
    recorder.finish().unwrap();

    let (mut waves, mut low) = (wellen::simple::read(&path).unwrap(), 0);
    for (name, width) in &random.values {
        let (hierarchy, scopes) = (waves.hierarchy(), ["ocube_machine", "sampled_1", "body"]);
        let signal =
            hierarchy[hierarchy.lookup_var(&scopes, name.as_str()).expect(name)].signal_ref();
        waves.load_signals(&[signal]);
        let signal = waves.get_signal(signal).unwrap();
        for (cycle, bits) in (0..).zip(&sampled) {
            let value = signal.get_value_at(&signal.get_offset(2 * cycle).unwrap(), 0);
            let expected = &bits[bits.len() - low - *width as usize..bits.len() - low];
            assert_eq!(
                value.to_bit_string().unwrap(),
                expected,
                "`{name}` in cycle {cycle}"
            );
        }
        low += *width as usize;
    }
}
