//! Describes the work that is done lane by lane.

use super::forms::{Access, Forms};
use super::rows::Rows;
use crate::lanes::many::program::{Data, Load, Ports, Read, Sliced, Write};
use crate::lanes::rams::{Ram, are_read_together};
use crate::lanes::tape::Row;
use ocube_netlist::ir::Module;
use std::collections::{HashMap, HashSet};

/// The reads of each stage but the registers', the writes and the loads.
pub(super) fn ports(
    forms: &Forms,
    module: &Module,
    rows: &Rows,
    rams: &[Ram],
) -> (Vec<Ports<Read>>, Ports<Write>, Ports<Load>) {
    let mut reads = Vec::from_iter((0..=forms.edge_stage).map(|_| Vec::<(Row, Read)>::new()));
    let (mut writes, mut loads) = (Vec::<(Row, Write)>::new(), Vec::new());

    let write_controls = |ram: usize| [module.rams[ram].write, module.rams[ram].write_address];
    let continues = |first: usize, members: usize, ram: usize| {
        members < rams[first].stride
            && ram == first + members
            && rams[ram].first == rams[first].first + members
            && rams[ram].stride == rams[first].stride
            && are_read_together(&module.rams[first], &module.rams[ram])
    };
    let mut numbers = HashMap::new();
    let mut sliced = |rows: &[Row]| {
        let next = numbers.len();
        Sliced::new(rows, *numbers.entry(rows.to_vec()).or_insert(next))
    };
    for (port, goal) in forms.ports.iter().zip(&forms.goals) {
        let bits: Vec<Row> = goal.bits.iter().map(|&bit| rows.of(bit)).collect();
        let (address_bits, mask_bits) = match port.access {
            Access::Read { ram, .. } => (module.rams[ram].address_bits, 0),
            Access::Write { ram } => {
                let ram = &module.rams[ram];
                (
                    ram.address_bits,
                    ram.shape.write_mask.map_or(0, |_| ram.width),
                )
            }
            Access::Load { .. } => (0, 0),
        };
        let (address, rest) = bits.split_at(address_bits as usize);
        let (mask, rest) = rest.split_at(mask_bits as usize);
        let (conditions, value) = rest.split_at(port.fields.len());
        let data = Data {
            fields: (conditions.iter().copied().zip(port.fields.clone())).collect(),
            otherwise: sliced(value),
        };
        let (enable, address) = (rows.of(goal.enable), sliced(address));
        match port.access {
            Access::Read { ram, word } => match reads[goal.stage].last_mut() {
                Some((_, bank))
                    if continues(bank.ram, bank.words.len(), ram) && word == bank.words.end =>
                {
                    bank.words.end += 1;
                    bank.is_narrow &= module.rams[ram].width <= u8::BITS;
                }
                _ => reads[goal.stage].push((
                    enable,
                    Read {
                        ram,
                        address,
                        words: word..word + 1,
                        is_narrow: module.rams[ram].width <= u8::BITS,
                    },
                )),
            },
            Access::Write { ram } => match writes.last_mut() {
                Some((_, bank))
                    if continues(bank.ram, bank.data.len(), ram)
                        && write_controls(bank.ram) == write_controls(ram) =>
                {
                    bank.data.push(data)
                }
                _ => {
                    let mask = (mask_bits > 0).then(|| Box::new(sliced(mask)));
                    writes.push((
                        enable,
                        Write {
                            ram,
                            address,
                            mask,
                            data: vec![data],
                        },
                    ));
                }
            },
            Access::Load { word } => loads.push((
                enable,
                Load {
                    word,
                    data,
                    turn: None,
                },
            )),
        }
    }
    order_loads(&mut loads);
    let shape = |data: &Data| (data.otherwise.mask, data.fields.len());
    let reads = reads
        .into_iter()
        .map(|it| Ports::new(it, |read| (read.words.len(), read.address.mask)));
    (
        reads.collect(),
        Ports::new(writes, |write| (write.data.len(), shape(&write.data[0]))),
        Ports::new(loads, |load| (load.turn, shape(&load.data))),
    )
}

/// Gives each load a turn after all that read its word, so that a pipeline shifts in place from its end.
fn order_loads(loads: &mut [(Row, Load)]) {
    for turn in 0.. {
        let waiting = loads.iter().filter(|it| it.1.turn.is_none());
        let read = HashSet::<usize>::from_iter(
            waiting.flat_map(|it| &it.1.data.fields).map(|it| it.1.word),
        );
        let free = loads
            .iter_mut()
            .filter(|it| it.1.turn.is_none() && !read.contains(&it.1.word));
        if free.map(|it| it.1.turn = Some(turn)).count() == 0 {
            return;
        }
    }
}
