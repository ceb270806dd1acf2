//! The compiler's messages. `errors.txt` has a program after each `>>> `, and then its message.
//! In a program, two spaces after a full stop stand for a new line.

use crate::cluster::compile;
use ocube_config::Severity;

#[test]
fn each_mistake_has_its_message() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fghc/errors.txt");
    let expected = std::fs::read_to_string(path).unwrap();
    let case = |program: &str| {
        let error = compile(&program.replace(".  ", ".\n")).expect_err(program);
        format!(">>> {program}\n{}\n", error.render(Severity::Error, false))
    };
    let actual: String = expected
        .lines()
        .filter_map(|line| line.strip_prefix(">>> "))
        .map(case)
        .collect();
    if std::env::var_os("OCUBE_BLESS").is_some() {
        std::fs::write(path, &actual).unwrap();
    }
    assert!(
        actual == expected,
        "if these are right, run again with OCUBE_BLESS=1:\n{actual}"
    );
}
