//! `ocube cosim`: the lane engine against Verilator.

use crate::arguments;
use crate::diagnostic::Result;
use crate::output::stdout;
use crate::waves::Recording;
use crate::{memory, readable, run};
use indicatif::HumanCount;
use ocube_engine::{Cosim, EngineKind, Error};
use serde_json::json;

pub fn cosim(arguments: &arguments::Cosim) -> Result<()> {
    let config = arguments.common.load()?;
    let machine = memory::build_for(&[EngineKind::Lanes, EngineKind::Verilator], &config)?;
    let waves = Recording::prepare(&arguments.waves, &config, &machine)?;
    // The power-on state is compared too, so even starting may find a mismatch.
    let ending = match run::start(|| Cosim::start(machine.design(), arguments.verilog.as_deref())) {
        Ok(mut engine) => run::run(&config, &machine, &mut engine, waves, None)?
            .map(|report| (report, engine.comparisons())),
        Err(error) => Err(error),
    };
    match (&ending, arguments.common.json) {
        (Ok((report, comparisons)), true) => {
            let mut body = run::to_json(report);
            body["comparisons"] = json!(comparisons);
            stdout::report(&config, &body)?;
        }
        (Ok((report, comparisons)), false) => stdout::text(&format!(
            "{}\nNo difference between lanes and Verilator in {} comparisons\n",
            readable::report(&config, report),
            HumanCount(*comparisons),
        ))?,
        (
            Err(Error::Mismatch {
                cycle,
                signal,
                lanes,
                verilator,
            }),
            true,
        ) => {
            let mismatch =
                json!({"cycle": cycle, "signal": signal, "lanes": lanes, "verilator": verilator});
            stdout::report(
                &config,
                &json!({"outcome": "mismatch", "mismatch": mismatch}),
            )?;
        }
        (Err(_), _) => {}
    }
    let (report, _) = ending.map_err(run::explain)?;
    run::conclude(&config, &report)
}
