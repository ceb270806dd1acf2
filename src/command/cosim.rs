//! `ocube cosim`: the lane engine against Verilator.

use super::terminal::{Reporter, spinning};
use super::{arguments, clocking};
use crate::record::Recording;
use crate::report::conclusion::conclude;
use crate::report::{json, readable, self_test};
use crate::{Config, Parts, failure};
use ocube_config::Result;
use ocube_config::text::Grouped;
use ocube_engine::{Cosim, EngineKind, Error};
use ocube_hw::Machine;
use serde_json::json;

pub fn cosim(parts: &Parts, arguments: &arguments::Cosim) -> Result<()> {
    let config = arguments.common.load(parts)?;
    let mut reporter = Reporter::start(arguments.common.json, &config.warnings);
    let machine = clocking::build_for(&[EngineKind::Lanes, EngineKind::Verilator], &config)?;
    let waves = Recording::prepare(&arguments.waves.wanted(), &config, &machine)?;
    // The power-on state is compared too, so even starting may find a mismatch.
    let ending = match spinning(clocking::STARTING, || {
        Cosim::start(machine.design(), arguments.verilog.as_deref())
    }) {
        Ok(mut engine) => account(&config, &machine, &mut engine, waves, &mut reporter)?
            .map(|account| (account, engine.comparisons())),
        Err(error) => Err(error),
    };
    match &ending {
        Ok((account, comparisons)) => {
            let mut body = account.json.clone();
            body["comparisons"] = json!(comparisons);
            let (text, count) = (&account.text, Grouped(*comparisons));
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
    ending.map_err(failure::explain)?.0.conclusion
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
    if config.is_self_test() {
        let ending = clocking::self_test(machine, engine, waves)?;
        reporter.warn(ending.warnings);
        return Ok(ending.result.map(|test| Account {
            json: self_test::to_json(config, &test),
            text: readable::self_test(config, &test),
            conclusion: self_test::conclude(config, &test),
        }));
    }
    let ending = clocking::run(config, machine, engine, waves.into(), false)?;
    reporter.warn(ending.warnings);
    Ok(ending.result.map(|report| Account {
        json: json::body(&report),
        text: readable::report(config, &report),
        conclusion: conclude(config, &report),
    }))
}
