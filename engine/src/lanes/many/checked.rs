//! A program whose rows are all known to lie within a block.

use super::program::{Data, Home, Load, Program, Read, Sliced, Write};
use crate::lanes::tape::Row;
use std::ops::Deref;

/// It cannot be changed, so the check holds for as long as it runs.
pub(super) struct Checked(Program);

impl Checked {
    /// Panics if the compiler has named a row that a block lacks.
    pub fn new(program: Program) -> Self {
        program.tape.check(rows(&program).into_iter());
        Self(program)
    }
}

impl Deref for Checked {
    type Target = Program;

    #[inline(always)]
    fn deref(&self) -> &Program {
        &self.0
    }
}

/// The patterns name every field, so that a new one cannot be forgotten here.
fn rows(program: &Program) -> Vec<Row> {
    // Exports and RAMs are reached only through checked indices.
    let Program {
        tape,
        reads,
        writes,
        loads,
        homes,
        mirrors,
        exports: _,
        rams: _,
        ram_words: _,
    } = program;
    // `Sliced::new` pads with the zeros, whatever the program has.
    let mut rows = Vec::from_iter(tape.rows().chain([Row::ZEROS]));
    let (mut values, mut all_data) = (Vec::<&Sliced>::new(), Vec::<&Data>::new());
    for ports in reads {
        rows.extend(&ports.enables);
        values.extend(ports.list.iter().map(
            |Read {
                 ram: _,
                 address,
                 words: _,
                 is_narrow: _,
             }| address,
        ));
    }
    rows.extend(writes.enables.iter().chain(&loads.enables));
    for Write {
        ram: _,
        address,
        mask,
        data,
    } in &writes.list
    {
        values.extend(mask.as_deref().into_iter().chain([address]));
        all_data.extend(data);
    }
    all_data.extend(loads.list.iter().map(
        |Load {
             word: _,
             data,
             turn: _,
         }| data,
    ));
    for Data { fields, otherwise } in all_data {
        rows.extend(fields.iter().map(|&(condition, _)| condition));
        values.push(otherwise);
    }
    rows.extend(values.into_iter().flat_map(
        |Sliced {
             planes,
             mask: _,
             number: _,
         }| planes.as_flattened(),
    ));
    rows.extend(mirrors.iter().flatten().flat_map(|(_, octet)| octet));
    for home in homes.iter().flatten() {
        match home {
            Home::Slices(own) => rows.extend(own),
            Home::Word(_) => {}
        }
    }
    rows
}
