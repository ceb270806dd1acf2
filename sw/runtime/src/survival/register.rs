//! What a home knows beside its own table: which of its names are lost, and where the objects are
//! for whose dead homes it answers.

use crate::packet::Kind;
use crate::{Event, Id, Node, Platform, Runtime};
use alloc::vec;
use alloc::vec::Vec;

/// For one of the home's own entries.
#[derive(Clone, Copy, Default)]
pub(super) struct Lease {
    pub heard_at: u32,
    /// A bit for each generation that was lost. Callees keep their callers' names where no mark
    /// finds them, so such a name is never issued again.
    pub retired: u16,
    /// Its object has not answered the latest roll call.
    pub is_missing: bool,
    pub is_tombstone: bool,
}

pub(super) struct Register {
    pub leases: Vec<Lease>,
    /// For each dead node, a place for each of its entries.
    adopted: Vec<(Id, Node)>,
}

impl Register {
    pub fn new(names: usize, deaths: usize) -> Self {
        Self {
            leases: vec![Lease::default(); names],
            adopted: vec![(Id::NONE, 0); names * deaths],
        }
    }

    /// Gives the number of entries.
    pub fn doubt_all(&mut self) -> usize {
        self.leases.iter_mut().for_each(|it| it.is_missing = true);
        self.adopted.fill((Id::NONE, 0));
        self.leases.len() + self.adopted.len()
    }
}

impl<P: Platform> Runtime<P> {
    /// The object is here. A home on this node needs no packet.
    pub(super) fn tell_home(&mut self, kind: Kind, id: Id) {
        match self.acting_home(id) {
            home if home == self.node => self.hear_from(kind, id, home),
            home => self.notices.add(kind, id, home),
        }
    }

    /// News of a move, an answer to the roll call or a keep-alive has come from `source`. Only the
    /// last can overtake a move, so it says nothing of the place.
    pub(crate) fn hear_from(&mut self, kind: Kind, id: Id, source: Node) {
        if kind != Kind::KeepAlive {
            self.locator.record(id, source);
        }
        let (now, place) = (self.stamp(), self.adoption(id));
        let is_own = self.locator.has_issued(id);
        let Some(register) = self.survivor_mut().map(|it| &mut it.register) else {
            return;
        };
        if is_own {
            let lease = &mut register.leases[id.entry()];
            lease.heard_at = now;
            lease.is_missing &= kind != Kind::RollCall;
            if core::mem::take(&mut lease.is_tombstone) {
                self.platform.note(Event::Revived(id));
            }
        } else if let Some(entry) = place.map(|place| &mut register.adopted[place])
            && (kind == Kind::RollCall || kind == Kind::Moved && entry.0 == id)
        {
            *entry = (id, source);
        }
    }

    pub(crate) fn begin_lease(&mut self, id: Id) {
        let now = self.stamp();
        if let Some(survivor) = self.survivor_mut() {
            let lease = &mut survivor.register.leases[id.entry()];
            (lease.heard_at, lease.is_missing, lease.is_tombstone) = (now, false, false);
        }
    }

    /// The entry of an object whose home is here can be used again.
    pub(crate) fn release_name(&mut self, id: Id) {
        let lease = self.survivor().map(|it| it.register.leases[id.entry()]);
        self.locator.release(id, lease.map_or(0, |it| it.retired));
    }

    pub(super) fn is_own_loss(&self, id: Id) -> bool {
        let survivor = self.survivor().filter(|it| !it.is_recovering());
        let lease = survivor.and_then(|it| it.register.leases.get(id.entry()));
        id.home() == self.node
            && lease.is_some_and(|it| {
                it.retired >> id.generation() & 1 == 1
                    || it.is_missing && self.locator.has_issued(id)
            })
    }

    pub(super) fn adopted_place(&self, id: Id) -> Option<Node> {
        let (known, node) = self.survivor()?.register.adopted[self.adoption(id)?];
        (known == id).then_some(node)
    }

    fn adoption(&self, id: Id) -> Option<usize> {
        let survivor = self.survivor()?;
        let rank = survivor.dead.iter().position(|&it| it == id.home())?;
        Some(rank * survivor.register.leases.len() + id.entry())
    }
}
