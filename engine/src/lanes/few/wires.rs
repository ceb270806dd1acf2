//! Carries the outputs that have changed to the inputs that they drive.

use super::block::Block;
use super::kind::Kind;
use super::program::Signal;
use super::terms::in_lane;
use crate::lanes::Part;
use crate::lanes::tape::Row;
use ocube_netlist::Place;
use ocube_netlist::ir::mask;

/// The lanes of the widest row.
const MOST_LANES: usize = 8;

/// One output of one block.
pub(super) struct Export {
    /// It is set when the output changes.
    flag: Row,
    row: Row,
    cables: Vec<Cable>,
}

/// The wires from an export to one input of one block.
struct Cable {
    block: usize,
    input: Signal,
    /// The bits that both ends have.
    carried: u32,
    /// The driving and the receiving lane of each wire.
    wires: Vec<[u8; 2]>,
}

impl Export {
    /// Those of each block, in the order of `kinds`.
    pub fn all(parts: &[Part], kinds: &[Kind]) -> Vec<Vec<Self>> {
        let of_block = |kind: &Kind| {
            let exports = kind.program.exports.iter().map(|&(output, flag)| Self {
                flag,
                row: kind.program.signal(Place::Output(output)).row,
                cables: Vec::new(),
            });
            Vec::from_iter(exports)
        };
        let all = kinds
            .iter()
            .flat_map(|kind| kind.blocks.clone().map(move |_| of_block(kind)));
        let mut all = Vec::from_iter(all);
        for (part, kind) in parts.iter().zip(kinds) {
            for (input, driver) in part.drivers.iter().enumerate() {
                let input = kind.program.signal(Place::Input(input));
                for bundle in driver.bundles().iter().filter(|_| input.width > 0) {
                    let source = &kinds[bundle.kind.0];
                    let export = source
                        .program
                        .exports
                        .iter()
                        .position(|it| it.0 == bundle.output);
                    let output = source.program.signal(Place::Output(bundle.output));
                    for (to, from) in bundle.wires() {
                        let (from_block, from_lane) = source.locate(from as u32);
                        let (block, lane) = kind.locate(to as u32);
                        let cables = &mut all[from_block][export.expect("it is carried")].cables;
                        let wire = [from_lane as u8, lane as u8];
                        match cables
                            .iter_mut()
                            .find(|it| (it.block, it.input.row) == (block, input.row))
                        {
                            Some(cable) => cable.wires.push(wire),
                            None => cables.push(Cable {
                                block,
                                input: input.clone(),
                                carried: mask(input.width.min(output.width)),
                                wires: vec![wire],
                            }),
                        }
                    }
                }
            }
        }
        all
    }

    /// `own` is its block.
    #[inline(always)]
    pub fn carry<const WIDTH: usize>(&self, own: usize, blocks: &mut [Block]) {
        if !blocks[own].lower::<WIDTH>(self.flag) {
            return;
        }
        let (mut values, lanes) = ([0; MOST_LANES], WIDTH * super::block::LANES_IN_A_WORD);
        values[..lanes].copy_from_slice(&blocks[own].lanes(self.row)[..lanes]);
        for cable in &self.cables {
            let (block, mut changes) = (&mut blocks[cable.block], 0);
            let inputs = &mut block.lanes_mut(cable.input.row)[..lanes];
            for wire in &cable.wires {
                let [from, to] = wire.map(|lane| usize::from(lane) % lanes);
                let value = in_lane(values[from] & cable.carried, cable.input.width);
                changes |= std::mem::replace(&mut inputs[to], value) ^ value;
            }
            if changes != 0 {
                block.flag::<WIDTH>(&cable.input.readers);
            }
        }
    }
}
