//! Picks probes by glob.
//!
//! A name is an instance and a path within it. Globs are cut in two to match each half alone, so
//! that matching costs instances plus paths, and not their product.

use super::{CLOCK, Probe, TOP};
use globset::{Glob, GlobMatcher};
use ocube_netlist::{Design, KindId};
use std::collections::{BTreeSet, HashMap};

/// More than this make a file that no viewer opens in reasonable time.
pub const MAX_SIGNALS: usize = 250_000;

#[derive(Debug, thiserror::Error)]
pub enum SelectError {
    #[error("the probe `{glob}` is not a valid glob: {reason}")]
    Syntax { glob: String, reason: String },
    #[error("the probe `{glob}` matches no signal")]
    NoMatch {
        glob: String,
        near: Vec<String>,
        /// The first and last instance of each kind, in words.
        instances: String,
    },
    #[error("the waves would hold at least {0} signals, and the limit is {MAX_SIGNALS}")]
    TooMany(usize),
}

/// One probe in one instance. The order is that of the hierarchy.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variable {
    pub kind: usize,
    pub instance: u32,
    pub probe: usize,
}

/// The signals to record.
pub struct Selection {
    pub(super) probes: Vec<Probe>,
    pub(super) variables: BTreeSet<Variable>,
    /// The name and the number of the instances of each kind.
    kinds: Vec<(String, u32)>,
}

impl Selection {
    /// What any of `globs` names or, without any, the probes that are recorded by default.
    pub fn new(design: &Design, probes: Vec<Probe>, globs: &[String]) -> Result<Self, SelectError> {
        // A file declares each scope once, so its probes go where the first of them stands.
        let mut ranks = HashMap::new();
        let mut rank = |scope: &str| {
            let next = ranks.len();
            *ranks.entry(scope.to_owned()).or_insert(next)
        };
        let mut ranked: Vec<(Vec<_>, _)> = (probes.into_iter())
            .map(|probe| (probe.scope_paths().map(&mut rank).collect(), probe))
            .collect();
        ranked.sort_by(|a, b| a.0.cmp(&b.0));
        let kinds = design
            .kinds()
            .map(|(_, kind)| (kind.name.clone(), kind.count));
        let mut selection = Self {
            probes: ranked.into_iter().map(|(_, probe)| probe).collect(),
            variables: BTreeSet::new(),
            kinds: kinds.collect(),
        };
        if globs.is_empty() {
            selection.add(|_| true, |probe| probe.by_default)?;
        }
        for glob in globs {
            selection.add_glob(glob)?;
        }
        Ok(selection)
    }

    pub(super) fn instance_name(&self, kind: usize, instance: u32) -> String {
        format!("{}_{instance}", self.kinds[kind].0)
    }

    fn add_glob(&mut self, typed: &str) -> Result<(), SelectError> {
        // A name copied from a viewer starts with the top's.
        let glob = match typed.split_once('.') {
            Some((TOP, glob)) => glob,
            None if typed == TOP => "*",
            _ => typed,
        };
        let compile = |glob: &str| {
            matcher(glob).map_err(|error| SelectError::Syntax {
                glob: typed.into(),
                reason: error.kind().to_string(),
            })
        };
        let mut matched = compile(glob)?.is_match(CLOCK);
        for (instance, path) in halves(glob) {
            let (instance, path) = (compile(instance)?, compile(path)?);
            matched |= self.add(
                |name| instance.is_match(name),
                |probe| probe.paths().any(|name| path.is_match(name)),
            )?;
        }
        matched
            .then_some(())
            .ok_or_else(|| self.no_match(typed, glob))
    }

    /// Tells whether anything matched.
    fn add(
        &mut self,
        instance: impl Fn(&str) -> bool,
        probe: impl Fn(&Probe) -> bool,
    ) -> Result<bool, SelectError> {
        let within_limit = |signals| match signals {
            0..=MAX_SIGNALS => Ok(()),
            _ => Err(SelectError::TooMany(signals)),
        };
        let mut matched = false;
        for kind in 0..self.kinds.len() {
            let probes: Vec<_> = (0..self.probes.len())
                .filter(|&index| {
                    self.probes[index].kind == KindId(kind) && probe(&self.probes[index])
                })
                .collect();
            let instances: Vec<_> = (0..self.kinds[kind].1)
                .filter(|&index| !probes.is_empty() && instance(&self.instance_name(kind, index)))
                .collect();
            within_limit(probes.len() * instances.len())?;
            for instance in instances {
                matched = true;
                self.variables.extend(probes.iter().map(|&probe| Variable {
                    kind,
                    instance,
                    probe,
                }));
            }
            within_limit(self.variables.len())?;
        }
        Ok(matched)
    }

    fn no_match(&self, typed: &str, glob: &str) -> SelectError {
        let (first, rest) = glob.split_once('.').unwrap_or((glob, ""));
        let mut ranked = Vec::new();
        for (kind, (kind_name, count)) in self.kinds.iter().enumerate() {
            let exists = |glob: GlobMatcher| {
                (0..*count).any(|index| glob.is_match(self.instance_name(kind, index)))
            };
            let instance = match (matcher(first).is_ok_and(exists), stem_and_index(first)) {
                (true, _) => first.into(),
                (_, (stem, Some(index))) if strsim::jaro(stem, kind_name) > 0.8 => {
                    self.instance_name(kind, index.min(count - 1))
                }
                _ => format!("{kind_name}_*"),
            };
            let probes = self
                .probes
                .iter()
                .filter(|probe| probe.kind == KindId(kind));
            for path in probes.flat_map(Probe::paths).collect::<BTreeSet<_>>() {
                // The user may have left out the instance, or every scope.
                let name = path.rsplit('.').next().unwrap_or(path);
                let likeness = [(rest, path), (glob, path), (rest, name), (glob, name)].map(
                    |(typed, real)| {
                        strsim::normalized_damerau_levenshtein(&typed.to_lowercase(), real)
                    },
                );
                ranked.push((
                    likeness.into_iter().fold(0.0, f64::max),
                    format!("{instance}.{path}"),
                ));
            }
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let ranges = self.kinds.iter().map(|(name, count)| match count {
            1 => format!("{name}_0"),
            _ => format!("{name}_0 to {name}_{}", count - 1),
        });
        SelectError::NoMatch {
            glob: typed.into(),
            near: ranked.into_iter().take(5).map(|(_, name)| name).collect(),
            instances: ranges.collect::<Vec<_>>().join(", "),
        }
    }
}

fn matcher(glob: &str) -> Result<GlobMatcher, globset::Error> {
    Glob::new(glob).map(|glob| glob.compile_matcher())
}

/// Every way to cut `glob` into one for the instance and one for the path. The dot between them
/// is the first dot of the glob, or lies within a star before that.
fn halves(glob: &str) -> Vec<(&str, &str)> {
    let (mut halves, mut depth) = (Vec::new(), 0);
    for (at, character) in glob.char_indices() {
        match character {
            '{' | '[' => depth += 1,
            '}' | ']' => depth -= 1,
            '*' if depth == 0 => halves.push((&glob[..=at], &glob[at..])),
            '.' if depth == 0 => {
                halves.push((&glob[..at], &glob[at + 1..]));
                return halves;
            }
            _ => {}
        }
    }
    halves.push((glob, "*"));
    halves
}

/// Splits `node_12` into `node_` and 12.
fn stem_and_index(name: &str) -> (&str, Option<u32>) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem, name[stem.len()..].parse().ok())
}
