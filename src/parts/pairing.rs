//! Which traffic goes with which node.

use super::Parts;
use ocube_config::{Diagnostic, Result, Settings, one_of};
use ocube_sim::built_in::{PORT, PROGRAM};
use ocube_sim::keys::{FILE, NODE_KIND, PATTERN};

impl Parts {
    /// Lets either of `node.kind` and `traffic.pattern` choose the other, by the first that suits it
    /// or its program.
    pub(super) fn pair_node_and_traffic(&self, settings: &mut Settings) -> Result<()> {
        let kind = settings.word(&NODE_KIND);
        let patterns = self.patterns_for(kind);
        if kind != PORT.name {
            let by_extension = settings.file(&FILE).and_then(|it| self.traffic_for(it));
            let suited = by_extension
                .map(|it| it.name)
                .filter(|it| patterns.contains(it));
            settings.imply(&PATTERN, suited.unwrap_or(patterns[0]))?;
        }
        let pattern = settings.word(&PATTERN);
        if patterns.contains(&pattern) {
            return Ok(());
        }
        let kind_that_suits = self.nodes_for(pattern)[0];
        if !settings.is_users(&NODE_KIND) && kind_that_suits != PORT.name {
            return settings.imply(&NODE_KIND, kind_that_suits);
        }
        let (label, pattern_that_suits) = match kind == PORT.name {
            true => (format!("a port does not run `{pattern}`"), "uniform"),
            false => (
                format!("these run only {}", one_of(patterns.clone())),
                patterns[0],
            ),
        };
        let mut cures = [
            format!("`node.kind: {kind_that_suits}`"),
            format!("`traffic.pattern: {pattern_that_suits}`"),
        ];
        if kind_that_suits == PORT.name {
            cures.reverse();
        }
        let title = format!("`node.kind: {kind}` does not go with `traffic.pattern: {pattern}`");
        Err(Diagnostic::bad_input(title)
            .at(settings.place(&NODE_KIND), label)
            .at(settings.place(&PATTERN), "the traffic is chosen here")
            .help(format!("set {}", cures.join(", or "))))
    }

    /// Refuses a node that nothing runs on, and traffic that names no node or an unknown one.
    pub(super) fn require_drivers(&self) -> Result<()> {
        let is_known = |name: &&str| self.nodes.iter().any(|node| node.name == *name);
        let stray =
            (self.traffic.iter()).find(|it| it.nodes.is_empty() || !it.nodes.iter().all(is_known));
        if let Some(traffic) = stray {
            let title = format!(
                "the traffic `{}` runs on a node that is not among the parts: `{}`",
                traffic.name,
                traffic.nodes.iter().find(|it| !is_known(it)).unwrap_or(&"")
            );
            return Err(Diagnostic::bad_input(title).help("add the node with `Parts::with`"));
        }
        match (self.nodes.iter()).find(|node| self.patterns_for(node.name).is_empty()) {
            Some(node) => Err(Diagnostic::bad_input(format!(
                "no traffic runs on the node `{}`",
                node.name
            ))
            .help("add a `TrafficPart` that names it with `on`")),
            None => Ok(()),
        }
    }

    pub(super) fn nodes_for(&self, pattern: &str) -> &'static [&'static str] {
        let traffic = self.traffic.iter().find(|it| it.name == pattern);
        traffic.map_or(&[], |it| it.nodes)
    }

    fn patterns_for(&self, kind: &str) -> Vec<&'static str> {
        let runs_programs = self.extends_processor(kind);
        let suited = (self.traffic.iter())
            .filter(|it| it.nodes.contains(&kind) || (runs_programs && it.name == PROGRAM.name));
        suited.map(|it| it.name).collect()
    }
}
