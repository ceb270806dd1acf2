//! A router as a machine's file names it.

use crate::routers::circuit;
use crate::routers::input_queued;
use crate::routers::output_queued::{self, OutputQueued};
use crate::{Network, Router, Switching};
use ocube_config::{Key, Result, Settings};
use std::sync::Arc;

/// A value of `network.router`.
///
/// Declare it as a `static`, since it refers to keys that are.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct RouterPart {
    pub name: &'static str,
    pub keys: &'static [&'static Key],
    #[doc(hidden)]
    pub settle: fn(&mut Settings) -> Result<()>,
    make: Make,
}

#[derive(Clone, Copy)]
enum Make {
    Router(fn(&Settings) -> Result<Arc<dyn Router>>),
    /// The parameters of the first two routers are fields of [`Network`], which a user may change.
    Fields(fn(&Settings, &mut Network)),
}

impl RouterPart {
    /// `make` reads `keys`, and refuses their values if they are out of range.
    pub const fn new(
        name: &'static str,
        keys: &'static [&'static Key],
        make: fn(&Settings) -> Result<Arc<dyn Router>>,
    ) -> Self {
        Self {
            name,
            keys,
            settle: |_| Ok(()),
            make: Make::Router(make),
        }
    }

    /// `settle` may [imply](Settings::imply) other keys, before any is read.
    pub const fn with_defaults(mut self, settle: fn(&mut Settings) -> Result<()>) -> Self {
        self.settle = settle;
        self
    }

    #[doc(hidden)]
    pub fn put_in(&self, network: &mut Network, settings: &Settings) -> Result<()> {
        match self.make {
            Make::Router(make) => network.router = Some(make(settings)?),
            Make::Fields(fill) => fill(settings, network),
        }
        Ok(())
    }
}

pub static OUTPUT_QUEUED: RouterPart = RouterPart {
    name: "output-queued",
    keys: output_queued::keys::KEYS,
    settle: output_queued::keys::settle,
    make: Make::Fields(|settings, network| {
        OutputQueued {
            switching: network.switching,
            packet_bits: network.packet_bits,
            queue: network.queue,
            input_buffer: network.input_buffer,
            queue_words: network.queue_words,
            ram_width: network.ram_width,
            source_queue: network.source_queue,
        } = output_queued::keys::read(settings, network.output_queued());
    }),
};

pub static CIRCUIT: RouterPart = RouterPart {
    name: "circuit",
    keys: circuit::keys::KEYS,
    settle: circuit::keys::settle,
    make: Make::Fields(|settings, network| {
        network.switching = Switching::Circuit;
        (network.priority, network.source_queue) = circuit::keys::read(settings);
    }),
};

pub static INPUT_QUEUED: RouterPart =
    RouterPart::new("input-queued", input_queued::keys::KEYS, |settings| {
        Ok(Arc::new(input_queued::keys::read(settings)?))
    })
    .with_defaults(input_queued::keys::settle);
