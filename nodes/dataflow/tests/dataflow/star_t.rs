//! What *T promises: service that does not disturb the core, no polling, and latency that threads hide.

use crate::support::{c, example, fails, run, succeeds};
use ocube::sim::Outcome;

/// Node 1 makes so many loads from node 0, which meanwhile times a loop of loads and stores, or halts.
const SERVING: &str = r#"
static uint32_t word = 7;
static volatile uint16_t counts[2];
static st_frame frame;
int main(int argc, char **argv) {
    int loads = atoi(argv[1]), halts = argc > 2;
    if (OCUBE_NODE == 0 && !halts) {
        uint32_t start = ocube_cycles();
        for (int turn = 0; turn < 30000; turn++) counts[turn % 2]++;
        printf("%lu\n", ocube_cycles() - start);
    } else if (OCUBE_NODE == 1 && loads) {
        st_address cell = st_at(0, &word), reply = st_slot(&frame, 0);
        st_join(&frame, loads, NULL);
        while (loads--) st_rload(cell, reply);
        return st_run()->slot[0] != 7;
    }
}"#;

#[test]
fn a_loop_takes_as_long_while_its_node_serves_10_000_loads() {
    let serving = |arguments| {
        c(
            SERVING,
            &format!("network.nodes=2; traffic.arguments={arguments}"),
        )
        .unwrap()
    };
    let (alone, _) = succeeds(&serving("0"));
    let (witness, report) = run(&serving("10000"));
    assert_eq!(
        (witness.printed.trim_end(), report.outcome),
        (&*alone, Outcome::Ok)
    );
    assert_eq!(report.figures["memory_requests"], 10_000.0);
    assert!(witness.deliveries.last().unwrap().arrived < alone.parse::<u64>().unwrap());

    let (_, halted) = succeeds(&serving("100 halted"));
    assert_eq!(halted.figures["memory_requests"], 100.0);
    assert!(halted.processors[0].sleeping_cycles > halted.cycles / 2);
}

const EARLY_READS: &str = r#"
static uint32_t cell;
static st_frame frame;
int main(void) {
    if (OCUBE_NODE == 0) {
        OCUBE_TIMER = 30000;
        ocube_await(OCUBE_TIMER_DUE);
        st_write(st_here(&cell), 42, ST_NOWHERE);
        return 0;
    }
    st_join(&frame, 16, NULL);
    for (int read = 0; read < 16; read++) st_read(st_at(0, &cell), st_slot(&frame, read % 13));
    st_run();
    for (int slot = 0; slot < 13; slot++) assert(frame.slot[slot] == 42);
}"#;

#[test]
fn early_reads_make_one_request_each_and_then_silence_until_the_write() {
    let keys = "network.nodes=64; node.memory=128KiB";
    let (witness, report) = run(&c(EARLY_READS, keys).unwrap());
    assert_eq!(report.outcome, Outcome::Ok, "{:?}", report.problem);
    let (early, late): (Vec<_>, Vec<_>) = witness
        .deliveries
        .into_iter()
        .partition(|it| it.created < 30_000);
    assert_eq!((early.len(), late.len()), (1008, 1 + 1008));
    assert!(early.iter().all(|it| !it.is_reply && it.arrived < 25_000));
    assert_eq!(
        [
            report.figures["deferred_reads"],
            report.figures["most_deferred"]
        ],
        [1008.0; 2]
    );

    let phrases = [
        "a `read` of `cell` on node 0",
        "1000 reads already wait",
        "raise `node.deferred`",
    ];
    fails(
        c(EARLY_READS, &format!("{keys}; node.deferred=1000")),
        Outcome::Exhausted,
        &phrases,
    );
}

#[test]
fn each_of_64_nodes_increments_one_cell_100_times() {
    let (printed, report) = succeeds(&example(
        "star-t/counter.c",
        "network.nodes=64; node.memory=128KiB",
    ));
    assert_eq!(printed, "6400");
    assert!(report.figures["deferred_reads"] > 6000.0);
}

#[test]
fn from_the_far_corner_of_a_mesh_16_threads_load_three_times_as_fast_as_one() {
    let [(one, alone), (sixteen, shared)] = [1, 16].map(|threads| {
        let keys = format!("network.topology=mesh; network.nodes=64; node.memory=128KiB; traffic.arguments={threads} 160 1");
        let (printed, report) = succeeds(&example("star-t/latency.c", &keys));
        let cycles = printed.strip_prefix("160 loads in ").unwrap().strip_suffix(" cycles");
        (cycles.unwrap().parse::<f64>().unwrap(), report.figures)
    });
    assert!(one > 3.0 * sixteen, "{one} and {sixteen}");
    // A lone thread waits for the network, and many wait for the core. Their cycles hold each wait once.
    assert!(
        alone["ready_wait_cycles"] < 30.0 && alone["reply_wait_cycles"] > 2.0 * 14.0 * 5.0,
        "{alone:?}"
    );
    let round = shared["reply_wait_cycles"] + shared["ready_wait_cycles"];
    assert!(
        (0.8..1.0).contains(&(round / (16.0 * sixteen / 160.0))),
        "{shared:?} in {sixteen}"
    );
}

#[test]
fn forked_fib_15_gives_610_from_1973_calls_and_frees_every_frame() {
    let (printed, report) = succeeds(&example("star-t/fib.c", ""));
    // Each of four nodes has one more fork, which ends it. Each call of 2 or more has a thread for its sum.
    assert_eq!(
        (&*printed, report.figures["frames_taken"]),
        ("610", 1973.0 + 4.0)
    );
    assert_eq!(report.figures["threads"], 1973.0 + 986.0 + 4.0 + 1.0);
}

#[test]
fn the_time_of_a_load_follows_the_model_of_multithreading() {
    let timed = |threads: u32, latency| {
        let keys = format!(
            "network.router=input-queued; network.link_latency={latency} cycles; traffic.arguments={threads} 300"
        );
        let (_, report) = succeeds(&example("star-t/latency.c", &keys));
        (
            report.cycles as f64 / 300.0,
            report.figures["reply_wait_cycles"],
        )
    };
    let (run, _) = timed(8, 1);
    for (threads, latency) in [(1, 32), (4, 128), (8, 32)] {
        let (each, wait) = timed(threads, latency);
        let model = run.max((run + wait) / f64::from(threads));
        assert!(
            (0.99..1.17).contains(&(each / model)),
            "{each} against {model}"
        );
    }
}
