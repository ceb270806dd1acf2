//! What a kind of node adds to a processor that runs programs: a coprocessor, or further cores.

use super::coprocessor::{Monitor, Monitored};
use crate::Error;
use ocube_config::{Result, Settings};
use ocube_hw::multicore::Multicore;
use ocube_hw::{Machine, Processor, Shared};
use std::sync::Arc;

/// Cores whose memory system a run can watch.
/// [`NodePart::with_cores`](crate::NodePart::with_cores) takes them.
pub trait MonitoredCores: Multicore {
    /// Begins one run.
    fn monitor<'a>(
        &'a self,
        machine: &'a Machine,
    ) -> std::result::Result<Box<dyn Monitor + 'a>, Error>;

    /// What the cores run in place of a user's ELF file, if their traffic brings a program of its own.
    fn firmware(&self) -> Option<Processor> {
        None
    }
}

/// Reads the keys of an attachment. The chosen node keeps it in the settings.
#[derive(Clone, Copy)]
pub enum Attach {
    Coprocessor(fn(&Settings) -> Result<Arc<dyn Monitored>>),
    Cores(fn(&Settings) -> Result<Arc<dyn MonitoredCores>>),
}

#[derive(Debug)]
pub(crate) enum Attachment {
    Coprocessor(Arc<dyn Monitored>),
    Cores(Arc<dyn MonitoredCores>),
}

impl Attachment {
    pub fn chosen(settings: &Settings) -> Result<Option<Self>> {
        let make = |attach: &Attach| match attach {
            Attach::Coprocessor(make) => make(settings).map(Self::Coprocessor),
            Attach::Cores(make) => make(settings).map(Self::Cores),
        };
        settings.kept().map(make).transpose()
    }

    /// At the end of memory.
    pub fn reserved_bytes(&self) -> u32 {
        match self {
            Self::Coprocessor(it) => it.reserved_bytes(),
            Self::Cores(_) => 0,
        }
    }

    pub fn cores(&self) -> u32 {
        match self {
            Self::Coprocessor(_) => 1,
            Self::Cores(it) => it.cores(),
        }
    }

    pub fn firmware(&self) -> Option<Processor> {
        match self {
            Self::Coprocessor(_) => None,
            Self::Cores(it) => it.firmware(),
        }
    }

    pub fn attach_to(self, processor: &mut Processor) {
        match self {
            Self::Coprocessor(it) => processor.coprocessor = Some(Shared(it)),
            Self::Cores(it) => processor.multicore = Some(Shared(it)),
        }
    }

    pub fn attendant<'a>(
        &'a self,
        machine: &'a Machine,
    ) -> std::result::Result<Attendant<'a>, Error> {
        let (monitor, in_flight) = match self {
            Self::Coprocessor(it) => (it.monitor(machine)?, Some(0)),
            Self::Cores(it) => (it.monitor(machine)?, None),
        };
        Ok(Attendant {
            monitor,
            in_flight,
            has_failed: false,
        })
    }
}

/// A monitor in the course of a run.
pub(crate) struct Attendant<'a> {
    pub monitor: Box<dyn Monitor + 'a>,
    /// The messages that coprocessors have yet to receive. The run does not wait for those to cores.
    pub in_flight: Option<u64>,
    pub has_failed: bool,
}
