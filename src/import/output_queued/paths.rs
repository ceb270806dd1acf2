//! The patterns under which the machine loads its links otherwise than BookSim does.
//!
//! A mesh and a tree have BookSim's paths. Elsewhere the paths differ, but most patterns are
//! symmetric in just that way: all but `shuffle` stay the same when a cube's bits are reversed.

use super::network::Shape;

/// How the paths differ, if that matters under BookSim's `pattern`.
pub fn difference(shape: Shape, pattern: &str) -> Option<String> {
    let Shape { topology, k, n, .. } = shape;
    let moves_bits = matches!(pattern, "transpose" | "bitrev" | "shuffle");
    let how = match (topology, pattern) {
        ("cube", "shuffle") => {
            "the machine corrects the highest dimension first, and BookSim the lowest"
        }
        // At these two sizes the links' loads come out the same.
        ("butterfly", "shuffle") if matches!((k, n), (2, 3) | (4, 2)) => return None,
        ("butterfly", _) if n > 1 && (moves_bits || pattern == "bitcomp") => {
            "the sources of a first switch differ in their highest digit, and in BookSim in their lowest"
        }
        // Uniform traffic splits evenly if half a ring has as many odd places as even ones.
        ("torus", _)
            if shape.is_ordered
                && k > 2
                && ((moves_bits && n == 2) || (pattern == "uniform" && k % 4 == 2)) =>
        {
            "halfway round a ring the destination fixes the direction, which BookSim draws at random"
        }
        _ => return None,
    };
    Some(format!("{how}, so `{pattern}` loads the links differently"))
}
