//! The manager: it watches which links are down, and writes the routers' tables to go round them.
//!
//! It reads the links' own outputs, and never the schedule of faults.

use crate::{Ending, Outcome};
use ocube_engine::Engine;
use ocube_hw::survival::{
    BAD_CELLS_TO_GO_DOWN, Detours, DownLinks, LinkEnds, ServicePorts, Status,
};
use ocube_hw::{Blocking, Channel, End, Machine};
use ocube_netlist::SignalId;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// It looks at the links once in a cell, or in so many cycles if that is longer.
const SHORTEST_PERIOD: u32 = 64;
/// Where the word for a link's end has the channels that drop packets.
pub const DROPPING_OFFSET: u32 = 4;

/// An input, an instance and a value.
type Drive = (SignalId, u32, u32);

pub struct Manager {
    machine: Machine,
    ends: Option<LinkEnds>,
    /// The ends that were down when it last looked, and since when.
    seen: Vec<u32>,
    seen_at: u64,
    next_look: u64,
    /// For each dead link that it has dealt with, the first virtual channel on which that drops packets.
    dealt_with: FxHashMap<(u32, u32), u32>,
    spares_used: u32,
    is_open: bool,
    /// For each router, the lowest that it could reach when the tables were last written.
    islands: Vec<u32>,
    /// Kept, since it is asked in every cycle.
    has_islands: bool,

    /// What it has yet to write, a cycle at a time.
    writes: VecDeque<Vec<Drive>>,
}

impl Manager {
    /// `None` unless links can go down, or routers wait to be opened.
    pub fn of(machine: &Machine) -> Option<Self> {
        machine
            .plan()
            .fabric()
            .protection()
            .has_cells()
            .then(|| Self {
                machine: machine.clone(),
                ends: machine.probes().link_ends.clone(),
                seen: Vec::new(),
                seen_at: 0,
                next_look: 0,
                dealt_with: FxHashMap::default(),
                spares_used: 0,
                is_open: machine.probes().service.is_none(),
                islands: Vec::new(),
                has_islands: false,
                writes: VecDeque::new(),
            })
    }

    pub fn is_opening(&self) -> bool {
        !self.is_open || !self.writes.is_empty()
    }

    pub fn restart_clock(&mut self) {
        self.next_look = 0;
    }

    pub fn next_due(&self) -> u64 {
        if self.writes.is_empty() {
            self.next_look
        } else {
            0
        }
    }

    /// Some router cannot reach some other.
    pub fn has_islands(&self) -> bool {
        self.has_islands
    }

    pub fn drops(&self, router: u32, channel: Channel) -> bool {
        (self.dealt_with.get(&(router, channel.link)))
            .is_some_and(|&first| channel.virtual_channel >= first)
    }

    /// The ends that are up, and those that are down.
    fn look(&self, engine: &dyn Engine) -> [Vec<u32>; 2] {
        let Some(LinkEnds {
            status: Status::Cells { up, down, .. },
            attachments,
            ..
        }) = &self.ends
        else {
            return Default::default();
        };
        [up, down].map(|&output| {
            let mut bits = vec![0; attachments.len().div_ceil(64)];
            engine.read_all(output, &mut bits);
            let is_high = |&end: &u32| bits[end as usize / 64] >> (end % 64) & 1 == 1;
            (0..attachments.len() as u32).filter(is_high).collect()
        })
    }

    fn port(&self, end: u32) -> End {
        self.ends.as_ref().expect("it has that end").attachments[end as usize].port()
    }

    fn partner(&self, end: u32) -> u32 {
        self.ends.as_ref().expect("it has that end").attachments[end as usize].partner
    }

    /// The routers of an end's link, as the topology numbers them, the lower first.
    pub fn routers(&self, end: u32) -> [u32; 2] {
        let first = self.machine.plan().fabric().first_of_core();
        let [a, b] = [end, self.partner(end)].map(|it| self.port(it).router - first);
        [a.min(b), a.max(b)]
    }

    /// Each link of which an end is down.
    pub fn down_links(&self, engine: &dyn Engine) -> Vec<[u32; 2]> {
        let [_, down] = self.look(engine);
        let is_first = |&&end: &&u32| {
            end < self.partner(end) || down.binary_search(&self.partner(end)).is_err()
        };
        let mut links = Vec::from_iter(down.iter().filter(is_first).map(|&end| self.routers(end)));
        links.sort_unstable();
        links
    }

    /// An ending says that a link is down and that it can do nothing about that.
    pub fn act(&mut self, engine: &mut dyn Engine, cycle: u64) -> Option<Ending> {
        if let Some(drives) = self.writes.pop_front() {
            drives
                .into_iter()
                .for_each(|(input, instance, value)| engine.drive(input, instance, value));
            return None;
        }
        if cycle < self.next_look {
            return None;
        }
        let protection = self.machine.plan().fabric().protection();
        self.next_look = cycle + u64::from(protection.cell_cycles.max(SHORTEST_PERIOD));
        let [up, down] = self.look(engine);
        if down != self.seen {
            (self.seen, self.seen_at) = (down, cycle);
        }

        let is_new = |&end: &u32| {
            !self
                .dealt_with
                .contains_key(&(self.port(end).router, self.port(end).link))
        };
        let new = Vec::from_iter(self.seen.iter().copied().filter(is_new));
        if let Some(ending) = new.first().and_then(|&end| self.refusal(end, cycle)) {
            return Some(ending);
        }
        let has_both_ends = new
            .iter()
            .all(|&end| self.seen.binary_search(&self.partner(end)).is_ok());
        let is_settled = match self.is_open {
            true => {
                !new.is_empty()
                    && cycle >= self.seen_at + self.machine.plan().outages().settling_cycles
            }
            false => {
                up.len() + self.seen.len()
                    == self.ends.as_ref().map_or(0, |it| it.attachments.len())
            }
        };
        if !(has_both_ends && is_settled) {
            return None;
        }
        self.reroute(engine, &new);
        (!new.is_empty()).then(|| self.split_by_noise(cycle))?
    }

    /// Only the splits that the machine's file lists have been checked against its traffic.
    fn split_by_noise(&self, cycle: u64) -> Option<Ending> {
        let plan = self.machine.plan();
        let planned = plan.outages().islands(plan.fabric());
        let mut firsts = FxHashMap::default();
        let [first, node] = planned.iter().enumerate().find_map(|(node, &island)| {
            let first = *firsts.entry(island?).or_insert(node);
            (self.islands[first] != self.islands[node]).then_some([first, node])
        })?;
        let problem = format!(
            "by cycle {cycle} noise had taken down links that cut node {node} off from node {first}; \
             lower `faults.bit_error_rate`, or use shorter packets"
        );
        Some(Ending::new(Outcome::Fault, problem))
    }

    fn refusal(&self, end: u32, cycle: u64) -> Option<Ending> {
        let (plan, [a, b]) = (self.machine.plan(), self.routers(end));
        let what = format!(
            "by cycle {cycle} the link between {a} and {b} had gone down, after {BAD_CELLS_TO_GO_DOWN} bad cells in a row"
        );
        if self.is_open && plan.contract().blocking == Blocking::Worms {
            let problem = format!(
                "{what}, and worms cannot be rerouted in mid-run; lower `faults.bit_error_rate`"
            );
            return Some(Ending::new(Outcome::Fault, problem));
        }
        (self.spares_used == plan.network().spares).then(|| {
            let problem = format!("{what}, and no spare channel is left; lower `faults.bit_error_rate`, or raise `network.spares`");
            Ending::new(Outcome::Exhausted, problem)
        })
    }

    /// Writes the next spare's tables, then tells the routers to use them, and last loops the `new` ends.
    fn reroute(&mut self, engine: &dyn Engine, new: &[u32]) {
        let machine = self.machine.clone();
        let (graph, service) = (
            machine.graph(),
            machine.probes().service.as_ref().expect("it has spares"),
        );
        let mut down = DownLinks::none(graph);
        self.seen.iter().for_each(|&end| down.add(self.port(end)));
        let to_routers = |address: u32, value: &dyn Fn(u32) -> u32| {
            let mut drives = Vec::new();
            for &[write, at, data] in &service.inputs {
                for instance in 0..machine.design().kind(write.kind).count {
                    let router = machine.plan().fabric().router(write.kind, instance);
                    drives.extend([
                        (write, instance, 1),
                        (at, instance, address),
                        (data, instance, value(router)),
                    ]);
                }
            }
            drives
        };

        let spare = self.spares_used;
        if !new.is_empty() {
            let detours = Detours::new(graph, &down);
            let tables = Vec::from_iter((0..graph.routers()).map(|it| service.table(&detours, it)));
            for word in 0..service.table_words() {
                let address = ServicePorts::TABLES + spare * service.table_words() + word;
                (self.writes).push_back(to_routers(address, &|router| {
                    tables[router as usize][word as usize]
                }));
            }
            let damaged = (0..graph.routers()).fold(0, |links, router| links | down.of(router));
            self.writes
                .push_back(to_routers(ServicePorts::DAMAGED, &|_| damaged));
            self.writes
                .push_back(to_routers(ServicePorts::NEWEST, &|_| 1 << spare));
            self.islands = Detours::islands(graph, &down);
            self.has_islands = self.islands.iter().any(|&root| root > 0);
            self.spares_used += 1;
        }
        let mut last = to_routers(ServicePorts::DOWN, &|router| down.of(router));
        last.extend(self.loop_back(engine, new, machine.plan().virtual_channels() + spare));
        let idle = last
            .iter()
            .map(|&(input, instance, _)| (input, instance, 0))
            .collect();
        self.writes.extend([last, idle]);
        self.is_open = true;
    }

    /// Tells each end the first cell that its partner lacks, and to drop what comes on `first_spare` or later.
    fn loop_back(&mut self, engine: &dyn Engine, ends: &[u32], first_spare: u32) -> Vec<Drive> {
        let Some(Status::Cells {
            service: Some([accepted, write, data]),
            ..
        }) = self.ends.as_ref().map(|it| it.status)
        else {
            return Vec::new();
        };
        let fabric = self.machine.plan().fabric();
        let channels = 0..fabric.classes() * fabric.virtual_channels();
        let dropping: u32 = channels
            .filter(|it| it % fabric.virtual_channels() >= first_spare)
            .map(|it| 1 << it)
            .sum();
        let mut drives = Vec::new();
        for &end in ends {
            let word = dropping << DROPPING_OFFSET | engine.read(accepted, self.partner(end));
            drives.extend([(write, end, 1), (data, end, word)]);
            self.dealt_with
                .insert((self.port(end).router, self.port(end).link), first_spare);
        }
        drives
    }
}
