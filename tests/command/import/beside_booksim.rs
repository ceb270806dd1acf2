//! The configurations of `examples/booksim/`, against what BookSim measured for them.

use crate::sandbox::Sandbox;
use serde::de::DeserializeOwned;
use serde_json::Value;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/booksim");

fn measured<Row: DeserializeOwned>(name: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_path(format!("{EXAMPLES}/measured/{name}.csv")).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

/// Writes `machine.yaml`, and gives its keys.
fn import(sandbox: &Sandbox, name: &str) -> Value {
    let mut command = sandbox.command("import -o machine.yaml --json");
    let run = crate::sandbox::Run::of(command.arg(format!("{EXAMPLES}/{name}.cfg")));
    run.ends(0, &[]).json()["config"].clone()
}

#[test]
fn latency_and_throughput_are_booksim_s() {
    let throughputs = measured::<(String, f64, f64)>("throughput");
    for name in ["anynet", "fly", "mesh-speedup", "mesh-xy-yx"] {
        let sandbox = Sandbox::new();
        import(&sandbox, name);
        let figure = |load: f64, pointer| {
            let run = sandbox.run(&format!(
                "sim machine.yaml --set traffic.load={load} --json"
            ));
            run.json().pointer(pointer).unwrap().as_f64().unwrap()
        };
        // The rows are at 0.1, 0.35, 0.6, 0.8 and 0.9 of saturation.
        let curve = measured::<(f64, f64)>(name);
        let (_, overload, accepted) = throughputs.iter().find(|it| it.0 == name).unwrap();
        for ((load, theirs), pointer, tolerance) in [
            (curve[0], "/message_delay_cycles/mean", 0.05),
            (curve[2], "/message_delay_cycles/mean", 0.1),
            ((*overload, *accepted), "/throughput", 0.1),
        ] {
            let ours = figure(load, pointer);
            assert!(
                (ours / theirs - 1.0).abs() < tolerance,
                "{name} at {load}: {ours} for {theirs}"
            );
        }
    }
}

#[test]
fn each_series_of_a_study_is_the_imported_machine() {
    for study in ["study", "routings"] {
        let text = std::fs::read_to_string(format!("{EXAMPLES}/{study}.yaml")).unwrap();
        let study: Value = serde_saphyr::from_str(&text).unwrap();
        for (name, series) in study["series"].as_object().unwrap() {
            let sandbox = Sandbox::new();
            let mut machine = study["base"].clone();
            for section in ["network", "traffic", "run"] {
                for (key, value) in series[section].as_object().into_iter().flatten() {
                    machine[section][key] = value.clone();
                }
            }
            let imported = import(&sandbox, name);
            machine["traffic"]["load"] = imported["traffic"]["load"].clone();
            sandbox.write("series.yaml", machine.to_string());
            assert_eq!(sandbox.json("show series.yaml"), imported, "{name}");
        }
    }
}
