//! Draws legal patterns of sends and receives, and checks what each receive got against the
//! standard's rules. `c/script.c` follows a pattern, and checks the messages' bytes.

use crate::sandbox::{Sandbox, sets};
use ocube_testbenches::seeded;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

const NODES: i32 = 4;
const ANY: i32 = -1;
/// A message this long is always announced, since four nodes of 256 KiB allow each other 8 KiB.
const PAST_ALLOWANCE: i32 = 8200;

/// The script's actions.
const SENDS: [i32; 4] = [2, 3, 0, 1];
const RECEIVES: [i32; 4] = [4, 5, 6, 7];
const WAIT_ALL: i32 = 8;
const PAUSE: i32 = 11;

/// Those that reorder packets or messages, cut headers apart, or interleave words.
const MACHINES: [(&str, &str); 6] = [
    ("ecube", "network.link_width=4"),
    ("ncube", "network.link_width=2"),
    ("ncube", "network.link_width=8 network.packet_bits=32"),
    (
        "array",
        "network.link_width=8 network.routing=escape network.packet_bits=96",
    ),
    ("scube", "network.link_width=4"),
    (
        "array",
        "network.router=input-queued network.routing=valiant",
    ),
];

#[derive(Clone, Copy, Debug)]
struct Step {
    rank: i32,
    action: i32,
    other: i32,
    tag: i32,
    bytes: i32,
    number: i32,
    communicator: i32,
}

impl Step {
    fn matches(&self, send: &Self) -> bool {
        (send.other, send.communicator) == (self.rank, self.communicator)
            && [ANY, send.rank].contains(&self.other)
            && [ANY, send.tag].contains(&self.tag)
    }
}

/// How a rank receives in a communicator. Each way ends however much or little is buffered.
#[derive(Clone, Copy, Debug)]
enum Style {
    /// Each message is received in its turn, from its source, so that any send may block.
    InStep,
    /// No send blocks, and the receives come late. All have the same wildcards, so none goes short.
    Loose { any_source: bool, any_tag: bool },
}

fn style() -> impl Strategy<Value = Style> {
    let loose = any::<(bool, bool)>().prop_map(|(any_source, any_tag)| Style::Loose {
        any_source,
        any_tag,
    });
    prop_oneof![1 => Just(Style::InStep), 3 => loose]
}

fn script(bytes: impl Strategy<Value = i32>, most: usize) -> impl Strategy<Value = Vec<Step>> {
    let ends = (
        0..NODES,
        prop_oneof![Just(0), 0..NODES],
        prop_oneof![3 => Just(0), 1 => Just(1)],
    );
    let message = (ends, 0..2, bytes, [0..4_usize, 0..4], 0..12_usize, 0..300);
    let styles = prop::collection::vec(style(), 2 * NODES as usize);
    let messages = prop::collection::vec(message, 1..=most);
    (styles, messages, 0..3).prop_map(|(styles, messages, wait)| {
        let longest = messages.iter().map(|it| it.2).max().unwrap();
        let mut timed = Vec::new();
        for (turn, &((from, to, communicator), tag, bytes, [send, receive], delay, pause)) in
            messages.iter().enumerate()
        {
            let (send, delay, any_source, any_tag) = match styles[(2 * to + communicator) as usize]
            {
                // A rank cannot wait for its own receive.
                Style::InStep => (
                    if from == to { send % 2 } else { send },
                    0,
                    false,
                    delay % 2 == 0,
                ),
                Style::Loose {
                    any_source,
                    any_tag,
                } => (send % 2, delay, any_source, any_tag),
            };
            let send = Step {
                rank: from,
                action: SENDS[send],
                other: to,
                tag,
                bytes,
                number: turn as i32,
                communicator,
            };
            let receive = Step {
                rank: to,
                action: RECEIVES[receive],
                other: if any_source { ANY } else { from },
                tag: if any_tag { ANY } else { tag },
                bytes: longest,
                ..send
            };
            timed.extend([
                (
                    turn,
                    Step {
                        action: PAUSE,
                        bytes: 0,
                        number: pause,
                        ..send
                    },
                ),
                (turn, send),
                (turn + delay, receive),
            ]);
        }
        timed.sort_by_key(|it| it.0);
        let waits = (0..NODES).map(|rank| Step {
            rank,
            action: WAIT_ALL + wait,
            bytes: 0,
            ..timed[0].1
        });
        timed.iter().map(|it| it.1).chain(waits).collect()
    })
}

/// Gives what is wrong with the lines that the receives have printed.
fn check(script: &[Step], printed: &str) -> Result<(), String> {
    let numbers = |line: &str| Vec::from_iter(line.split(' ').map(|it| it.parse::<i32>().unwrap()));
    let mut receipts = Vec::from_iter(printed.lines().map(numbers));
    receipts.sort();
    let mut pending = Vec::from_iter(script.iter().filter(|it| SENDS.contains(&it.action)));
    // In the order of their posting, each receive takes the oldest message that it matches from some source.
    for receipt in receipts {
        let receive = &script[receipt[0] as usize];
        let oldest = pending
            .iter()
            .position(|it| it.rank == receipt[1] && receive.matches(it));
        let send = pending.remove(oldest.ok_or(format!("nothing matches {receipt:?}"))?);
        if receipt[2..]
            != [
                send.tag,
                send.bytes,
                if send.bytes > 0 { send.number } else { -1 },
            ]
        {
            return Err(format!("{receipt:?} has overtaken {send:?}"));
        }
    }
    pending
        .first()
        .map_or(Ok(()), |send| Err(format!("{send:?} was never received")))
}

fn built() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("script.c", include_str!("../c/script.c"));
    sandbox.run("cc script.c -o script.elf").succeeds();
    sandbox
}

fn follow(sandbox: &Sandbox, script: &[Step], (preset, keys): (&str, &str)) -> String {
    let words = script.iter().flat_map(|it| {
        [
            it.rank,
            it.action,
            it.other,
            it.tag,
            it.bytes,
            it.number,
            it.communicator,
        ]
    });
    sandbox.write("script", Vec::from_iter(words.flat_map(i32::to_le_bytes)));
    let keys = sets(&format!("network.nodes={NODES} node.memory=256KiB {keys}"));
    let run = sandbox.run(&format!(
        "run script.elf --machine {preset} {keys} --report r.json -- script"
    ));
    run.ends(0, &[]).stdout
}

fn check_on_every_kind_of_network(scripts: impl Strategy<Value = Vec<Step>>) {
    let (sandbox, turn) = (built(), std::cell::Cell::new(0));
    let result = TestRunner::new(seeded(MACHINES.len() as u32)).run(&scripts, |script| {
        let machine = MACHINES[turn.replace(turn.get() + 1) % MACHINES.len()];
        check(&script, &follow(&sandbox, &script, machine))
            .map_err(|it| TestCaseError::fail(format!("{machine:?}: {it}")))
    });
    result.unwrap();
}

#[test]
fn random_patterns_match_in_the_standard_s_order_on_every_kind_of_network() {
    // Some cross a frame's end, and two of the longest use up a sender's allowance.
    let bytes = prop_oneof![2 => Just(0), 12 => 1..40, 5 => 990..1100, 1 => 4100..4200];
    check_on_every_kind_of_network(script(bytes, 29));
}

#[test]
fn random_patterns_of_announced_messages_match_in_that_order_too() {
    check_on_every_kind_of_network(script(
        prop_oneof![1 => 0..40, 2 => Just(PAST_ALLOWANCE)],
        8,
    ));
}

#[test]
fn a_message_may_be_announced_while_another_is_being_buffered() {
    let [start_send, start_synchronous_send, ..] = SENDS;
    let [receive, _, probe_and_receive, _] = RECEIVES;
    let step = |rank, action, bytes| Step {
        rank,
        action,
        other: 1 - rank,
        tag: 0,
        bytes,
        number: 0,
        communicator: 0,
    };
    // After the pause, the probe hears both announcements before any receive is posted.
    let script = [
        step(1, start_send, PAST_ALLOWANCE),
        step(1, start_synchronous_send, 8),
        Step {
            number: 20_000,
            ..step(0, PAUSE, 0)
        },
        step(0, probe_and_receive, PAST_ALLOWANCE),
        step(0, receive, 8),
    ];
    let sandbox = built();
    for machine in MACHINES {
        let printed = follow(&sandbox, &script, machine);
        assert_eq!(check(&script, &printed), Ok(()), "{machine:?}");
    }
}

#[test]
fn order_holds_where_the_network_really_reorders_and_a_breach_would_be_seen() {
    let pair = |number| {
        let (rank, bytes) = (number % NODES, if number % 3 == 0 { 2500 } else { 8 });
        let send = Step {
            rank,
            action: SENDS[0],
            other: 3 - rank,
            tag: 0,
            bytes,
            number,
            communicator: 0,
        };
        [
            send,
            Step {
                rank: send.other,
                action: RECEIVES[1],
                other: ANY,
                ..send
            },
        ]
    };
    let (sandbox, script) = (built(), Vec::from_iter((0..24).flat_map(pair)));
    let printed = follow(&sandbox, &script, ("ncube", "network.routing=escape"));
    assert_eq!(check(&script, &printed), Ok(()));
    let report: serde_json::Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    assert!(report["messages"]["out_of_order"].as_u64() > Some(0));

    let swapped = printed
        .replace(" 8 4\n", " 8 x\n")
        .replace(" 8 8\n", " 8 4\n")
        .replace(" x\n", " 8\n");
    assert!(check(&script, &swapped).is_err_and(|it| it.contains("overtaken")));
}
