//! The Verilator engine and the top module, on a design that is no network.

use crate::oddments::{self, TALLY};
use crate::support::{Folder, small_machine};
use ocube_engine::{Cosim, Engine, EngineKind, Error};
use ocube_gen::File;
use ocube_netlist::{Design, Driver, Place, RamId};
use ocube_testbenches::with_signal_tree;

/// Every signal and every word of RAM.
pub fn state(design: &Design, engine: &dyn Engine) -> Vec<u32> {
    let mut values = Vec::new();
    for (id, kind) in design.kinds() {
        for instance in 0..kind.count {
            values.extend(design.signals(id).map(|it| engine.read(it, instance)));
            for (index, ram) in kind.flat.rams.iter().enumerate() {
                let read = |address| engine.read_ram(RamId { kind: id, index }, instance, address);
                values.extend((0..ram.words() as u32).map(read));
            }
        }
    }
    values
}

fn noise(seed: u32) -> u32 {
    seed.wrapping_mul(0x9e37_79b1)
        .rotate_left(13)
        .wrapping_mul(0x85eb_ca6b)
        >> (seed % 4 * 10)
}

/// Drives every input with noise, now and then writing to a RAM or resetting.
fn disturb(design: &Design, engine: &mut dyn Engine, cycle: u32) {
    for (id, kind) in design.kinds() {
        for (signal, seed) in design.signals(id).zip(cycle * 1000..) {
            if let Place::Input(index) = signal.place
                && matches!(kind.drivers[index], Driver::External)
            {
                (0..kind.count).for_each(|it| engine.drive(signal, it, noise(seed * 7 + it * 3)));
            }
        }
        for (index, ram) in kind.flat.rams.iter().enumerate() {
            if cycle % 50 == 49 {
                let (address, value) = (cycle % ram.words() as u32, 1 << (ram.width - 1));
                engine.write_ram(RamId { kind: id, index }, kind.count - 1, address, value);
            }
        }
    }
    match cycle % 130 {
        129 => engine.reset().unwrap(),
        _ => engine.clock().unwrap(),
    }
}

#[test]
fn every_register_and_ram_matches_rust_hdl_through_writes_and_resets() {
    for design in [&oddments::design(7), small_machine().design()] {
        let kinds = [EngineKind::Verilator, EngineKind::RustHdl];
        let [mut verilator, mut reference] = kinds.map(|kind| kind.start(design).unwrap());
        for cycle in 0..300 {
            let expected = state(design, &*reference);
            assert_eq!(state(design, &*verilator), expected, "cycle {cycle}");
            disturb(design, &mut *verilator, cycle);
            disturb(design, &mut *reference, cycle);
        }
    }
}

/// The engine wires instances itself, so only a simulator can vouch for the top module's wires.
#[test]
fn the_top_module_wires_instances_as_the_design_does() {
    const CYCLES: usize = 24;
    const STIMULUS: u32 = 0x15;
    // The second count needs nested generate loops.
    for tallies in [7, 1030] {
        let design = oddments::design(tallies);
        let [input, output] = ["logic", "recalled"].map(|it| design.signal(TALLY, it).unwrap());
        let mut engine = EngineKind::Lanes.start(&design).unwrap();
        (0..tallies).for_each(|tally| engine.drive(input, tally, STIMULUS));
        let mut expected = String::new();
        for _ in 0..CYCLES {
            engine.clock().unwrap();
            let words = (0..tallies).rev().map(|tally| engine.read(output, tally));
            expected.extend(words.map(|word| format!("{word:03x}")));
            expected.push('\n');
        }

        let folder = Folder::of_design(&design, "ocube");
        let text = format!(
            "module watcher;
               reg clock = 0;
               wire reset = 0;
               `include \"ocube_machine.veo\"
               assign logic_ = {{{tallies}{{8'd{STIMULUS}}}}};
               initial repeat ({CYCLES}) begin
                 #1 clock = 1;
                 #1 clock = 0;
                 $display(\"%h\", recalled);
               end
             endmodule"
        );
        let path = "watcher.v".into();
        folder.write(&[File { path, text }]);
        folder.run(&["iverilog", "-g2005", "-f", "ocube_machine.f", "watcher.v"]);
        assert!(folder.run(&["vvp", "a.out"]) == expected, "{tallies}");
    }
}

#[test]
fn only_the_kind_that_has_changed_is_built_again() {
    let [before, after] = [5, 6].map(|pause| {
        ocube_gen::verilator::build(with_signal_tree(1, pause).design(), None).unwrap()
    });
    let changed = before.iter().zip(&after).filter(|(old, new)| old != new);
    assert_eq!((changed.count(), before.len() > 1), (1, true));
}

fn with_edited_tally(change: impl FnOnce(&str) -> String) -> Result<Cosim, Error> {
    let design = oddments::design(7);
    let folder = Folder::of_design(&design, "other");
    folder.edit("other_tally.v", change);
    Cosim::start(&design, Some(folder.path()))
}

#[test]
fn verilog_that_does_not_parse_is_an_error_with_its_file() {
    let error = with_edited_tally(|text| text.replace("endmodule", "end"));
    let message = error.err().unwrap().to_string();
    assert!(message.contains("other_tally.v:"), "{message}");
}

#[test]
fn verilog_that_has_lost_a_register_is_an_error_with_its_name() {
    let error = with_edited_tally(|text| text.replace("total", "renamed"));
    let message = error.err().unwrap().to_string();
    assert!(message.contains("total` is missing"), "{message}");
}

#[test]
fn verilog_that_stops_itself_does_not_end_the_process() {
    let stop = "always @(posedge clock) $stop;\nendmodule";
    let mut cosim = with_edited_tally(|text| text.replace("endmodule", stop)).unwrap();
    let message = cosim.clock().unwrap_err().to_string();
    assert!(message.contains("$stop"), "{message}");
}
