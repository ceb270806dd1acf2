//! What a run says when it goes wrong.

use crate::cluster::cluster;

#[track_caller]
fn fails(text: &str, expected: &str) {
    for cores in [1, 4] {
        let run = cluster(cores).run_text(text);
        assert!(run.outcome.is_finished);
        assert_eq!(run.problem(), expected);
    }
}

#[test]
fn a_failure_shows_the_goal_and_its_call() {
    let run = cluster(2).run_text("main :-\n    p([1, 2|_], f('A b', _)).\np([], _).\n");
    let expected = "\
error: the goal `p([1,2|_], f('A b',_))` fails, in `main/0` at test.ghc:2
 --> test.ghc:2:5
  |
2 |     p([1, 2|_], f('A b', _)).
  |     ^^^^^^^^^^^^^^^^^^^^^^^^ no clause of `p/2` accepts these arguments
";
    assert_eq!(run.rendered_problem(), expected);
}

#[test]
fn long_and_cyclic_arguments_are_shortened() {
    fails(
        "main :- X = [a|X], Y = f(Y), p(X, Y). p(1, 1).",
        "the goal `p([a,a,a,a,a,a,...], f(f(f(f(f(...))))))` fails, in `main/0` at test.ghc:1",
    );
}

#[test]
fn a_failed_unification_shows_the_parts_that_differ() {
    fails(
        "main :- p(f(1, a)).\np(X) :- X = f(1, [b]).",
        "`X = f(1, [b])` fails because `a` is not `[b]`, in `p/1` at test.ghc:2",
    );
    fails(
        "main :- X = 1, X := 1 + 1.",
        "`X := 1 + 1` fails because `1` is not `2`, in `main/0` at test.ghc:1",
    );
}

#[test]
fn arithmetic_faults_name_the_operation() {
    let late =
        |expression| format!("main :- Y := {expression}, print(Y), set(X).\nset(X) :- X = 0.");
    fails(
        &late("1 + 7 / X"),
        "`7 / X` divides 7 by zero, in `main/0` at test.ghc:1",
    );
    fails(
        "main :- p(0).\np(X) :- 5 mod X > 0 | true.",
        "`5 mod X` divides 5 by zero, in `p/1` at test.ghc:2",
    );
    fails(
        "main :- X = a, _ := X + 1.",
        "the goal `_ := X + 1` with X = a fails, in `main/0` at test.ghc:1",
    );
    for (left, operator, right) in [
        (268435455, "+", 1),
        (-268435456, "-", 1),
        (65536, "*", 65536),
        (-268435456, "/", -1),
    ] {
        let expression = format!("{left} {operator} {right}");
        let expected = format!(
            "`{expression}` overflows with operands {left} and {right}, in `main/0` at test.ghc:1"
        );
        fails(&format!("main :- _ := {expression}."), &expected);
    }
}

#[test]
fn a_perpetual_suspension_shows_the_goals_that_wait() {
    let text = "main :- print(Z),\n    p([1|X], Y),\n    Z := Y + 1.\np([_, _], _).\np(_, 0).";
    let expected = "\
error: perpetual suspension of 3 goals, among them `p([1|_], _)`, in `main/0` at test.ghc:2
 --> test.ghc:2:5
  |
2 |     p([1|X], Y),
  |     ^^^^^^^^^^^ this waits for a variable that no goal can bind
  |
  = note: `Z := Y + 1` with Y = _ also waits, at line 3
  = note: `print(_)` also waits, at line 1
  = help: a head never binds a variable, so give a result in the body, as in `p(X) :- X = done.`
";
    for cores in [1, 2, 16] {
        assert_eq!(cluster(cores).run_text(text).rendered_problem(), expected);
    }
}

#[test]
fn a_goal_that_nothing_can_reach_is_still_reported_after_collections() {
    let text = "main :- p(f(7, _)), churn(50000, _).  p(f(_, a)).  churn(0, _).  churn(N, _) :- N > 0 | M := N - 1, churn(M, [N]).";
    let run = cluster(2).run_text(text);
    assert!(run.outcome.collections > 0);
    assert_eq!(
        run.problem(),
        "perpetual suspension of `p(f(7,_))`, in `main/0` at test.ghc:1"
    );
}

#[test]
fn a_failure_stops_cores_that_would_run_for_ever() {
    let run =
        cluster(3).run_text("main :- spin([]), spin([]), p(1).  spin(X) :- spin([a]).  p(2).");
    assert!(run.outcome.is_finished && run.problem().starts_with("the goal `p(1)` fails"));
}

#[test]
fn running_out_of_memory_names_the_key() {
    for cores in [1, 5, 16] {
        let problem = |text| cluster(cores).run_text(text).problem().to_string();
        let heap = problem("main :- grow([]).  grow(X) :- grow([a|X]).");
        assert!(
            heap.starts_with("the heap is full") && heap.ends_with("raise `node.memory`"),
            "{heap}"
        );
        let goals = problem("main :- p, main, p.  p :- q(_).  q(a).");
        assert!(
            goals.starts_with("there is no room for more goals")
                && goals.ends_with("raise `node.memory`"),
            "{goals}"
        );
    }
}

#[test]
fn cyclic_terms_end_the_run() {
    for (cycles, fault) in [
        ("X = [a|X], Y = [a, a|Y]", "meets a cyclic term"),
        ("X = f([1], X), Y = f([1], Y)", "meets a cyclic term"),
        ("X = f(X, a), Y = f(Y, a)", "meets a cyclic term"),
        (
            "X = f(X, a, a, a, a, a, a, a, a, a, a, a, a), Y = f(Y, a, a, a, a, a, a, a, a, a, a, a, a)",
            "cyclic or too deep",
        ),
    ] {
        for goal in ["print(X)", "X = Y", "same(X, Y)"] {
            let run = cluster(2).run_text(&format!("main :- {cycles}, {goal}.  same(X, X)."));
            assert!(run.problem().contains(fault), "{}", run.problem());
            assert_eq!(run.output, "");
        }
    }
}
