//! Synthesis to the standard cells of a Liberty file, for their area.

use super::Step;

/// What the Liberty file must be called in the step's folder, since a script cannot quote every path.
pub const LIBERTY: &str = "cells.lib";

/// Makes `<top>.area.txt`, which is what Yosys's `stat` says. Memories become flip-flops.
pub fn to_standard_cells(top: &str, sources: Vec<String>) -> Step {
    let output = format!("{top}.area.txt");
    let script = format!(
        "synth -flatten -top {top}; dfflibmap -liberty {LIBERTY}; abc -liberty {LIBERTY}; \
         delete t:$scopeinfo; opt_clean -purge; tee -o {output} stat -liberty {LIBERTY}"
    );
    Step::yosys(top, &script, output, sources)
}

/// What `stat` says of the area.
#[derive(Debug, PartialEq)]
pub struct CellArea {
    /// `None` if no cell in use has any.
    pub total: Option<f64>,
    /// The cells in use that the total leaves out.
    pub unknown: Vec<String>,
}

impl CellArea {
    pub fn from_statistics(text: &str) -> Self {
        let lines = || text.lines().map(str::trim);
        let total = |line: &str| {
            let (_, area) = line.strip_prefix("Chip area for ")?.rsplit_once(": ")?;
            area.parse().ok()
        };
        let unknown = |line: &str| {
            let cell = line.strip_prefix("Area for cell type ")?;
            let cell = cell.strip_suffix(" is unknown!")?;
            Some(cell.trim_start_matches('\\').into())
        };
        Self {
            total: lines().filter_map(total).next_back(),
            unknown: lines().filter_map(unknown).collect(),
        }
    }
}
