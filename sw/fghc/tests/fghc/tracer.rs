//! Checks that no goal can reach a free cell. It shares only the layout's addresses with the
//! interpreter, decodes terms by itself, and never looks at a colour.

use ocube_fghc_machine::layout::{boot, private, record, shared};
use std::collections::HashSet;

/// Every core must be at rest, with the arguments of its entry in `calls`. Returns the number of free cells.
pub fn trace(read: &dyn Fn(u32) -> u32, calls: &[u32]) -> Result<usize, String> {
    let cores = Vec::from_iter(
        (0..calls.len() as u32).map(|it| read(boot::FIRST_CORE) + it * read(boot::CORE_BYTES)),
    );
    let space = read(shared::SEMISPACE)..read(shared::SEMISPACE) + read(boot::SEMISPACE_BYTES);

    let (mut free_words, mut free_cells) = (HashSet::new(), 0);
    for (core, words) in cores
        .iter()
        .flat_map(|core| (1..=32).map(move |words| (core, words)))
    {
        let mut cell = read(core + private::FREE_LISTS + 4 * words);
        while cell != 0 {
            if !space.contains(&cell)
                || !(0..words).all(|index| free_words.insert(cell + 4 * index))
            {
                return Err(format!(
                    "the cell at {cell:#x} is free twice, or is no cell"
                ));
            }
            free_cells += 1;
            cell = read(cell);
        }
    }

    let running = calls
        .iter()
        .zip(&cores)
        .map(|(&call, core)| (call, core + private::REGISTERS));
    let records =
        (read(boot::RECORDS)..read(shared::NEXT_RECORD)).step_by(read(boot::RECORD_BYTES) as usize);
    let goals = running.chain(records.map(|it| (read(it + record::KIND), it + record::ARGUMENTS)));
    let mut places = Vec::new();
    for (call, arguments) in goals.filter(|it| it.0 > record::FLAG) {
        places.extend((0..read(call) >> 8 & 0xff).map(|index| arguments + 4 * index));
    }

    let mut seen = HashSet::new();
    while let Some(place) = places.pop() {
        let (tag, cell) = (read(place) % 4, read(place) & 0x7fff_fffc);
        // Atoms and the records that wait for a variable lie below the heap.
        if tag == 3 || cell < read(boot::HEAP) {
            continue;
        } else if !space.contains(&cell) {
            return Err(format!("{place:#x} points outside the semispace in use"));
        }
        let words = [1, 2, 1 + read(cell) / 4 % 32][tag as usize];
        for word in (0..words).map(|index| cell + 4 * index) {
            if free_words.contains(&word) {
                return Err(format!("the cell at {cell:#x} is reachable and free"));
            }
            places.extend(seen.insert(word).then_some(word));
        }
    }
    Ok(free_cells)
}
