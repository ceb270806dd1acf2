//! Hosted objects and processors, on a network whose messages overtake each other.

use crate::firmware::{self, assert_sound_and_lively, collecting, run_firmware};
use crate::objects::{assert_sound, objects};
use ocube_engine::EngineKind;
use ocube_hw::{Collector, Network, NodeKind, Routing, Waypoint};
use ocube_sim::{Experiment, Length, Observer, Outcome, Traffic, load_elf};
use ocube_testbenches::flit_networks::flit_networks;
use ocube_testbenches::{Folder, input_queued, lattice, run, seeded};
use proptest::prelude::*;

fn unordered() -> Network {
    input_queued(lattice(&[4], false), |it, router| {
        (it.routing, it.link_latency) = (Routing::Valiant(Waypoint::Router), 20);
        router.buffer_flits = 2;
    })
}

#[test]
fn hosted_objects_are_collected_while_their_letters_overtake_each_other() {
    let mut network = collecting(unordered(), 4);
    network.collector = Some(Collector::new(3000));
    let report = run(
        &network,
        &objects(|it| (it.communicate, it.data_words, it.speedup) = (1.0, 30, 100)),
    );
    assert_sound(&report, 3);
    assert!(report.messages.out_of_order > 0);
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn processors_collect_their_objects() {
    let mut objects = firmware::objects(6, 2);
    objects.data_words = 40;
    assert_sound_and_lively(&run_firmware(collecting(unordered(), 4), &objects), 2);
}

#[test]
fn the_c_programs_give_their_sums() {
    struct Printed(Vec<String>);
    impl Observer for Printed {
        fn printed(&mut self, line: &[u8]) -> std::io::Result<()> {
            self.0.push(String::from_utf8_lossy(line).trim().into());
            Ok(())
        }
    }
    let (folder, sources) = (
        Folder::empty(),
        concat!(env!("CARGO_MANIFEST_DIR"), "/../sw/bare"),
    );
    let laps = (1..=3).map(|lap| format!("lap {lap}: {}", 6 * lap));
    let sums = (0..4).map(|node| format!("node {node} has the sum 14"));
    for (name, expected) in [
        ("ring", Vec::from_iter(laps)),
        ("all_reduce", sums.collect()),
    ] {
        let (makefile, program) = (format!("{sources}/Makefile"), format!("{name}.elf"));
        folder.run(&[
            "make",
            "-f",
            &makefile,
            &format!("VPATH={sources}"),
            &program,
        ]);
        let file = std::fs::read(folder.path().join(program)).unwrap();
        let mut network = unordered();
        network.node = NodeKind::Processor(load_elf(&file, 64 << 10).unwrap());
        let (machine, mut lines) = (network.build().unwrap(), Printed(Vec::new()));
        let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
        let experiment = Experiment::new(25e6, 1, Traffic::Program { limit: 100_000 });
        let report = ocube_sim::run(&machine, &experiment, &mut *engine, &mut lines).unwrap();
        lines.0.sort();
        assert_eq!((report.outcome, lines.0), (Outcome::Ok, expected));
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    #[ignore = "long: `make soak` runs it"]
    fn random_networks_that_cannot_deadlock_carry_objects(
        mut network in flit_networks(),
        data_words in 0..20u32,
    ) {
        (network.classes, network.collector) = (2, Some(Collector::new(2000)));
        let plan = network.plan().unwrap();
        prop_assume!(plan.is_safe_by_design() && !plan.contract().interleaves);
        let experiment = objects(|objects| {
            (objects.per_node, objects.data_words) = (5, data_words);
            objects.length = Length::Collections(2);
        });
        assert_sound(&run(&network, &experiment), 2);
    }
}
