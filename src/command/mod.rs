//! The `ocube` command: arguments in; text, warnings and an exit status out.

mod arguments;
mod call;
mod cc;
mod check;
mod clocking;
mod cosim;
mod dataflow;
mod debugging;
mod describe;
mod generate;
mod import;
mod run;
mod saturation;
mod show;
mod sim;
mod slurm;
mod sweep;
mod synth;
mod terminal;

#[doc(hidden)]
pub use {call::call, terminal::Caller};

use crate::Parts;
use arguments::Command;
use clap::Parser;
use ocube_config::Result;
use std::ffi::OsString;
use std::process::ExitCode;

/// Does what the process's arguments ask, with machines made of `parts`.
pub fn main(parts: &Parts) -> ExitCode {
    status_of(parts, std::env::args_os()).into()
}

/// As [`main`], in an interpreter, whose own arguments come before the command's name.
#[doc(hidden)]
pub fn status_of(parts: &Parts, arguments: impl IntoIterator<Item = OsString>) -> u8 {
    perform(parts, Command::parse_from(arguments)).map_or_else(terminal::fail, |()| 0)
}

fn perform(parts: &Parts, command: Command) -> Result<()> {
    match command {
        Command::Sim(arguments) => sim::sim(parts, &arguments),
        Command::Sweep(arguments) => sweep::sweep(parts, &arguments),
        Command::Saturation(arguments) => saturation::saturation(parts, &arguments),
        Command::Run(arguments) => run::run(parts, &arguments),
        Command::Cc(arguments) => cc::cc(parts, &arguments),
        Command::Show(arguments) => show::show(parts, &arguments),
        Command::Gen(arguments) => generate::generate(parts, &arguments),
        Command::Synth(arguments) => synth::synth(parts, &arguments),
        Command::Check(arguments) => check::check(parts, &arguments),
        Command::Cosim(arguments) => cosim::cosim(parts, &arguments),
        Command::Import(arguments) => import::import(parts, &arguments),
        Command::Schema(arguments) => describe::schema(parts, &arguments),
        Command::Completions(arguments) => describe::completions(&arguments),
    }
}
