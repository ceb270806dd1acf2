//! The runtime's platform on a node's own devices.

use crate::channel::Channel;
use crate::devices::{ANSWER, CAN_SEND, CONSOLE, HAS_PART, POLL, RECOVERY, SWEEP, TRACE};
use crate::disk;
use crate::edition::Edition;
use core::marker::PhantomData;
use ocube_runtime::firmware::Trace;
use ocube_runtime::{
    Class, Command, Event, Id, Letter, Node, Platform, Recovery, Safeguard, Settings, Stage,
};

pub struct Hardware<E: Edition> {
    /// The time and the events as the step began, less the events that it has dealt with.
    pub now: u64,
    pub events: u32,
    pub heeds_commands: bool,
    /// The manager's word as the step began.
    pub recovery: u32,
    /// The empty first collection is over.
    pub has_begun: bool,
    pub collections: u32,
    pub freed: u32,
    omitted: Option<Safeguard>,
    channels: [Channel; 2],
    answer: Option<bool>,
    acknowledged: Option<Recovery>,
    record: [u32; Trace::WORDS],
    edition: PhantomData<E>,
}

impl<E: Edition> Hardware<E> {
    pub fn new(settings: &Settings, omitted: Option<Safeguard>) -> Self {
        Self {
            now: 0,
            events: 0,
            heeds_commands: true,
            recovery: 0,
            has_begun: false,
            collections: 0,
            freed: 0,
            omitted,
            channels: [Class::Request, Class::Answer].map(|class| Channel::new(class, settings)),
            answer: None,
            acknowledged: None,
            record: [0; Trace::WORDS],
            edition: PhantomData,
        }
    }

    #[inline(always)]
    pub fn trace(&mut self, trace: Trace) {
        trace.write(&mut self.record);
        TRACE.point_at(&raw const self.record);
    }

    /// Nothing leaves before its step has been traced, so a checker sees causes before effects.
    pub fn release(&mut self) {
        self.channels.iter_mut().for_each(Channel::send_prepared);
        if let Some(done) = self.answer.take() {
            ANSWER.write(done.into());
        }
        if E::SURVIVES
            && let Some(step) = self.acknowledged.take()
        {
            RECOVERY.write(step.word());
        }
    }
}

impl<E: Edition> Platform for Hardware<E> {
    const HAS_POLICIES: bool = E::HAS_POLICIES;
    const SURVIVES: bool = E::SURVIVES;

    fn may_receive(&self, class: Class) -> bool {
        self.events & HAS_PART << class as u32 != 0
    }

    fn receive(&mut self, class: Class, words: &mut [u32]) -> Option<(Node, usize)> {
        self.events &= !(HAS_PART << class as u32);
        self.channels[class as usize].receive(words)
    }

    fn can_send(&self, class: Class) -> bool {
        self.events & CAN_SEND << class as u32 != 0
    }

    fn send(&mut self, class: Class, destination: Node, words: &[u32]) {
        self.events &= !(CAN_SEND << class as u32);
        self.channels[class as usize].prepare(destination, words);
    }

    fn command(&self) -> Option<Command> {
        match self.events & (POLL | SWEEP) {
            POLL if self.heeds_commands => Some(Command::Poll),
            SWEEP if self.heeds_commands => Some(Command::Sweep),
            _ => None,
        }
    }

    fn answer(&mut self, done: bool) {
        self.answer = Some(done);
    }

    fn recovery(&self) -> Option<Recovery> {
        Recovery::of(self.recovery)
    }

    fn acknowledge(&mut self, step: Recovery) {
        self.acknowledged = Some(step);
    }

    fn has_begun(&self) -> bool {
        self.has_begun
    }

    fn now(&self) -> u64 {
        self.now
    }

    fn print(&mut self, line: impl Iterator<Item = u8>) {
        (line.chain([b'\n'])).for_each(|byte| CONSOLE.write(byte.into()));
    }

    #[inline(always)]
    fn note(&mut self, event: Event) {
        self.collections += u32::from(matches!(event, Event::Swept));
        self.freed += u32::from(matches!(event, Event::Freed(_)));
        self.trace(Trace::Event(event));
    }

    fn note_letter(&mut self, stage: Stage, letter: Letter) {
        self.trace(Trace::Letter(
            stage,
            letter.envelope,
            place_of(letter.words),
        ));
    }

    fn write_disk(&mut self, block: u32, words: &[u32]) {
        disk::write(block, words);
    }

    fn read_disk(&mut self, block: u32, count: usize) {
        disk::read(block, count);
    }

    fn finish_disk(&mut self, words: &mut [u32]) -> bool {
        disk::finish(words)
    }

    fn note_stored(&mut self, id: Id, references: u16, body: &[u32]) {
        self.trace(Trace::Stored(id, references, place_of(body)));
    }

    fn omits(&self, safeguard: Safeguard) -> bool {
        self.omitted == Some(safeguard)
    }
}

fn place_of(words: &[u32]) -> [u32; 2] {
    [words.as_ptr().expose_provenance(), words.len()].map(|word| word as u32)
}
