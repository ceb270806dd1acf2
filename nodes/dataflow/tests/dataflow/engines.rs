//! Both nodes, on both packet routers, are the same in all three engines and as Verilog.

use crate::support::{Witness, example, graphs, run, run_on, succeeds};
use ocube::Config;
use ocube::engine::{Cosim, EngineKind};
use ocube_testbenches::{Folder, short_or_long};

/// It uses every part of a node: calls, a loop, deferred reads and takes, and all the arithmetic.
const TOUR: &str = "graph main -> float
    a = allocate 4
    x = read a 1
    y = take a 2
    loop i = 1, s = 0.5 bound 2 spread
      more = le i 3
    while more
      t = call third i
      s = fadd s t
      i = add i 1
      next i, s
    end
    write a 1 s
    put a 2 s
    z = fmul x y
    return z
  end
  graph third i
    n = mul i 7
    n = rem n 4
    x = float n
    x = fdiv x 4
    return x
  end";

const SMALL: &str = "network.nodes=2; node.frames=16; node.deferred=4";

fn monsoon(router: &str) -> (Config, &'static str) {
    (
        graphs(
            TOUR,
            &format!("{SMALL}; node.memory=1KiB; node.tokens=16; network.router={router}"),
        )
        .unwrap(),
        "4.0",
    )
}

fn star_t(router: &str) -> (Config, &'static str) {
    (
        example(
            "star-t/fib.c",
            &format!("{SMALL}; node.memory=64KiB; traffic.arguments=3; network.router={router}"),
        ),
        "2",
    )
}

fn agrees((config, result): (Config, &str)) {
    let (printed, report) = succeeds(&config);
    assert_eq!(printed, result);
    assert_eq!(run_on(EngineKind::RustHdl, &config).1, report);
    let machine = config.build().unwrap();
    let mut cosim = Cosim::start(machine.design(), None).unwrap();
    assert_eq!(
        ocube::sim::run(&machine, config.experiment(), &mut cosim, &mut ()).unwrap(),
        report
    );

    let folder = Folder::of(&machine);
    folder.run(&["verilator", "--lint-only", "-Wall", "-f", "ocube_machine.f"]);
    if short_or_long(false, true) {
        assert!(folder.run(&["make", "-C", "tb", "icarus"]).contains("PASS"));
    }
}

#[test]
fn monsoon_agrees_on_the_output_queued_router() {
    agrees(monsoon("output-queued"));
}

#[test]
fn star_t_agrees_on_the_input_queued_router() {
    agrees(star_t("input-queued"));
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn each_agrees_on_the_other_router() {
    agrees(monsoon("input-queued"));
    agrees(star_t("output-queued"));
}

#[test]
fn each_runs_on_the_other_router() {
    for (config, result) in [monsoon("input-queued"), star_t("output-queued")] {
        assert_eq!(succeeds(&config).0, result);
    }
}

#[test]
fn the_bench_prints_monsoons_result_and_fails_with_a_node() {
    let bench = |config: Config| {
        Folder::of(&config.build().unwrap()).try_run(&["make", "-C", "tb", "icarus"])
    };
    assert!(
        bench(monsoon("output-queued").0)
            .unwrap()
            .contains("40800000\nPASS")
    );
    let on_node_1 = "graph main\ncall f\nreturn 0\nend\ngraph f\nfault\nend";
    assert!(
        bench(graphs(on_node_1, &format!("{SMALL}; node.memory=1KiB")).unwrap())
            .unwrap_err()
            .contains("says that it has failed")
    );
}

#[test]
fn after_a_reset_in_mid_run_monsoon_clears_its_presence_bits_and_starts_again() {
    let config = example(
        "graphs/wavefront.dfg",
        "network.nodes=2; traffic.arguments=6 3",
    );
    let (whole, report) = run(&config);
    let machine = config.build().unwrap();
    let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
    // The second reset comes while the first is still being cleared up.
    for cycles in [report.cycles / 2, 20] {
        (0..cycles).for_each(|_| engine.clock().unwrap());
        engine.reset().unwrap();
    }
    let mut witness = Witness::default();
    let again = ocube::sim::run(&machine, config.experiment(), &mut *engine, &mut witness).unwrap();
    assert_eq!((witness.printed, again.problem), (whole.printed, None));
    assert!(again.cycles > report.cycles);
}
