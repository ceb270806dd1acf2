//! Finds that no core can ever go on.
//!
//! Now and then it watches every core for a while. A core is stuck if it stays in one instruction,
//! or comes back to a state that it has been in without having read a counter or used a device. If
//! all are stuck, and no message, timer or other event is to come, the run can never end.
//!
//! Where cores share memory, one may free another that has seemed stuck. So once all have come back,
//! each must do so a second time.

use super::cpus::{Cpus, DEVICES};
use crate::Controls;
use crate::patience::Patience;
use ocube_engine::Engine;
use ocube_hw::Machine;
use ocube_netlist::SignalId;
use rustc_hash::FxHashMap;

const SHORTEST_REST: u64 = 1 << 14;

/// The rest between two watches is this share of the run so far.
const REST_DIVISOR: u64 = 8;

const INTERRUPT_MASK: u32 = DEVICES + 0x14;
const TIMER_EVENT: u32 = 1 << 6;

/// With the registers and memory, all that decides what a core does next.
const CONTROL_STATE: [&str; 6] = [
    "interrupt_mask",
    "core.control.is_enabled",
    "core.control.is_unmasked",
    "core.control.mtvec",
    "core.control.mscratch",
    "core.control.mepc",
];

pub(super) struct Standstill<'a> {
    cpus: Cpus<'a>,
    control: [SignalId; CONTROL_STATE.len()],
    patience: Patience,
    has_collector: bool,
    /// The cycle in which a message last began, or a word last arrived.
    pub last_traffic: u64,
    /// That in which the present or the next watch begins.
    start: u64,
    watch: Option<Watch>,
}

struct Watch {
    cores: Vec<Core>,
    /// The further times that every core must come back to its first state.
    repeats: u32,
    /// Of every node.
    events: Vec<u32>,
    has_seen_links_busy: bool,
}

struct Core {
    node: u32,
    /// As it began its first instruction of the watch.
    first: Option<(u32, Vec<u32>)>,
    has_looped: bool,
    /// What the words that it has stored to held before.
    overwritten: FxHashMap<u32, u32>,
}

impl<'a> Standstill<'a> {
    pub fn new(cpus: Cpus<'a>, machine: &Machine) -> Self {
        Self {
            cpus,
            control: CONTROL_STATE.map(|path| cpus.signal(path)),
            patience: Patience::of(machine),
            has_collector: machine.network().collector.is_some(),
            last_traffic: 0,
            start: SHORTEST_REST,
            watch: None,
        }
    }

    /// From this cycle on, [`Self::is_reached`] must be asked in each.
    pub fn idle_until(&self) -> u64 {
        self.start
    }

    /// `is_disturbed` if the host has had something to serve in this cycle, or has something due.
    pub fn is_reached(&mut self, controls: &Controls, is_disturbed: bool) -> bool {
        if controls.cycle < self.start {
            return false;
        }
        let verdict = if is_disturbed {
            Some(false)
        } else {
            self.watch_cycle(controls)
        };
        if verdict.is_some() {
            self.watch = None;
            self.start = controls.cycle + SHORTEST_REST.max(controls.cycle / REST_DIVISOR);
        }
        verdict == Some(true)
    }

    /// `None` while it is too early to tell.
    fn watch_cycle(&mut self, controls: &Controls) -> Option<bool> {
        let (engine, cycle) = (&*controls.engine, controls.cycle);
        let mut watch = match self.watch.take() {
            Some(watch) => watch,
            None if self.is_event_to_come(engine) => return Some(false),
            None => self.begin(engine, cycle),
        };
        let mut has_moved = self.last_traffic >= self.start;
        watch.has_seen_links_busy |= controls.are_links_busy;
        // Until the last round a core's stores must be noted, whether it has come back or not.
        let is_last_round = watch.repeats == 0;
        for core in watch
            .cores
            .iter_mut()
            .filter(|it| !(it.has_looped && is_last_round))
        {
            let has_looped = self.follow(core, engine);
            has_moved |= has_looped.is_none();
            core.has_looped |= has_looped == Some(true);
        }
        let is_asleep = |it: &Core| it.first.is_none() && !self.cpus.awaits_cache(engine, it.node);
        let are_stuck = |cores: &[Core]| cores.iter().all(|it| it.has_looped || is_asleep(it));
        if !is_last_round && cycle >= self.start + self.patience.silence && are_stuck(&watch.cores)
        {
            watch.repeats -= 1;
            watch.cores.iter_mut().for_each(|it| it.has_looped = false);
        }
        if has_moved {
            return Some(false);
        }
        if cycle < self.start + 2 * self.patience.silence {
            self.watch = Some(watch);
            return None;
        }
        // Circuits that are refused try again for ever, so their links are never quiet.
        let is_network_still =
            !watch.has_seen_links_busy || cycle - self.last_traffic > self.patience.fruitless;
        Some(
            is_network_still
                && watch.repeats == 0
                && are_stuck(&watch.cores)
                && watch.events == self.events(engine)
                && !self.is_event_to_come(engine),
        )
    }

    fn begin(&mut self, engine: &dyn Engine, cycle: u64) -> Watch {
        self.start = cycle;
        let core = |node| Core {
            node,
            first: None,
            has_looped: false,
            overwritten: FxHashMap::default(),
        };
        Watch {
            cores: (0..self.cpus.count).map(core).collect(),
            repeats: (self.cpus.cores > 1).into(),
            events: self.events(engine),
            has_seen_links_busy: false,
        }
    }

    fn events(&self, engine: &dyn Engine) -> Vec<u32> {
        self.cpus.read_all(engine, "activity.last_events")
    }

    fn is_event_to_come(&self, engine: &dyn Engine) -> bool {
        let all = |path| self.cpus.read_all(engine, path);
        let any = |path| all(path).contains(&1);
        let [armed, stopped, masks] = ["timer.is_armed", "stopped", "interrupt_mask"].map(all);
        let [waiting, sleeping, polling] = ["waiting", "sleeping", "activity.is_polling"].map(all);
        let awaits_timer = |node: usize| {
            let is_deaf = waiting[node] | sleeping[node] == 1
                && polling[node] == 0
                && masks[node] & TIMER_EVENT == 0;
            armed[node] == 1 && stopped[node] == 0 && !is_deaf
        };
        // The signal tree goes no further until every node has answered it.
        let is_tree_free = self.has_collector && !any("poll") && !any("sweep");
        let is_held = self.cpus.processor.has_debug_port && any("debug_0_hold");
        is_tree_free || is_held || any("printer.is_whole") || (0..armed.len()).any(awaits_timer)
    }

    /// Whether the core has come round to its first state. `None` if it has done what no loop does.
    fn follow(&self, core: &mut Core, engine: &dyn Engine) -> Option<bool> {
        let (cpus, node) = (self.cpus, core.node);
        if !cpus.is_decoding(engine, node) {
            return Some(false);
        }
        let state = || {
            let control = self.control.map(|signal| engine.read(signal, node));
            [&cpus.registers(engine, node)[..], &control].concat()
        };
        let (pc, word) = (cpus.pc(engine, node), |address| {
            cpus.word(engine, node, address)
        });
        let is_restored = || {
            core.overwritten
                .iter()
                .all(|(&address, &old)| word(address) == old)
        };
        match &core.first {
            None => core.first = Some((pc, state())),
            Some(first) if first.0 == pc && first.1 == state() && is_restored() => {
                return Some(true);
            }
            Some(_) => {}
        }
        match cpus
            .access(engine, node)
            .filter(|it| it.is_store)
            .map(|it| it.bytes.start & !3)
        {
            Some(INTERRUPT_MASK) | None => {}
            Some(DEVICES..) => return None,
            Some(address) => {
                _ = core
                    .overwritten
                    .entry(address)
                    .or_insert_with(|| word(address))
            }
        }
        (!cpus.instruction(engine, node).reads_counter()).then_some(false)
    }
}
