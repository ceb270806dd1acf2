//! Text that is no program is refused at its place, and text as people save it is read.

use crate::monsoon::main_of;
use crate::support::{graphs, is_refused, succeeds};
use ocube_testbenches::seeded;
use proptest::prelude::*;
use proptest::sample::Index;

const MATRIX: &str = include_str!("../../../../examples/graphs/matrix.dfg");

#[test]
fn each_slip_is_explained() {
    for (lines, phrase) in [
        ("total = add 1 2; return totl", "did you mean `total`?"),
        ("x = ad 1 2; return x", "did you mean `add`?"),
        ("x = 1 + 2; return x", "one operation, before its operands"),
        ("x = add y 1; y = copy 1; return x", "there is no value `y`"),
        ("if 1; x = copy 1; end; return x", "there is no value `x`"),
        ("x = add 1; return x", "`add` takes two values"),
        (
            "x = add 1 2.5; return x",
            "`2.5` is a float, where an integer is needed",
        ),
        ("x = add 1 99999999999; return x", "is not a value"),
        (
            "loop s = 0; while 0; s = fadd s 1; next s; end; return s",
            "`s` is an integer, where a float is needed",
        ),
        (
            "loop i = 0; while 0; next; end; return i",
            "`next` must give",
        ),
        (
            "loop i = 0 bound 0; while 0; next i; end; return i",
            "at least 1",
        ),
        ("loop i = 0; next i; end; return i", "needs `while`"),
        (
            "x = if 1; yield 2; end; return x",
            "both branches must yield 1 value",
        ),
        ("x y = copy 1; return x", "gives 1 value, but has 2 names"),
        ("call main; return 0", "cannot be called"),
        ("if 1; return 0", "by `yield`"),
        ("if 1; next 0", "expected `end`"),
        (
            "n = copy 1; x = n + 1; return x",
            "`n` is a value, and no operation",
        ),
        (
            "x = f 1; return x; end; graph f a",
            "write `call` before it",
        ),
        (
            "return 0; end; graph f -> float; return 3",
            "this promises floats",
        ),
        (
            "x = call f; x = add x 1; return x; end; graph f -> float; return 3.0",
            "`x` is a float",
        ),
        (
            "call f 3; return 0; end; graph f a; fmul a a",
            "it is used here",
        ),
        ("copy 1", "`main` must return 1 value"),
        (&"if 1; ".repeat(200), "may be 100 deep"),
        (
            &format!("{}return 0", "copy 1; ".repeat(20_000)),
            "may have 32768 instructions",
        ),
    ] {
        is_refused(main_of(lines, ""), phrase);
    }
    is_refused(graphs("", ""), "has no `graph main`");
    is_refused(
        graphs("My program\ngraph main\nreturn 1\nend", ""),
        "a comment starts with `#`",
    );
}

#[test]
fn a_value_that_hides_an_outer_one_and_is_never_used_draws_a_warning() {
    let warnings = |last| {
        let config = main_of(
            &format!(
                "t = copy 0; x = if 1; t = add t 1; yield {last}; else; yield t; end; return x"
            ),
            "",
        )
        .unwrap();
        Vec::from_iter(config.warnings().iter().map(|it| it.title().to_owned()))
    };
    assert_eq!(warnings("5"), ["this `t` is lost as its block ends"]);
    assert_eq!(warnings("t"), [""; 0]);
}

#[test]
fn case_line_ends_and_spacing_do_not_matter() {
    let run = |text: &str| succeeds(&graphs(text, "traffic.arguments=3").unwrap());
    let saved = MATRIX
        .to_uppercase()
        .replace('\n', "\r\n\r\n")
        .replace(" = ", "=")
        .replace(' ', "\t ");
    assert_eq!(run(&format!("\u{feff}{saved}")), run(MATRIX));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn random_changes_to_a_program_give_code_or_an_error_with_a_place(swaps in proptest::collection::vec(any::<[Index; 2]>(), 1..4)) {
        let mut words = Vec::from_iter(MATRIX.split_inclusive([' ', '\n']).filter(|it| *it != " "));
        for [to, from] in swaps {
            let place = to.index(words.len());
            words[place] = *from.get(&words);
        }
        if let Err(error) = graphs(&words.concat(), "traffic.arguments=3") {
            prop_assert!(format!("{error:?}").contains("it.dfg"), "{error:?}");
        }
    }
}
