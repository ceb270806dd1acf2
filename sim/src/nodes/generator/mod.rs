//! Clocks a machine of generators until its console has given its verdict.

use crate::faults::FaultHost;
use crate::nodes::console::Console;
use crate::{Error, FaultFigures, Observer, Running, Setup, Workload};
use ocube_engine::Engine;
use ocube_hw::{Machine, NodeKind};

/// Generators check their own traffic, so there is nothing for a run to measure.
#[derive(Debug)]
pub(crate) struct SelfTested;

impl Workload for SelfTested {
    fn start<'a>(&'a self, _setup: Setup<'a>) -> Result<Running<'a>, Error> {
        let needs = "`self_test` in place of `run`".into();
        Err(Error::Misfit { needs })
    }
}

/// What a machine of generators says of itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SelfTest {
    pub passed: bool,
    /// Until the console's last byte.
    pub cycles: u64,
    /// Its one line, without the line feed.
    pub console: String,
    /// Present if the machine has faults or spares.
    pub faults: Option<FaultFigures>,
    /// What ended the test before its console could.
    pub problem: Option<String>,
}

/// `engine` must be new, and made from the design of `machine`. The console's own watchdog ends a
/// test that is stuck.
pub fn self_test(
    machine: &Machine,
    engine: &mut dyn Engine,
    observer: &mut dyn Observer,
) -> Result<SelfTest, Error> {
    let console = Console::of(machine.design());
    let (NodeKind::Generator(_), Some(mut console)) = (&machine.network().node, console) else {
        let needs = "generator nodes".into();
        return Err(Error::Misfit { needs });
    };
    let (mut text, mut cycles) = (Vec::new(), 0);
    let (mut faults, mut ending) = (FaultHost::of(machine), None);
    while !console.is_finished(engine) && ending.is_none() {
        ending = faults.as_mut().and_then(|it| it.act(engine, cycles));
        text.extend(console.read_line(engine).unwrap_or_default());
        observer.observe(cycles, engine).map_err(Error::Observer)?;
        engine.clock()?;
        cycles += 1;
    }
    Ok(SelfTest {
        passed: !console.has_failed(engine) && ending.is_none(),
        faults: faults.map(|it| it.figures(engine, cycles)),
        problem: ending.map(|it| it.problem),
        cycles,
        console: String::from_utf8_lossy(&text).trim_end().into(),
    })
}
