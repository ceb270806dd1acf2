//! The platform of a runtime that runs natively: buffers, wires and the cost model.

use super::Disk;
use crate::observer::Happening;
use ocube_runtime::{
    Class, Command, Envelope, Event, Id, Letter, Node, Platform, Recovery, Safeguard, Stage, Work,
};
use std::collections::VecDeque;

/// The packets of each class that a node can hold on their way in, and on their way out.
const BUFFERS: usize = 4;

/// Fitted to the firmware on the RV32 core.
fn cycles_of(work: Work) -> u64 {
    match work {
        Work::Step => 1770,
        Work::Word => 8,
        Work::Lookup => 356,
        Work::Visit => 167,
        Work::Instruction => 169,
        Work::Real => 300,
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub class: Class,
    /// The other end.
    pub node: Node,
    pub words: Vec<u32>,
}

/// What a runtime has said that it did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Record {
    Event(Event),
    Letter(Stage, Envelope, Vec<u32>),
    /// An object has gone to a disk: the number of its references, and its body.
    Stored(Id, u16, Vec<u32>),
}

/// Its owner sets the inputs before each step of the runtime, and takes the outputs after it.
#[derive(Default)]
pub struct Host {
    pub now: u64,
    pub command: Option<Command>,
    pub recovery: Option<Recovery>,
    pub omitted: Option<Safeguard>,
    pub outbox: Vec<Frame>,
    pub answer: Option<bool>,
    pub acknowledged: Option<Recovery>,
    pub records: Vec<Record>,
    /// Whole lines for the console.
    pub printed: Vec<u8>,
    /// The cycles that have been charged.
    pub cost: u64,
    pub disk: Disk,
    inbox: [VecDeque<Frame>; 2],
    unsent: [usize; 2],
}

impl From<&Record> for Happening {
    fn from(record: &Record) -> Self {
        match *record {
            Record::Event(event) => Self::Event(event),
            Record::Letter(stage, envelope, _) => Self::Letter(stage, envelope),
            Record::Stored(id, ..) => Self::Stored(id),
        }
    }
}

impl Host {
    pub fn has_room(&self, class: Class) -> bool {
        self.inbox[class as usize].len() < BUFFERS
    }

    pub fn deliver(&mut self, frame: Frame) {
        self.inbox[frame.class as usize].push_back(frame);
    }

    /// The network has taken a frame from the outbox, whose buffer is free again.
    pub fn handed_over(&mut self, class: Class) {
        self.unsent[class as usize] -= 1;
    }
}

impl Platform for Host {
    fn may_receive(&self, class: Class) -> bool {
        !self.inbox[class as usize].is_empty()
    }

    fn receive(&mut self, class: Class, words: &mut [u32]) -> Option<(Node, usize)> {
        let frame = self.inbox[class as usize].pop_front()?;
        words[..frame.words.len()].copy_from_slice(&frame.words);
        Some((frame.node, frame.words.len()))
    }

    fn can_send(&self, class: Class) -> bool {
        self.unsent[class as usize] < BUFFERS
    }

    fn send(&mut self, class: Class, node: Node, words: &[u32]) {
        self.unsent[class as usize] += 1;
        let words = words.to_vec();
        self.outbox.push(Frame { class, node, words });
    }

    fn command(&self) -> Option<Command> {
        self.command
    }

    fn answer(&mut self, done: bool) {
        (self.command, self.answer) = (None, Some(done));
    }

    fn recovery(&self) -> Option<Recovery> {
        self.recovery
    }

    fn acknowledge(&mut self, step: Recovery) {
        self.acknowledged = Some(step);
    }

    fn now(&self) -> u64 {
        self.now
    }

    fn print(&mut self, line: impl Iterator<Item = u8>) {
        self.printed.extend(line.chain([b'\n']));
    }

    fn write_disk(&mut self, block: u32, words: &[u32]) {
        self.disk.write(self.now, block, words);
    }

    fn read_disk(&mut self, block: u32, count: usize) {
        self.disk.read(self.now, block, count);
    }

    fn finish_disk(&mut self, words: &mut [u32]) -> bool {
        (self.disk.finish(self.now))
            .map(|read| words.copy_from_slice(&read))
            .is_some()
    }

    fn note_stored(&mut self, id: Id, references: u16, body: &[u32]) {
        self.records
            .push(Record::Stored(id, references, body.to_vec()));
    }

    fn charge(&mut self, work: Work, count: usize) {
        self.cost += cycles_of(work) * count as u64;
    }

    fn note(&mut self, event: Event) {
        self.records.push(Record::Event(event));
    }

    fn note_letter(&mut self, stage: Stage, letter: Letter) {
        let record = Record::Letter(stage, letter.envelope, letter.words.to_vec());
        self.records.push(record);
    }

    fn omits(&self, safeguard: Safeguard) -> bool {
        self.omitted == Some(safeguard)
    }
}
