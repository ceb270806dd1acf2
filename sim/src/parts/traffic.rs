//! Traffic as a machine's file names it.

use crate::Figure;
use crate::{Report, Traffic};
use ocube_config::{Diagnostic, Key, Result, Settings};
use ocube_hw::Plan;

/// A value of `traffic.pattern`: a source of messages, or the driver of a kind of node.
///
/// Declare it as a `static`, since it refers to keys that are.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct TrafficPart {
    pub name: &'static str,
    pub keys: &'static [&'static Key],
    /// The kinds of node that it runs on. The first is chosen if the user names none.
    pub nodes: &'static [&'static str],
    pub figures: &'static [Figure],
    #[doc(hidden)]
    pub settle: fn(&mut Settings) -> Result<()>,
    #[doc(hidden)]
    pub make: fn(&mut Settings, &Plan, f64) -> Result<Traffic>,
    #[doc(hidden)]
    pub warning: fn(&Settings) -> Option<Diagnostic>,
    /// It takes the machine of a file, whatever traffic that was written for.
    #[doc(hidden)]
    pub borrows_file: bool,
    /// That of the programs which `ocube run` gives to it.
    #[doc(hidden)]
    pub extension: Option<&'static str>,
    /// The nodes test the network by themselves, and give a verdict in place of a report.
    #[doc(hidden)]
    pub is_self_test: bool,
    /// What a report's heading adds to its name.
    #[doc(hidden)]
    pub heading: fn(&Settings) -> String,
    /// Its own sections of the readable report, as lines.
    #[doc(hidden)]
    pub sections: fn(&Settings, &Report) -> Vec<Vec<String>>,
    /// What follows the finding that the network is saturated.
    #[doc(hidden)]
    pub when_saturated: fn(Finished) -> Vec<String>,
    /// The help for a run that has misbehaved.
    #[doc(hidden)]
    pub cure: fn(Finished) -> Option<String>,
}

/// A run that is to be explained.
#[derive(Clone, Copy)]
pub struct Finished<'a> {
    pub settings: &'a Settings,
    pub plan: &'a Plan,
    pub traffic: &'a Traffic,
    pub report: &'a Report,
}

impl TrafficPart {
    /// `make` reads `keys`, and refuses values that do not suit the network. Its last argument is the
    /// clock in hertz.
    pub const fn new(
        name: &'static str,
        keys: &'static [&'static Key],
        make: fn(&mut Settings, &Plan, f64) -> Result<Traffic>,
    ) -> Self {
        Self {
            name,
            keys,
            nodes: &["port"],
            figures: &[],
            settle: |_| Ok(()),
            make,
            warning: |_| None,
            borrows_file: false,
            extension: None,
            is_self_test: false,
            heading: |_| String::new(),
            sections: |_, _| Vec::new(),
            when_saturated: |_| Vec::new(),
            cure: |_| None,
        }
    }

    /// Makes it the driver of these kinds of node, in place of traffic for bare ports.
    pub const fn on(mut self, nodes: &'static [&'static str]) -> Self {
        self.nodes = nodes;
        self
    }

    /// Makes `ocube run` and `gen --program` choose it for files with this extension, which they put
    /// in [`FILE`](crate::keys::FILE). Its keys must include that.
    pub const fn for_programs(mut self, extension: &'static str) -> Self {
        (self.extension, self.borrows_file) = (Some(extension), true);
        self
    }

    /// `settle` may [imply](Settings::imply) other keys, before any is read.
    pub const fn with_defaults(mut self, settle: fn(&mut Settings) -> Result<()>) -> Self {
        self.settle = settle;
        self
    }

    /// Declares what it puts in [`Report::figures`].
    pub const fn with_figures(mut self, figures: &'static [Figure]) -> Self {
        self.figures = figures;
        self
    }
}
