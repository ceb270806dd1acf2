//! `ocube cosim`: the lane engine against Verilator.

use crate::arguments;
use crate::config::Config;
use crate::diagnostic::Result;
use crate::output::Reporter;
use crate::waves::Recording;
use crate::{memory, readable, run, self_test};
use indicatif::HumanCount;
use ocube_engine::{Cosim, EngineKind, Error};
use ocube_hw::Machine;
use ocube_sim::Traffic;
use serde_json::json;

pub fn cosim(arguments: &arguments::Cosim) -> Result<()> {
    let config = arguments.common.load()?;
    let mut reporter = Reporter::start(arguments.common.json, &config.warnings);
    let machine = memory::build_for(&[EngineKind::Lanes, EngineKind::Verilator], &config)?;
    let waves = Recording::prepare(&arguments.waves, &config, &machine)?;
    // The power-on state is compared too, so even starting may find a mismatch.
    let ending = match run::start(|| Cosim::start(machine.design(), arguments.verilog.as_deref())) {
        Ok(mut engine) => account(&config, &machine, &mut engine, waves, &mut reporter)?
            .map(|account| (account, engine.comparisons())),
        Err(error) => Err(error),
    };
    match &ending {
        Ok((account, comparisons)) => {
            let mut body = account.json.clone();
            body["comparisons"] = json!(comparisons);
            let (text, count) = (&account.text, HumanCount(*comparisons));
            reporter.report(&config, body, || {
                format!(
                    "{text}\nNo difference between lanes and Verilator in {count} comparisons\n"
                )
            })?;
        }
        Err(Error::Mismatch {
            cycle,
            signal,
            lanes,
            verilator,
        }) => {
            let mismatch =
                json!({"cycle": cycle, "signal": signal, "lanes": lanes, "verilator": verilator});
            let body = json!({"outcome": "mismatch", "mismatch": mismatch});
            reporter.report(&config, body, String::new)?;
        }
        Err(_) => {}
    }
    ending.map_err(run::explain)?.0.conclusion
}

/// What `sim` would say of the run.
struct Account {
    json: serde_json::Value,
    text: String,
    conclusion: Result<()>,
}

fn account(
    config: &Config,
    machine: &Machine,
    engine: &mut Cosim,
    waves: Option<Recording>,
    reporter: &mut Reporter,
) -> Result<std::result::Result<Account, Error>> {
    if config.experiment.traffic == Traffic::Generated {
        let ending = run::self_test(machine, engine, waves)?;
        reporter.warn(ending.warnings);
        return Ok(ending.result.map(|test| Account {
            json: self_test::to_json(config, &test),
            text: readable::self_test(config, &test),
            conclusion: self_test::conclude(config, &test),
        }));
    }
    let ending = run::run(config, machine, engine, waves.into(), false)?;
    reporter.warn(ending.warnings);
    Ok(ending.result.map(|report| Account {
        json: run::to_json(&report),
        text: readable::report(config, &report),
        conclusion: run::conclude(config, &report),
    }))
}
