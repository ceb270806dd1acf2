//! Proves the generated Verilog of three caches and their bus against `coherence.v`.
//!
//! Yosys makes gates of both. ABC, which comes with it, then completes the harness's invariant to an
//! inductive one and checks that, or finds a trace that breaks the claim by random simulation.

use super::rig::{rig, small};
use ocube_testbenches::Folder;

const HARNESS: &str = include_str!("coherence.v");

struct Proof {
    folder: Folder,
    /// Which of the two blocks has its loads checked.
    watched: u32,
}

/// The commands that join the harness's taps to the design.
fn taps() -> String {
    let mut commands = String::new();
    for line in HARNESS.lines() {
        let Some((indent, rest)) = line.split_once("(* tap = \"") else {
            continue;
        };
        let path = rest.split('"').next().unwrap();
        let name = rest.rsplit(' ').next().unwrap().trim_end_matches(';');
        let joins = match indent.len() {
            2 => vec![format!("{name} machine.hub[0].centre.backplane.{path}")],
            _ => Vec::from_iter((0..3).map(|it| {
                format!("cache[{it}].{name} machine.core[{it}].requester.caches.{path}")
            })),
        };
        commands.extend(
            joins
                .iter()
                .map(|it| format!("connect -nounset -set {it}; ")),
        );
    }
    commands
}

impl Proof {
    fn new(watched: u32) -> Self {
        let folder = Folder::of_design(&rig(small(3, 1, 1)).0, "ocube");
        std::fs::write(folder.path().join("harness.sv"), HARNESS).unwrap();
        // A reservation's guard may end in any cycle, which covers every length that it could have.
        Self { folder, watched }.with_edit("reservation", "guard - 6'd1", "guard & {6{$anyseq(1)}}")
    }

    fn with_edit(self, block: &str, old: &str, new: &str) -> Self {
        self.folder
            .edit(&format!("ocube_{block}.v"), |text| text.replace(old, new));
        self
    }

    /// What ABC prints of whether any of `outputs` can be low. It exits with 0 whatever it finds.
    fn check(&self, outputs: &[&str], method: &str) -> String {
        let asserts = String::from_iter(outputs.iter().map(|it| format!("add -assert {it}; ")));
        let script = format!(
            "read_verilog -formal -defer *.v; read_verilog -sv -formal -DWATCHED={} harness.sv; \
             hierarchy -check -top coherence_proof; proc; flatten; memory_collect; memory_map; \
             cd coherence_proof; {} cd; {asserts} delete -output; opt -keepdc -fast; \
             techmap; dffunmap; aigmap; setundef -anyseq; opt_clean; write_aiger -zinit gates.aig",
            self.watched,
            taps()
        );
        self.folder.run(&["yosys", "-q", "-p", &script]);
        let commands =
            format!("read gates.aig; strash; orpos; scleanup; dc2; scorr; dc2; {method}");
        self.folder.run(&["yosys-abc", "-c", &commands])
    }

    #[track_caller]
    fn holds(&self) {
        let log = self.check(&["claim", "invariant"], "pdr");
        assert!(log.contains("Property proved"), "{log}");
    }

    #[track_caller]
    fn falls(&self, output: &str) {
        let log = self.check(&[output], "sim3 -F 400 -R 200");
        assert!(log.contains("was asserted in frame"), "{log}");
    }
}

#[test]
fn a_writable_copy_is_the_only_one_and_a_load_gives_the_last_store() {
    for watched in 0..ocube_testbenches::short_or_long(1, 2) {
        let proof = Proof::new(watched);
        proof.holds();
        proof.falls("is_not_witness");
    }
}

#[test]
fn an_ignored_invalidate_is_found() {
    let faulty = "!decoder_is_peek && !decoder_is_invalidate";
    Proof::new(0)
        .with_edit("snooper", "!decoder_is_peek", faulty)
        .falls("claim");
}

#[test]
fn a_silent_eviction_of_an_owned_block_is_found() {
    let faulty = "is_victim_dirty = tags_0_read_data[1] &&";
    Proof::new(0)
        .with_edit("arrays", "is_victim_dirty =", faulty)
        .falls("claim");
}

#[test]
fn a_stale_upgrade_is_found() {
    // A cache that waits for the bus keeps what it saw before a snoop.
    let faulty = "is_fresh <= step == REQUESTING ||";
    Proof::new(0)
        .with_edit("data_cache", "is_fresh <= !", &format!("{faulty} !"))
        .falls("claim");
}
