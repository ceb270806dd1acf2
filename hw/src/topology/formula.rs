//! The topologies on which a router needs no table.

/// A way to route with logic alone.
#[derive(Clone, Copy, Debug)]
pub enum Formula {
    Cube {
        dimensions: u32,
    },
    Grid(Grid),
    Ring(Ring),
    /// Each of the first links leads to a range of nodes, and a further one, if any, to the rest.
    Intervals {
        ranges: u32,
    },
}

/// A line of nodes, or a ring of them.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub size: u32,
    pub wraps: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// Along a row, and along a column.
    pub lines: [Line; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Ring {
    pub nodes: u32,
    /// Zero if there are no chords.
    pub chord: u32,
}
