//! Counts the cells of a netlist that Yosys has written.
//!
//! The table in its log says the same, but in a layout that changes from release to release.

use serde::Deserialize;
use std::collections::HashMap;
use std::io::{self, BufReader, Read};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// With those that serve as adders or as RAM.
    pub luts: u64,
    pub flip_flops: u64,
    /// Of 4 kbit on an iCE40, and otherwise of 18.
    pub block_rams: u64,
}

#[derive(Deserialize)]
struct Netlist {
    modules: HashMap<String, Module>,
}

#[derive(Deserialize)]
struct Module {
    #[serde(default)]
    attributes: Attributes,
    #[serde(default)]
    cells: HashMap<String, Cell>,
}

#[derive(Default, Deserialize)]
struct Attributes {
    top: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Cell {
    r#type: String,
}

impl Size {
    /// Of the flattened top module in what `write_json` wrote. The others are the cell library.
    pub fn of_netlist(json: impl Read) -> io::Result<Self> {
        let netlist: Netlist = serde_json::from_reader(BufReader::new(json))?;
        let top = (netlist.modules.values())
            .find(|module| module.attributes.top.is_some())
            .ok_or_else(|| io::Error::other("it has no top module"))?;
        let mut size = Self::default();
        top.cells.values().for_each(|cell| size.add(&cell.r#type));
        Ok(size)
    }

    fn add(&mut self, cell: &str) {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| cell.starts_with(prefix));
        match cell {
            "DP16KD" | "PDPW16KD" | "RAMB18E1" => self.block_rams += 1,
            "RAMB36E1" => self.block_rams += 2,
            "RAM32X1S" | "RAM64X1S" => self.luts += 1,
            "CCU2C" | "RAM32X1D" | "RAM64X1D" | "RAM128X1S" => self.luts += 2,
            "RAM32M" | "RAM64M" | "RAM128X1D" | "RAM256X1S" => self.luts += 4,
            "TRELLIS_DPR16X4" => self.luts += 6,
            _ if starts(&["SB_RAM40_4K"]) => self.block_rams += 1,
            _ if starts(&["SB_LUT", "LUT", "INV", "SRL"]) => self.luts += 1,
            _ if starts(&["SB_DFF", "TRELLIS_FF", "FD"]) => self.flip_flops += 1,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cell_of_the_top_module_counts_once_and_the_library_s_not_at_all() {
        let netlist = r#"{"modules": {
            "CCU2C": {"attributes": {"whitebox": "1"}, "cells": {"a": {"type": "LUT4"}}},
            "router": {"attributes": {"top": "1"}, "cells": {
                "a": {"type": "CCU2C"}, "b": {"type": "LUT4"}, "c": {"type": "RAM256X1S"},
                "d": {"type": "TRELLIS_FF"}, "e": {"type": "RAMB36E1"},
                "f": {"type": "PFUMX"}, "g": {"type": "$scopeinfo"}}}}}"#;
        let size = Size::of_netlist(netlist.as_bytes()).unwrap();
        assert_eq!([size.luts, size.flip_flops, size.block_rams], [7, 1, 2]);
    }

    #[test]
    fn what_is_no_whole_netlist_has_no_size_rather_than_zero() {
        for text in ["", r#"{"modules": {"#, r#"{"modules": {"LUT4": {}}}"#] {
            assert!(Size::of_netlist(text.as_bytes()).is_err(), "{text}");
        }
    }
}
