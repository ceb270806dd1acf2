//! Proves the generated Verilog of the memory unit against `memory_unit.v`.
//!
//! Yosys makes gates of both. ABC, which comes with it, then proves the claim for every cycle by
//! property-directed reachability, or finds a trace that breaks it by random simulation.

use crate::support::graphs;
use ocube_testbenches::Folder;

struct Proof {
    folder: Folder,
    cells: u32,
    places: u32,
}

impl Proof {
    fn new(cells: u32, places: u32) -> Self {
        let keys = format!("network.nodes=1; node.memory=64B; node.deferred={places}");
        let folder = Folder::of(
            &graphs("graph main\nreturn 0\nend", &keys)
                .unwrap()
                .build()
                .unwrap(),
        );
        std::fs::write(
            folder.path().join("harness.sv"),
            include_str!("memory_unit.v"),
        )
        .unwrap();
        Self {
            folder,
            cells,
            places,
        }
    }

    fn with_fault(self, sound: &str, faulty: &str) -> Self {
        self.folder
            .edit("ocube_memory_unit.v", |text| text.replace(sound, faulty));
        self
    }

    /// What ABC prints of whether `output` can be low. It exits with 0 whatever it finds.
    fn check(&self, output: &str, method: &str) -> String {
        let Self {
            folder,
            cells,
            places,
        } = self;
        let script = format!(
            "read_verilog -defer *.v; read_verilog -sv -formal -DCELLS={cells} -DPLACES={places} harness.sv; \
             hierarchy -check -top memory_unit_proof; proc; flatten; memory; opt -keepdc -fast; \
             add -assert {output}; delete -output; opt_clean; techmap; dffunmap; aigmap; setundef -anyseq; \
             opt_clean; write_aiger -zinit gates.aig"
        );
        folder.run(&["yosys", "-q", "-e", ".", "-p", &script]);
        folder.run(&[
            "yosys-abc",
            "-c",
            &format!("read gates.aig; strash; scleanup; dc2; scorr; dc2; {method}"),
        ])
    }

    #[track_caller]
    fn holds(&self) {
        let log = self.check("claim", "pdr");
        assert!(log.contains("Property proved"), "{log}");
    }

    #[track_caller]
    fn falls(&self, output: &str) {
        let log = self.check(output, "sim3 -F 200 -R 200");
        assert!(log.contains("was asserted in frame"), "{log}");
    }
}

#[test]
fn each_waiting_read_is_answered_once_and_a_cell_goes_to_one_taker() {
    let proof = Proof::new(1, 2);
    proof.holds();
    proof.falls("is_not_witness");
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn that_holds_where_two_cells_share_the_pool() {
    Proof::new(2, 2).holds();
}

#[test]
fn planted_faults_are_found() {
    let faults = [
        // A take leaves its cell full, and a put goes to every taker.
        (
            "presence_write = decoder_is_take;",
            "presence_write = 1'b0;",
        ),
        ("had_takers ? 4'd11", "had_takers && presence_write ? 4'd11"),
        // A write answers only the oldest read, and the newest is never taken off its list.
        ("presence_write ? 4'd10 : 4'd6", "4'd10"),
        (
            "presence_write = place == newest;",
            "presence_write = 1'b0;",
        ),
    ];
    for (sound, faulty) in faults {
        Proof::new(1, 2).with_fault(sound, faulty).falls("claim");
    }
}
