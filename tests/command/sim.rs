//! `ocube sim`: its reports, its options and its exit statuses.

use crate::sandbox::{Run, Sandbox};
use serde_json::{Value, json};

/// The first number after `label`, on the first line that starts with it.
fn figure_after(report: &str, label: &str) -> f64 {
    let rest = report
        .lines()
        .find_map(|line| line.strip_prefix(label))
        .expect(label);
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
fn the_json_report_has_the_promised_fields() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("sim small.yaml");
    assert_eq!(
        (&report["format"], &report["outcome"]),
        (&json!(1), &json!("ok"))
    );
    assert_eq!(report["config"], sandbox.json("show small.yaml"));
    assert_eq!(report["clock_hz"], 100e6);
    assert_eq!(report["digest"].as_str().unwrap().len(), 16);
    let mut numbers: Vec<String> = [
        "cycles",
        "mean_distance",
        "processor_active_pct",
        "port_active_pct",
        "throughput",
    ]
    .map(|field| format!("/{field}"))
    .into();
    for delay in [
        "message_delay_us",
        "packet_delay_us",
        "message_delay_cycles",
    ] {
        numbers.extend(["mean", "min", "p50", "p99", "max"].map(|part| format!("/{delay}/{part}")));
    }
    numbers.extend(["sent", "delivered", "measured"].map(|count| format!("/messages/{count}")));
    for field in numbers {
        assert!(
            report.pointer(&field).and_then(Value::as_f64) > Some(0.0),
            "{field}"
        );
    }
    assert_eq!(report["messages"]["corrupt"], 0);
    assert_eq!(report["messages"]["out_of_order"], 0);
}

#[test]
fn the_readable_report_gives_the_figures_of_the_json() {
    let sandbox = Sandbox::new();
    let (text, report) = (
        sandbox.run("sim small.yaml").succeeds().stdout,
        sandbox.json("sim small.yaml"),
    );
    for (label, field) in [
        ("Message delay", "/message_delay_us/mean"),
        ("Delay at distance 1", "/delay_by_distance/0/mean_delay_us"),
        ("Packet delay", "/packet_delay_us/mean"),
        ("Processor active", "/processor_active_pct"),
        ("Port active", "/port_active_pct"),
        ("Mean distance", "/mean_distance"),
        ("Throughput", "/throughput"),
        ("Message, cycles", "/message_delay_cycles/mean"),
        ("       2", "/delay_by_distance/1/messages"),
    ] {
        // Delays this short are printed in nanoseconds.
        let scale = if field.contains("_us") { 1e3 } else { 1.0 };
        let exact = scale * report.pointer(field).unwrap().as_f64().unwrap();
        assert!(
            (figure_after(&text, label) / exact - 1.0).abs() < 1e-3,
            "{label} in:\n{text}"
        );
    }
    let counts = text.lines().filter(|line| line.ends_with('#')).map(|bar| {
        bar.split_whitespace()
            .nth_back(1)
            .unwrap()
            .parse::<u64>()
            .unwrap()
    });
    assert_eq!(report["messages"]["measured"], counts.sum::<u64>());
    assert!(text.contains(report["digest"].as_str().unwrap()));
}

#[test]
fn the_seed_alone_decides_the_output() {
    let sandbox = Sandbox::new();
    let output = |options| {
        sandbox
            .run(&format!("sim small.yaml --json {options}"))
            .succeeds()
    };
    let first = output("");
    for options in [
        "",
        "--engine rust-hdl",
        "--engine verilator",
        "--threads 1",
        "--vcd run.vcd",
    ] {
        assert_eq!(output(options).stdout, first.stdout, "{options}");
    }
    assert_ne!(
        output("--set run.seed=2").json()["digest"],
        first.json()["digest"]
    );
}

#[test]
fn a_whole_frame_takes_as_long_as_its_payload_at_the_link_rate() {
    for (link_width, packet_bits) in [(1, 256), (8, 64), (32, 1024)] {
        let report = Sandbox::new().json(&format!(
            "sim ecube --set network.nodes=1 --set network.link_rate=40Mbit/s \
             --set network.link_width={link_width} --set network.packet_bits={packet_bits}"
        ));
        let mut network = ocube_hw::Network::default();
        (network.link_width, network.packet_bits) = (link_width, packet_bits);
        let frame_seconds =
            f64::from(network.frame_cycles()) / report["clock_hz"].as_f64().unwrap();
        assert!((frame_seconds * 40e6 - f64::from(packet_bits)).abs() < 1e-9);
    }
}

#[test]
fn alpha_decides_how_far_messages_go() {
    let distance = |alpha| {
        let report = Sandbox::new().json(&format!(
            "sim small.yaml --set network.nodes=16 --set traffic.pattern=locality \
             --set traffic.alpha={alpha}"
        ));
        report["mean_distance"].as_f64().unwrap()
    };
    assert_eq!(distance(0.1), 1.0);
    assert!(distance(100.0) > 1.9);
}

#[test]
fn a_run_with_nothing_to_measure_prints_no_figure() {
    let sandbox = Sandbox::new();
    let idle = "sim small.yaml --set traffic.interval=1s";
    let run = |options| (sandbox.run(&format!("{idle} {options}"))).warns("no message was created");
    assert_eq!(run("--json").json()["message_delay_us"], Value::Null);
    let text = run("").stdout;
    assert!(
        text.contains(" 0 measured") && !text.contains("NaN"),
        "{text}"
    );
}

#[test]
fn threads_are_checked_and_change_no_byte_of_a_report() {
    let sandbox = Sandbox::new();
    let large =
        "sim ecube --set network.nodes=4096 --set run.warmup=0us --set run.measure=20us --json";
    let [one, several] = [1, 4].map(|threads| sandbox.run(&format!("{large} --threads {threads}")));
    assert_eq!(one.json(), several.json());
    sandbox
        .run("sim small.yaml --threads 0")
        .fails(2, &["--threads", "'0'"]);
}

#[test]
fn an_unknown_engine_or_instruction_set_is_bad_input() {
    let sandbox = Sandbox::new();
    sandbox
        .run("sim small.yaml --engine fast")
        .fails(2, &["lanes, rust-hdl, verilator"]);
    Run::of(sandbox.command("sim small.yaml").env("OCUBE_SIMD", "mmx"))
        .fails(2, &["`mmx`", "portable"]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    for arguments in ["sim small.yaml", "show ecube", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Run::of(Sandbox::new().command(arguments).stdout(writer)).succeeds();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_written_is_a_failure() {
    let full = std::fs::File::create("/dev/full").unwrap();
    Run::of(Sandbox::new().command("sim small.yaml").stdout(full))
        .fails(1, &["cannot write to stdout"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_machine_too_large_for_memory_is_refused() {
    for (options, phrases) in [
        // The queues alone would fit, so this is refused once it is elaborated.
        (
            "--set network.topology=butterfly",
            [
                "65536 nodes need about",
                "lower `network.nodes`, `network.queue` or",
            ],
        ),
        (
            "--set network.queue=16 --set network.packet_bits=4096",
            ["65536 nodes need at least", "GiB"],
        ),
        (
            "--set network.virtual_channels=8 --set network.routing=escape",
            ["65536 nodes need at least", "or `network.virtual_channels`"],
        ),
    ] {
        let large = format!(
            "sim ecube --set network.nodes=65536 --set run.warmup=0 --set run.measure=1cycles \
             {options}"
        );
        Sandbox::new()
            .run_limited("ulimit -v 400000", &large)
            .fails(2, &phrases);
    }
}

#[test]
fn the_early_estimate_of_memory_refuses_nothing_that_fits() {
    use ocube_hw::{Network, Switching, Topology};
    for topology in [
        Topology::Cube,
        Topology::Tree { branching: 4 },
        Topology::Butterfly { radix: 3 },
        Topology::Mesh { shape: None },
    ] {
        let mut network = Network::default();
        (network.topology, network.nodes, network.virtual_channels) = (topology, 9, Some(2));
        // Just under a power of two, so that RAMs are hardly rounded up.
        (network.switching, network.queue_words) = (Switching::Wormhole, 2047);
        let machine = network.build().unwrap();
        let least = machine
            .plan()
            .router()
            .least_buffer_bytes(machine.plan().fabric())
            .unwrap();
        let needed = ocube_engine::EngineKind::Lanes.memory_needed(machine.design());
        assert!(
            (needed / 2..=needed).contains(&least),
            "{network:?}: {least} of {needed}"
        );
    }
}
