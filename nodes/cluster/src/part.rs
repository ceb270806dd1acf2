//! The cluster as a machine's file names it.

use crate::assembly::{self, CORE, HUB};
use crate::figures;
use crate::keys::{
    self, BLOCK_WORDS, BUS_RANGE, COLUMNS, CORES, INSTRUCTION_CACHE, MEMORY_LATENCY, WAYS,
};
use crate::monitor::BusMonitor;
use crate::shape::Shape;
use ocube_config::quoted;
use ocube_hw::multicore::{Blueprint, Multicore, MulticoreKinds};
use ocube_hw::{Machine, Socket};
use ocube_sim::keys::MEMORY;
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
        Ok(Arc::new(Cluster {
            shape: keys::shape(settings)?,
            bus_range: settings.text(&BUS_RANGE).map(String::from),
        }))
    },
)
.with_figures(figures::ALL);

#[derive(Debug)]
struct Cluster {
    shape: Shape,
    bus_range: Option<String>,
}

impl Multicore for Cluster {
    fn cores(&self) -> u32 {
        self.shape.cores
    }

    fn block_bytes(&self) -> u32 {
        4 * self.shape.block_words
    }

    fn build(
        &self,
        socket: &mut Socket,
        blueprint: &Blueprint,
    ) -> Result<MulticoreKinds, ocube_hw::Error> {
        assembly::build(socket, blueprint, self.shape)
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
        let range = (self
            .bus_range
            .as_deref()
            .map(|text| bytes_of(machine, text)))
        .transpose()?;
        Ok(Box::new(BusMonitor::new(machine, self.shape, range)?))
    }
}

/// `text` is a variable's name, or two hexadecimal addresses.
fn bytes_of(machine: &Machine, text: &str) -> Result<Range<u32>, Error> {
    let address = |text: &str| u32::from_str_radix(text.trim().strip_prefix("0x")?, 16).ok();
    let range = match text.split_once("..") {
        Some((start, end)) => address(start)
            .zip(address(end))
            .map(|(start, end)| start..end),
        None => ocube_sim::variable(machine, text),
    };
    range.filter(|it| !it.is_empty()).ok_or_else(|| Error::Misfit {
        needs: format!(
            "a `{}` that is one of the program's global variables or is like `0x1000..0x2000`, not {}",
            BUS_RANGE.path,
            quoted(text)
        ),
    })
}
