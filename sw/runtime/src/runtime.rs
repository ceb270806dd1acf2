//! One node's state, and the round of duties that advances it.

use crate::collector::Collector;
use crate::heap::{Heap, Object, Place, Slot};
use crate::line::Line;
use crate::location::{Locator, Searches};
use crate::mailbox::State;
use crate::notices::Notices;
use crate::placement::{Counts, Gossip, Relief};
use crate::random::Random;
use crate::scheduler::Scheduler;
use crate::storage::Disk;
use crate::survival::Survivor;
use crate::transport::Transport;
use crate::{
    Account, Activity, Event, Id, Limits, Node, ObjectView, Platform, Policies, Program, Refusal,
    Resource, Safeguard, Settings, Work,
};
use alloc::boxed::Box;
use alloc::vec::Vec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Worked(Account),
    /// Nothing can be done before this cycle, unless a packet comes or goes or a command arrives.
    IdleUntil(u64),
}

#[derive(Clone, Copy)]
enum Duty {
    TakeAnswer,
    TakeRequest,
    WatchWires,
    SendPart,
    SendNotices,
    SendObject,
    SendLetter,
    Compute,
    Search,
    SendHint,
    Gossip,
    TendDisk,
    Relieve,
    Survive,
}

/// Taken in turn, so that no flood of one kind of work starves another.
const DUTIES: [Duty; 14] = [
    Duty::TakeAnswer,
    Duty::TakeRequest,
    Duty::WatchWires,
    Duty::SendPart,
    Duty::SendNotices,
    Duty::SendObject,
    Duty::SendLetter,
    Duty::Compute,
    Duty::Search,
    Duty::SendHint,
    Duty::Gossip,
    Duty::TendDisk,
    Duty::Relieve,
    Duty::Survive,
];

/// The rest are the policies', and the last is for a machine whose processors may die.
const BASIC_DUTIES: usize = 8;

pub struct Runtime<P> {
    pub platform: P,
    pub(crate) node: Node,
    pub(crate) nodes: usize,
    pub(crate) limits: Limits,
    pub(crate) policies: Policies,
    pub(crate) heap: Heap,
    pub(crate) locator: Locator,
    pub(crate) collector: Collector,
    pub(crate) scheduler: Scheduler,
    pub(crate) transport: Transport,
    pub(crate) notices: Notices,
    pub(crate) searches: Searches,
    pub(crate) gossip: Gossip,
    pub(crate) relief: Relief,
    pub(crate) disk: Option<Box<Disk>>,
    pub(crate) survivor: Option<Box<Survivor>>,
    /// For each slot, with the policy of locality.
    pub(crate) counts: Vec<Counts>,
    /// The policies' own, so that they change no other draw.
    pub(crate) random: Random,
    /// Objects that may have a letter to send, one to send again later, or a move to make.
    pub(crate) sending: Line,
    pub(crate) resting: Line,
    pub(crate) leaving: Line,
    /// Objects that are held until the mail has more room.
    pub(crate) crowded: Line,
    /// When what was refused is tried again.
    retry_at: Option<u64>,
    /// Room for one letter.
    pub(crate) scratch: Vec<u32>,
    duties: &'static [Duty],
    next_duty: usize,
    is_ending: bool,
}

impl<P: Platform> Runtime<P> {
    pub fn new(node: Node, settings: &Settings, platform: P) -> Self {
        let &Settings {
            nodes,
            limits,
            schedule,
            policies,
            seed,
        } = settings;
        let has_disk = P::HAS_POLICIES
            && (policies.disk_every).is_some_and(|every| u32::from(node).is_multiple_of(every));
        let survival = policies.survival.filter(|_| P::SURVIVES);
        Self {
            platform,
            node,
            nodes,
            limits,
            policies,
            heap: Heap::new(&limits),
            locator: Locator::new(node, nodes, limits.objects, &policies),
            collector: Collector::new(limits.objects),
            scheduler: Scheduler::new(schedule, limits.objects, seed, node),
            transport: Transport::new(limits.letter_words),
            notices: Notices::new(survival.is_some()),
            searches: Searches::default(),
            gossip: Gossip::new(policies.balance),
            relief: Relief::default(),
            disk: has_disk.then(|| Disk::new(&limits)),
            survivor: survival.map(|it| Survivor::new(it, node, nodes, &limits)),
            counts: alloc::vec![Counts::default(); policies.locality.map_or(0, |_| limits.objects)],
            random: Random::new(seed, 1 << 17 | u32::from(node)),
            duties: if survival.is_some() {
                &DUTIES
            } else if policies.have_duties() {
                &DUTIES[..DUTIES.len() - 1]
            } else {
                &DUTIES[..BASIC_DUTIES]
            },
            sending: Line::new(limits.objects),
            resting: Line::new(limits.objects),
            leaving: Line::new(limits.objects),
            crowded: Line::new(limits.objects),
            retry_at: None,
            scratch: Vec::with_capacity(limits.letter_words),
            next_duty: 0,
            is_ending: false,
        }
    }

    /// Does one short piece of work, if there is any.
    pub fn step(&mut self, program: &mut impl Program) -> Progress {
        self.keep_time();
        // No sweep will wake the held objects again, and only once idle can they go to a disk.
        if P::HAS_POLICIES && program.is_ending() && !core::mem::replace(&mut self.is_ending, true)
        {
            self.offer_room();
        }
        if self
            .retry_at
            .take_if(|at| *at <= self.platform.now())
            .is_some()
        {
            self.wake_letters();
            self.wake_notices();
        }
        for _ in self.duties {
            let duty = self.duties[self.next_duty];
            self.next_duty = Some(self.next_duty + 1)
                .filter(|&next| next < self.duties.len())
                .unwrap_or(0);
            if let Some(account) = self.attend(duty, program) {
                self.platform.charge(Work::Step, 1);
                self.note_if_busy();
                return Progress::Worked(account);
            }
        }
        let (now, backoff) = (self.platform.now(), self.scheduler.schedule.backoff);
        let policies = [
            self.policies.balance.map(|_| self.gossip.next_round),
            self.relief_due(),
            self.disk_is_busy().then(|| now + 1 + u64::from(backoff)),
        ];
        // One that is due already waits for something else, or has been put off for good.
        let times = policies.into_iter().flatten().chain(self.keep_alive_due());
        let times = times.filter(|&due| due > now);
        Progress::IdleUntil(
            times
                .chain(self.retry_at)
                .fold(self.scheduler.slice_end, u64::min),
        )
    }

    /// No policy will move it.
    pub(crate) fn pin(&mut self, id: Id) {
        if let Some(slot) = self.heap.find(id) {
            self.heap.objects[slot].is_pinned = true;
        }
    }

    /// Makes an object whose body begins with `references`, followed by `data_words` zeros.
    pub fn create(
        &mut self,
        references: &[u32],
        data_words: usize,
        activity: Activity,
    ) -> Result<Id, Refusal> {
        let fill = |body: &mut [u32]| body[..references.len()].copy_from_slice(references);
        self.create_with(references.len(), data_words, activity, fill)
    }

    /// `fill` is given the new body, all zeros.
    pub(crate) fn create_with(
        &mut self,
        references: usize,
        data_words: usize,
        activity: Activity,
        fill: impl FnOnce(&mut [u32]),
    ) -> Result<Id, Refusal> {
        let words = references + data_words;
        let count = u16::try_from(references).map_err(|_| Refusal::Never)?;
        if words > self.limits.heap_words {
            return Err(Refusal::Never);
        }
        if self.lack_in_heap(words).is_some() {
            self.want_room(words);
            return Err(Refusal::NotNow);
        }
        let object = Object {
            id: self.locator.issue().ok_or(Refusal::NotNow)?,
            place: Place::Resident,
            activity,
            references: count,
            mark: self.colour_of_new_objects(),
            used_at: self.stamp(),
            ..Object::default()
        };
        let slot = self.heap.insert(object, words);
        fill(&mut self.heap.bodies[slot]);
        self.platform.charge(Work::Lookup, 1);
        self.platform.charge(Work::Word, words);
        self.platform.note(Event::Created(object.id));
        self.begin_lease(object.id);
        self.settle_in(slot);
        Ok(object.id)
    }

    /// What the heap is missing for a new object of this size.
    pub(crate) fn lack_in_heap(&self, words: usize) -> Option<Resource> {
        match self.heap.len() >= self.limits.creation {
            true => Some(Resource::Slot),
            false => self.heap.lack(words),
        }
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjectView<'_>> {
        self.heap.views()
    }

    /// No letter is here, and no answer is awaited.
    pub fn is_quiet(&self) -> bool {
        self.heap.mail.0.used() == 0
            && self.transport.is_idle()
            && self.notices.is_empty()
            && self.searches.is_empty()
            && !self.owes_receipts()
    }

    fn attend(&mut self, duty: Duty, program: &mut impl Program) -> Option<Account> {
        match duty {
            Duty::TakeAnswer => self.take_answer(),
            Duty::TakeRequest => self.take_request(),
            Duty::WatchWires => self.watch_wires().then_some(Account::Collector),
            Duty::SendPart => self.send_part().then_some(Account::Program),
            Duty::SendNotices => self.send_notices(),
            Duty::SendObject => self.send_object().then_some(Account::Program),
            Duty::SendLetter => self.send_letter().then_some(Account::Program),
            Duty::Compute => self.compute(program),
            _ if !P::HAS_POLICIES => None,
            Duty::Search => self.send_search().then_some(Account::Program),
            Duty::SendHint => self.send_hint().then_some(Account::Program),
            Duty::Survive => self.survive(program.is_ending()),
            Duty::TendDisk => self.tend_disk(),
            Duty::Gossip | Duty::Relieve if program.is_ending() => None,
            Duty::Gossip => self.gossip().then_some(Account::Program),
            // A node with a disk does this between that disk's other jobs.
            Duty::Relieve => (self.disk.is_none() && self.relieve()).then_some(Account::Program),
        }
    }

    /// Puts an object in every line where it now belongs. Whoever serves a line checks again, and
    /// drops an object that must first be scanned; the end of its scan brings it back here.
    pub(crate) fn review(&mut self, slot: Slot) {
        let object = self.heap.objects[slot];
        if object.place != Place::Resident {
            return;
        }
        self.queue_scan(slot);
        if object.activity == Activity::Executable {
            self.scheduler.ready.push(slot);
        }
        if object.wish.is_some() {
            self.leaving.push(slot);
        }
        if self.heap.mail.find(slot, State::Unsent).is_some() {
            self.sending.push(slot);
        }
        if self.heap.mail.find(slot, State::Resting).is_some() {
            self.resting.push(slot);
            self.retry_later();
        }
    }

    /// Makes an object executable if it is waiting in this way.
    pub(crate) fn wake(&mut self, slot: Slot, waiting: Activity) {
        let object = &mut self.heap.objects[slot];
        if object.activity == waiting {
            object.activity = Activity::Executable;
            self.review(slot);
        }
    }

    /// An object that is new or fetched has no past, and no inertia.
    pub(crate) fn settle_in(&mut self, slot: Slot) {
        self.heap.objects[slot].moved_at = self.stamp().wrapping_sub(self.policies.inertia);
        self.counts
            .get_mut(slot)
            .into_iter()
            .for_each(|counts| counts.fill(0));
        self.review(slot);
    }

    /// Those that still find no room ask for it again.
    pub(crate) fn wake_held(&mut self) {
        self.relief.shortage = 0;
        (0..self.heap.reach).for_each(|slot| self.wake(slot, Activity::Held));
        self.platform.charge(Work::Word, self.heap.reach);
    }

    pub(crate) fn wake_crowded(&mut self) {
        while let Some(slot) = self.crowded.pop() {
            self.wake(slot, Activity::Held);
        }
    }

    pub(crate) fn retry_later(&mut self) {
        let backoff = u64::from(self.scheduler.schedule.backoff);
        self.retry_at.get_or_insert(self.platform.now() + backoff);
    }

    pub(crate) fn find(&mut self, id: Id) -> Option<Slot> {
        self.platform.charge(Work::Lookup, 1);
        self.heap.find(id)
    }

    pub(crate) fn keeps(&self, safeguard: Safeguard) -> bool {
        !self.platform.omits(safeguard)
    }
}
