//! `ocube synth`: a machine's bitstream for a board, its size in a family, or one router's cost
//! or area.

use super::arguments::Synth;
use super::clocking::BUILDING;
use super::terminal::{Reporter, spinning};
use crate::area::{AreaFlow, Liberty};
use crate::boards::Board;
use crate::fpga::{self, RouterFlow, Workshop, fit};
use crate::generate::deadlock_warning;
use crate::report::readable;
use crate::{Config, Parts, Sources};
use ocube_config::{Diagnostic, Result};
use ocube_gen::fpga::{Family, Placement, Size, Step};
use ocube_hw::Machine;
use serde_json::json;
use std::path::Path;

pub fn synth(parts: &Parts, arguments: &Synth) -> Result<()> {
    let (design, directory) = (&arguments.design, arguments.output.as_deref());
    let mut config = design.load(parts, &arguments.common)?;
    config.inputs.extend(arguments.liberty.clone());
    let mut reporter = Reporter::start(arguments.common.json, &config.warnings);
    let threads = arguments.threads.most();
    let machine = spinning(BUILDING, || config.build_for_export())?;
    if design.node_only && machine.probes().link_ends.is_some() {
        let title =
            "one router's size leaves out the ends of its links, which are blocks of their own";
        reporter.warn([
            Diagnostic::bad_input(title).help("compare whole machines, without `--node-only`")
        ]);
    }
    if let Some(path) = &arguments.liberty {
        return area(arguments, &config, &machine, path, &mut reporter);
    }
    if let Some(board) = design.board().filter(|_| design.node_only) {
        return router(arguments, &config, &machine, board, &mut reporter);
    }
    let sources = design.sources(&config, &machine)?;
    reporter.warn(sources.warnings.clone());
    reporter.warn(super::dataflow::store_warning(&config));
    reporter.warn(deadlock_warning(&config, threads)?);
    let (size, placed) = match (design.board(), &sources.steps, arguments.family) {
        (Some(board), Some(steps), _) => {
            let (size, placement) =
                implement(board, &config, &machine, &sources, steps, arguments)?;
            let bitstream = directory.map(|directory| directory.join(&steps[2].output));
            (size, bitstream.map(|path| (board, placement, path)))
        }
        (.., family) => {
            let family = Family::from(family.expect("clap asks for a board or a family"));
            let modules = fpga::names(&sources.files, &design.prefix);
            let steps = [family.synthesis(&sources.top, &modules, family.fifo_rams())];
            let workshop = Workshop::open(&config, &sources.files, &steps, directory, threads)?;
            let size = spinning("synthesising", || workshop.synthesise(&steps[0]))?;
            workshop.deliver()?;
            (size, None)
        }
    };

    let mut body = json!({
        "top": sources.top,
        "luts": size.luts,
        "flip_flops": size.flip_flops,
        "block_rams": size.block_rams,
    });
    if let Some((board, placement, bitstream)) = &placed {
        body["board"] = json!(board.name);
        body["fmax_mhz"] = json!(placement.fmax_mhz);
        body["bitstream"] = json!(bitstream.to_string_lossy());
        for it in &placement.resources {
            body["resources"][&it.name] = json!({"used": it.used, "available": it.available});
        }
    }
    let readable = || readable::synthesis(&config, &sources.top, size, placed);
    reporter.report(&config, body, readable)
}

fn router(
    arguments: &Synth,
    config: &Config,
    machine: &Machine,
    board: &Board,
    reporter: &mut Reporter,
) -> Result<()> {
    let flow = RouterFlow::new(board, machine, &arguments.design.prefix)?;
    let (directory, threads) = (arguments.output.as_deref(), arguments.threads.most());
    reporter.warn(deadlock_warning(config, threads)?);
    let cost = spinning("synthesising, placing and routing", || {
        flow.run(config, directory, threads)
    })?;
    let mut body = json!(cost);
    (body["top"], body["board"]) = (json!(flow.top), json!(board.name));
    let readable = || readable::router_cost(config, &flow.top, board, cost);
    reporter.report(config, body, readable)
}

fn area(
    arguments: &Synth,
    config: &Config,
    machine: &Machine,
    liberty: &Path,
    reporter: &mut Reporter,
) -> Result<()> {
    let flow = AreaFlow {
        liberty: &Liberty::read(liberty)?,
        config,
        threads: arguments.threads.most(),
    };
    reporter.warn(deadlock_warning(config, flow.threads)?);
    let area = spinning("synthesising", || {
        flow.try_out()?;
        flow.router(
            machine,
            &arguments.design.prefix,
            arguments.output.as_deref(),
        )
    })?;
    let mut body = json!(area);
    (body["memories"], body["liberty"]) = (json!("flip-flops"), json!(liberty.to_string_lossy()));
    reporter.report(config, body, || {
        readable::router_area(config, liberty, &area)
    })
}

fn implement(
    board: &Board,
    config: &Config,
    machine: &Machine,
    sources: &Sources,
    steps: &[Step; 3],
    arguments: &Synth,
) -> Result<(Size, Placement)> {
    fit::foresee(board, config, machine.design())?;
    let (directory, threads) = (arguments.output.as_deref(), arguments.threads.most());
    let workshop = Workshop::open(config, &sources.files, steps, directory, threads)?;
    let [synthesis, placing, packing] = steps;
    let size = spinning("synthesising", || workshop.synthesise(synthesis))?;
    let placed = spinning("placing and routing", || workshop.run(placing));
    let placement = Placement::from_log(&workshop.log(placing));
    // These say more than nextpnr's own error.
    fit::judge(board, config, &placement)?;
    placed?;
    spinning("packing the bitstream", || workshop.run(packing))?;
    workshop.deliver()?;
    Ok((size, placement))
}
