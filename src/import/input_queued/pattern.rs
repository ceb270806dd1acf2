//! Where packets go. What the machine has no name for becomes a `map`.

use super::topology::Network;
use crate::import::parameters::Parameters;
use crate::import::syntax::{call, items, wholes};
use crate::import::{Assignments, MAX_NODES, load};
use ocube_config::{Diagnostic, Result, one_of};
use std::collections::BTreeSet;

const NAMES: &str = "uniform transpose bitcomp bitrev shuffle tornado neighbor randperm hotspot \
    background diagonal asymmetric taper64 bad_dragon badperm_yarc";

/// A hot spot is listed once for each unit of its weight.
const MAX_TOTAL_WEIGHT: u64 = 10_000;

struct Translation<'a> {
    booksim: &'a mut Parameters,
    machine: &'a mut Assignments,
    network: &'a Network,
    arguments: Vec<&'a str>,
}

pub fn translate(
    booksim: &mut Parameters,
    machine: &mut Assignments,
    network: &Network,
) -> Result<()> {
    let word = booksim.word("traffic");
    let (name, arguments) = call(&word);
    let arguments = if arguments.is_empty() {
        Vec::new()
    } else {
        items(arguments)
    };
    Translation {
        booksim,
        machine,
        network,
        arguments,
    }
    .pattern(name)
}

impl Translation<'_> {
    fn pattern(&mut self, name: &str) -> Result<()> {
        let nodes = self.network.nodes();
        match name {
            "uniform" => self.including_sender("uniform"),
            "transpose" => self.transpose()?,
            "bitcomp" | "bitrev" | "shuffle" if !nodes.is_power_of_two() => {
                return Err(self.needs("a number of nodes that is a power of two"));
            }
            "bitcomp" => self.named("bit-complement"),
            "bitrev" => self.named("bit-reverse"),
            "shuffle" => self.named("shuffle"),
            "tornado" => self.by_digits(name, |radix| radix.div_ceil(2) - 1)?,
            "neighbor" => self.by_digits(name, |_| 1)?,
            "randperm" => self.random_permutation(),
            "hotspot" => self.hotspot()?,
            "background" => self.background()?,
            "diagonal" => self.map(|node| node, [0, 0, 1 % nodes])?,
            "asymmetric" if nodes == 1 => return Err(self.needs("two nodes")),
            "asymmetric" => self.map(|node| node % (nodes / 2), [0, nodes / 2])?,
            "taper64" if nodes != 64 => return Err(self.needs("64 nodes")),
            "taper64" => {
                self.map(|node| node, [0, 1, 7, 8, 9, 55, 56, 57, 63])?;
                self.machine.set("traffic.map.share", 0.5);
            }
            "bad_dragon" => {
                let group = 2 * u64::from(self.argument(0, "k")?).pow(2);
                let group = u32::try_from(group).ok().filter(|&it| it <= nodes);
                let group = group.ok_or_else(|| self.needs("at least 2k² nodes"))?;
                self.map(|node| (node / group + 1) * group % nodes, 0..group)?;
            }
            "badperm_yarc" => {
                let side = self.radix()?;
                if side > nodes.isqrt() {
                    return Err(self.needs("at least (k × xr)² nodes"));
                }
                self.map(|node| node / side, (0..side).map(|row| row * side))?;
            }
            _ => return Err(self.booksim.refuse("traffic", one_of(NAMES.split(' ')))),
        }
        Ok(())
    }

    fn named(&mut self, ours: &str) {
        self.machine.set("traffic.pattern", ours);
    }

    fn including_sender(&mut self, ours: &str) {
        self.named(ours);
        self.machine.set("traffic.include_sender", true);
    }

    fn map(
        &mut self,
        base: impl Fn(u32) -> u32,
        offsets: impl IntoIterator<Item = u32>,
    ) -> Result<()> {
        let nodes = 0..self.network.nodes();
        let bases: Vec<_> = nodes.clone().map(base).collect();
        if let Some(beyond) = bases.iter().find(|it| !nodes.contains(it)) {
            return Err(self.needs(&format!("a node {beyond}")));
        }
        self.named("map");
        if !nodes.eq(bases.iter().copied()) {
            self.machine.set_list("traffic.map.bases", bases);
        }
        self.machine.set_list("traffic.map.offsets", offsets);
        Ok(())
    }

    fn needs(&self, what: &str) -> Diagnostic {
        (self.booksim).refuse("traffic", format!("another pattern: this needs {what}"))
    }

    /// `key` gives it if it is left out.
    fn argument(&mut self, index: usize, key: &'static str) -> Result<u32> {
        match self.arguments.get(index).map(|it| it.parse()) {
            None => self.booksim.whole(key, 1..=MAX_NODES),
            Some(Ok(whole @ 1..=MAX_NODES)) => Ok(whole),
            Some(_) => Err(self.needs(&format!("a `{key}` from 1 to {MAX_NODES}"))),
        }
    }

    /// That of an address's digits.
    fn radix(&mut self) -> Result<u32> {
        Ok(self
            .argument(0, "k")?
            .saturating_mul(self.argument(2, "xr")?))
    }

    fn transpose(&mut self) -> Result<()> {
        let (nodes, side) = (self.network.nodes(), self.network.nodes().isqrt());
        if side * side != nodes || !side.is_power_of_two() {
            return Err(self.needs("a number of nodes that is a power of four"));
        }
        match self.network.sides[..] {
            [columns, rows] if columns != rows => {
                self.map(|node| node / side + node % side * side, [0])?
            }
            _ => self.named("transpose"),
        }
        Ok(())
    }

    /// BookSim's digits need not be the network's axes.
    fn by_digits(&mut self, name: &str, step: fn(u32) -> u32) -> Result<()> {
        let (radix, digits) = (self.radix()?, self.argument(1, "n")?);
        if radix.checked_pow(digits).is_none_or(|it| it > MAX_NODES) {
            return Err(self.needs("at least (k × xr)ⁿ nodes"));
        }
        if self.network.sides == vec![radix; digits as usize] {
            self.named(name);
            return Ok(());
        }
        let weights = (0..digits.min(u32::BITS)).map(|digit| radix.pow(digit));
        let moved = |node: u32| {
            (weights.clone())
                .map(|it| (node / it + step(radix)) % radix * it)
                .sum()
        };
        self.map(moved, [0])
    }

    fn random_permutation(&mut self) {
        self.named("random-permutation");
        let seed = self.booksim.word("perm_seed");
        let seed = self
            .arguments
            .first()
            .map_or(&*seed, |it| it)
            .parse::<u64>();
        self.machine
            .set("traffic.permutation_seed", seed.unwrap_or(0));
        self.booksim
            .differs("traffic", "the same seed gives another permutation");
    }

    fn among(&mut self, spots: impl IntoIterator<Item = u32>) {
        self.including_sender("hotspot");
        self.machine.set_list("traffic.hotspot.nodes", spots);
        self.machine.set("traffic.hotspot.share", 1);
    }

    /// The first argument, as a list of nodes.
    fn listed_nodes(&self, name: &str) -> Result<Vec<u32>> {
        let nodes = self.network.nodes();
        let listed = self.arguments.first().and_then(|it| wholes(it));
        let expected =
            format!("like `{name}(0)` or `{name}({{{{0,1}}}})`, with nodes below {nodes}");
        (listed.filter(|listed| listed.iter().all(|&it| it < nodes)))
            .ok_or_else(|| self.booksim.refuse("traffic", expected))
    }

    fn background(&mut self) -> Result<()> {
        let excluded = BTreeSet::from_iter(self.listed_nodes("background")?);
        if excluded.len() == self.network.nodes() as usize {
            return Err(self.needs("a node that is not left out"));
        }
        self.among((0..self.network.nodes()).filter(|it| !excluded.contains(it)));
        Ok(())
    }

    fn hotspot(&mut self) -> Result<()> {
        if matches!(self.arguments[..], [] | ["-1"]) {
            self.booksim
                .differs("traffic", "the hot spot is node 0, where BookSim draws one");
            self.among([0]);
            return Ok(());
        }
        let spots = self.listed_nodes("hotspot")?;
        let rates = wholes(self.arguments.get(1).unwrap_or(&"1")).filter(|it| !it.contains(&0));
        let rates = rates.ok_or_else(|| self.needs("weights that are whole numbers above 0"))?;
        let weights: Vec<_> = load::weights(&rates, spots.len()).map(u64::from).collect();
        let total = weights.iter().sum::<u64>();
        let unit = total.div_ceil(MAX_TOTAL_WEIGHT.max(spots.len() as u64));
        if weights.iter().any(|it| !it.is_multiple_of(unit)) {
            self.booksim.differs(
                "traffic",
                format!("the weights are rounded up to multiples of {unit}"),
            );
        }
        let repeated =
            |(spot, weight): (u32, u64)| std::iter::repeat_n(spot, weight.div_ceil(unit) as usize);
        self.among(spots.into_iter().zip(weights).flat_map(repeated));
        Ok(())
    }
}
