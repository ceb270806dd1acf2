//! No sweep starts unless every node gave done in one round.

use crate::proof::Proof;
use ocube_hw::Collector;
use ocube_testbenches::with_collector;

fn tree(nodes: u32, stages: u32) -> Proof {
    proof(nodes, stages, Collector::new(1))
}

fn mortal_tree(nodes: u32, stages: u32) -> Proof {
    let mut collector = Collector::new(1);
    collector.heartbeat = Some(2);
    proof(nodes, stages, collector).define("MORTAL", 1)
}

fn proof(nodes: u32, stages: u32, collector: Collector) -> Proof {
    Proof::new("signal_tree", &with_collector(nodes, collector))
        .without_routers()
        .define("NODES", nodes)
        .define("STAGES", stages)
}

#[test]
fn one_node_is_swept_only_when_done() {
    tree(1, 1).holds().reaches_witness_within(26);
}

#[test]
fn a_full_stage_is_swept_only_when_all_are_done() {
    tree(16, 1).holds().reaches_witness_within(26);
}

#[test]
fn two_levels_are_swept_only_when_all_are_done() {
    tree(17, 3).holds().reaches_witness_within(36);
}

#[test]
fn only_nodes_that_are_silent_halted_and_excused_are_not_waited_for() {
    mortal_tree(3, 1).holds().reaches_witness_within(26);
    mortal_tree(17, 3).holds();
}

#[test]
fn an_agent_that_is_excused_while_its_processor_lives_is_found() {
    mortal_tree(2, 1)
        .with_fault_in("ocube_gc_watchdog", "excuse && is_silent", "excuse")
        .fails_within(12);
}

#[test]
fn a_controller_that_does_not_wait_for_the_release_is_found() {
    tree(1, 1)
        .with_fault_in("ocube_gc_controller", "if (root_released)", "if (1'b1)")
        .fails_within(16);
}

#[test]
fn a_controller_that_ignores_done_is_found() {
    tree(1, 1)
        .with_fault_in("ocube_gc_controller", "root_done ?", "1'b1 ?")
        .fails_within(18);
}

#[test]
fn an_agent_that_takes_done_after_its_answer_is_found() {
    tree(2, 1)
        .with_fault_in(
            "ocube_gc_agent",
            "parent_done = said_done",
            "parent_done = said_done || done",
        )
        .fails_within(10);
}

#[test]
fn a_child_that_is_dropped_from_the_and_is_found() {
    tree(16, 1)
        .with_fault_in("ocube_gc_stage", "(child_15_done ||", "(1'b1 ||")
        .fails_within(10);
}

/// The first leaf has nine children and the second eight.
#[test]
fn a_child_that_the_top_module_marks_absent_is_found() {
    tree(17, 3)
        .with_fault_in("ocube_machine", "0ff_1ff_003", "0ff_0ff_003")
        .fails_within(14);
}
