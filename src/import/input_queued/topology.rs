//! The topologies, with BookSim's numbering of terminals and the latencies of its links.

use super::anynet::Listing;
use crate::import::parameters::Parameters;
use crate::import::{Assignments, MAX_NODES};
use ocube_config::{Result, one_of};
use std::path::Path;

/// BookSim has these built in.
const DRAGONFLY_LOCAL_CYCLES: u32 = 10;
const DRAGONFLY_GLOBAL_CYCLES: u32 = 100;

/// Its routers then have 31 ports.
const LARGEST_DRAGONFLY: u32 = 8;
const MAX_CONCENTRATION: u32 = 31;

/// Gives the terminals along each axis, as the machine's patterns see them.
type Translation = fn(&mut Parameters, &mut Assignments, &Path) -> Result<Vec<u32>>;

const TOPOLOGIES: &[(&str, Translation)] = &[
    ("mesh", |booksim, machine, _| grid("mesh", booksim, machine)),
    ("torus", |booksim, machine, _| torus(booksim, machine)),
    ("cmesh", |booksim, machine, _| cmesh(booksim, machine)),
    ("flatfly", |booksim, machine, _| flatfly(booksim, machine)),
    ("fattree", |booksim, machine, _| {
        staged(["fat-tree", "network.branching"], booksim, machine)
    }),
    ("qtree", |booksim, machine, _| {
        staged(["tree", "network.branching"], booksim, machine)
    }),
    ("tree4", |booksim, machine, _| tree4(booksim, machine)),
    ("fly", |booksim, machine, _| {
        staged(["fly", "network.radix"], booksim, machine)
    }),
    ("dragonflynew", |booksim, machine, _| {
        dragonfly(booksim, machine)
    }),
    ("anynet", |booksim, machine, file| {
        Ok(Listing::read(booksim, file)?.translate(machine))
    }),
];

pub struct Network {
    /// BookSim's.
    pub name: &'static str,
    /// The terminals along each axis. A network without axes has one.
    pub sides: Vec<u32>,
}

impl Network {
    pub fn nodes(&self) -> u32 {
        self.sides.iter().product()
    }
}

pub fn translate(
    booksim: &mut Parameters,
    machine: &mut Assignments,
    file: &Path,
) -> Result<Network> {
    let word = booksim.word("topology");
    let Some(&(name, translate)) = TOPOLOGIES.iter().find(|(name, _)| *name == word) else {
        return Err(booksim.refuse("topology", one_of(TOPOLOGIES.iter().map(|it| it.0))));
    };
    let sides = translate(booksim, machine, file)?;
    let network = Network { name, sides };
    machine.set("network.nodes", network.nodes());
    Ok(network)
}

/// `n` sides of `k`, for routers with `each` terminals.
fn sides(booksim: &mut Parameters, each: u32) -> Result<Vec<u32>> {
    let k = booksim.whole("k", 2..=MAX_NODES / each)?;
    let n = booksim.whole("n", 1..=(MAX_NODES / each).ilog(k))?;
    Ok(vec![k; n as usize])
}

fn grid(ours: &str, booksim: &mut Parameters, machine: &mut Assignments) -> Result<Vec<u32>> {
    let sides = sides(booksim, 1)?;
    machine.set("network.topology", ours);
    machine.set_list("network.shape", sides.clone());
    Ok(sides)
}

/// It is folded, so that each link spans two routers.
fn torus(booksim: &mut Parameters, machine: &mut Assignments) -> Result<Vec<u32>> {
    if booksim.flag("use_noc_latency")? {
        machine.set_cycles("network.link_latency", 2);
    }
    let sides = grid("torus", booksim, machine)?;
    if sides[0] == 2 {
        booksim.differs(
            "k",
            "one link joins the two routers of a ring, and in BookSim two",
        );
    }
    Ok(sides)
}

/// The terminals of a router: in all, and along the first two axes.
fn tile(booksim: &mut Parameters) -> Result<(u32, [u32; 2])> {
    let mut count = |key| booksim.whole(key, 1..=MAX_CONCENTRATION);
    Ok((count("c")?, [count("xr")?, count("yr")?]))
}

fn tiled(machine: &mut Assignments, mut sides: Vec<u32>, [xr, yr]: [u32; 2]) -> Vec<u32> {
    sides.resize(sides.len().max(2), 1);
    let mut tile = vec![xr, yr];
    tile.resize(sides.len(), 1);
    machine.set_list("network.shape", sides.clone());
    machine.set_list("network.tile", tile.clone());
    sides
        .iter()
        .zip(tile)
        .map(|(side, tile)| side * tile)
        .collect()
}

fn cmesh(booksim: &mut Parameters, machine: &mut Assignments) -> Result<Vec<u32>> {
    let (each, [xr, yr]) = tile(booksim)?;
    if xr != yr || each != xr * yr {
        return Err(booksim.refuse("c", "`xr` times `yr` on a `cmesh`, and those two equal"));
    }
    let sides = sides(booksim, each)?;
    if sides.len() != 2 {
        return Err(booksim.refuse("n", "2 on a `cmesh`"));
    }
    machine.set("network.topology", "mesh");
    if booksim.flag("use_noc_latency")? {
        machine.set_cycles("network.link_latency", xr);
    }
    Ok(tiled(machine, sides, [xr, yr]))
}

/// BookSim lays the routers out in rows of `x`, which gives the terminals their numbers and the links
/// their lengths.
fn flatfly(booksim: &mut Parameters, machine: &mut Assignments) -> Result<Vec<u32>> {
    let (each, [xr, yr]) = tile(booksim)?;
    let sides = sides(booksim, each)?;
    let has_rows_of_k = booksim.whole("x", 1..=u32::MAX)? == sides[0];
    machine.set("network.topology", "flattened-butterfly");
    if booksim.flag("use_noc_latency")? {
        machine.set_cycles("network.span_latency", xr);
        if !has_rows_of_k || sides.len() > 2 || xr != yr || xr > 3 {
            let how = "a link takes `xr` cycles for each step in its coordinate, and a terminal's link one";
            booksim.differs("use_noc_latency", how);
        }
    }
    if each > 1 && each == xr * yr && has_rows_of_k {
        return Ok(tiled(machine, sides, [xr, yr]));
    }
    machine.set_list("network.shape", sides.clone());
    if each == 1 {
        return Ok(sides);
    }
    let how = "a router's terminals have consecutive numbers, since `x` is not `k` or `c` is not `xr` times `yr`";
    booksim.differs("c", how);
    machine.set("network.concentration", each);
    Ok(vec![each * sides.iter().product::<u32>()])
}

/// `n` stages or levels of routers, whose `key` is `k`.
fn staged(
    [ours, key]: [&str; 2],
    booksim: &mut Parameters,
    machine: &mut Assignments,
) -> Result<Vec<u32>> {
    let sides = sides(booksim, 1)?;
    machine.set("network.topology", ours);
    machine.set(key, sides[0]);
    Ok(vec![sides.iter().product()])
}

/// Each four of its 16 leaves share two of 8 middle routers, and those all share 4 roots.
fn tree4(booksim: &mut Parameters, machine: &mut Assignments) -> Result<Vec<u32>> {
    for (key, only) in [("k", "4"), ("n", "3")] {
        if booksim.word(key) != only {
            return Err(booksim.refuse(key, format!("{only} on a `tree4`")));
        }
    }
    let mut listing = Listing::default();
    listing.homes.extend((0..64).map(|node| (node, node / 4)));
    for middle in 0..8 {
        let leaves = middle / 2 * 4..middle / 2 * 4 + 4;
        (leaves.chain(24..28)).for_each(|other| listing.link(16 + middle, other, 1));
    }
    Ok(listing.translate(machine))
}

fn dragonfly(booksim: &mut Parameters, machine: &mut Assignments) -> Result<Vec<u32>> {
    let k = booksim.whole("k", 1..=LARGEST_DRAGONFLY)?;
    if booksim.word("n") != "1" {
        return Err(booksim.refuse("n", "1 on a `dragonflynew`"));
    }
    machine.set("network.topology", "dragonfly");
    machine.set("network.concentration", k);
    machine.set("network.group_size", 2 * k);
    machine.set("network.global_links", k);
    machine.set_cycles("network.link_latency", DRAGONFLY_LOCAL_CYCLES);
    machine.set_cycles("network.global_latency", DRAGONFLY_GLOBAL_CYCLES);
    let in_group = 2 * k * k;
    Ok(vec![in_group * (in_group + 1)])
}
