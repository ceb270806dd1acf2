//! Added traffic that is written wrongly ends with its cause, and never hangs or passes as healthy.

use crate::machine;
use ocube::sim::{
    self, Message, Outcome, Profile, Report, Running, Setup, Source, Traffic, Workload,
};
use ocube::{Figure, Key, Kind, Parts, Result, TrafficPart, keys};

const MISTAKES: &[&str] = &[
    "none",
    "polls",
    "sleeps",
    "stalls",
    "open",
    "floods",
    "misspells",
    "strays",
    "early",
];

static MISTAKE: Key = Key::new("traffic.mistake", Kind::Word(MISTAKES)).or("none");

static FAULTY: TrafficPart = TrafficPart::new("faulty", &[&MISTAKE], |settings, _, _| {
    let mistake = settings.word(&MISTAKE);
    Ok(Traffic::custom(Faulty {
        mistake,
        has_sent: false,
    }))
})
.with_figures(&[Figure::new("rounds", "Rounds", "")]);

/// Sends one message.
#[derive(Clone, Copy, Debug)]
struct Faulty {
    mistake: &'static str,
    has_sent: bool,
}

impl Workload for Faulty {
    fn profile(&self) -> Profile {
        let mut profile = Profile::default();
        profile.is_open_loop = ["open", "early"].contains(&self.mistake);
        profile
    }

    fn start<'a>(&'a self, _setup: Setup<'a>) -> std::result::Result<Running<'a>, sim::Error> {
        Ok(Running::Source(Box::new(*self)))
    }
}

impl Source for Faulty {
    fn next_due(&self) -> Option<u64> {
        match self.mistake {
            _ if !self.has_sent => Some(0),
            "polls" => Some(0),
            "sleeps" => Some(u64::MAX),
            _ => None,
        }
    }

    fn create(&mut self, created: u64) -> std::result::Result<Option<Message>, sim::Error> {
        let is_due = !std::mem::replace(&mut self.has_sent, true) || self.mistake == "floods";
        let destination = if self.mistake == "strays" { 2 } else { 1 };
        Ok(is_due.then_some(Message {
            id: 7,
            source: 0,
            destination,
            words: 1,
            created,
        }))
    }

    fn window(&self) -> std::ops::Range<u64> {
        0..if self.mistake == "early" {
            8000
        } else {
            u64::MAX
        }
    }

    fn word_rate(&self, _node: u32) -> f64 {
        1e-4
    }

    fn unfinished(&self) -> Option<String> {
        (self.mistake == "stalls").then(|| "node 0 waits for round 2".into())
    }

    fn add_to(&self, report: &mut Report) {
        let key = if self.mistake == "misspells" {
            "ronuds"
        } else {
            "rounds"
        };
        report.figures.insert(key.into(), 1.0);
    }
}

fn simulate(mistake: &str) -> Result<Report> {
    let mistake = format!("traffic.mistake={mistake}");
    let keys = [
        "network.nodes=2",
        "traffic.pattern=faulty",
        "run.limit=9000 cycles",
        &mistake,
    ];
    machine(&Parts::built_in().with(FAULTY), "ecube", &keys)?.simulate()
}

#[test]
fn traffic_that_never_ends_stops_at_the_limit() {
    for mistake in ["polls", "sleeps"] {
        let report = simulate(mistake).unwrap();
        assert_eq!((report.outcome, report.cycles), (Outcome::Unfinished, 9000));
    }
}

#[test]
fn an_open_loop_that_ends_early_is_measured_over_its_whole_window() {
    let report = simulate("early").unwrap();
    // One word, from two nodes whose links take 40 cycles for a word of payload.
    let load = 40.0 / (2.0 * 8000.0);
    assert!(
        (report.throughput.unwrap() / load - 1.0).abs() < 1e-9,
        "{report:?}"
    );
}

#[test]
fn a_part_that_lists_a_key_of_every_machine_leaves_it_to_the_others() {
    static NOSY: TrafficPart =
        TrafficPart::new("nosy", &[&keys::TOPOLOGY, &keys::SWITCHING], |_, _, _| {
            Ok(Traffic::Generated)
        });
    let assignments = ["network.topology=mesh", "network.switching=wormhole"];
    let [with, without] = [Parts::built_in().with(NOSY), Parts::built_in()]
        .map(|parts| machine(&parts, "ecube", &assignments).unwrap());
    assert!(with.warnings().is_empty());
    assert_eq!(with.yaml(), without.yaml());
}

#[test]
fn work_that_is_left_undone_is_not_ok() {
    let report = simulate("stalls").unwrap();
    assert_eq!(
        (report.outcome, report.messages.delivered),
        (Outcome::Unfinished, 1)
    );
    assert!(
        report
            .problem
            .unwrap()
            .ends_with("node 0 waits for round 2")
    );
}

#[test]
fn only_a_figure_that_no_part_declares_draws_a_warning() {
    let healthy = simulate("none").unwrap();
    assert_eq!((healthy.outcome, healthy.warnings), (Outcome::Ok, vec![]));
    assert!(simulate("misspells").unwrap().warnings[0].contains("`ronuds`"));
}

#[test]
fn a_broken_contract_is_an_error_that_names_it() {
    for (mistake, cause) in [
        ("open", "a `window` that ends"),
        ("floods", "a `create` that gives `None`"),
        (
            "strays",
            "more than the machine's 2 nodes: see its message 7",
        ),
    ] {
        let error = simulate(mistake).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn keys_that_differ_only_in_spelling_clash() {
    static SHOUTED: Key = Key::new("traffic.Mistake", Kind::Whole).or("1");
    static OTHER: TrafficPart =
        TrafficPart::new("other", &[&SHOUTED], |_, _, _| Ok(Traffic::Generated));
    let parts = Parts::built_in().with(FAULTY).with(OTHER);
    let error = machine(&parts, "ecube", &[]).err().unwrap().to_string();
    assert!(error.contains("already a key `traffic.mistake`"), "{error}");
}
