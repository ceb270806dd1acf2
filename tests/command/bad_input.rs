//! What the command says to a machine that it cannot accept.

use crate::sandbox::{Run, Sandbox};

#[track_caller]
fn refused(contents: impl AsRef<[u8]>, phrases: &[&str]) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("machine.yaml", contents);
    sandbox.run("sim machine.yaml").fails(2, phrases)
}

#[test]
fn an_unknown_key_is_shown_in_place_with_a_suggestion() {
    let expected = "\
error: unknown key `network.topolgy`
 --> machine.yaml:2:3
  |
2 |   topolgy: cube
  |   ^^^^^^^ did you mean `topology`?
";
    assert_eq!(refused("network:\n  topolgy: cube\n", &[]).stderr, expected);
}

#[test]
fn a_bad_value_is_shown_with_its_file_line_and_key() {
    let expected = "\
error: `network.link_width` cannot be `3`
 --> machine.yaml:3:15
  |
3 |   link_width: 3
  |               ^ must be 1, 2, 4, 8, 16 or 32
";
    assert_eq!(
        refused("# µ\nnetwork:\n  link_width: 3\n", &[]).stderr,
        expected
    );
}

#[test]
fn a_key_in_the_wrong_section_is_sent_to_the_right_one() {
    refused(
        "nodes: 16\n",
        &["machine.yaml:1:1", "did you mean `network.nodes`?"],
    );
    refused("run:\n  alpha: 3\n", &["did you mean `traffic.alpha`?"]);
    refused(
        "colour: red\n",
        &[
            "expected `network`, `node`, `ports`, `axi`, `generator`, `traffic`, `objects`, `storage`, `faults`, `collector`, `run`, `fghc` or `energy`",
        ],
    );
}

#[test]
fn each_bad_value_is_told_what_it_must_be() {
    for (key, value, remedy) in [
        ("network.nodes", "0", "from 1 to 65536"),
        ("network.nodes", "65537", "from 1 to 65536"),
        ("network.nodes", "4294967300", "from 1 to 65536"),
        ("network.nodes", "-4", "zero or more"),
        ("network.nodes", "1.024", "a whole number"),
        ("network.nodes", "true", "a whole number"),
        ("network.routing", "adaptiv", "did you mean `adaptive`?"),
        (
            "network.routing",
            "random",
            "`ordered`, `adaptive`, `escape`, `minimal`",
        ),
        ("network.virtual_channels", "-1", "`auto` or a whole number"),
        ("network.packet_bits", "100", "a multiple of 32"),
        ("network.queue", "17", "from 1 to 16"),
        ("network.link_rate", "20", "a rate such as `20 Mbit/s`"),
        ("network.link_rate", "20MB/s", "a rate such as `20 Mbit/s`"),
        ("network.clock", "0Hz", "from 1 Hz to"),
        ("traffic.alpha", "0", "more than zero"),
        ("traffic.alpha", ".nan", "a number"),
        ("traffic.alpha", "1e999", "smaller"),
        ("traffic.alpha", "2,5", "a point for decimals"),
        ("traffic.message_bits", "0", "from 1 to"),
        ("traffic.interval.mean", "30", "ns, us, ms, s or cycles"),
        ("network.virtual_channels", "9", "from 1 to 8"),
        ("network.classes", "3", "from 1 to 2"),
        (
            "network.shape",
            "4x8",
            "for each dimension, such as `[4, 8]`",
        ),
        ("network.edges", "a.csv", "goes in `network.edges_file`"),
        ("traffic.pattern", "neighbour", "did you mean `neighbor`?"),
        ("traffic.load", "0", "more than 0 and at most 16"),
        ("traffic.load", "30", "30% is `0.3`"),
        ("traffic.hotspot.share", "25", "from 0 to 1"),
        ("traffic.hotspot.nodes", "[]", "one or more nodes"),
        ("traffic.stall", "1.5", "from 0 to 1"),
        ("traffic.stall", "0.99999", "at most 0.9999"),
        ("traffic.stall.nodes", "[64]", "among the nodes 0 to 63"),
        ("traffic.reply_bits", "0", "from 1 to 1048576"),
        ("run.measure", "1ns", "at least one cycle"),
        ("run.measure", "1e9s", "a run is limited to"),
    ] {
        let title = format!("`{key}` cannot be `{value}`");
        refused(
            format!("\n{key}: {value}\n"),
            &[&title, "machine.yaml:2:", remedy],
        );
        let set = format!("--set {key}={value}");
        Sandbox::new()
            .run(&format!("sim ecube {set}"))
            .fails(2, &[&title, &set, remedy]);
    }
}

#[test]
fn a_misshapen_file_is_told_the_cause() {
    for (text, cause) in [
        ("", "is empty"),
        ("# only a comment\n", "is empty"),
        ("- 1\n- 2\n", "must hold keys, but holds a list"),
        ("network: 64\n", "`network` must hold keys, but holds `64`"),
        ("network:\n  nodes:64\n", "a space after the colon"),
        ("network:\n  nodes:\n", "`network.nodes` has no value"),
        ("network:\n  nodes: [16, 64]\n", "one value, not a list"),
        ("network:\n  queue: 2\n\tnodes: 4\n", "never tabs"),
        ("network:\r  nodes: 4\r  queue: 22\r", "machine.yaml:3:10"),
        ("network:\n\tnodes: 4\n", "never tabs"),
        (
            "My machine\n\nnetwork:\n  nodes: 4\n",
            "`My machine` is not `key: value`",
        ),
        ("```yaml\nrun: {seed: 1}\n```\n", "is not `key: value`"),
        ("network:\n  nodes:\u{a0}4\n  queue: 2\n", "no-break space"),
        (
            "# µµµµ\nnetwork:\n  nodes: 4\n queue: 2\n",
            "machine.yaml:4:",
        ),
        ("network: {nodes: 4\n", "not valid YAML"),
        ("network: {nodes: 1,024}\n", "a comma ends the value"),
        ("network:\n  nodes: 4\n  nodes: 8\n", "`nodes` is set twice"),
        (
            "network:\n  nodes: 4\n  Nodes: 8\n",
            "`network.nodes` is set twice",
        ),
        (
            "run: {seed: 1}\n---\nrun: {seed: 2}\n",
            "several YAML documents",
        ),
        ("traffic: {pattern: trace}\n", "needs `traffic.file`"),
        ("\0\u{1}\u{2}", "binary data"),
    ] {
        refused(text, &[cause, "machine.yaml"]);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    refused("#".repeat((1 << 20) + 1), &["is over 1.00 MiB"]);
    refused(
        "{a: ".repeat(100) + &"}".repeat(100),
        &["nested too deeply", "16 levels"],
    );
    refused("[".repeat(100_000), &["nested too deeply"]);
    let doubling = (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1));
    refused(
        format!("a0: &a0 x\n{}", doubling.collect::<String>()),
        &["the limit is"],
    );
}

#[test]
fn a_message_passes_no_control_character_to_the_terminal() {
    let run = refused("\"\\e[2J\": 1\n", &["unknown key"]);
    assert!(
        !run.stderr.contains('\u{1b}') && run.stderr.lines().next().unwrap().contains("[2J"),
        "{run:?}"
    );
}

#[test]
fn a_missing_machine_names_the_presets() {
    let sandbox = Sandbox::new();
    sandbox
        .run("sim ncub")
        .fails(2, &["no file or preset `ncub`", "did you mean `ncube`?"]);
    sandbox.run("sim absent.yaml").fails(
        2,
        &["`ecube`, `ncube`, `scube`, `tree`, `ring`, `array`, `objects`, `computer`, `star-t`, `monsoon` or `cluster`"],
    );
    sandbox.run("sim .").fails(2, &["is a directory"]);
}

#[test]
fn a_misshapen_set_is_told_the_cause() {
    for (assignment, cause) in [
        ("network.nodes", "KEY=VALUE"),
        ("network.nodes=", "has no value"),
        ("=4", "unknown key"),
        ("nodes=4", "did you mean `network.nodes`?"),
        ("network.nodes.x=4", "has no keys"),
        ("network=4", "must hold keys"),
        ("traffic.interval={mean:", "not valid YAML"),
    ] {
        Sandbox::new()
            .run(&format!("show ecube --set {assignment}"))
            .fails(2, &[cause]);
    }
}
