//! Gives a design many edges at once while only its counters move.
//!
//! One edge shows which registers step by one. Their [`course`]s through the logic then tell for
//! how long they will go on so, with no other register, output or word of RAM changing.

mod course;

use super::Part;
use crate::Engine;
use course::{Course, follow};
use ocube_netlist::ir::{Module, mask};
use ocube_netlist::{KindId, Place, RamId, SignalId};
use std::ops::Range;

/// The host calls [`Engine::coast`] every few edges, and those take about as long as a look at this many nodes of a netlist.
const NODES_FOR_A_CALL: usize = 128;

/// The most such calls to let pass before a look, for each instance that is awake.
const LONGEST_WAIT: usize = 4;

/// Each look that finds other work doubles the wait, but only so often.
const MOST_DOUBLINGS: u32 = 6;

/// An engine that knows which instances no edge will change.
pub(super) trait Sleeper: Engine {
    fn coasting(&mut self) -> &mut Coasting;

    /// The instances of a kind that an edge may still change.
    fn awake(&self, kind: KindId) -> impl Iterator<Item = Range<u32>>;

    /// The register is one that the next edge would change, and that no output shows.
    fn set_register(&mut self, register: SignalId, instance: u32, value: u32);
}

#[derive(Default)]
pub(super) struct Coasting {
    kinds: Vec<Watched>,
    courses: Vec<Course>,
    /// Each register that steps, with its instance.
    counters: Vec<(SignalId, u32, Course)>,
}

struct Watched {
    module: Module,
    /// The calls since it last slept or was looked at.
    waited: usize,
    doublings: u32,
}

impl Coasting {
    pub fn new(parts: &[Part]) -> Self {
        let kinds = parts.iter().map(|part| Watched {
            module: part.module.clone(),
            waited: 0,
            doublings: 0,
        });
        Self {
            kinds: kinds.collect(),
            ..Self::default()
        }
    }

    /// As [`Engine::coast`].
    pub fn coast(engine: &mut impl Sleeper, most: u64) -> u64 {
        let mut own = std::mem::take(engine.coasting());
        let edges = if own.is_worth_a_look(engine) {
            own.look(engine, most)
        } else {
            0
        };
        for (register, instance, course) in own.counters.drain(..).filter(|_| edges > 0) {
            let value = course
                .value
                .wrapping_add((course.step as u32).wrapping_mul(edges as u32));
            engine.set_register(register, instance, value);
        }
        *engine.coasting() = own;
        edges
    }

    /// A look should cost only a small part of the time that has been spent in waiting for it.
    fn is_worth_a_look(&mut self, engine: &impl Sleeper) -> bool {
        let mut is_worth_it = true;
        for (kind, watched) in (0..).map(KindId).zip(&mut self.kinds) {
            let awake: usize = engine.awake(kind).map(|instances| instances.len()).sum();
            watched.waited = if awake == 0 { 0 } else { watched.waited + 1 };
            let each = (watched.module.nodes.len() / NODES_FOR_A_CALL).clamp(1, LONGEST_WAIT);
            is_worth_it &= watched.waited >= (awake * each) << watched.doublings;
        }
        is_worth_it
    }

    /// Gives the edges in which only [`Self::counters`] will move.
    fn look(&mut self, engine: &impl Sleeper, mut edges: u64) -> u64 {
        for kind in (0..self.kinds.len()).map(KindId) {
            for instance in engine.awake(kind).flatten() {
                let own = self.look_at(engine, kind, instance);
                let watched = &mut self.kinds[kind.0];
                watched.doublings = if own > 0 {
                    0
                } else {
                    MOST_DOUBLINGS.min(watched.doublings + 1)
                };
                (watched.waited, edges) = (0, edges.min(own));
                if edges == 0 {
                    return 0;
                }
            }
        }
        edges
    }

    fn look_at(&mut self, engine: &impl Sleeper, kind: KindId, instance: u32) -> u64 {
        let (module, courses) = (&self.kinds[kind.0].module, &mut self.courses);
        // Such data would have to be followed out of the order of the nodes.
        if module.rams.iter().any(|ram| ram.shape.reads_at_once) {
            return 0;
        }
        let read = |place| engine.read(SignalId { kind, place }, instance);
        let still = |place| Course::new(read(place), 0, u32::BITS);
        follow(module, still, courses);
        let mut registers = Vec::new();
        for (index, register) in module.registers.iter().enumerate() {
            let (now, next) = (
                read(Place::Register(index)),
                courses[register.next.index()].value,
            );
            let step = match next.wrapping_sub(now) & mask(register.width) {
                0 => 0,
                1 => 1,
                change if change == mask(register.width) => -1,
                _ => return 0,
            };
            registers.push(Course::new(now, step, register.width));
        }
        let moving = |place| match place {
            Place::Register(index) => registers[index],
            _ => still(place),
        };
        follow(module, moving, courses);

        let of = |node: ocube_netlist::ir::NodeId| courses[node.index()];
        // An output must also be as it was after the last edge.
        let mut edges = (module.outputs.iter())
            .fold(u64::MAX, |edges, it| edges.min(of(it.value).steady() - 1));
        for (index, (register, &own)) in module.registers.iter().zip(&registers).enumerate() {
            let next = of(register.next);
            edges = edges.min(if next.step == own.step {
                next.cycles
            } else {
                1
            });
            let place = Place::Register(index);
            self.counters.extend((own.step != 0).then_some((
                SignalId { kind, place },
                instance,
                own,
            )));
        }
        for (index, ram) in module.rams.iter().enumerate() {
            let [reads, address, writes] = [ram.read, ram.read_address, ram.write].map(of);
            let is_known = || {
                engine.read_ram(RamId { kind, index }, instance, address.value)
                    == read(Place::RamData(index))
            };
            let unchanged = match (writes.value, reads.value) {
                (0, 0) => reads.steady(),
                (0, _) if is_known() => address.steady(),
                _ => 0,
            };
            edges = edges.min(unchanged).min(writes.steady());
        }
        edges
    }
}
