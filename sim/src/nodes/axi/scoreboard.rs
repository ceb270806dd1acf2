//! Knows every transaction in flight, and checks AXI4's rules of order at both of its ends.

use super::burst::{Burst, Command, noun};
use rustc_hash::FxHashMap;

pub struct Entry {
    pub burst: Burst,
    /// The cycle in which its address was first offered.
    pub offered: Option<u64>,
    has_arrived: bool,
    /// The beats or the response that its subordinate has given, and that its manager has taken.
    given: u32,
    pub taken: u32,
}

pub struct Scoreboard {
    id_bits: u32,
    /// The bit that marks the ID of an exclusive access at its subordinate.
    exclusive: u32,
    /// By manager, oldest first.
    in_flight: Vec<Vec<Entry>>,
    /// A subordinate knows a burst by its direction and address, so no two in flight share those.
    managers: FxHashMap<(bool, u64), u32>,
}

impl Scoreboard {
    pub fn new(axi: &ocube_hw::axi::Axi, nodes: u32) -> Self {
        Self {
            id_bits: axi.id_bits,
            exclusive: 1 << (axi.subordinate_id_bits(nodes) - 1),
            in_flight: (0..nodes).map(|_| Vec::new()).collect(),
            managers: FxHashMap::default(),
        }
    }

    pub fn of(&self, manager: u32) -> &[Entry] {
        &self.in_flight[manager as usize]
    }

    pub fn oldest(&self) -> Option<&Entry> {
        let offered = self
            .in_flight
            .iter()
            .flatten()
            .filter(|it| it.offered.is_some());
        offered.min_by_key(|it| it.offered)
    }

    /// Tells whether it could be entered.
    pub fn enter(&mut self, burst: Burst) -> bool {
        let key = (burst.is_write, burst.command.address);
        if self.managers.contains_key(&key) {
            return false;
        }
        self.managers.insert(key, burst.manager);
        self.in_flight[burst.manager as usize].push(Entry {
            burst,
            offered: None,
            has_arrived: false,
            given: 0,
            taken: 0,
        });
        true
    }

    pub fn offered(&mut self, burst: &Burst, cycle: u64) {
        self.entry(burst).offered = Some(cycle);
    }

    /// Finds the burst whose address a subordinate has taken.
    pub fn arrive(&mut self, node: u32, is_write: bool, command: Command) -> Result<Burst, String> {
        let (what, address) = (noun(is_write), command.address);
        let stray =
            || format!("node {node} got a {what} at {address:#x} that was not on its way there");
        let manager = *self.managers.get(&(is_write, address)).ok_or_else(stray)?;
        let entries = &mut self.in_flight[manager as usize];
        let is_due = |it: &Entry| {
            !it.has_arrived && it.burst.is_write == is_write && it.burst.target == Ok(node)
        };
        let place = (entries.iter())
            .position(|it| is_due(it) && it.burst.command.address == address)
            .ok_or_else(stray)?;
        let burst = entries[place].burst;
        let id = burst.command.lock * (self.exclusive | manager << self.id_bits | burst.command.id);
        if command
            != (Command {
                id,
                ..burst.command
            })
        {
            return Err(format!("{} has arrived as {command:?}", burst.describe()));
        }
        if (entries[..place].iter()).any(|it| is_due(it) && it.burst.command.id == burst.command.id)
        {
            return Err(format!(
                "{} has overtaken one with the same ID",
                burst.describe()
            ));
        }
        entries[place].has_arrived = true;
        Ok(burst)
    }

    /// A subordinate has given a beat of a read, or the response to a write.
    pub fn give(&mut self, burst: &Burst) {
        self.entry(burst).given += 1;
    }

    /// Finds what such an answer must belong to: the oldest with its ID.
    pub fn answer(&mut self, manager: u32, is_write: bool, id: u32) -> Result<&mut Entry, String> {
        let mut entries = self.in_flight[manager as usize].iter_mut();
        match entries.find(|it| it.burst.is_write == is_write && it.burst.command.id == id) {
            Some(entry) if entry.burst.target.is_err() || entry.taken < entry.given => Ok(entry),
            Some(entry) => Err(format!(
                "{} is answered before its subordinate has",
                entry.burst.describe()
            )),
            None => Err(format!(
                "node {manager} has no {} with the ID {id} to answer",
                noun(is_write)
            )),
        }
    }

    pub fn remove(&mut self, burst: &Burst) {
        self.managers
            .remove(&(burst.is_write, burst.command.address));
        self.in_flight[burst.manager as usize].retain(|it| it.burst.seed != burst.seed);
    }

    fn entry(&mut self, burst: &Burst) -> &mut Entry {
        let mut entries = self.in_flight[burst.manager as usize].iter_mut();
        (entries.find(|it| it.burst.seed == burst.seed))
            .expect("it is answered only after its subordinate")
    }
}
