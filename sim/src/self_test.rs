//! Clocks a machine of generators until its console has given its verdict.

use crate::{Error, Observer};
use ocube_engine::Engine;
use ocube_hw::{Machine, NodeKind};

/// What a machine of generators says of itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SelfTest {
    pub passed: bool,
    /// Until the console's last byte.
    pub cycles: u64,
    /// Its one line, without the line feed.
    pub console: String,
}

/// `engine` must be new, and made from the design of `machine`. The console's own watchdog ends a
/// test that is stuck.
pub fn self_test(
    machine: &Machine,
    engine: &mut dyn Engine,
    observer: &mut dyn Observer,
) -> Result<SelfTest, Error> {
    let design = machine.design();
    let console = design.kinds().find(|(_, kind)| kind.name == "console");
    let (NodeKind::Generator(_), Some((console, _))) = (&machine.network().node, console) else {
        let needs = "generator nodes".into();
        return Err(Error::Misfit { needs });
    };
    let [data, valid, ready, finished, failed] = ["data", "valid", "ready", "finished", "failed"]
        .map(|port| design.signal(console, port).expect("a console has it"));
    engine.drive(ready, 0, 1);
    let (mut line, mut cycles) = (String::new(), 0);
    while engine.read(finished, 0) == 0 {
        observer.observe(cycles, engine).map_err(Error::Observer)?;
        if engine.read(valid, 0) == 1 {
            line.push(char::from(engine.read(data, 0) as u8));
        }
        engine.clock()?;
        cycles += 1;
    }
    Ok(SelfTest {
        passed: engine.read(failed, 0) == 0,
        cycles,
        console: line.trim_end().into(),
    })
}
