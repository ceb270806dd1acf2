//! The `ocube` command: arguments and files in, reports, waves and Verilog out.

mod arguments;
mod booksim;
mod commands;
mod config;
mod cure;
mod diagnostic;
mod dot;
mod export;
mod figures;
mod fpga;
mod gc_log;
mod html;
mod memory;
mod output;
mod plot;
mod program;
mod progress;
mod readable;
mod run;
mod run_page;
mod saturation;
mod seeds;
mod self_test;
mod study;
mod sweep;
mod warnings;
mod waves;

use arguments::Command;
use clap::Parser;
use diagnostic::Diagnostic;
use std::process::ExitCode;

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Sim(arguments) => commands::sim(&arguments),
        Command::Sweep(arguments) => commands::sweep(&arguments),
        Command::Saturation(arguments) => commands::saturation(&arguments),
        Command::Run(arguments) => commands::run(&arguments),
        Command::Show(arguments) => commands::show(&arguments),
        Command::Gen(arguments) => commands::generate(&arguments),
        Command::Synth(arguments) => commands::synth(&arguments),
        Command::Check(arguments) => commands::check(&arguments),
        Command::Cosim(arguments) => commands::cosim(&arguments),
        Command::Import(arguments) => commands::import(&arguments),
        Command::Schema(arguments) => commands::schema(&arguments),
        Command::Completions(arguments) => commands::completions(&arguments),
    };
    result.map_or_else(Diagnostic::fail, |()| ExitCode::SUCCESS)
}
