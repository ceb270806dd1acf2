//! The topology, the routing and the routers.

use crate::import::parameters::Parameters;
use crate::import::{Assignments, MAX_NODES};
use ocube_config::{Result, one_of};

const MAX_RADIX: u32 = 16;
const MAX_VIRTUAL_CHANNELS: u32 = 8;
const MAX_QUEUE_WORDS: u32 = 2_048;

/// Each of BookSim's topologies that has a counterpart, with its routing functions and ours.
const TOPOLOGIES: &[(&str, &[(&str, &str)])] = &[
    (
        "mesh",
        &[
            ("dor", "ordered"),
            ("dim_order", "ordered"),
            ("dim_order_ni", "ordered"),
            ("dim_order_pni", "ordered"),
            ("min_adapt", "escape"),
        ],
    ),
    (
        "torus",
        &[
            ("dim_order", "ordered"),
            ("dim_order_ni", "ordered"),
            ("dim_order_bal", "ordered"),
            ("min_adapt", "escape"),
        ],
    ),
    ("fly", &[("dest_tag", "ordered")]),
    ("qtree", &[("nca", "ordered")]),
];

#[derive(Clone, Copy)]
pub struct Shape {
    /// The machine's word for it.
    pub topology: &'static str,
    pub k: u32,
    pub n: u32,
    pub is_ordered: bool,
}

impl Shape {
    pub fn nodes(self) -> u32 {
        self.k.pow(self.n)
    }

    /// Whether the machine has an axis for each of BookSim's `n` digits.
    pub fn has_same_axes(self) -> bool {
        matches!(self.topology, "mesh" | "torus") || self.n == 1
    }
}

pub fn translate(booksim: &mut Parameters, machine: &mut Assignments) -> Result<Shape> {
    let topology = booksim.word("topology");
    let Some(&(topology, routings)) = TOPOLOGIES.iter().find(|(name, _)| *name == topology) else {
        let refusal = booksim.refuse("topology", one_of(TOPOLOGIES.iter().map(|it| it.0)));
        return Err(refusal.help(
            "a machine can also be a `cube`, `tree`, `ring` or any `graph` with a node on each router",
        ));
    };
    let (ours, k, n) = shape(topology, booksim, machine)?;
    let function = booksim.word("routing_function");
    let Some((_, routing)) = routings.iter().find(|(name, _)| *name == function) else {
        let names = one_of(routings.iter().map(|it| it.0));
        return Err(booksim.refuse("routing_function", format!("{names} on a `{topology}`")));
    };
    machine.set("network.routing", routing);
    routers(booksim, machine)?;
    Ok(Shape {
        topology: ours,
        k,
        n,
        is_ordered: *routing == "ordered",
    })
}

/// The machine's topology, with `k` and `n`.
fn shape(
    topology: &'static str,
    booksim: &mut Parameters,
    machine: &mut Assignments,
) -> Result<(&'static str, u32, u32)> {
    let longest_side = match topology {
        "fly" | "qtree" => MAX_RADIX,
        _ => MAX_NODES,
    };
    let k = booksim.whole("k", 2..=longest_side)?;
    let n = booksim.whole("n", 1..=MAX_NODES.ilog(k))?;
    let nodes = k.pow(n);
    machine.set("network.nodes", nodes);
    let (ours, detail) = match (topology, k, n) {
        ("fly", ..) => ("butterfly", Some(("network.radix", k.to_string()))),
        ("qtree", ..) => ("tree", Some(("network.branching", k.to_string()))),
        (_, _, 1 | 2) => (
            topology,
            Some(("network.shape", format!("[{k}, {}]", nodes / k))),
        ),
        ("mesh", 2, _) => ("cube", None),
        _ => return Err(booksim.refuse("n", "1 or 2, unless a `mesh` has `k = 2` and is a cube")),
    };
    machine.set("network.topology", ours);
    if let Some((key, value)) = detail {
        machine.set(key, value);
    }
    Ok((ours, k, n))
}

fn routers(booksim: &mut Parameters, machine: &mut Assignments) -> Result<()> {
    machine.set("network.switching", "wormhole");
    booksim.expect("router", &["iq"], "the machine has wormhole routers");

    let classes = 1 + u32::from(booksim.flag("use_read_write")?);
    let wanted = booksim.whole("num_vcs", 1..=u32::MAX)?;
    let channels = (wanted / classes).clamp(1, MAX_VIRTUAL_CHANNELS);
    if channels * classes != wanted {
        booksim.differs("num_vcs", format!("the machine has {}", channels * classes));
    }
    machine.set("network.classes", classes);
    machine.set("network.virtual_channels", channels);

    let words = booksim.whole("vc_buf_size", 1..=u32::MAX)?;
    if words > MAX_QUEUE_WORDS {
        booksim.differs("vc_buf_size", format!("the machine has {MAX_QUEUE_WORDS}"));
    }
    machine.set("network.queue_words", words.min(MAX_QUEUE_WORDS));
    Ok(())
}
