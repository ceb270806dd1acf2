//! Carries outputs to the inputs that they drive.

use super::group::Group;
use super::slot::{LANES, Size, Slot};
use bytemuck::Pod;
use ocube_netlist::{Bundle, Design, Place};
use std::collections::BTreeMap;

/// One bundle. Its ends are a kind and a slot.
pub(super) struct Wires {
    from: (usize, Slot),
    to: (usize, Slot),
    pattern: Pattern,
}

enum Pattern {
    /// Lane `i` takes lane `i ^ distance`, wherever its bit is set in its block's word of
    /// `reached`.
    Exchange { distance: usize, reached: Vec<u64> },
    /// One-bit wires, in groups that keep their distance.
    Rotations(Vec<Rotation>),
    /// Wider ones, in runs of neighbouring lanes.
    Runs(Vec<Run>),
    /// The receiving and the driving instance of each wire, where the ends differ in size.
    Listed(Vec<(usize, usize)>),
}

/// The lanes `reached` of one block take those of another, turned left by `turn`.
struct Rotation {
    to_block: usize,
    from_block: usize,
    turn: u32,
    reached: u64,
}

/// It crosses no edge of a block at either end.
struct Run {
    receiver: usize,
    driver: usize,
    lanes: usize,
}

impl Wires {
    pub fn of(design: &Design, groups: &[Group]) -> Vec<Self> {
        let mut wires = Vec::new();
        for (id, kind) in design.kinds() {
            for (input, driver) in kind.drivers.iter().enumerate() {
                let is_read = kind.flat.inputs[input].width > 0;
                wires.extend(driver.bundles().iter().filter(|_| is_read).map(|bundle| {
                    let from = (
                        bundle.kind.0,
                        groups[bundle.kind.0].slot(Place::Output(bundle.output)),
                    );
                    let to = (id.0, groups[id.0].slot(Place::Input(input)));
                    Self {
                        from,
                        to,
                        pattern: Pattern::of(bundle, from.1, to.1),
                    }
                }));
            }
        }
        wires
    }

    pub fn carry(&self, groups: &mut [Group]) {
        let ((from_kind, from), (to_kind, to)) = (self.from, self.to);
        match &self.pattern {
            Pattern::Listed(wires) => {
                for &(receiver, driver) in wires {
                    let value = groups[from_kind].get(from, driver);
                    groups[to_kind].set(to, receiver, value);
                }
            }
            Pattern::Rotations(rotations) => {
                for rotation in rotations {
                    let bits = groups[from_kind].lanes::<u64>(from, rotation.from_block)[0]
                        .rotate_left(rotation.turn);
                    let input = &mut groups[to_kind].lanes_mut::<u64>(to, rotation.to_block)[0];
                    *input ^= (*input ^ bits) & rotation.reached;
                }
            }
            Pattern::Runs(runs) => {
                let (bytes, mut moving) =
                    (to.size.bits() as usize / 8, [0u8; LANES * size_of::<u32>()]);
                for run in runs {
                    let moving = &mut moving[..run.lanes * bytes];
                    moving.copy_from_slice(
                        &groups[from_kind].lanes(from, run.driver / LANES)
                            [run.driver % LANES * bytes..][..moving.len()],
                    );
                    groups[to_kind].lanes_mut(to, run.receiver / LANES)
                        [run.receiver % LANES * bytes..][..moving.len()]
                        .copy_from_slice(moving);
                }
            }
            Pattern::Exchange { distance, reached } => {
                for (block, &reached) in reached
                    .iter()
                    .enumerate()
                    .filter(|(_, reached)| **reached != 0)
                {
                    match to.size {
                        Size::Bit => {
                            let bits = exchange_bits(
                                groups[from_kind].lanes(from, block ^ (distance / LANES))[0],
                                distance % LANES,
                            );
                            let input = &mut groups[to_kind].lanes_mut::<u64>(to, block)[0];
                            *input = *input & !reached | bits & reached;
                        }
                        Size::U8 => self.exchange::<u8>(groups, block, *distance, reached),
                        Size::U16 => self.exchange::<u16>(groups, block, *distance, reached),
                        Size::U32 => self.exchange::<u32>(groups, block, *distance, reached),
                    }
                }
            }
        }
    }

    fn exchange<T: Pod>(&self, groups: &mut [Group], block: usize, distance: usize, reached: u64) {
        let outputs: [T; LANES] = groups[self.from.0]
            .lanes(self.from.1, block ^ (distance / LANES))
            .try_into()
            .expect("a slot has 64 lanes");
        for (lane, input) in groups[self.to.0]
            .lanes_mut(self.to.1, block)
            .iter_mut()
            .enumerate()
        {
            if reached == u64::MAX || reached >> lane & 1 == 1 {
                *input = outputs[(lane ^ distance) % LANES];
            }
        }
    }
}

impl Pattern {
    fn of(bundle: &Bundle, from: Slot, to: Slot) -> Self {
        match bundle.xor_distance() {
            _ if from.size != to.size || from.width > to.width => {
                Self::Listed(bundle.wires().collect())
            }
            Some(distance) => {
                let mut reached = vec![0; bundle.sources.len().div_ceil(LANES)];
                bundle
                    .wires()
                    .for_each(|(receiver, _)| reached[receiver / LANES] |= 1 << (receiver % LANES));
                Self::Exchange {
                    distance: distance as usize,
                    reached,
                }
            }
            None if to.size == Size::Bit => Self::Rotations(rotations(bundle)),
            None => Self::Runs(runs(bundle)),
        }
    }
}

fn rotations(bundle: &Bundle) -> Vec<Rotation> {
    let mut groups = BTreeMap::<_, u64>::new();
    for (receiver, driver) in bundle.wires() {
        let turn = (receiver.wrapping_sub(driver) % LANES) as u32;
        *groups
            .entry((receiver / LANES, driver / LANES, turn))
            .or_default() |= 1 << (receiver % LANES);
    }
    let rotation = |((to_block, from_block, turn), reached)| Rotation {
        to_block,
        from_block,
        turn,
        reached,
    };
    groups.into_iter().map(rotation).collect()
}

fn runs(bundle: &Bundle) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (receiver, driver) in bundle.wires() {
        let starts_block = receiver.is_multiple_of(LANES) || driver.is_multiple_of(LANES);
        match runs.last_mut() {
            Some(run)
                if !starts_block
                    && (run.receiver + run.lanes, run.driver + run.lanes) == (receiver, driver) =>
            {
                run.lanes += 1
            }
            _ => runs.push(Run {
                receiver,
                driver,
                lanes: 1,
            }),
        }
    }
    runs
}

/// Moves each bit `i` to `i ^ distance`.
fn exchange_bits(mut bits: u64, mut distance: usize) -> u64 {
    const LOWER_HALVES: [u64; 6] = [
        0x5555_5555_5555_5555,
        0x3333_3333_3333_3333,
        0x0f0f_0f0f_0f0f_0f0f,
        0x00ff_00ff_00ff_00ff,
        0x0000_ffff_0000_ffff,
        0x0000_0000_ffff_ffff,
    ];
    while distance != 0 {
        let level = distance.trailing_zeros();
        let (lower, span) = (LOWER_HALVES[level as usize], 1 << level);
        bits = (bits & lower) << span | bits >> span & lower;
        distance &= distance - 1;
    }
    bits
}
