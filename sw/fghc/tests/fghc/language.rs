//! What programs mean.

use crate::cluster::{cluster, compile};

#[track_caller]
fn prints(text: &str, expected: &str) {
    for cores in [1, 3] {
        assert_eq!(
            cluster(cores).traced(5).run_text(text).answer().trim_end(),
            expected
        );
    }
}

#[test]
fn terms_print_as_they_are_written() {
    for term in [
        "0",
        "-268435456",
        "268435455",
        "1000",
        "[]",
        "[[],[1,[2]]|a]",
        "f(g(1,h(x)),[a|f(b)],c)",
    ] {
        prints(&format!("main :- print({term})."), term);
    }
    prints(
        r"main :- print('It''s \'so\'\tnaïve\\').",
        "It's 'so'\tnaïve\\",
    );
    prints("main :- /* a\n * b */ 'print'('a b'(c)). % d", "a b(c)");
}

#[test]
fn arithmetic_has_the_usual_precedence_and_signs() {
    for (expression, value) in [
        ("1 + 2 * 3 - 4", 3),
        ("10 - 3 - 2", 5),
        ("(1 + X) * -X", -56),
        ("- - X", 7),
        ("X-1", 6),
        ("X", 7),
        ("-X / 2", -3),
        ("-X mod 3", 2),
        ("X mod -3", -2),
        ("-6 mod 3", 0),
        ("100 / X / 2", 7),
    ] {
        prints(
            &format!("main :- X = 7, Y := {expression}, print(Y)."),
            &value.to_string(),
        );
        prints(
            &format!("main :- Y := {expression}, print(Y), set(X). set(X) :- X = 7."),
            &value.to_string(),
        );
    }
}

#[test]
fn guards_accept_and_refuse() {
    for (guard, accepted, refused) in [
        ("X < Y", "1, 2", "2, 2"),
        ("X =< Y", "2, 2", "3, 2"),
        ("X > Y", "1, -2", "2, 2"),
        ("X >= Y", "2, 2", "1, 2"),
        ("X + 1 =:= Y * 2", "3, 2", "a, 2"),
        ("X =\\= Y", "3, 2", "2, 2"),
        ("integer(X)", "1, _", "a, _"),
        ("atom(X), atom(Y)", "a, []", "a, f(b)"),
        ("atom(X)", "a, _", "1, _"),
        ("X = Y", "f([1, a]), f([1, a])", "f([1, a]), f([1, b])"),
        ("X = Y", "V, V", "f(1), f(1, _)"),
        ("X = f(A), A = [B|_], B > Y", "f([2]), 1", "f([1]), 1"),
        ("f(Y) = X", "f(1), 1", "f(1), 2"),
        ("X \\= Y", "[1|_], [2|_]", "[1], [1]"),
        ("X \\= f(_, Y), Y \\= 0", "f(_, 1), 2", "f(_, 1), 1"),
        ("X \\= a, Y \\= b", "b, a", "b, b"),
    ] {
        let test = format!("t(X, Y, R) :- {guard} | R = yes.  t(_, _, R) :- otherwise | R = no.");
        prints(
            &format!("main :- t({accepted}, A), t({refused}, B), print([A, B]). {test}"),
            "[yes,no]",
        );
    }
}

#[test]
fn a_guard_waits_and_never_binds() {
    for guard in [
        "X = 1",
        "X \\= 2",
        "X > 0",
        "wait(X)",
        "integer(X)",
        "X = Y",
        "X \\= f(Y)",
    ] {
        let text = format!(
            "main :- t(X, 1), set(X).  set(X) :- X = 1.
             t(X, Y) :- {guard} | print(yes).  t(_, _) :- otherwise | print(no)."
        );
        let run = cluster(1).run_text(&text);
        assert_eq!(
            (run.answer(), run.outcome.suspensions),
            ("yes\n", 1),
            "{guard}"
        );
    }
}

#[test]
fn a_repeated_head_variable_wakes_when_its_two_sides_are_joined() {
    for join in ["A = B", "B = A"] {
        prints(
            &format!(
                "main :- same(X, Y), join(X, Y). same(X, X) :- print(same). join(A, B) :- {join}."
            ),
            "same",
        );
    }
}

#[test]
fn a_later_clause_commits_while_an_earlier_one_waits() {
    prints(
        "main :- p(_, b).  p(a, _) :- print(first).  p(_, b) :- print(second).",
        "second",
    );
}

#[test]
fn unification_binds_both_sides() {
    prints(
        "main :- f(X, [2|T], Z) = f(1, [Y, 3], Z), Z = X, 3 := Y + 1, print([X, Y, T, Z]).",
        "[1,2,[3],1]",
    );
}

#[test]
fn arguments_change_places_in_a_last_call() {
    let text = "main :- p(1, 2, 3, 4, 5).  p(A, B, C, D, E) :- q(B, C, A, E, D, A).
                q(A, B, C, D, E, F) :- print([A, B, C, D, E, F]).";
    prints(text, "[2,3,1,5,4,1]");
}

#[test]
fn main_takes_integers_and_atoms() {
    let text = "main(N, yes, Other) :- M := N + 1, print([M, Other]).";
    assert_eq!(
        cluster(1).arguments("-5 yes New").run_text(text).answer(),
        "[-4,New]\n"
    );
}

#[test]
fn a_file_may_be_saved_in_any_usual_way() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.ghc");
    let clean = "% A comment.\nmain :-\n  p(1).\n";
    for text in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.trim().replace(' ', "\t"),
    ] {
        std::fs::write(&path, text.replace("main", "p(2). main")).unwrap();
        let run = cluster(1).run(&ocube_fghc::compile(&path).unwrap());
        assert_eq!(
            run.problem(),
            "the goal `p(1)` fails, in `main/0` at saved.ghc:3"
        );
    }
}

#[test]
fn the_manual_s_program_gives_the_answer_that_it_states() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/fghc.md"))
        .unwrap();
    let program = compile(
        page.split("```")
            .nth(1)
            .unwrap()
            .trim_start_matches("prolog"),
    )
    .unwrap();
    let run = cluster(2).arguments("10").run(&program);
    assert!(page.contains(&format!("-- 10   # prints {}", run.answer())));
}
