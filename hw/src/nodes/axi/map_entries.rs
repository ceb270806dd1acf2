//! Reads the entries of an address map, such as `rom: 0x1000_0000, 64 KiB, 3`.

use super::map::{PAGE_BYTES, Region};
use ocube_config::{Diagnostic, Named, Result, quoted};

/// Each region is a comparator in every bridge.
const MAX_REGIONS: usize = 1024;

/// Gives them in ascending order.
pub fn read(entries: &[Named], address_bits: u32, nodes: u32) -> Result<Vec<Region>> {
    if let Some(entry) = entries.get(MAX_REGIONS) {
        let title = format!("an address map has at most {MAX_REGIONS} regions");
        return Err(Diagnostic::bad_input(title).at(&entry.place, "this is one more"));
    }
    let mut regions = Vec::new();
    for entry in entries {
        let region = region(entry, address_bits, nodes).map_err(|problem| {
            let title = format!("the region {} {problem}", quoted(&entry.name));
            Diagnostic::bad_input(title)
                .at(&entry.place, "this region")
                .help("write a base, a size and a node, as in `rom: 0x1000_0000, 64 KiB, 3`")
        })?;
        regions.push((region, entry));
    }
    regions.sort_by_key(|(region, _)| region.base);
    if let Some(pair) = regions
        .windows(2)
        .find(|pair| pair[1].0.base <= pair[0].0.last)
    {
        let [lower, upper] = [0, 1].map(|it| quoted(&pair[it].1.name));
        let overlap = Diagnostic::bad_input(format!("the regions {lower} and {upper} overlap"));
        return Err(overlap
            .at(
                &pair[0].1.place,
                format!("this ends at {:#x}", pair[0].0.last),
            )
            .at(
                &pair[1].1.place,
                format!("and this starts at {:#x}", pair[1].0.base),
            ));
    }
    Ok(regions.into_iter().map(|(region, _)| region).collect())
}

/// The error completes a sentence about the region.
fn region(entry: &Named, address_bits: u32, nodes: u32) -> std::result::Result<Region, String> {
    let cells: Vec<_> = entry.text.split(',').map(str::trim).collect();
    let [base, size, node] = cells[..] else {
        return Err("must be three values with commas between them".into());
    };
    let pages = |what: &str, cell: &str| match bytes(cell) {
        Some(bytes) if bytes.is_multiple_of(PAGE_BYTES.into()) => Ok(bytes),
        Some(bytes) => Err(format!(
            "has the {what} {bytes:#x}, which is not a multiple of 4 KiB, so a burst could cross its edge"
        )),
        None => Err(format!(
            "has the {what} {}, which is not a number of bytes",
            quoted(cell)
        )),
    };
    let (base, size) = (pages("base", base)?, pages("size", size)?);
    if size == 0 {
        return Err("is empty".into());
    }
    if base.saturating_add(size) > 1 << address_bits {
        return Err(format!(
            "ends beyond the {address_bits} bits of `axi.address_bits`"
        ));
    }
    match node.parse() {
        Ok(node) if node < nodes => Ok(Region {
            base: base as u64,
            last: (base + size - 1) as u64,
            node,
        }),
        _ => Err(format!(
            "is at node {}, but the nodes are 0 to {}",
            quoted(node),
            nodes - 1
        )),
    }
}

/// In hexadecimal or decimal. As in any memory map, `64K` and `64 KB` mean 64 KiB.
fn bytes(cell: &str) -> Option<u128> {
    let text = cell.to_lowercase().replace(['_', ' '], "");
    if let Some(digits) = text.strip_prefix("0x") {
        return u128::from_str_radix(digits, 16).ok();
    }
    let unit = text.trim_start_matches(|it: char| it.is_ascii_digit());
    let count: u128 = text[..text.len() - unit.len()].parse().ok()?;
    let is_unit = |prefix: &&str| matches!(unit.strip_prefix(prefix), Some("" | "b" | "ib"));
    let power = ["", "k", "m", "g", "t", "p", "e"]
        .iter()
        .position(is_unit)?;
    count.checked_mul(1 << (10 * power))
}
