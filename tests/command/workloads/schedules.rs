//! The four schedulers, under a checker that knows only the graph, the report and the messages.

use super::{Sent, WIDE, completion, export};
use crate::sandbox::{Sandbox, sets};
use ocube_testbenches::seeded;
use proptest::prelude::*;
use serde_json::Value;

const SCHEDULERS: [&str; 4] = ["list", "earliest", "cluster", "duplicate"];

/// Each task's cycles, and its inputs with their bytes.
type Graph = Vec<(u64, Vec<(usize, u64)>)>;

fn run(graph: &Graph, keys: &str) -> (Value, Vec<Sent>) {
    let mut table = String::from("task,cycles,after,bytes\n");
    for (task, (cycles, inputs)) in graph.iter().enumerate() {
        table += &format!("{task},{cycles},,\n");
        table.extend(
            inputs
                .iter()
                .map(|(from, bytes)| format!("{task},,{from},{bytes}\n")),
        );
    }
    let sandbox = Sandbox::new();
    sandbox.write("g.csv", table);
    export(
        &sandbox,
        &format!("traffic.pattern=schedule traffic.file=g.csv traffic.edge_bytes=0 {keys}"),
    )
}

fn critical_path(graph: &Graph) -> u64 {
    let mut ends: Vec<u64> = Vec::new();
    for (cycles, inputs) in graph {
        ends.push(cycles + inputs.iter().map(|it| ends[it.0]).max().unwrap_or(0));
    }
    ends.into_iter().max().unwrap()
}

/// Gives what is wrong with a run.
fn check(graph: &Graph, report: &Value, messages: &[Sent]) -> Result<(), String> {
    let slot = |it: &Value| {
        let [node, start, end] =
            ["node", "start_cycle", "end_cycle"].map(|key| it[key].as_u64().unwrap());
        (
            it["task"].as_str().unwrap().parse::<usize>().unwrap(),
            node as usize,
            start,
            end,
        )
    };
    let slots = Vec::from_iter(report["schedule"].as_array().unwrap().iter().map(slot));
    let require = |holds: bool, what: String| holds.then_some(()).ok_or(what);
    for (index, &(task, node, start, end)) in slots.iter().enumerate() {
        require(
            end == start + graph[task].0 && end <= completion(report),
            format!("{task} has the wrong times"),
        )?;
        let overlaps = slots[..index]
            .iter()
            .any(|it| it.1 == node && it.2 < end && start < it.3);
        require(!overlaps, format!("{task} overlaps"))?;
        for &(from, bytes) in &graph[task].1 {
            let is_in_time = |&(_, there, _, ready): &(usize, usize, u64, u64)| {
                let carries = |it: &Sent| {
                    (it.source, it.destination, it.bytes) == (there, node, bytes)
                        && ready <= it.created
                };
                match there == node || bytes == 0 {
                    true => ready <= start,
                    false => messages.iter().any(|it| carries(it) && it.arrived < start),
                }
            };
            require(
                slots.iter().filter(|it| it.0 == from).any(is_in_time),
                format!("{task} starts before {from} has come"),
            )?;
        }
    }
    (0..graph.len()).try_for_each(|task| {
        require(
            slots.iter().any(|it| it.0 == task),
            format!("{task} never runs"),
        )
    })
}

fn graph() -> impl Strategy<Value = Graph> {
    let input = (
        any::<prop::sample::Index>(),
        prop_oneof![Just(0), (1..100_u64).prop_map(|it| 4 * it)],
    );
    let task = (
        prop_oneof![1 => Just(0), 9 => 1..200_u64],
        prop::collection::vec(input, 0..4),
    );
    prop::collection::vec(task, 1..25).prop_map(|tasks| {
        let earlier =
            |(task, (cycles, inputs)): (usize, (u64, Vec<(prop::sample::Index, u64)>))| {
                (
                    cycles,
                    inputs
                        .iter()
                        .filter(|_| task > 0)
                        .map(|(from, bytes)| (from.index(task), *bytes))
                        .collect(),
                )
            };
        tasks.into_iter().enumerate().map(earlier).collect()
    })
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn random_graphs_run_in_order_and_within_the_bounds(graph in graph(), nodes in 1..7_u64) {
        let (work, path) = (graph.iter().map(|it| it.0).sum::<u64>(), critical_path(&graph));
        for scheduler in SCHEDULERS {
            let (report, messages) = run(&graph, &format!("{WIDE} network.nodes={nodes} traffic.scheduler={scheduler}"));
            prop_assert_eq!(check(&graph, &report, &messages), Ok(()), "{}", scheduler);
            prop_assert!(completion(&report) >= path.max(work.div_ceil(nodes)));
            prop_assert_eq!(&report["figures"]["critical_path_cycles"], path as f64);
        }
        let free = graph.iter().map(|(cycles, inputs)| (*cycles, inputs.iter().map(|it| (it.0, 0)).collect()));
        let (report, _) = run(&free.collect(), &format!("network.nodes={nodes} traffic.scheduler=list"));
        prop_assert!(nodes * completion(&report) <= work + (nodes - 1) * path);
        prop_assert_eq!(&report["figures"]["predicted_cycles"], completion(&report) as f64);
    }
}

#[test]
fn graham_s_schedule_grows_with_another_node_and_with_shorter_tasks() {
    let length = |nodes, cut: u64| {
        let after = |task| match task {
            4..8 => vec![(3, 0)],
            8 => vec![(0, 0)],
            _ => vec![],
        };
        let graph = [3_u64, 2, 2, 2, 4, 4, 4, 4, 9]
            .iter()
            .enumerate()
            .map(|(task, cycles)| (cycles - cut, after(task)));
        let keys =
            format!("network.nodes={nodes} traffic.scheduler=list traffic.priority=file-order");
        completion(&run(&graph.collect(), &keys).0)
    };
    assert_eq!([length(3, 0), length(4, 0), length(3, 1)], [12, 15, 13]);
}

#[test]
fn a_fork_with_heavy_edges_is_best_kept_together_or_duplicated() {
    let graph = [vec![(100, vec![])], vec![(1000, vec![(0, 4096)]); 8]].concat();
    let runs = SCHEDULERS.map(|it| run(&graph, &format!("network.nodes=8 traffic.scheduler={it}")));
    let [list, others @ ..] = runs.each_ref().map(|it| completion(&it.0));
    assert!(
        list > 40_000 && others == [8100, 8100, 1100],
        "{list} {others:?}"
    );

    let (report, messages) = &runs[0];
    assert_eq!(check(&graph, report, messages), Ok(()));
    let late = Vec::from_iter(messages.iter().map(|&it| Sent {
        arrived: it.arrived + 1,
        ..it
    }));
    assert!(check(&graph, report, &late).is_err());
}

#[test]
fn the_predicted_length_of_a_chain_across_an_empty_network_is_close() {
    // Both roots are worth a node of their own, so the second edge must cross.
    let graph = vec![
        (90_000, vec![]),
        (90_000, vec![]),
        (10, vec![(0, 1024), (1, 1024)]),
    ];
    for machine in [
        "",
        "network.switching=circuit",
        "network.router=input-queued",
        WIDE,
    ] {
        let report = run(&graph, &format!("network.nodes=2 {machine}")).0;
        let [predicted, measured] = [
            report["figures"]["predicted_cycles"].as_f64().unwrap(),
            completion(&report) as f64,
        ]
        .map(|it| it - 90_010.0);
        assert!(
            (predicted / measured - 1.0).abs() < 0.05,
            "{machine}: {predicted} {measured}"
        );
    }
}

#[test]
fn the_page_has_a_bar_for_each_task_whose_name_stays_text() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "g.csv",
        "task,cycles,after,bytes\n<b>&,100,,\nleft,1000,<b>&,4096\nright,1000,<b>&,4096\n",
    );
    let keys = sets(
        "network.nodes=2 traffic.pattern=schedule traffic.file=g.csv traffic.scheduler=duplicate",
    );
    let run = sandbox.run(&format!("sim ecube {keys} --html run.html"));
    run.succeeds()
        .prints(&["ended after 1,100 cycles", "Critical path 1,100 cycles"]);
    let page = crate::pages::rendered(&sandbox, "run.html");
    for text in [
        "&lt;b&gt;&amp; on node 1: 0 to 100",
        "right on node 1: 100 to 1,100",
        "takes 1.00 times that",
    ] {
        assert!(page.contains(text), "{text}");
    }
}
