//! The routing functions of each topology.

use super::channels::Sharing::{self, Exactly, Groups};
use crate::import::Assignments;
use crate::import::parameters::Parameters;
use ocube_config::{Result, one_of};

/// BookSim has these built in, in flits.
const FLATFLY_THRESHOLD: u32 = 2;
const DRAGONFLY_THRESHOLD: u32 = 30;

const BY_DESTINATION: &str = "a packet takes any free channel, whatever its destination";
const DRAWN_ORDER: &str = "the order of the dimensions is drawn, whatever the load";
const NO_EXPRESS: &str = "the machine has no express links";
const ESCAPE: &str = "routing is minimal and adaptive, with an escape channel";
const ANY_WAY: &str = "a packet may take any link that leads nearer, where BookSim offers only one";
const ANY_CHANNEL: &str =
    "a packet may take any nearer link and adaptive channel, where BookSim offers only one";
const ANY_WAY_UP: &str = "a packet goes up by any link that has a free channel";

/// BookSim's name, ours, its use of the channels, and how it differs, if it does.
type Function = (&'static str, &'static str, Sharing, &'static str);

fn functions(topology: &str) -> &'static [Function] {
    match topology {
        "mesh" => &[
            ("dor", "ordered", Groups(1), ""),
            ("dim_order", "ordered", Groups(1), ""),
            ("dim_order_ni", "ordered", Groups(1), BY_DESTINATION),
            ("dim_order_pni", "ordered", Groups(1), BY_DESTINATION),
            ("xy_yx", "o1turn", Groups(2), ""),
            ("adaptive_xy_yx", "o1turn", Groups(2), DRAWN_ORDER),
            ("romm", "romm", Groups(2), ""),
            ("romm_ni", "romm", Groups(2), BY_DESTINATION),
            ("valiant", "valiant", Groups(2), ""),
            ("min_adapt", "escape", Groups(1), ANY_WAY),
            ("planar_adapt", "escape", Groups(1), ESCAPE),
            ("chaos", "escape", Groups(1), ESCAPE),
        ],
        "torus" => &[
            ("dim_order", "minimal", Groups(2), ""),
            ("dim_order_ni", "minimal", Groups(2), BY_DESTINATION),
            (
                "dim_order_bal",
                "minimal",
                Groups(2),
                "the dateline alone decides a packet's channels",
            ),
            ("valiant", "valiant", Groups(4), ""),
            ("valiant_ni", "valiant", Groups(4), BY_DESTINATION),
            ("min_adapt", "escape", Groups(1), ANY_CHANNEL),
            ("chaos", "escape", Groups(1), ESCAPE),
        ],
        "cmesh" => &[
            ("dor_no_express", "ordered", Groups(1), ""),
            ("dor", "ordered", Groups(1), NO_EXPRESS),
            ("xy_yx_no_express", "o1turn", Groups(2), ""),
            ("xy_yx", "o1turn", Groups(2), NO_EXPRESS),
        ],
        "flatfly" => &[
            ("ran_min", "minimal", Groups(1), ""),
            ("xyyx", "o1turn", Groups(2), ""),
            ("adaptive_xyyx", "o1turn", Groups(2), DRAWN_ORDER),
            ("valiant", "valiant", Groups(2), ""),
            ("ugal", "ugal", Groups(2), ""),
            ("ugal_pni", "ugal", Groups(2), BY_DESTINATION),
            (
                "ugal_xyyx",
                "ugal",
                Groups(2),
                "both legs take the dimensions in order",
            ),
        ],
        "fattree" => &[
            ("nca", "minimal", Groups(1), ""),
            ("anca", "adaptive", Groups(1), ANY_WAY_UP),
        ],
        "qtree" => &[("nca", "ordered", Groups(1), "")],
        "tree4" => &[
            ("nca", "adaptive", Groups(1), ANY_WAY_UP),
            ("anca", "adaptive", Groups(1), ANY_WAY_UP),
        ],
        "fly" => &[("dest_tag", "ordered", Groups(1), "")],
        "dragonflynew" => &[
            (
                "min",
                "minimal",
                Exactly(2, "BookSim's routing uses no others between routers"),
                "",
            ),
            (
                "ugal",
                "ugal",
                Exactly(4, "these paths can deadlock on fewer"),
                "",
            ),
        ],
        "anynet" => &[("min", "minimal", Groups(1), "")],
        other => unreachable!("the topology `{other}` has no routing"),
    }
}

pub fn translate(
    booksim: &mut Parameters,
    machine: &mut Assignments,
    topology: &str,
) -> Result<Sharing> {
    let (word, functions) = (booksim.word("routing_function"), functions(topology));
    let Some(&(_, ours, sharing, difference)) = functions.iter().find(|it| it.0 == word) else {
        let names = one_of(functions.iter().map(|it| it.0));
        return Err(booksim.refuse("routing_function", format!("{names} on a `{topology}`")));
    };
    if !difference.is_empty() {
        booksim.differs("routing_function", difference);
    }
    match (topology, ours) {
        // These have one path, and no use for the key.
        ("qtree" | "fly", _) => return Ok(sharing),
        ("flatfly", "ugal") => machine.set("network.ugal_threshold", FLATFLY_THRESHOLD),
        ("dragonflynew", "ugal") => {
            machine.set("network.waypoint", "router");
            machine.set("network.ugal_threshold", DRAGONFLY_THRESHOLD);
        }
        _ => {}
    }
    machine.set("network.routing", ours);
    Ok(sharing)
}
