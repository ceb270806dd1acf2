//! Neither the number of cores, their interleaving, the MRB nor the collector changes an answer.

use crate::cluster::{cluster, compile, example};
use crate::examples::short_examples;

#[test]
fn answers_agree_on_1_to_16_cores_with_the_mrb_on_or_off() {
    for (name, arguments, answer) in short_examples() {
        let program = example(name);
        let reductions = cluster(1)
            .arguments(arguments)
            .run(&program)
            .outcome
            .reductions;
        for (cores, mrb) in (1..=16).flat_map(|cores| [(cores, true), (cores, false)]) {
            let cluster = cluster(cores).arguments(arguments).with(|it| it.mrb = mrb);
            let run = cluster.seeded(cores.into()).traced(30).run(&program);
            assert_eq!(run.answer(), answer, "{name} on {cores}");
            assert_eq!(run.outcome.reductions, reductions);
            assert_eq!(run.outcome.steals > 0, cores > 1);
            assert_eq!(run.traced_cells > 0, mrb);
            assert_eq!(run.cache_commands, 0);
        }
    }
}

#[test]
fn answers_survive_collections_and_cache_commands() {
    for (name, arguments, spare_kib) in [
        ("parser", "2 6", 12),
        ("reverse", "16 20", 1),
        ("queens", "6", 10),
        ("primes", "200", 8),
    ] {
        let program = example(name);
        let answer = cluster(1).arguments(arguments).run(&program).output;
        let mut collections = 0;
        for cores in 1..=16 {
            let cluster = cluster(cores).arguments(arguments).with(|it| {
                (it.mrb, it.cache_commands, it.block_words) =
                    (cores % 2 == 0, cores % 3 != 0, 1 << (cores % 5));
            });
            let run = cluster
                .cramped(&program, spare_kib)
                .traced(300)
                .run(&program);
            assert_eq!(run.answer(), answer, "{name} on {cores}");
            assert_eq!(run.cache_commands > 0, cores % 3 != 0);
            assert_eq!(run.outcome.collections > 0, run.outcome.copied_words > 0);
            collections += run.outcome.collections;
        }
        assert!(collections >= 8, "{name}: {collections}");
    }
}

/// The two walks reach the second cell through one black pointer.
const READS_THROUGH_BLACK: &str = "
    main :- share([a, b, c]).
    share(List) :- walk(List), walk(List).
    walk([_|Rest]) :- walk(Rest).
    walk([]).";

/// The writer's pointer is black, and the first reader's is white.
const BINDS_THROUGH_BLACK: &str = "
    main :- fork(X, Go), read(X, Go).
    fork(X, Go) :- X = 1, later(Go, X).
    read(X, Go) :- integer(X) | idle(20, Go).
    idle(0, Go) :- Go = go.
    idle(N, Go) :- N > 0 | M := N - 1, idle(M, Go).
    later(go, X) :- print(X).";

#[test]
fn the_tracer_objects_when_rule_3_is_omitted() {
    for text in [READS_THROUGH_BLACK, BINDS_THROUGH_BLACK] {
        let mut cluster = cluster(1).traced(1);
        cluster.run_text(text).answer();
        cluster.omits_rule_3 = true;
        let objection = cluster.run_text(text).objection.unwrap();
        assert!(objection.ends_with("is reachable and free"), "{objection}");
    }
}

/// Its cells are used again by the reduction that frees them, so the tracer never sees them free.
#[test]
fn the_queens_answer_is_wrong_when_rule_3_is_omitted() {
    let mut cluster = cluster(1);
    cluster.omits_rule_3 = true;
    assert_ne!(cluster.run(&example("queens")).output, "solutions(6,4)\n");
}

#[test]
fn what_is_both_taken_apart_and_passed_on_is_not_freed() {
    let text = "
        main :- both([f(1), g(2)], A), twice(p([3]), B), tested(q(X), C), X = 4, print([A, B, C]).
        both(List, Out) :- List = [_|Rest] | length(List, B), copy(Rest, A), Out = r(A, B).
        twice(P, Out) :- P = p(A), P = p(B) | copy(A, C), copy(B, D), Out = r(C, D).
        tested(Q, Out) :- Q = q(N), N > 0 | M := N + 1, unwrap(Q, M, Out).
        length([_|Xs], N) :- N := M + 1, length(Xs, M).
        length([], N) :- N = 0.
        unwrap(q(N), M, Out) :- Out := 10 * N + M.
        copy([X|Xs], Out) :- Out = [X|Ys], copy(Xs, Ys).
        copy([], Out) :- Out = [].";
    for seed in 0..40 {
        let run = cluster(1 + seed % 4)
            .seeded(seed.into())
            .traced(1)
            .run_text(text);
        assert_eq!(run.answer(), "[r([g(2)],2),r([3],[3]),45]\n");
    }
}

const MERGE: &str = "
    main(N) :- merge(A, B, AB), merge(AB, C, All), sum(All, 0, Sum), send(N, A), send(N, B), send(N, C), print(Sum).
    send(0, Out) :- Out = [].
    send(N, Out) :- N > 0 | Out = [m(N, Ack)|Rest], M := N - 1, next(Ack, M, Rest).
    next(ok, N, Out) :- send(N, Out).
    merge([X|Xs], Ys, Out) :- Out = [X|Rest], merge(Xs, Ys, Rest).
    merge(Xs, [Y|Ys], Out) :- Out = [Y|Rest], merge(Xs, Ys, Rest).
    merge([], Ys, Out) :- Out = Ys.
    merge(Xs, [], Out) :- Out = Xs.
    sum([m(N, Ack)|Rest], S, Sum) :- Ack = ok, T := S + N, sum(Rest, T, Sum).
    sum([], S, Sum) :- Sum = S.";

#[test]
fn a_goal_that_waits_for_two_variables_is_woken_once() {
    let program = compile(MERGE).unwrap();
    for seed in 0..150 {
        let cluster = cluster(2 + seed % 5)
            .arguments("40")
            .with(|it| it.mrb = seed % 3 != 0);
        let run = cluster
            .cramped(&program, 1)
            .seeded(seed.into())
            .traced(500)
            .run(&program);
        assert_eq!(run.answer(), "2460\n");
        assert!(run.outcome.suspensions > 40);
    }
}

#[test]
fn hooks_on_a_variable_that_stays_unbound_are_collected() {
    let text = "
        main :- serve(Requests, Quit), ask(3000, Requests, Quit).
        serve([Ack|Rest], Quit) :- Ack = ok, serve(Rest, Quit).
        serve(_, quit) :- print(done).
        ask(0, _, Quit) :- Quit = quit.
        ask(N, Out, Quit) :- N > 0 | Out = [Ack|Rest], M := N - 1, again(Ack, M, Rest, Quit).
        again(ok, N, Out, Quit) :- ask(N, Out, Quit).";
    for cores in [1, 3] {
        let run = cluster(cores)
            .with(|it| it.memory_bytes = 64 << 10)
            .run_text(text);
        assert_eq!(run.answer(), "done\n");
        assert!(run.outcome.collections > 3, "{:?}", run.outcome);
    }
}

#[test]
fn cores_that_unify_two_variables_from_opposite_sides_make_no_loop() {
    let text = "
        main :- fresh(200, Xs), fresh(200, Ys), start(Xs, Ys).
        fresh(0, Out) :- Out = [].
        fresh(N, Out) :- N > 0 | Out = [_|Rest], M := N - 1, fresh(M, Rest).
        start(Xs, Ys) :- join(Xs, Ys, A), join(Ys, Xs, B), finish(A, B, Xs, Ys).
        join([X|Xs], [Y|Ys], Done) :- X = Y, join(Xs, Ys, Done).
        join([], [], Done) :- Done = done.
        finish(done, done, Xs, Xs) :- print(same).";
    let program = compile(text).unwrap();
    for seed in 0..100 {
        let mut cluster = cluster(2 + seed % 2).seeded(seed.into());
        cluster.most_accesses = 1_000_000;
        assert_eq!(cluster.run(&program).answer(), "same\n");
    }
}

/// Few seeds stall a core between its two hooks for long enough.
#[test]
fn a_goal_cannot_free_a_variable_that_is_still_to_be_hooked() {
    let text = "
        main :- both(B, A), set(A, B).
        both(_, never).
        both(1, 1) :- idle(100).
        set(A, B) :- B = 1, A = 1.
        idle(0).
        idle(N) :- N > 0 | M := N - 1, idle(M).";
    let program = compile(text).unwrap();
    let cluster = cluster(2).traced(60).with(|it| it.memory_bytes = 64 << 10);
    for seed in 0..4000 {
        cluster.clone().seeded(seed).run(&program).answer();
    }
}

#[test]
fn lines_from_different_cores_do_not_mix() {
    let text =
        "main :- say(40).  say(0).  say(N) :- N > 0 | M := N - 1, say(M), print(line(N, [N, N])).";
    let run = cluster(8).run_text(text);
    let mut lines = Vec::from_iter(run.answer().lines().map(String::from));
    let mut expected = Vec::from_iter((1..=40).map(|n| format!("line({n},[{n},{n}])")));
    lines.sort();
    expected.sort();
    assert_eq!(lines, expected);
}
