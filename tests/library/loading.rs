//! From presets, files and text to configurations, warnings and errors.

use crate::{built_in, machine, titles};
use ocube::hw::Switching;
use ocube::sim::{Length, Normal, Objects, Pattern, Response};
use ocube::{Config, Diagnostic, Parts, Result, Severity, Status};
use ocube_runtime::Safeguard;

#[test]
fn every_preset_comes_back_the_same_from_text_and_from_a_file() -> Result<()> {
    let (parts, folder) = (Parts::built_in(), tempfile::tempdir().unwrap());
    let path = folder.path().join("machine.yaml");
    for preset in [
        "ecube", "ncube", "scube", "tree", "ring", "array", "objects", "computer",
    ] {
        let config = built_in(preset, &[]);
        std::fs::write(&path, config.yaml()).unwrap();
        for again in [parts.text(&config.yaml())?, parts.file(&path)?] {
            let again = again.finish()?;
            assert_eq!((again.yaml(), again.warnings().len()), (config.yaml(), 0));
            assert_eq!(again.experiment(), config.experiment());
        }
    }
    Ok(())
}

#[test]
fn an_error_is_a_value_that_points_at_the_text() {
    fn can_cross_threads<T: Send + Sync>() {}
    can_cross_threads::<(Diagnostic, Config, Parts)>();

    let parts = Parts::built_in();
    let error = parts.text("network:\n  topolgy: cube").err().unwrap();
    assert_eq!(error.status(), Status::BadInput);
    assert_eq!(error.to_string(), "unknown key `network.topolgy`");
    let shown = error.render(Severity::Error, false);
    for part in [
        "error: unknown key",
        "<text>:2:3",
        "^^^^^^^ did you mean `topology`?",
    ] {
        assert!(shown.contains(part), "{shown}");
    }
    let status = |draft: Result<_>| draft.err().map(|it: Diagnostic| it.status());
    assert_eq!(status(parts.preset("dcube")), Some(Status::BadInput));
    assert_eq!(status(parts.file("absent.yaml")), Some(Status::Outside));
}

#[test]
fn a_key_without_effect_gives_a_warning() {
    let config = built_in("scube", &["network.queue=2"]);
    let expected = "`network.queue` has no effect with `network.switching: circuit`";
    assert_eq!(titles(config.warnings()), [expected]);
}

#[test]
fn the_router_and_the_switching_choose_each_other() {
    let switching = |config: &Config| config.plan().network().switching;
    let named = built_in("ncube", &["network.router=circuit"]);
    assert_eq!(switching(&named), Switching::Circuit);
    assert_eq!(
        named.yaml().replace("  router: circuit\n", ""),
        built_in("scube", &[]).yaml()
    );
    let replaced = built_in("scube", &["network.router=output-queued"]);
    assert_eq!(switching(&replaced), Switching::StoreForward);
    for (router, switching) in [("circuit", "wormhole"), ("output-queued", "circuit")] {
        let both = format!("network={{router: {router}, switching: {switching}}}");
        let error = machine(&Parts::built_in(), "ecube", &[&both])
            .err()
            .unwrap();
        assert_eq!(
            error.title(),
            format!("`network.switching` cannot be `{switching}`")
        );
    }
}

#[test]
fn the_preset_of_objects_is_their_default() {
    let config = built_in("objects", &[]);
    assert_eq!(
        config.experiment().traffic.objects(),
        Some(&Objects::default())
    );
}

#[test]
fn each_key_of_objects_sets_its_own_parameter() {
    let assignments = [
        "objects={per_node: 7, capacity: 9, references: {mean: 3, sd: 2}, data_words: 11}",
        "objects={executable: 0.01, finish: 0.02, create: 0.03, communicate: 0.04}",
        "objects={pass: 0.05, move: 0.06, locality: 0.07, queue: 13, touches: 17}",
        "objects.slice={mean: 4 us, sd: 2 us}",
        "collector={pause: 8 us, response: polling, share: 0.08, omit: rescan}",
        "node.speedup=19",
        "run={warmup: 1 us, measure: 3 us}",
    ];
    let load = |last| built_in("objects", &[&assignments[..], &[last]].concat());
    let config = load("objects.migration=random");
    let objects = config.experiment().traffic.objects().unwrap();
    let chances = [
        objects.executable,
        objects.finish,
        objects.create,
        objects.communicate,
        objects.pass,
        objects.migrate,
        objects.locality,
        objects.collector_share,
    ];
    assert_eq!(chances, [0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.07, 0.08]);
    let counts = [
        objects.per_node,
        objects.data_words,
        objects.queue,
        objects.touches,
    ];
    assert_eq!((counts, objects.capacity), ([7, 11, 13, 17], Some(9)));
    assert_eq!(objects.speedup, 19);
    let spreads = [objects.references, objects.slice].map(|Normal { mean, sd }| [mean, sd]);
    assert_eq!(spreads, [[3.0, 2.0], [100.0, 50.0]]);
    assert_eq!(
        (objects.response, objects.check, objects.omit),
        (Response::Polling, true, Some(Safeguard::Rescan))
    );
    assert_eq!((objects.warmup, objects.length), (25, Length::Cycles(75)));
    assert_eq!(config.plan().network().collector.unwrap().pause, 200);
    let unchecked = load("collector={omit: none, check: false}");
    assert!(!unchecked.experiment().traffic.objects().unwrap().check);
    assert_eq!(
        load("objects.migration=none")
            .experiment()
            .traffic
            .objects()
            .unwrap()
            .migrate,
        0.0
    );
}

/// The test benches do not link this crate, so that they need not wait for it to compile.
#[test]
fn the_test_benches_have_the_presets_networks_and_traffic() {
    use ocube_testbenches::{network, scube, thesis_traffic};
    for (preset, network) in [("ecube", network(|_| {})), ("scube", scube(|_| {}))] {
        let config = built_in(preset, &[]);
        assert_eq!(
            format!("{network:?}"),
            format!("{:?}", config.plan().network())
        );
        let traffic = thesis_traffic(&network, Pattern::Locality { alpha: 8.0 }, 1);
        assert_eq!(&traffic, config.experiment());
    }
}
