//! Goes on after other nodes' processors have died. `docs/processor-death.md` gives the protocol and
//! the reason for each rule.

mod keep_alive;
mod losses;
mod receipts;
mod recovery;
mod register;

pub use losses::Loss;
pub use recovery::Recovery;

use crate::heap::Slot;
use crate::packet::{TICKETS, Verdict};
use crate::{Account, Id, Limits, Node, Platform, Runtime};
use alloc::boxed::Box;
use alloc::vec::Vec;
use arrayvec::ArrayVec;
use keep_alive::Timers;
use register::Register;
use serde::{Deserialize, Serialize};

/// Times are in cycles, up to [`Self::LONGEST`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survival {
    /// The deaths for which a node keeps room.
    pub deaths: u16,
    /// MOS's K, T and G: between keep-alives, until an entry expires, and between scans for those.
    pub period: u32,
    pub lifetime: u32,
    pub scan: u32,
}

impl Survival {
    /// Ages are kept in a word, and must not wrap between two scans.
    pub const LONGEST: u32 = 1 << 30;
}

pub(crate) struct Survivor {
    /// In the order in which every node hears of them.
    dead: Vec<Node>,
    /// The manager's latest step, whether this node has done its part, and the next slot if not.
    step: Option<Recovery>,
    is_acknowledged: bool,
    cursor: Slot,
    /// The deaths that were known at the latest roll call.
    era: u16,
    /// Each has its letter's target, and the node that queued it.
    receipts: ArrayVec<(Id, Node), TICKETS>,
    register: Register,
    timers: Timers,
}

impl Survivor {
    pub fn new(survival: Survival, node: Node, nodes: usize, limits: &Limits) -> Box<Self> {
        Box::new(Self {
            dead: Vec::with_capacity(survival.deaths.into()),
            step: None,
            is_acknowledged: true,
            cursor: 0,
            era: 0,
            receipts: ArrayVec::new(),
            register: Register::new(limits.names(), survival.deaths.into()),
            timers: Timers::new(survival, node, nodes),
        })
    }

    /// No home can tell yet which objects are lost.
    fn is_recovering(&self) -> bool {
        self.step.is_some_and(|step| step != Recovery::Resume)
    }
}

/// What the rest of the runtime asks. Without a survivor, each answer changes nothing.
impl<P: Platform> Runtime<P> {
    pub(crate) fn survivor(&self) -> Option<&Survivor> {
        self.survivor.as_deref().filter(|_| P::SURVIVES)
    }

    fn survivor_mut(&mut self) -> Option<&mut Survivor> {
        self.survivor.as_deref_mut().filter(|_| P::SURVIVES)
    }

    pub(crate) fn is_dead(&self, node: Node) -> bool {
        self.survivor().is_some_and(|it| it.dead.contains(&node))
    }

    pub(crate) fn is_recovering(&self) -> bool {
        self.survivor().is_some_and(Survivor::is_recovering)
    }

    pub(crate) fn holds_letters(&self) -> bool {
        self.is_recovering() || self.owes_receipts()
    }

    /// An object that moved could slip past the roll call, or the inquiries.
    pub(crate) fn holds_objects(&self) -> bool {
        (self.survivor()).is_some_and(|it| it.is_recovering() || !it.is_acknowledged)
    }

    /// The first of an object's homes that is alive.
    pub(crate) fn acting_home(&self, id: Id) -> Node {
        if !self.is_dead(id.home()) {
            return id.home();
        }
        let heir = self.locator.heirs(id).find(|&node| !self.is_dead(node));
        heir.expect("this node is alive")
    }

    /// The node to ask for an object, in place of `guess` if that could never tell.
    pub(crate) fn among_survivors(&self, id: Id, guess: Node) -> Node {
        match self.is_dead(guess) || self.is_own_loss(id) {
            true => self.acting_home(id),
            false => guess,
        }
    }

    /// For an object that is not here, if a death bears on it.
    pub(crate) fn verdict_after_death(&self, id: Id) -> Option<Verdict> {
        let survivor = self.survivor().filter(|it| !it.dead.is_empty())?;
        if survivor.is_recovering() {
            return Some(Verdict::Later);
        } else if id.home() == self.node {
            return self.is_own_loss(id).then_some(Verdict::Lost);
        }
        (self.acting_home(id) == self.node).then(|| match self.adopted_place(id) {
            None => Verdict::Lost,
            // It has left, and the news of its arrival is on its way.
            Some(node) if node == self.node => Verdict::Later,
            Some(node) => Verdict::Try(node),
        })
    }

    pub(crate) fn survive(&mut self, is_ending: bool) -> Option<Account> {
        (self.recover() || self.send_receipt() || self.keep_alive(is_ending))
            .then_some(Account::Program)
    }
}
