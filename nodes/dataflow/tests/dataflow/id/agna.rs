//! Transactions on a store.

use super::{id, ideal, printed};
use crate::support::{example, fails, is_refused, succeeds};
use ocube::sim::Outcome;
use ocube::{Config, Result};
use ocube_dataflow::Schedule::Eager;
use std::process::Command;
use tempfile::TempDir;

const PARTS: &str = "object supplier = {code: int inverse; city: int};
    object part = {id: int inverse; cost: int; maker: supplier inverse};";
const NODES: &str = "type mark = Plain | Weighted float (list (int, bool));
    object node = {n: int inverse; peers: list node; mark: mark}; root kept: list node; root count: int;
    def find key = hd {: it || it <- all node when it.n == key};";

/// What `parts-fill.id` stores, with each query's rows printed as Id prints a list.
const SQLITE: &str = "import sqlite3, sys
db = sqlite3.connect(':memory:')
db.executescript('create table supplier(code, city); create table part(id, cost, maker)')
db.executemany('insert into supplier values (?, ?)', [(c, c % 7) for c in range(1, 501)])
db.executemany('insert into part values (?, ?, ?)', [(i, i * 37 % 101, (i + 19) // 20) for i in range(1, 10001)])
print(sorted(db.execute(sys.argv[1])))";

struct Store(TempDir, &'static str);

impl Store {
    fn new(declarations: &'static str) -> Self {
        Self(TempDir::new().unwrap(), declarations)
    }

    fn key(&self) -> String {
        format!("traffic.store={}", self.0.path().join("it.db").display())
    }

    fn transaction(&self, main: &str, keys: &str) -> Result<Config> {
        id(
            &format!("{}\ndef main = {main};", self.1),
            &format!("{}; {keys}", self.key()),
        )
    }

    #[track_caller]
    fn commit(&self, main: &str) -> String {
        succeeds(&self.transaction(main, "").unwrap()).0
    }

    /// Nodes 1 and 2, which refer to each other, and node 3.
    fn of_nodes() -> Self {
        let store = Self::new(NODES);
        store.commit(
            "{ make n peers = {it = new node; it.n := n; it.peers := peers; it.mark := Weighted 0.5 ((n, true) : Nil) in it};
               a = make 1 (b : Nil); b = make 2 (a : Nil); c = make 3 Nil; count := count + 3 }",
        );
        store
    }
}

/// The pairs of a printed list.
fn pairs(text: &str) -> Vec<(u32, u32)> {
    let numbers = Vec::from_iter(
        text.split(|it: char| !it.is_ascii_digit())
            .filter_map(|it| it.parse().ok()),
    );
    let mut pairs = Vec::from_iter(numbers.chunks(2).map(|it| (it[0], it[1])));
    pairs.sort_unstable();
    pairs
}

#[test]
fn queries_of_ten_thousand_objects_match_sqlite_and_gain_from_indexes_and_nodes() {
    let store = Store::new(PARTS);
    succeeds(&example(
        "id/parts-fill.id",
        &format!("{}; traffic.arguments=500; network.nodes=1", store.key()),
    ));
    let scan = "{: (p.id, p.cost) || p <- all part when p.cost > 98 and p.id < 9000}";
    let look_up = "{: (p.id, p.cost) || p <- all part when p.id == 7777}";
    let join =
        "select id, code from part join supplier on maker = code where city = 3 and cost < 9";
    let reports = [
        (scan, "select id, cost from part where cost > 98 and id < 9000"),
        (look_up, "select id, cost from part where id = 7777"),
        ("{: (p.id, s.code) || s <- all supplier when s.city == 3 & p <- all part when p.maker == s and p.cost < 9}", join),
        ("{: (p.id, p.maker.code) || p <- all part when p.cost < 9 and p.maker.city == 3}", join),
    ]
    .map(|(query, sql)| {
        let (line, report) = succeeds(&store.transaction(query, "").unwrap());
        let rows = Command::new("python3").args(["-c", SQLITE, sql]).output().unwrap().stdout;
        let rows = pairs(str::from_utf8(&rows).unwrap());
        assert!(!rows.is_empty());
        assert_eq!(pairs(&line), rows, "{query}");
        report
    });
    assert!(
        100.0 * reports[1].figures["instructions_fired"] < reports[0].figures["instructions_fired"]
    );
    let alone = succeeds(&store.transaction(scan, "network.nodes=1").unwrap()).1;
    assert!(
        alone.cycles >= 4 * reports[0].cycles,
        "{} {}",
        alone.cycles,
        reports[0].cycles
    );
}

#[test]
fn a_scan_that_finds_nothing_gives_an_empty_list() {
    for store in [Store::new(NODES), Store::of_nodes()] {
        assert_eq!(
            store.commit("{: it.n || it <- all node when it.n > 3}"),
            "[]"
        );
    }
}

#[test]
fn reads_see_the_old_state_so_two_updates_swap() {
    let store = Store::of_nodes();
    assert_eq!(
        store.commit("{a = find 1; b = find 3; a.n := b.n; b.n := a.n --- in (a.n, count)}"),
        "(1, 3)"
    );
    let marks = "((find 1).mark, (find 3).mark)";
    assert_eq!(
        store.commit(marks),
        "(Weighted 0.5 [(3, true)], Weighted 0.5 [(1, true)])"
    );
}

#[test]
fn cycles_survive_and_what_nothing_reaches_vanishes() {
    let store = Store::of_nodes();
    let stored_bytes = |store: &Store| {
        let refusal = format!(
            "{:?}",
            store.transaction("0", "node.memory=64B").err().unwrap()
        );
        let (before, _) = refusal.split_once(" bytes of the stored").unwrap();
        before.rsplit(' ').next().unwrap().parse::<u32>().unwrap()
    };
    store.commit("{kept := find 1 : Nil; {for it <- all node do drop it}}");
    let round = "{a = hd kept; b = hd a.peers in (length (all node), b.n, hd b.peers == a)}";
    assert_eq!(store.commit(round), "(0, 2, true)");
    assert!(stored_bytes(&store) > stored_bytes(&Store::new(NODES)));
    store.commit("{kept := Nil}");
    assert_eq!(stored_bytes(&store), stored_bytes(&Store::new(NODES)));
}

#[test]
fn a_transaction_that_fails_or_is_ideal_changes_nothing() {
    let store = Store::of_nodes();
    let state = || store.commit("(count, length (all node))");
    for (rest, outcome, phrase) in [
        ("count := 8", Outcome::Fault, "found it full"),
        (
            "x = new node; x.n := 4",
            Outcome::Fault,
            "a new `node` has no `peers`",
        ),
        ("x = (new node).n", Outcome::Deadlock, "waits"),
        ("xs = find 1 : xs; kept := xs", Outcome::Fault, "circular"),
    ] {
        let witness = fails(
            store.transaction(&format!("{{count := 9; {rest}}}"), ""),
            outcome,
            &[phrase],
        );
        assert_eq!((&*witness.printed, &*state()), ("", "(3, 3)"));
    }
    assert_eq!(
        printed(&ideal(
            &store.transaction("{count := 9 in count}", "").unwrap(),
            Eager
        )),
        "3"
    );
    assert_eq!(state(), "(3, 3)");

    let late = store.transaction("{count := count + 10}", "");
    store.commit("{count := count + 1}");
    fails(late, Outcome::Fault, &["changed by another transaction"]);
    assert_eq!(state(), "(4, 3)");
}

#[test]
fn a_store_must_be_named_and_suit_its_program() {
    let store = Store::of_nodes();
    is_refused(
        id("root count: int; def main = count;", ""),
        "needs a store",
    );
    is_refused(id("def main = 1;", &store.key()), "declares no `object`");
    is_refused(
        id("root count: int; def main = count;", &store.key()),
        "does not declare",
    );
    let path = store.0.path().join("it.db");
    let whole = std::fs::read(&path).unwrap();
    for damaged in [
        &[][..],
        b"id,cost\n",
        &whole[..100],
        &whole[..whole.len() / 2],
    ] {
        std::fs::write(&path, damaged).unwrap();
        is_refused(store.transaction("0", ""), "cannot be read");
    }
}

#[test]
fn a_flipped_bit_is_refused_or_changes_nothing() {
    let (store, mut refusals) = (Store::of_nodes(), 0);
    let path = store.0.path().join("it.db");
    let (whole, query) = (
        std::fs::read(&path).unwrap(),
        "(count, {: (it.n, it.mark) || it <- all node})",
    );
    let answer = || {
        store
            .transaction(query, "")
            .map(|it| printed(&ideal(&it, Eager)).to_owned())
    };
    let (sound, used) = (
        answer().unwrap(),
        Vec::from_iter((0..whole.len()).filter(|&it| whole[it] != 0)),
    );
    for &byte in used.iter().step_by(used.len() / 100) {
        let mut damaged = whole.clone();
        damaged[byte] ^= 1;
        std::fs::write(&path, damaged).unwrap();
        match answer() {
            Ok(line) => assert_eq!(line, sound),
            Err(_) => refusals += 1,
        }
    }
    assert!(refusals > 0);
}
