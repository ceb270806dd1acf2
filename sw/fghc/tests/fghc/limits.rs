//! Each stated limit can be reached, and is refused beyond that.

use crate::cluster::{cluster, compile, example};

fn joined(count: usize, item: impl Fn(usize) -> String, separator: &str) -> String {
    Vec::from_iter((0..count).map(item)).join(separator)
}

#[track_caller]
fn holds_up_to(limit: usize, program: impl Fn(usize) -> String, refusal: &str) {
    cluster(2).traced(50).run_text(&program(limit)).answer();
    for beyond in [limit + 1, 20_000] {
        let error = compile(&program(beyond)).unwrap_err();
        assert!(error.title().contains(refusal), "{error}");
    }
}

#[test]
fn the_source_s_limits() {
    let nested =
        |open: &str, close: &str, depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
    holds_up_to(
        100,
        |n| format!("main :- _ = {}.", nested("f(", ")", n)),
        "100 deep",
    );
    holds_up_to(
        100,
        |n| format!("main :- _ = {}.", nested("[", "]", n)),
        "100 deep",
    );
    holds_up_to(
        100,
        |n| format!("main :- _ := {}.", nested("(", ")", n)),
        "100 deep",
    );
    holds_up_to(
        100,
        |n| format!("main :- _ := {}.", nested("", " + 1", n)),
        "100 deep",
    );
    holds_up_to(
        255,
        |n| format!("main :- print({}).", "a".repeat(n)),
        "255 bytes",
    );
    let variables = |n, separator| joined(n, |it| format!("X{it}"), separator);
    let ones = |n| joined(n, |_| "1".into(), ",");
    holds_up_to(
        31,
        |n| {
            format!(
                "main :- p({}). p({1}) :- q(f({1})). q(f({1})).",
                ones(n),
                variables(n, ",")
            )
        },
        "31 arguments",
    );
    let sum = |n: usize| {
        format!(
            "main :- _ := {}, [{}] = [{}].",
            variables(n.min(50), "+"),
            variables(n, ","),
            ones(n)
        )
    };
    cluster(1).run_text(&sum(30)).answer();
    assert!(
        compile(&sum(31))
            .unwrap_err()
            .title()
            .contains("30 variables")
    );
    holds_up_to(
        255,
        |n| format!("main :- {}.", joined(n, |it| format!("X{it} = 1"), ",")),
        "256 variables",
    );
    assert!(
        compile(&" ".repeat((1 << 20) + 1))
            .unwrap_err()
            .title()
            .contains("over 1.00 MiB")
    );
}

#[test]
fn a_goal_may_wait_for_32_variables() {
    let problem = |count: usize| {
        let pattern = |clause| format!("p([{}a|_]).", "_, ".repeat(clause));
        let text = format!(
            "main :- p([{}]). {}",
            joined(count, |_| "_".into(), ","),
            joined(count, pattern, " ")
        );
        cluster(2).run_text(&text).problem().to_string()
    };
    assert!(problem(32).starts_with("perpetual suspension"));
    assert!(problem(33).contains("waits for more than 32 variables"));
}

#[test]
fn long_terms_are_built_compared_collected_and_printed() {
    let numbers = joined(3000, |it| it.to_string(), ",");
    assert_eq!(
        cluster(2)
            .run_text(&format!("main :- print([{numbers}])."))
            .answer(),
        format!("[{numbers}]\n")
    );

    let program = |wrapped| {
        format!(
            "main :- nest(5000, z, A), nest(5000, z, B), compare(A, B).
             nest(0, X, Out) :- Out = X.
             nest(N, X, Out) :- N > 0 | M := N - 1, drop([N, N, N]), nest(M, {wrapped}, Out).
             drop(_).
             compare(A, B) :- A = B | A = B, print(A)."
        )
    };
    let run = cluster(2).run_text(&program("s(X)"));
    assert_eq!(
        run.answer(),
        format!("{}z{}\n", "s(".repeat(5000), ")".repeat(5000))
    );
    assert!(run.outcome.collections > 0);

    // Nesting in any argument but the last needs a stack, which grows with the memory.
    assert!(
        cluster(1)
            .run_text(&program("[X]"))
            .problem()
            .contains("too deep")
    );
    let run = cluster(1)
        .with(|it| it.memory_bytes = 1 << 20)
        .run_text(&program("[X]"));
    assert_eq!(
        run.answer(),
        format!("{}z{}\n", "[".repeat(5000), "]".repeat(5000))
    );
}

#[test]
fn options_that_cannot_work_are_refused() {
    let program = example("parser");
    let refusal = |cluster: crate::cluster::Cluster| program.image(&cluster.options).unwrap_err();
    assert_eq!(
        refusal(cluster(1).arguments("1")),
        "`main` takes 0 or 2 arguments, but the run gives it 1"
    );
    assert!(refusal(cluster(1).arguments("1 2.5")).starts_with("`main` cannot take `2.5`"));
    assert!(refusal(cluster(1).arguments("1 268435456")).ends_with("to 268435455"));
    assert!(
        refusal(cluster(16).with(|it| it.memory_bytes = 64 << 10))
            .starts_with("`node.memory` is 64.00 KiB, but")
    );
    assert!(refusal(cluster(1).with(|it| it.memory_bytes = 0)).starts_with("`node.memory`"));
    assert!(
        refusal(cluster(1).with(|it| it.heap_bytes = Some(u32::MAX))).starts_with("`node.memory`")
    );
    assert!(
        refusal(cluster(4).with(|it| it.heap_bytes = Some(1024)))
            .starts_with("`fghc.heap` is 1.00 KiB, but")
    );
    assert!(refusal(cluster(17)).contains("1 to 16 cores"));
    assert!(refusal(cluster(1).with(|it| it.block_words = 3)).contains("blocks of"));
}

#[test]
fn regions_adjoin_and_fill_the_memory() {
    for memory_bytes in [128 << 10, 4 << 20, 1 << 31] {
        let options = cluster(4).with(|it| it.memory_bytes = memory_bytes).options;
        let image = example("parser").image(&options).unwrap();
        let end = image.regions.iter().fold(0, |end, (_, range)| {
            assert!(
                range.start == end && range.start < range.end && range.start.is_multiple_of(64)
            );
            range.end
        });
        assert_eq!(end, memory_bytes);
    }
}
