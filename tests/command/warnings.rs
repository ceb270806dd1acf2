//! Every JSON result lists the warnings that went to stderr.

use crate::sandbox::{Run, Sandbox};
use serde_json::{Value, json};

const IGNORED: &str = "--set traffic.alpha=2";
const NO_EFFECT: &str = "`traffic.alpha` has no effect with `traffic.pattern: uniform`";

/// The `warnings` of `result`, once they are known to be those of the run's stderr.
#[track_caller]
fn listed(run: &Run, result: &Value) -> Vec<String> {
    let printed = run.stderr.lines();
    let printed: Vec<_> = (printed.filter_map(|it| it.strip_prefix("warning: "))).collect();
    assert_eq!(result["warnings"], json!(printed), "{}", run.stderr);
    printed.into_iter().map(String::from).collect()
}

#[test]
fn every_command_lists_the_configuration_s_warnings_and_takes_threads() {
    let sandbox = Sandbox::new();
    for command in ["sim", "sim --seeds 2", "saturation", "check", "gen -o rtl"] {
        let run = sandbox.run(&format!(
            "{command} small.yaml {IGNORED} --threads 1 --json"
        ));
        assert!(listed(&run, &run.json()).starts_with(&[NO_EFFECT.into()]));
    }
    assert_eq!(sandbox.json("check small.yaml")["warnings"], json!([]));
}

#[test]
fn warnings_from_every_stage_are_listed() {
    let sandbox = Sandbox::new();
    sandbox.write("ecube", "");
    sandbox.write("run.gtkw", "mine");
    sandbox.write("net.cfg", "routing_function = dim_order; num_vcs = 2; injection_process = on_off; burst_alpha = 0.1; burst_beta = 0.1;");
    for (command, phrases) in [
        (
            "sim small.yaml --follow 99999 --vcd run.vcd --to 1s",
            &["keeping `run.gtkw`", "waves stop early", "no message 99999"][..],
        ),
        ("check ecube", &["using the preset"]),
        ("check scube --dot c.dot", &["the drawing is empty"]),
        (
            "gen ncube --set network.nodes=4 --set network.clock=1MHz --board hx8k -o rtl",
            &["no effect on a board", "can deadlock"],
        ),
        ("import net.cfg", &["injection_process = on_off"]),
    ] {
        let run = sandbox.run(&format!("{command} --json")).ends(0, &[]);
        let listed = listed(&run, &run.json()).concat();
        assert!(phrases.iter().all(|it| listed.contains(it)), "{listed}");
        assert_eq!(listed.contains("the preset"), command.contains("ecube"));
    }
}

#[test]
fn a_program_s_report_lists_them() {
    let sandbox = Sandbox::new();
    sandbox.write("one.sim", "begin outint(1, 0); outimage end");
    let run = "run one.sim --set network.nodes=2 --threads 1 --report r.json --vcd r.vcd --to 9s";
    let run = sandbox.run(run).warns("waves stop early");
    let report = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    assert_eq!(listed(&run, &report).len(), 1);
}

#[test]
fn a_sweep_keeps_each_run_s_own_warnings() {
    let sandbox = Sandbox::new();
    let study = "base: small.yaml\nvary: {traffic.pattern: [locality, uniform]}\n\
        plots: [{y: [throughput, speedup]}]";
    sandbox.write("study.yaml", study);
    let sweep = format!("sweep study.yaml {IGNORED} -o out --json");
    let shard = sandbox.run(&format!("{sweep} --shard 1/2"));
    assert_eq!(listed(&shard, &shard.json()), [NO_EFFECT]);
    let run = sandbox.run(&sweep);
    let results = run.json();
    let no_plot = "no run has the figure `speedup` to plot";
    assert_eq!(listed(&run, &results), [NO_EFFECT, no_plot]);
    for (point, expected) in [json!([]), json!([NO_EFFECT])].iter().enumerate() {
        let run = &results["points"][point]["runs"][0];
        let file = format!("out/{}", run["file"].as_str().unwrap());
        let mut stored: Value = serde_json::from_str(&sandbox.read(&file)).unwrap();
        assert_eq!(
            [&run["warnings"], &stored["report"]["warnings"]],
            [expected; 2]
        );
        // The first run found something, and the second was stored before there were warnings.
        match point {
            0 => stored["answer"]["warnings"] = json!(["found"]),
            _ => _ = stored["answer"].as_object_mut().unwrap().remove("warnings"),
        }
        sandbox.write(&file, stored.to_string());
    }
    let before = sandbox.files();
    let run = sandbox.run(&sweep);
    let found = "at the point pattern: locality, with seed 1: found";
    assert_eq!(listed(&run, &run.json()), [NO_EFFECT, no_plot, found]);
    let mut stored = before.iter().filter(|it| it.0.starts_with("out/points"));
    assert!(stored.all(|(name, bytes)| sandbox.read(name).as_bytes() == bytes));
}
