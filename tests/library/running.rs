//! Simulating, stepping, checking, generating and sweeping.

use crate::{built_in, titles};
use ocube::engine::EngineKind;
use ocube::sim::{Delivery, Observer, Outcome};
use ocube::{Parts, Result, Status};
use serde_json::{Value, json};
use std::fs;
use std::num::NonZeroUsize;
use std::process::Command;

const SMALL: [&str; 3] = ["network.nodes=8", "run.warmup=0 us", "run.measure=1 ms"];

#[derive(Default)]
struct Log {
    deliveries: Vec<Delivery>,
    progress: Vec<f64>,
}

impl Observer for Log {
    fn delivered(&mut self, delivery: &Delivery) {
        self.deliveries.push(*delivery);
    }

    fn progress(&mut self, fraction: f64) {
        self.progress.push(fraction);
    }
}

#[test]
fn a_report_is_the_one_that_the_command_gives() -> Result<()> {
    let config = built_in("ncube", &SMALL);
    let report = config.simulate()?;
    let command = |options: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ocube"));
        command
            .args(["sim", "ncube"])
            .args(SMALL.map(|it| format!("--set={it}")));
        String::from_utf8(command.args(options).output().unwrap().stdout).unwrap()
    };
    assert_eq!(config.describe(&report), command(&[]));
    let printed: Value = serde_json::from_str(&command(&["--json"])).unwrap();
    for (field, value) in json!(report).as_object().unwrap() {
        assert_eq!(&printed[field], value, "{field}");
    }
    Ok(())
}

#[test]
fn the_stepper_repeats_a_simulation_from_its_messages() -> Result<()> {
    for preset in ["ncube", "scube"] {
        let keys = [&SMALL[..], &["traffic={load: 0.5, message_bits: 512}"]].concat();
        let (config, mut log) = (built_in(preset, &keys), Log::default());
        config.simulate_on(EngineKind::Lanes, NonZeroUsize::MIN, &mut log)?;
        assert!(log.deliveries.len() > 100 && log.progress.len() > 1 && log.progress.is_sorted());

        let (mut stepper, mut messages) = (config.stepper()?, log.deliveries.clone());
        messages.sort_by_key(|it| it.id);
        for message in &messages {
            stepper.advance(message.created - stepper.cycle())?;
            assert_eq!(
                stepper.offer(message.source, message.destination, 512)?,
                message.id
            );
        }
        assert_eq!(stepper.advance(100_000)?, None);
        assert_eq!(stepper.take(), log.deliveries, "{preset}");
    }
    Ok(())
}

/// A link of one wire takes 320 cycles for a packet of 256 bits and its header.
#[test]
fn a_lone_packet_pays_for_each_link_whole_unless_it_cuts_through() -> Result<()> {
    for (switching, each_hop) in [("store-forward", 320..335), ("cut-through", 32..80)] {
        let keys = ["network.nodes=8", &format!("network.switching={switching}")];
        let mut stepper = built_in("ecube", &keys).stepper()?;
        let mut latencies = Vec::new();
        for destination in [1, 3, 7] {
            stepper.offer(0, destination, 256)?;
            stepper.advance(320)?;
            assert_eq!(stepper.take(), []);
            stepper.advance(1000)?;
            latencies.extend(stepper.take().iter().map(|it| it.arrived - it.created));
        }
        let hops = [1, 2].map(|far| latencies[far] - latencies[far - 1]);
        assert!(hops.iter().all(|it| each_hop.contains(it)), "{hops:?}");
        assert!(stepper.offer(0, 8, 256).is_err());
        assert_eq!(stepper.finish()?.messages.delivered, 3);
    }
    Ok(())
}

#[test]
fn a_deadlock_is_a_verdict_an_outcome_and_a_warning() -> Result<()> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/ring-deadlock.yaml");
    let config = Parts::built_in().file(file)?.finish()?;
    assert!(!config.check()?.is_deadlock_free());
    assert_eq!(config.simulate()?.outcome, Outcome::Deadlock);
    let (sources, folder) = (config.generate("ring")?, tempfile::tempdir().unwrap());
    assert!(titles(&sources.warnings)[0].starts_with("this machine can deadlock"));
    sources.write(&folder)?;
    let top = fs::read_to_string(folder.path().join(format!("{}.v", sources.top)));
    assert!(top.unwrap().contains("module ring_machine"));
    Ok(())
}

#[test]
fn generators_test_themselves_and_cannot_be_stepped() -> Result<()> {
    let keys = [
        "network={nodes: 3, link_width: 32}",
        "node.kind=generator",
        "generator.messages=5",
    ];
    let config = built_in("ecube", &keys);
    assert!(config.self_test()?.passed);
    for error in [config.simulate().err(), config.stepper().err()] {
        assert_eq!(error.map(|it| it.status()), Some(Status::BadInput));
    }
    Ok(())
}

#[test]
fn a_sweep_gives_each_point_s_figures_and_repeats_no_run() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let (path, results) = (folder.path().join("study.yaml"), folder.path().join("out"));
    fs::write(
        &path,
        "{set: {network.chord: 2}, vary: {traffic.load: [0.1, 0.2]}}",
    )
    .unwrap();
    let study = Parts::built_in().study(path, &SMALL.map(String::from))?;
    let mut done = 0.0;
    let sweep = study.sweep(&results, NonZeroUsize::MIN, |fraction| done = fraction)?;
    assert_eq!((sweep.ran, done, sweep.page.is_file()), (2, 1.0, true));
    assert!(titles(&sweep.warnings)[0].starts_with("`network.chord` has no effect"));
    let alone = built_in("ecube", &[&SMALL[..], &["traffic.load=0.2"]].concat()).simulate()?;
    let point = &sweep.points[1];
    assert_eq!(
        (&*point.values["traffic.load"], point.outcome),
        ("0.2", alone.outcome)
    );
    assert_eq!(Some(point.means["throughput"].mean), alone.throughput);
    assert_eq!(study.sweep(&results, NonZeroUsize::MIN, |_| {})?.ran, 0);
    Ok(())
}
