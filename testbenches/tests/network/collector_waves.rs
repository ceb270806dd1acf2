//! What the default waves show of the signal tree, read back by an independent reader.

use ocube_engine::EngineKind;
use ocube_engine::waves::{Format, Recorder, Selection};
use ocube_hw::Machine;
use ocube_testbenches::with_signal_tree;
use std::fs::File;
use std::path::Path;
use tempfile::TempDir;

const PHASE: &str = "gc_controller_0.phase_name";
const WIRES: [&str; 4] = ["poll", "sweep", "answer", "done"];

fn recorder(machine: &Machine, files: Vec<(Format, File)>) -> Recorder {
    let selection = Selection::new(machine.design(), ocube_sim::probes(machine), &[]).unwrap();
    Recorder::new(selection, 1e6, 0..u64::MAX, files).unwrap()
}

/// Each value that a signal takes, as bits.
fn values(file: &Path, name: &str) -> Vec<String> {
    let mut waves = wellen::simple::read(file).unwrap();
    let hierarchy = waves.hierarchy();
    let signal = (hierarchy.all_vars().map(|variable| &hierarchy[variable]))
        .find(|variable| variable.full_name(hierarchy) == format!("ocube_machine.{name}"))
        .unwrap_or_else(|| panic!("`{name}` is not recorded"))
        .signal_ref();
    waves.load_signals(&[signal]);
    let changes = waves.get_signal(signal).unwrap().iter_changes();
    changes
        .map(|(_, value)| value.to_bit_string().unwrap())
        .collect()
}

fn ascii(bits: &str) -> String {
    let letter = |at| char::from(u8::from_str_radix(&bits[at..at + 8], 2).unwrap());
    (0..bits.len()).step_by(8).map(letter).collect()
}

#[test]
fn a_collection_is_recorded_with_the_names_of_its_phases() {
    let (machine, folder) = (with_signal_tree(2, 10), TempDir::new().unwrap());
    let paths = ["run.vcd", "run.fst"].map(|name| folder.path().join(name));
    let files = paths.iter().map(|path| File::create(path).unwrap());
    let mut recorder = recorder(
        &machine,
        [Format::Vcd, Format::Fst].into_iter().zip(files).collect(),
    );
    let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
    let wires = machine.collector_wires().unwrap();
    for cycle in 0..44 {
        // Node 1 is done only from the second poll on.
        for (node, done) in [(0, true), (1, cycle >= 20)] {
            let is_asked = engine.read(wires.poll, node) | engine.read(wires.sweep, node);
            engine.drive(wires.answer, node, is_asked);
            engine.drive(wires.done, node, is_asked & u32::from(done));
        }
        recorder.record(cycle, engine.as_ref()).unwrap();
        engine.clock().unwrap();
    }
    recorder.finish().unwrap();

    for path in &paths {
        let phases: Vec<_> = values(path, PHASE).iter().map(|bits| ascii(bits)).collect();
        assert_eq!(
            phases.concat(),
            "Pause Poll  Retry Poll  AgreedSweep Pause "
        );
        let pulses = |node| {
            WIRES.map(|wire| {
                values(path, &format!("gc_{node}.{wire}"))
                    .concat()
                    .matches('1')
                    .count()
            })
        };
        assert_eq!([pulses(0), pulses(1)], [[2, 1, 3, 3], [2, 1, 3, 2]]);
    }
}

#[test]
fn the_view_leads_with_the_phase_and_has_the_wires_of_each_node_it_shows() {
    for (nodes, is_cut_short) in [(2, false), (1000, true)] {
        let view = recorder(&with_signal_tree(nodes, 0), Vec::new()).view("run.fst");
        // `@820` makes GTKWave show the next trace as text.
        assert!(view.contains(&format!("@820\nocube_machine.{PHASE}[47:0]\n")));
        let traces = view
            .lines()
            .filter_map(|line| line.strip_prefix("ocube_machine.")?.split_once('.'));
        let traces: Vec<_> = traces.collect();
        let instances: Vec<_> = traces.chunk_by(|a, b| a.0 == b.0).collect();
        assert_eq!(instances[0], [("gc_controller_0", "phase_name[47:0]")]);

        let shown = instances[1..].chunks(2);
        assert_eq!(shown.len() < nodes as usize, is_cut_short);
        for (node, pair) in shown.enumerate() {
            let agent = format!("gc_{node}");
            assert_eq!(pair[0][0].0, format!("node_{node}"));
            assert_eq!(pair[1], WIRES.map(|wire| (agent.as_str(), wire)));
        }
    }
}
