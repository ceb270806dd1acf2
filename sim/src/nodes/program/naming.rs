//! How messages name a core: as "node 3" if it is its node's only one, and otherwise as "core 3.1".

#[derive(Clone, Copy)]
pub(crate) struct Naming {
    /// Their number, if each has several cores.
    pub nodes: Option<u32>,
}

impl Naming {
    pub const NODES: Self = Self { nodes: None };

    pub fn noun(self) -> &'static str {
        if self.nodes.is_none() { "node" } else { "core" }
    }

    pub fn number(self, core: u32) -> String {
        match self.nodes {
            None => core.to_string(),
            Some(nodes) => format!("{}.{}", core % nodes, core / nodes),
        }
    }

    pub fn name(self, core: u32) -> String {
        format!("{} {}", self.noun(), self.number(core))
    }

    /// Names the first few of `cores`, each with what `describe` says of it. The second and later
    /// ones start lines of their own.
    pub fn list(self, cores: &[u32], describe: impl Fn(u32) -> String) -> String {
        const EXAMINED: usize = 1024;
        const MOST_LINES: usize = 16;
        const NAMED: usize = 8;
        let mut groups: Vec<(String, Vec<u32>)> = Vec::new();
        for &core in cores.iter().take(EXAMINED) {
            let predicate = describe(core);
            match groups.iter_mut().find(|it| it.0 == predicate) {
                Some(group) => group.1.push(core),
                None => groups.push((predicate, vec![core])),
            }
        }
        // Those that are unlike the rest are the likeliest to be at fault.
        if groups.len() > MOST_LINES {
            groups.sort_by_key(|it| it.1.len());
            groups.truncate(MOST_LINES);
        }
        let noun = self.noun();
        let line = |(predicate, cores): &(String, Vec<u32>)| {
            let named =
                Vec::from_iter(cores[1..].iter().take(NAMED).map(|&it| self.number(it))).join(", ");
            let others = match cores.len() - 1 {
                0 => String::new(),
                1 => format!("; likewise {noun} {named}"),
                2..=NAMED => format!("; likewise {noun}s {named}"),
                count => format!("; likewise {noun}s {named} and {} more", count - NAMED),
            };
            format!("{} {predicate}{others}", self.name(cores[0]))
        };
        let left = cores.len() - groups.iter().map(|it| it.1.len()).sum::<usize>();
        let more = (left > 0).then(|| format!("and {left} more"));
        Vec::from_iter(groups.iter().map(line).chain(more)).join("\n  ")
    }
}
