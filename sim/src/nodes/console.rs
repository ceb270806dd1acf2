//! Reads the console's ports, a byte a cycle.

use ocube_engine::Engine;
use ocube_netlist::{Design, SignalId};

pub(crate) struct Console {
    data: SignalId,
    valid: SignalId,
    ready: SignalId,
    finished: SignalId,
    failed: SignalId,
    line: Vec<u8>,
    /// It gave a byte in the last cycle.
    pub is_talking: bool,
}

impl Console {
    pub fn of(design: &Design) -> Option<Self> {
        let (kind, _) = design.kinds().find(|(_, kind)| kind.name == "console")?;
        Some(Self {
            data: design.signal(kind, "data")?,
            valid: design.signal(kind, "valid")?,
            ready: design.signal(kind, "ready")?,
            finished: design.signal(kind, "finished")?,
            failed: design.signal(kind, "failed")?,
            line: Vec::new(),
            is_talking: false,
        })
    }

    /// Call this in every cycle. It gives a line as its line feed comes.
    pub fn read_line(&mut self, engine: &mut dyn Engine) -> Option<Vec<u8>> {
        engine.drive(self.ready, 0, 1);
        self.is_talking = engine.read(self.valid, 0) == 1;
        if self.is_talking {
            self.line.push(engine.read(self.data, 0) as u8);
        }
        (self.line.ends_with(b"\n")).then(|| std::mem::take(&mut self.line))
    }

    pub fn wakers(&self) -> [SignalId; 2] {
        [self.valid, self.finished]
    }

    pub fn has_failed(&self, engine: &dyn Engine) -> bool {
        engine.read(self.failed, 0) == 1
    }

    pub fn is_finished(&self, engine: &dyn Engine) -> bool {
        engine.read(self.finished, 0) == 1
    }
}
