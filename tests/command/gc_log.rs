//! `--gc-log`: what it holds, and when it is kept.

use crate::sandbox::Sandbox;

#[test]
fn the_log_tells_the_story_that_the_report_counts() {
    let sandbox = Sandbox::with_objects();
    let report = sandbox.json("sim objects.yaml --gc-log gc.log --fst run.fst");
    assert_eq!(report, sandbox.json("sim objects.yaml"));
    assert!(wellen::simple::read(sandbox.path("run.fst")).is_ok());

    let log = sandbox.read("gc.log");
    let (legend, lines): (Vec<_>, Vec<_>) = log.lines().partition(|line| line.starts_with('#'));
    let [who, what] = ["who", "what"].map(|title| legend.last().unwrap().find(title).unwrap());
    let mut latest = 0.0;
    for line in &lines {
        let times = line[..who]
            .split_whitespace()
            .map(|time| time.parse().unwrap());
        let [time_us, cycle]: [f64; 2] = times.collect::<Vec<_>>().try_into().unwrap();
        assert!(
            (time_us * 25.0 - cycle).abs() < 0.01 && cycle >= latest,
            "{line}"
        );
        assert!(line[who..].starts_with("controller") || line[who..].starts_with("node "));
        latest = cycle;
    }
    for (words, pointer) in [
        ("creates ", "/collector/created"),
        ("frees ", "/collector/collected"),
        ("receives ", "/objects/migrations"),
        ("ends collection ", "/collector/cycles"),
    ] {
        let count = lines
            .iter()
            .filter(|line| line[what..].starts_with(words))
            .count();
        assert!(count > 0, "{words}");
        assert_eq!(report.pointer(pointer).unwrap(), count, "{words}");
    }
}

#[test]
fn a_violation_keeps_its_log() {
    let sandbox = Sandbox::with_objects();
    let run = sandbox
        .run("sim objects.yaml --set collector.omit=dirty --set run.collections=50 --gc-log gc.log")
        .ends(3, &["was freed alive"]);
    let (_, fault) = run.stderr.split_once("fault: object ").unwrap();
    let victim = fault.split(' ').next().unwrap();
    assert!(
        sandbox
            .read("gc.log")
            .contains(&format!("frees {victim}\n"))
    );
}

#[test]
fn a_log_that_cannot_be_written_is_refused_before_the_run() {
    let sandbox = Sandbox::with_objects();
    sandbox.write("gc.log", "earlier");
    let before = sandbox.files();
    for (arguments, status, phrase) in [
        (
            "objects.yaml --gc-log absent/gc.log",
            1,
            "create its directory",
        ),
        ("objects.yaml --gc-log .", 2, "names a directory"),
        (
            "objects.yaml --gc-log objects.yaml",
            2,
            "this command reads it",
        ),
        (
            "objects.yaml --gc-log gc.log --vcd ./gc.log",
            2,
            "written twice",
        ),
        (
            "objects.yaml --gc-log run.gtkw --fst run.fst",
            2,
            "written twice",
        ),
        (
            "small.yaml --gc-log gc.log",
            2,
            "`uniform` traffic has no objects",
        ),
    ] {
        sandbox
            .run(&format!("sim {arguments}"))
            .fails(status, &[phrase]);
        assert!(sandbox.files() == before, "{arguments}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_the_earlier_log() {
    let sandbox = Sandbox::with_objects();
    sandbox.write("gc.log", "earlier");
    let before = sandbox.files();
    let arguments =
        "sim objects.yaml --gc-log gc.log --vcd run.vcd --to 1cycle --probe 'node_0.s_axis_tvalid'";
    sandbox
        .run_limited("trap '' XFSZ; ulimit -f 8", arguments)
        .fails(1, &["cannot write `gc.log`", "free some space"]);
    assert!(sandbox.files() == before);
}
