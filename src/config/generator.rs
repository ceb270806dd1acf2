//! What follows from generator nodes, which run their self-test and nothing else.

use super::keys;
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Result};
use ocube_hw::Generator;

/// Lets either of `node.kind` and `traffic.pattern` choose generators, if the other agrees.
pub fn settle(settings: &mut Settings) -> Result<()> {
    if settings.word(&keys::NODE_KIND) == "generator" {
        settings.imply(&keys::PATTERN, "self-test")?;
    }
    if settings.word(&keys::PATTERN) == "self-test" {
        settings.imply(&keys::NODE_KIND, "generator")?;
    }
    let (kind, pattern) = (
        settings.word(&keys::NODE_KIND),
        settings.word(&keys::PATTERN),
    );
    if (kind == "generator") == (pattern == "self-test") {
        return Ok(());
    }
    let title = format!("`node.kind: {kind}` does not go with `traffic.pattern: {pattern}`");
    Err(Diagnostic::bad_input(title)
        .at(
            settings.place(&keys::NODE_KIND),
            "the nodes are chosen here",
        )
        .at(settings.place(&keys::PATTERN), "and the traffic here")
        .help("`generator` goes only with `self-test`, and either implies the other"))
}

/// `None` for nodes of another kind.
pub fn generator(settings: &Settings) -> Option<Generator> {
    (settings.word(&keys::NODE_KIND) == "generator").then(|| {
        Generator::new(
            settings.count(&keys::GENERATOR_MESSAGES),
            settings.count(&keys::GENERATOR_WORDS),
        )
    })
}
