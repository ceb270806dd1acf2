//! A kind of node as a machine's file names it.

use crate::nodes::program::attachment::Attach;
use crate::{Experiment, Figure};
use ocube_config::{Key, Result, Settings};
use ocube_hw::{NodeKind, Plan};

/// The name of a header for C programs, and its text.
pub type CHeader = (&'static str, &'static str);

/// Gives the plan again, with nodes whose memories hold the experiment.
type Install = fn(&Settings, &Plan, &Experiment) -> Result<Plan>;

/// A value of `node.kind`. The traffic that [runs on it](super::TrafficPart::on) is its driver.
///
/// Declare it as a `static`, since it refers to keys that are.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct NodePart {
    pub name: &'static str,
    pub keys: &'static [&'static Key],
    pub figures: &'static [Figure],
    #[doc(hidden)]
    pub settle: fn(&mut Settings) -> Result<()>,
    #[doc(hidden)]
    pub make: fn(&Settings) -> Result<NodeKind>,
    #[doc(hidden)]
    pub install: Option<Install>,
    #[doc(hidden)]
    pub attach: Option<Attach>,
    #[doc(hidden)]
    pub c_headers: &'static [CHeader],
    /// It has a console, and needs no host.
    #[doc(hidden)]
    pub fits_boards: bool,
    /// The host sends and receives for it, so its traffic goes on when other nodes die.
    #[doc(hidden)]
    pub has_passive_ports: bool,
    /// What `ocube gen` says about it, as a line.
    #[doc(hidden)]
    pub verilog_note: &'static str,
}

impl NodePart {
    /// `make` reads `keys`, and refuses their values if they are out of range.
    pub const fn new(
        name: &'static str,
        keys: &'static [&'static Key],
        make: fn(&Settings) -> Result<NodeKind>,
    ) -> Self {
        Self {
            name,
            keys,
            figures: &[],
            settle: |_| Ok(()),
            make,
            install: None,
            attach: None,
            c_headers: &[],
            fits_boards: false,
            has_passive_ports: false,
            verilog_note: "",
        }
    }

    /// Lets C programs include these, whether `ocube run` or `ocube cc` compiles them.
    pub const fn with_c_headers(mut self, headers: &'static [CHeader]) -> Self {
        self.c_headers = headers;
        self
    }

    /// Says that it has a [console](ocube_hw::Socket::add_console) and needs no host, so that `--board` takes it.
    pub const fn for_boards(mut self) -> Self {
        self.fits_boards = true;
        self
    }

    /// `settle` may [imply](Settings::imply) other keys, before any is read.
    pub const fn with_defaults(mut self, settle: fn(&mut Settings) -> Result<()>) -> Self {
        self.settle = settle;
        self
    }

    /// Declares what its drivers put in [`Report::figures`](crate::Report::figures).
    pub const fn with_figures(mut self, figures: &'static [Figure]) -> Self {
        self.figures = figures;
        self
    }
}
