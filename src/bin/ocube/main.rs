//! The `ocube` command, with the parts that are built in.

use std::process::ExitCode;

fn main() -> ExitCode {
    ocube::command::main(&ocube::Parts::built_in())
}
