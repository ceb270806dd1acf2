//! What wave files hold, read back by an independent reader.

use crate::sandbox::Sandbox;
use crate::trace::{netrace, study};
use std::collections::BTreeMap;

/// Each change of a signal: the time in picoseconds, and the value unless it is `x` or `z`.
type Changes = Vec<(u64, Option<u32>)>;

/// In picoseconds, on the machines of these tests.
const PERIOD: u64 = 10_000;

/// Every signal, by its name below the top scope.
pub fn read(sandbox: &Sandbox, name: &str) -> BTreeMap<String, Changes> {
    let mut waves = wellen::simple::read(sandbox.path(name)).unwrap();
    let hierarchy = waves.hierarchy();
    let scale = hierarchy.timescale().unwrap();
    let tick =
        u64::from(scale.factor) * 10_u64.pow((scale.unit.to_exponent().unwrap() + 12) as u32);
    let variables = hierarchy.all_vars().map(|variable| &hierarchy[variable]);
    let (names, signals): (Vec<_>, Vec<_>) = variables
        .map(|variable| (variable.full_name(hierarchy), variable.signal_ref()))
        .unzip();
    waves.load_signals(&signals);
    let changes = signals.iter().map(|&signal| {
        let changes = waves
            .get_signal(signal)
            .unwrap()
            .iter_changes()
            .map(|(time, value)| {
                let value = u32::from_str_radix(&value.to_bit_string().unwrap(), 2);
                (waves.time_table()[time as usize] * tick, value.ok())
            });
        // FST has a value at time zero even if recording starts later.
        changes.skip_while(|change| change.1.is_none()).collect()
    });
    let names = names
        .iter()
        .map(|name| name.strip_prefix("ocube_machine.").unwrap().into());
    names.zip(changes).collect()
}

fn record(sandbox: &Sandbox, arguments: &str) -> BTreeMap<String, Changes> {
    sandbox
        .run(&format!("sim {arguments} --vcd run.vcd"))
        .succeeds();
    read(sandbox, "run.vcd")
}

fn value_at(changes: &Changes, time: u64) -> Option<u32> {
    changes[..changes.partition_point(|change| change.0 <= time)]
        .last()?
        .1
}

#[test]
fn the_ports_show_every_message_that_the_report_counts() {
    let sandbox = Sandbox::new();
    let (report, waves) = (
        sandbox.json("sim small.yaml"),
        record(&sandbox, "small.yaml"),
    );
    let edges = (0..report["cycles"].as_u64().unwrap()).map(|cycle| cycle * PERIOD);
    for (port, count) in [("s_axis", "sent"), ("m_axis", "delivered")] {
        let frames = (0..4).map(|node| {
            let wires = ["tvalid", "tready", "tlast"]
                .map(|wire| &waves[&format!("node_{node}.{port}_{wire}")]);
            let ends_frame = |&time: &u64| wires.iter().all(|wire| value_at(wire, time) == Some(1));
            edges.clone().filter(ends_frame).count()
        });
        assert_eq!(report["messages"][count], frames.sum::<usize>());
    }
}

#[test]
fn a_packet_can_be_followed_through_the_queues() {
    // The second message meets no link, and keeps the run going until the queues are empty.
    let trace = netrace(&[(100, 1, 2), (1_000, 0, 0)]);
    let waves = record(&study(&trace), "study/machine.yaml --to 1000cycles");
    let values = |name: String| {
        waves[&name]
            .iter()
            .map(|change| change.1)
            .collect::<Vec<_>>()
    };
    let mut visits = Vec::new();
    for queue in waves
        .keys()
        .filter_map(|name| name.strip_suffix(".head_source"))
    {
        if let Some(&(time, _)) = waves[&format!("{queue}.head_source")].first() {
            assert_eq!(values(format!("{queue}.head_source")), [Some(1), None]);
            assert_eq!(values(format!("{queue}.head_destination")), [Some(2), None]);
            assert_eq!(values(format!("{queue}.occupancy")), [0, 1, 0].map(Some));
            visits.push((time, queue.split_once('.').unwrap().0));
        }
    }
    visits.sort();
    visits.dedup_by_key(|visit| visit.1);
    assert!(visits[0].0 > 100 * PERIOD);
    assert_eq!(
        visits.iter().map(|visit| visit.1).collect::<Vec<_>>(),
        ["node_1", "node_3", "node_2"]
    );
    let spent = waves
        .iter()
        .filter(|(name, changes)| name.ends_with(".credits") && changes.len() > 1);
    assert_eq!(spent.count(), 2);
}

#[test]
fn both_formats_give_the_same_waves() {
    let sandbox = Sandbox::new();
    let waves = record(&sandbox, "small.yaml --probe * --fst run.fst");
    assert!(waves.len() > record(&sandbox, "small.yaml").len());
    assert!(read(&sandbox, "run.fst") == waves);
}

#[test]
fn lanes_are_read_across_the_edge_of_a_block() {
    let sandbox = Sandbox::new();
    let waves = |engine| {
        let machine =
            "small.yaml --set network.nodes=66 --set run.warmup=0 --set run.measure=60cycles";
        record(
            &sandbox,
            &format!("{machine} --probe node_6[2-5] --engine {engine}"),
        )
    };
    assert!(waves("lanes") == waves("rust-hdl"));
}

#[test]
fn a_window_is_a_piece_of_the_whole_at_its_true_time() {
    let sandbox = Sandbox::new();
    let whole = record(&sandbox, "small.yaml");
    let piece = record(
        &sandbox,
        "small.yaml --from 5us --to 900cycles --fst run.fst",
    );
    let (from, to) = (500 * PERIOD, 900 * PERIOD);
    assert_eq!(
        piece["clock"][..2],
        [(from, Some(1)), (from + PERIOD / 2, Some(0))]
    );
    assert_eq!(piece["clock"].last(), Some(&(to - PERIOD / 2, Some(0))));
    for (name, changes) in &whole {
        for time in (from..to).step_by(PERIOD as usize) {
            assert_eq!(
                value_at(&piece[name], time),
                value_at(changes, time),
                "{name} at {time}"
            );
        }
    }
    assert!(read(&sandbox, "run.fst") == piece);
}

#[test]
fn a_long_silence_costs_no_space_and_keeps_the_time() {
    let late = 1_000_000_000;
    let waves = record(
        &study(&netrace(&[(0, 0, 1), (late, 2, 3)])),
        "study/machine.yaml",
    );
    assert_eq!(waves["node_2.s_axis_tvalid"][1], (late * PERIOD, Some(1)));
    assert!(waves["clock"].len() < 5_000);
}

#[test]
fn probes_choose_signals_and_scopes() {
    let sandbox = Sandbox::new();
    let names = |probes| {
        record(&sandbox, &format!("small.yaml --to 1us {probes}"))
            .into_keys()
            .collect::<Vec<_>>()
    };
    assert_eq!(
        names("--probe node_[12].s_axis_tvalid --probe ocube_machine.node_0.m_axis_t{id,last}"),
        [
            "clock",
            "node_0.m_axis_tid",
            "node_0.m_axis_tlast",
            "node_1.s_axis_tvalid",
            "node_2.s_axis_tvalid"
        ]
    );
    let everything = names("--probe *");
    let those = |keep: fn(&str) -> bool| {
        let kept = everything
            .iter()
            .filter(|name| *name == "clock" || keep(name));
        kept.cloned().collect::<Vec<_>>()
    };
    assert_eq!(
        names("--probe node_3"),
        those(|name| name.starts_with("node_3."))
    );
    assert_eq!(
        names("--probe *.credits"),
        those(|name| name.ends_with(".credits"))
    );
}

#[test]
fn the_view_lists_the_signals_of_its_file() {
    let sandbox = Sandbox::new();
    let (waves, view) = (record(&sandbox, "small.yaml"), sandbox.read("run.gtkw"));
    assert!(view.contains("[dumpfile] \"./run.vcd\"\n[savefile] \"./"));
    let traces = view
        .lines()
        .filter_map(|line| line.strip_prefix("ocube_machine."));
    let mut traces: Vec<_> = traces
        .map(|trace| trace.split('[').next().unwrap())
        .collect();
    traces.sort();
    assert_eq!(traces, waves.keys().collect::<Vec<_>>());
}

#[test]
fn a_window_past_the_end_warns_and_leaves_readable_files() {
    let sandbox = Sandbox::new();
    sandbox
        .run("sim small.yaml --vcd run.vcd --fst run.fst --from 1s")
        .warns("the waves are empty");
    for name in ["run.vcd", "run.fst"] {
        assert_eq!(read(&sandbox, name)["node_0.s_axis_tvalid"], []);
    }
    sandbox
        .run("sim small.yaml --vcd run.vcd --to 1s")
        .warns("before `--to 1 s`");
}
