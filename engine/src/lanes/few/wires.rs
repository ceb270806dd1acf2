//! Carries the outputs that have changed to the inputs that they drive.

use super::block::{Block, LANES_IN_A_WORD};
use super::kind::Kind;
use super::program::Signal;
use crate::Ones;
use crate::lanes::Part;
use crate::lanes::tape::Row;
use ocube_netlist::Place;
use ocube_netlist::ir::mask;

/// The outputs of one block that are carried or have one bit.
pub(super) struct Exports {
    kind: usize,
    block: usize,
    first_instance: u32,
    list: Vec<Export>,
}

struct Export {
    /// It is set in the lanes where the output has changed.
    flag: Row,
    output: usize,
    signal: Signal,
    /// By driving lane.
    wires: Vec<Vec<Wire>>,
}

struct Wire {
    block: usize,
    lane: usize,
    input: Signal,
}

impl Exports {
    /// Those of each block, in the order of `kinds`.
    pub fn all(parts: &[Part], kinds: &[Kind]) -> Vec<Self> {
        let blocks = kinds.iter().enumerate();
        let blocks = blocks.flat_map(|(index, kind)| {
            (0..kind.blocks.len()).map(move |own| Self::unwired(index, kind, own))
        });
        let mut all = Vec::from_iter(blocks);
        for (part, kind) in parts.iter().zip(kinds) {
            for (input, driver) in part.drivers.iter().enumerate() {
                let input = kind.program.signal(Place::Input(input));
                for bundle in driver.bundles().iter().filter(|_| input.width > 0) {
                    for (to, from) in bundle.wires() {
                        let (from_block, from_lane) = kinds[bundle.kind.0].locate(from as u32);
                        let export = all[from_block]
                            .list
                            .iter_mut()
                            .find(|it| it.output == bundle.output);
                        let ((block, lane), input) = (kind.locate(to as u32), input.clone());
                        export.expect("it is carried").wires[from_lane].push(Wire {
                            block,
                            lane,
                            input,
                        });
                    }
                }
            }
        }
        all
    }

    fn unwired(index: usize, kind: &Kind, own: usize) -> Self {
        let list = kind.program.exports.iter().map(|&(output, flag)| Export {
            flag,
            output,
            signal: kind.program.signal(Place::Output(output)).clone(),
            wires: kind.instances(own).map(|_| Vec::new()).collect(),
        });
        Self {
            kind: index,
            block: kind.blocks.start + own,
            first_instance: kind.instances(own).start,
            list: list.collect(),
        }
    }

    #[inline(always)]
    pub fn carry<const WIDTH: usize>(&self, blocks: &mut [Block], kinds: &mut [Kind]) {
        for exports in self.list.chunks(u64::BITS as usize) {
            // Which have changed cannot be predicted, so it is found without a branch for each.
            let mut changed = 0;
            for export in exports.iter().rev() {
                changed = changed << 1 | u64::from(blocks[self.block].is_set::<WIDTH>(export.flag));
            }
            for Export {
                flag,
                output,
                signal,
                wires,
            } in Ones(changed).map(|it| &exports[it])
            {
                let own = &mut blocks[self.block];
                let lanes = own.nonzero::<WIDTH>(*flag);
                own.lower::<WIDTH>(*flag);
                let (word, shift) = (
                    self.first_instance / u64::BITS,
                    self.first_instance % u64::BITS,
                );
                if let Some(highs) = kinds[self.kind].highs[*output].get_mut(word as usize) {
                    let others = !(u64::from(mask((WIDTH * LANES_IN_A_WORD) as u32)) << shift);
                    *highs = *highs & others | own.nonzero::<WIDTH>(signal.row) << shift;
                }
                for lane in Ones(lanes) {
                    let value = blocks[self.block].get(signal, lane);
                    for wire in &wires[lane] {
                        blocks[wire.block].set::<WIDTH>(&wire.input, wire.lane, value);
                    }
                }
            }
        }
    }
}
