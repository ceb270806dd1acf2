//! The cluster as a machine's file names it.

use crate::assembly::{self, CORE, HUB};
use crate::fghc::{Interpreter, Run};
use crate::figures;
use crate::keys::{
    self, BLOCK_WORDS, BUS_RANGE, COLUMNS, CORES, INSTRUCTION_CACHE, MEMORY_LATENCY, WAYS,
};
use crate::monitor::BusMonitor;
use crate::shape::Shape;
use ocube_config::{one_of, quoted};
use ocube_hw::multicore::{Blueprint, Multicore, MulticoreKinds};
use ocube_hw::{Machine, Processor, Socket};
use ocube_sim::keys::{CLASSES, CLOCK, MEMORY};
use ocube_sim::{Error, Monitor, MonitoredCores, NodePart};
use std::ops::Range;
use std::sync::Arc;

/// `node.kind: cluster`.
pub static CLUSTER: NodePart = NodePart::with_cores(
    "cluster",
    &[
        &CORES,
        &MEMORY,
        &MEMORY_LATENCY,
        &COLUMNS,
        &WAYS,
        &BLOCK_WORDS,
        &INSTRUCTION_CACHE,
        &BUS_RANGE,
    ],
    |settings| {
        let shape = keys::shape(settings)?;
        Ok(Arc::new(Cluster {
            shape,
            interpreter: Interpreter::chosen(settings, shape)?,
            bus_range: settings.text(&BUS_RANGE).map(String::from),
        }))
    },
)
.with_defaults(|settings| {
    // As for a processor, so that the same programs run.
    settings.imply(&CLASSES, 2)?;
    settings.imply(&CLOCK, "25 MHz")
})
.with_figures(figures::ALL);

#[derive(Debug)]
struct Cluster {
    shape: Shape,
    interpreter: Option<Interpreter>,
    bus_range: Option<String>,
}

impl Multicore for Cluster {
    fn cores(&self) -> u32 {
        self.shape.cores
    }

    fn build(
        &self,
        socket: &mut Socket,
        processor: &Processor,
    ) -> Result<MulticoreKinds, ocube_hw::Error> {
        let blueprint = Blueprint::new(&socket.site(), processor, 4 * self.shape.block_words);
        assembly::build(socket, &blueprint, self.shape)
    }

    fn usual_signals(&self) -> &[(&str, &str)] {
        &[
            (HUB, "grant"),
            (HUB, "bus_command"),
            (HUB, "bus_address"),
            (HUB, "bus_has_data"),
            (HUB, "bus_data"),
            (HUB, "bus_is_shared"),
            (HUB, "bus_is_done"),
            (CORE, "hart.core.pc"),
            (CORE, "hart.core.instruction"),
            (CORE, "master_request"),
            (CORE, "master_holds"),
        ]
    }

    fn memory_bytes(&self) -> u64 {
        u64::from(self.shape.cores) * self.shape.cache_bytes()
    }
}

impl MonitoredCores for Cluster {
    fn monitor<'a>(&'a self, machine: &'a Machine) -> Result<Box<dyn Monitor + 'a>, Error> {
        let name = (self.bus_range.as_deref()).or(self.interpreter.as_ref().map(|_| "heap"));
        let range = name.map(|it| self.bytes_of(machine, it)).transpose()?;
        let bus = BusMonitor::new(machine, self.shape, range)?;
        Ok(match &self.interpreter {
            Some(interpreter) => Box::new(Run {
                interpreter,
                bus,
                counts: Vec::new(),
                warning: None,
            }),
            None => Box::new(bus),
        })
    }

    fn firmware(&self) -> Option<Processor> {
        Some(
            self.interpreter
                .as_ref()?
                .processor(4 * self.shape.memory_words),
        )
    }
}

impl Cluster {
    /// `text` is two hexadecimal addresses, or the name of a C variable or of a region of FGHC's memory.
    fn bytes_of(&self, machine: &Machine, text: &str) -> Result<Range<u32>, Error> {
        let address = |text: &str| u32::from_str_radix(text.trim().strip_prefix("0x")?, 16).ok();
        let memory = 4 * self.shape.memory_words;
        let found = match (text.split_once(".."), self.interpreter.as_ref().map(Interpreter::regions)) {
            (Some((start, end)), _) => match address(start).zip(address(end)) {
                None => Err("of hexadecimal addresses, like `0x1000..0x2000`".into()),
                Some((start, end)) if start >= end => Err("that ends after it starts".into()),
                Some((start, _)) if start >= memory => Err(format!("that starts in memory, below {memory:#x}")),
                Some((start, end)) => Ok(start..end),
            },
            (None, Some(regions)) => (regions.iter().find(|it| it.0 == text).map(|it| it.1.clone()))
                .ok_or_else(|| format!("that is {}, or two addresses", one_of(regions.iter().map(|it| it.0)))),
            (None, None) => (ocube_sim::variable(machine, text).filter(|it| !it.is_empty())).ok_or_else(|| {
                "that is two addresses, or a whole variable of the program which is neither local nor thread-local, and shares its name with no other".into()
            }),
        };
        found.map_err(|wanted: String| Error::Misfit {
            needs: format!("a `{}` {wanted}, not {}", BUS_RANGE.path, quoted(text)),
        })
    }
}
