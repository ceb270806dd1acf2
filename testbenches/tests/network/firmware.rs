//! The runtime as firmware, on RTL processors.

use ocube_engine::EngineKind;
use ocube_hw::{Collector, Machine, Network, NodeKind};
use ocube_runtime::Safeguard;
use ocube_sim::{
    Error, Experiment, Length, Normal, Objects, Observer, Outcome, Report, Simula, Traffic,
    firmware,
};
use ocube_testbenches::{run, run_on, scube, short_or_long};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const MEMORY: u32 = 128 << 10;

pub fn collecting(mut network: Network, nodes: u32) -> Network {
    (network.nodes, network.classes) = (nodes, 2);
    network.collector = Some(Collector::new(20_000));
    network
}

pub fn objects(per_node: u32, collections: u32) -> Objects {
    let mut objects = Objects::default();
    (objects.per_node, objects.length) = (per_node, Length::Collections(collections));
    objects.slice = Normal {
        mean: 20_000.0,
        sd: 10_000.0,
    };
    objects
}

fn experiment(objects: &Objects) -> Experiment {
    Experiment::new(25e6, 1, Traffic::Objects(objects.clone()))
}

pub fn computer(mut network: Network, objects: &Objects) -> Machine {
    let processor = firmware(&network.plan().unwrap(), objects, 1, MEMORY).unwrap();
    network.node = NodeKind::Processor(processor);
    network.build().unwrap()
}

pub fn run_firmware(network: Network, objects: &Objects) -> Report {
    let machine = computer(network, objects);
    run_on(EngineKind::Lanes, &machine, &experiment(objects))
}

pub fn assert_sound_and_lively(report: &Report, collections: u64) {
    let (collector, objects) = (report.collector.as_ref(), report.objects.as_ref());
    let (collector, objects) = (collector.unwrap(), objects.unwrap());
    assert_eq!((report.outcome, &report.problem), (Outcome::Ok, &None));
    assert_eq!((collector.freed_live, collector.leaked), (Some(0), Some(0)));
    assert_eq!(collector.cycles, collections);
    assert_eq!(report.messages.delivered, report.messages.sent);
    assert!(collector.collected > 0 && objects.migrations > 0 && objects.remote_messages > 0);
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files = |path: PathBuf| match path.is_dir() {
        true if path.ends_with("target") => Vec::new(),
        true => files_under(&path),
        false => vec![path],
    };
    entries.flat_map(files).collect()
}

#[test]
fn the_committed_image_was_built_from_these_sources() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let line = |path: PathBuf| {
        let hash = Sha256::digest(std::fs::read(&path).unwrap());
        format!("{hash:x}  {}", path.strip_prefix(root).unwrap().display())
    };
    let sources = ["sw/firmware", "sw/runtime"].map(|folder| files_under(&root.join(folder)));
    let present: BTreeSet<_> = sources.into_iter().flatten().map(line).collect();
    let listed = std::fs::read_to_string(root.join("sim/firmware/sources.sha256")).unwrap();
    let listed: BTreeSet<_> = listed.lines().map(String::from).collect();
    let changed: Vec<_> = present.symmetric_difference(&listed).collect();
    assert!(changed.is_empty(), "run `make firmware`: {changed:#?}");
}

#[test]
fn four_processors_collect_and_verilator_agrees() {
    let collections = short_or_long(2, 5);
    let objects = objects(6, collections);
    let machine = computer(collecting(Network::default(), 4), &objects);
    let [lanes, verilator] = [EngineKind::Lanes, EngineKind::Verilator]
        .map(|engine| run_on(engine, &machine, &experiment(&objects)));
    assert_sound_and_lively(&lanes, collections.into());
    assert_eq!(lanes, verilator);
}

#[test]
fn sixteen_processors_collect_over_circuits_whose_frames_interleave() {
    let mut objects = objects(4, 2);
    (objects.data_words, objects.locality) = (40, 0.5);
    assert_sound_and_lively(&run_firmware(collecting(scube(|_| {}), 16), &objects), 2);
}

#[test]
fn the_checker_finds_a_broken_rule_in_the_processors_memories() {
    let mut objects = objects(10, 20);
    objects.omit = Some(Safeguard::ForgetMarks);
    let report = run_firmware(collecting(Network::default(), 4), &objects);
    assert_eq!(report.outcome, Outcome::Fault);
    assert!(report.problem.unwrap().contains("was freed alive"));
}

/// Its list outgrows a small heap, and is then dropped while the program goes on.
const LIST: &str = "BEGIN
  CLASS Link(before); REF(Link) before; BEGIN INTEGER ARRAY cells[1:1500]; END;
  REF(Link) last; INTEGER i;
  FOR i := 1 STEP 1 UNTIL 5 DO last :- NEW Link(last);
  last :- NONE;
  FOR i := 1 STEP 1 UNTIL 500 DO
END";

#[test]
fn the_checker_finds_planted_faults_in_heaps_and_on_disks_of_either_kind_of_node() {
    let mut random = objects(6, 4);
    (random.capacity, random.communicate, random.queue) = (Some(6), 1.0, 1);
    (random.slice.mean, random.slice.sd, random.speedup) = (4000.0, 0.0, 1);
    random.policies.disk_every = Some(1);
    let mut program = random.clone();
    program.simula = Some(Simula::new(ocube_simula::compile(LIST).unwrap(), LIST));
    program.migrate = 0.0;
    for (objects, nodes, fault, finding) in [
        (
            &random,
            2,
            Safeguard::RemoveFreed,
            "was freed, but is still",
        ),
        (
            &random,
            2,
            Safeguard::WriteOwnBlocks,
            "is not as it was stored",
        ),
        // The letter is missed at the end, or sooner when an object that it names is freed.
        (&random, 2, Safeguard::RetryLetters, "a letter"),
        (
            &program,
            1,
            Safeguard::RemoveFreed,
            "was freed, but is still",
        ),
        (
            &program,
            1,
            Safeguard::WriteOwnBlocks,
            "is not as it was stored",
        ),
    ] {
        let (mut network, mut objects) = (collecting(Network::default(), nodes), objects.clone());
        (network.link_width, objects.omit) = (32, Some(fault));
        // Each leaves a heap of under 20 KB, since a hosted node keeps no code in its memory.
        let [hosted, real] = [64 << 10, 256 << 10].map(|memory| {
            objects.simula.iter_mut().for_each(|it| it.memory = memory);
            objects.clone()
        });
        let hosted = run(&network, &experiment(&hosted));
        let processor = firmware(&network.plan().unwrap(), &real, 1, 256 << 10).unwrap();
        network.node = NodeKind::Processor(processor);
        for report in [hosted, run(&network, &experiment(&real))] {
            let problem = report.problem.unwrap_or_default();
            assert!(problem.contains(finding), "{fault:?}: {problem}");
            assert_eq!(report.outcome, Outcome::Fault);
        }
    }
}

#[test]
fn the_cost_model_is_near_the_firmware() {
    let (network, mut objects) = (collecting(Network::default(), 4), objects(12, 4));
    objects.speedup = 1;
    let reports = [
        run(&network, &experiment(&objects)),
        run_firmware(network, &objects),
    ];
    let [hosted, real] = reports.map(|report| report.collector.unwrap().mean_cycle_us.unwrap());
    assert!((0.5..2.0).contains(&(hosted / real)), "{hosted} and {real}");
}

#[test]
fn left_alone_the_nodes_report_and_halt() {
    struct Lines(Vec<String>);
    impl Observer for Lines {
        fn printed(&mut self, line: &[u8]) -> std::io::Result<()> {
            self.0.push(String::from_utf8_lossy(line).into());
            Ok(())
        }
    }
    let objects = objects(6, 2);
    let machine = computer(collecting(Network::default(), 3), &objects);
    let (mut engine, mut lines) = (
        EngineKind::Lanes.start(machine.design()).unwrap(),
        Lines(vec![]),
    );
    let bare = Experiment::new(25e6, 1, Traffic::Program { limit: 5_000_000 });
    let report = ocube_sim::run(&machine, &bare, engine.as_mut(), &mut lines).unwrap();
    assert_eq!((report.outcome, report.problem), (Outcome::Ok, None));

    lines.0.sort();
    assert_eq!(lines.0.len(), 3);
    let freed = lines.0.iter().enumerate().map(|(node, line)| {
        let start = format!("node {node} has stopped; collections: 2, objects freed: ");
        line.strip_prefix(&start)
            .unwrap()
            .trim()
            .parse::<u64>()
            .unwrap()
    });
    let watched = run_on(EngineKind::Lanes, &machine, &experiment(&objects));
    assert_eq!(freed.sum::<u64>(), watched.collector.unwrap().collected);
}

#[test]
fn firmware_that_was_made_for_another_experiment_is_refused() {
    let machine = computer(collecting(Network::default(), 1), &objects(6, 1));
    let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
    let other = experiment(&objects(7, 1));
    let error = ocube_sim::run(&machine, &other, engine.as_mut(), &mut ()).unwrap_err();
    assert!(matches!(error, Error::Misfit { needs } if needs.contains("hold the firmware")));
}

#[test]
fn objects_that_do_not_fit_a_nodes_memory_are_refused() {
    let network = collecting(Network::default(), 1);
    let is_refusal = |error| matches!(error, Error::Misfit { needs } if needs.contains("128 KiB"));
    let plan = network.plan().unwrap();
    assert!(is_refusal(
        firmware(&plan, &objects(500, 1), 1, MEMORY).unwrap_err()
    ));
    // These fit, but their other tables do not.
    let objects = objects(180, 1);
    let machine = computer(network, &objects);
    let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
    let result = ocube_sim::run(&machine, &experiment(&objects), engine.as_mut(), &mut ());
    assert!(is_refusal(result.unwrap_err()));
}
