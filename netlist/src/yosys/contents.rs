//! What a memory holds at power-on.
//!
//! Yosys lets every assignment in an `initial` block override `$readmemh`, so that the usual loop
//! which first clears a memory would wipe its image. The source's order is restored here.

use super::json::{self, Bit, Cell, number};
use super::names::{position, remark};
use crate::ir::MAX_WIDTH;
use crate::{Remark, Sources};

const LOAD: &str = "$readmem";

/// The first words of each column, and a warning if synthesis would give others. `cells` are in the
/// order of Yosys's priorities.
pub(super) fn initial_contents(
    (name, shape): (&str, &json::Memory),
    mut cells: Vec<&Cell>,
    sources: &Sources,
) -> (Vec<Vec<u32>>, Option<Remark>) {
    let in_synthesis = contents(shape, &cells);
    let own_name = name.rsplit('.').next().unwrap_or(name);
    let loads = Vec::from_iter(sources.files.iter().flat_map(|(file, text)| {
        loads_of(own_name, text).map(move |(line, column)| (file.as_str(), line, column))
    }));
    // Assignments with a load after them, then loads, and then the other assignments.
    cells.sort_by_cached_key(|cell| match position(&cell.attributes) {
        None => 1,
        Some(at) if loads.contains(&at) => 1,
        Some(at) if loads.iter().any(|&load| load.0 == at.0 && load > at) => 0,
        Some(_) => 2,
    });
    let contents = contents(shape, &cells);
    let significant = |column: &Vec<u32>| {
        column
            .iter()
            .rposition(|&it| it != 0)
            .map(|last| column[..=last].to_vec())
    };
    let differs = !contents
        .iter()
        .map(significant)
        .eq(in_synthesis.iter().map(significant));
    let warning = differs.then(|| {
        let message = format!("`{name}` is simulated as written, but in synthesis Yosys lets this assignment override `$readmemh`");
        remark(&cells[0].attributes, message).help("for a bitstream, leave out the assignment or put it within `ifndef SYNTHESIS")
    });
    (contents, warning)
}

/// The line and column of each `$readmemh` or `$readmemb` whose statement has `name`.
fn loads_of<'a>(name: &'a str, text: &'a str) -> impl Iterator<Item = (u32, u32)> + 'a {
    let is_own = move |&(at, _): &(usize, &str)| {
        let statement = text[at..].split(';').next().unwrap_or_default();
        (statement.split(|it: char| !it.is_alphanumeric() && it != '_')).any(|word| word == name)
    };
    text.match_indices(LOAD).filter(is_own).map(|(at, _)| {
        let start = text[..at].rfind('\n').map_or(0, |it| it + 1);
        (
            text[..at].matches('\n').count() as u32 + 1,
            (at - start) as u32 + 1,
        )
    })
}

/// Later cells override earlier ones.
fn contents(shape: &json::Memory, initialisers: &[&Cell]) -> Vec<Vec<u32>> {
    let limbs = |bits: &[Bit]| Vec::from_iter(bits.chunks(MAX_WIDTH as usize).map(number));
    let mut columns = vec![Vec::new(); shape.width.div_ceil(MAX_WIDTH) as usize];
    for cell in initialisers {
        let first = number(cell.port("ADDR")).wrapping_sub(shape.start_offset as u32);
        let masks = limbs(cell.port("EN"));
        for (word, offset) in cell.port("DATA").chunks(shape.width as usize).zip(0..) {
            let index = first.wrapping_add(offset) as usize;
            for ((column, limb), mask) in columns.iter_mut().zip(limbs(word)).zip(&masks) {
                if index < shape.size as usize && (limb != 0 || index < column.len()) {
                    column.resize(column.len().max(index + 1), 0);
                    column[index] = column[index] & !mask | limb & mask;
                }
            }
        }
    }
    columns
}
