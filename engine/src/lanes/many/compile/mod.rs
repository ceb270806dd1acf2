//! Turns the flat netlist of a kind into its [`Program`].
//!
//! [`slicer`] makes gates of it, [`forms`] picks out what is better moved as words, [`minimise`]
//! shrinks what is left, [`order`] lines it up and [`rows`] finds it room.

mod forms;
mod graph;
mod minimise;
mod order;
mod ports;
mod rows;
mod slicer;

use super::planes::Octet;
use super::program::{Field, Home, Mirror, Program};
use super::wires::Exports;
use crate::lanes::table::Costs;
use crate::lanes::tape::Row;
use crate::lanes::{Part, rams};
use forms::{Forms, field};
use graph::Bit;
use ocube_netlist::Place;
use ocube_netlist::ir::mask;
use ports::ports;
use rows::Rows;
use slicer::Slicer;

/// `exported` has the number of bits of each output that wires carry. A row is `width` 64-bit words.
pub(super) fn compile(part: &Part, exported: &[u32], width: usize, costs: Costs) -> Program {
    let (module, mut slicer) = (part.module, Slicer::new(part));
    let outputs: Vec<_> = (module.outputs.iter())
        .map(|output| slicer.bits(output.value))
        .collect();
    // The host reads a one-bit output of all instances at once.
    let sliced = (outputs.iter().zip(exported))
        .flat_map(|(bits, &count)| &bits[..if bits.len() == 1 { 1 } else { count as usize }]);
    let sliced: Vec<Bit> = sliced.copied().collect();
    let mut kept = sliced.clone();
    let mut forms = Forms::choose(&mut slicer, part.drivers, &kept, width);

    let inputs = (0..module.inputs.len()).map(Place::Input);
    let registers = (0..module.registers.len()).map(Place::Register);
    let in_slices =
        (inputs.clone().chain(registers.clone())).filter(|it| !forms.words.contains(it));
    kept.extend(in_slices.flat_map(|place| &slicer.state[&place]));
    let output_fields: Vec<_> = (module.outputs.iter().zip(&outputs))
        .map(|(output, bits)| {
            let field = field(&slicer, &forms.words, slicer.view(output.value));
            let field = field.filter(|_| bits.len() > 1);
            kept.extend(bits.iter().filter(|_| field.is_none()));
            field
        })
        .collect();

    let mut roots: Vec<&mut Bit> = (forms.goals.iter_mut())
        .flat_map(|goal| goal.bits.iter_mut().chain([&mut goal.enable]))
        .collect();
    let graph = minimise::minimise(slicer.graph, &mut roots, costs);
    let order = order::order(
        graph,
        &mut forms.goals,
        forms.ports.len(),
        forms.edge_stage + 2,
    );
    let mut for_ports = vec![Vec::new(); forms.edge_stage + 1];
    for goal in &forms.goals[..forms.ports.len()] {
        for_ports[goal.stage].extend(goal.bits.iter().chain([&goal.enable]));
    }
    let (rows, tape) = Rows::assign(&order, &sliced, &kept, &for_ports, width);

    let rows_of = |bits: &[Bit]| -> Vec<Row> { bits.iter().map(|&bit| rows.of(bit)).collect() };
    let home = |place: Place| match forms.words.iter().position(|&word| word == place) {
        Some(word) => Home::Word(Field {
            word,
            shift: 0,
            mask: mask(slicer.state[&place].len() as u32),
        }),
        None => Home::Slices(rows_of(&slicer.state[&place])),
    };
    let output_homes = (output_fields.into_iter().zip(&outputs))
        .map(|(field, bits)| field.map_or_else(|| Home::Slices(rows_of(bits)), Home::Word));

    let (rams, ram_words) = rams::lay_out(module);
    let (reads, writes, loads) = ports(&forms, module, &rows, &rams);
    let exports: Vec<_> = (outputs.iter().zip(exported))
        .map(|(bits, &count)| rows_of(&bits[..count as usize]))
        .collect();
    Program {
        homes: [
            inputs.map(home).collect(),
            output_homes.collect(),
            registers.map(home).collect(),
            (0..rams.len()).map(Place::RamData).map(home).collect(),
        ],
        mirrors: (forms.words.iter())
            .map(|place| mirror(&slicer.state[place], &rows))
            .collect(),
        exports: Exports::new(&exports),
        reads,
        writes,
        loads,
        rams,
        ram_words,
        tape,
    }
}

fn mirror(bits: &[Bit], rows: &Rows) -> Mirror {
    let planes = bits.chunks(8).enumerate().filter_map(|(plane, bits)| {
        let found = |index: usize| {
            (bits.get(index).filter(|bit| bit.node() != 0)).and_then(|&bit| rows.find(bit))
        };
        let unread = Row::unread(rows.width());
        let octet: Octet = std::array::from_fn(|index| found(index).unwrap_or(unread));
        (octet != [unread; 8]).then_some((plane, octet))
    });
    planes.collect()
}
