//! The host's side of *T: it explains faults, names the reads that wait, and reports on threads.

use super::start_unit::{FRAME_BYTES, Step, THREAD_OFFSET};
use super::synchroniser::{COUNTERS, KIND};
use crate::figures::{
    self, DEFERRED_READS, FRAMES_LEFT, FRAMES_TAKEN, Flag, Gauge, MOST_DEFERRED, MOST_FRAMES,
    REQUESTS, Tally,
};
use crate::keys::FRAMES;
use crate::memory::{Inspection, Operation, Request};
use ocube_engine::Engine;
use ocube_hw::{Error, Machine};
use ocube_netlist::SignalId;
use ocube_sim::{Beat, Ending, Figure, Message, Monitor, Outcome, ProgramView, Report, Standing};
use std::collections::HashMap;

const THREADS: Figure = Figure::new("threads", "Threads run", "");
const REPLY_WAIT: Figure = Figure::new("reply_wait_cycles", "Wait for a reply", "cycles");
const READY_WAIT: Figure = Figure::new("ready_wait_cycles", "Wait for the core", "cycles");

pub const FIGURES: &[Figure] = &[
    THREADS,
    REPLY_WAIT,
    READY_WAIT,
    REQUESTS,
    DEFERRED_READS,
    MOST_DEFERRED,
    FRAMES_TAKEN,
    MOST_FRAMES,
    FRAMES_LEFT,
];

/// The words of a reply.
const REPLY_WORDS: u32 = 2;

pub struct Threads<'a> {
    machine: &'a Machine,
    memory: Inspection,
    tally: Tally,
    failed: Flag,
    busy: Flag,
    /// The first node that has failed.
    culprit: Option<u32>,
    replies: ReplyTimes,
    /// These two are known once the run has ended.
    last_figures: Vec<(Figure, f64)>,
    waiting_reads: Option<String>,
}

/// Times each request to the reply that has its continuation.
#[derive(Default)]
struct ReplyTimes {
    asked: HashMap<u32, u64>,
    /// By node, the continuation of the reply that is arriving.
    arriving: Vec<u32>,
    cycles: u64,
    count: u64,
}

impl<'a> Threads<'a> {
    pub fn new(machine: &'a Machine) -> Result<Self, Error> {
        let arriving = vec![0; machine.network().nodes as usize];
        Ok(Self {
            machine,
            memory: Inspection::new(machine, KIND)?,
            tally: Tally::new(machine, KIND, &[COUNTERS, &["ready"]].concat())?,
            failed: Flag::new(machine, KIND, "failed")?,
            busy: Flag::new(machine, KIND, "busy")?,
            culprit: None,
            replies: ReplyTimes {
                arriving,
                ..ReplyTimes::default()
            },
            last_figures: Vec::new(),
            waiting_reads: None,
        })
    }

    fn gauge(&self, path: &str) -> Gauge {
        Gauge::new(self.machine, KIND, path).expect("the synchroniser has it")
    }

    fn names<'b, 'c>(&self, program: &'b ProgramView<'c>) -> Names<'b, 'c> {
        Names {
            program,
            memory_bytes: self.gauge("words_2").of(program.engine(), 0),
        }
    }

    /// The fault of a node whose memory unit has none.
    fn own_failure(&self, program: &ProgramView, node: u32) -> Ending {
        let (read, names) = (
            |path: &str| self.gauge(path).of(program.engine(), node),
            self.names(program),
        );
        let (step, last_class) = (read("start.step"), self.machine.network().classes - 1);
        if step == Step::Exhausted as u32 {
            let thread = names.variable(4 * self.memory.in_hand(program.engine(), node).cell);
            let problem = format!(
                "a fork of {thread} found all {} frames of node {node} in use; raise `{}`, or release frames sooner",
                read("start.fresh"),
                FRAMES.path
            );
            return Ending::new(Outcome::Exhausted, problem);
        }
        let problem = if step == Step::Surplus as u32 {
            let slot = names.slot(read(&format!(
                "endpoint.receiver_{last_class}.continuation"
            )));
            format!(
                "a reply came for {slot}, whose frame awaits none; call `st_join` first, and count every reply"
            )
        } else {
            let (what, word, rule) = match read("has_bad_target") {
                1 => ("address", read("target"), "an aligned word of any node"),
                _ => ("continuation", read("device_value"), "a slot of a frame"),
            };
            format!(
                "node {node} tried to send the {what} {word:#010x}, which is not {rule}, and then stopped {}",
                program.place(node)
            )
        };
        Ending::new(Outcome::Fault, problem)
    }
}

/// Says addresses as the program would.
struct Names<'a, 'b> {
    program: &'a ProgramView<'b>,
    memory_bytes: u32,
}

impl Names<'_, '_> {
    fn variable(&self, address: u32) -> String {
        self.program
            .name(address)
            .map_or_else(|| format!("{address:#x}"), |it| format!("`{it}`"))
    }

    /// The thread that a continuation's frame is to run, or 0.
    fn thread(&self, continuation: u32) -> u32 {
        let frame = continuation % self.memory_bytes / FRAME_BYTES * FRAME_BYTES;
        self.program
            .word(continuation / self.memory_bytes, frame + THREAD_OFFSET)
    }

    fn slot(&self, continuation: u32) -> String {
        let (node, local) = (
            continuation / self.memory_bytes,
            continuation % self.memory_bytes,
        );
        let (frame, offset) = (local / FRAME_BYTES * FRAME_BYTES, local % FRAME_BYTES);
        let thread = self
            .program
            .name(self.thread(continuation))
            .filter(|_| self.thread(continuation) != 0);
        let owner = thread.map_or_else(
            || format!("the frame {}", self.variable(frame)),
            |it| format!("the thread `{it}`"),
        );
        format!(
            "slot {} of {owner} on node {node}",
            (offset - THREAD_OFFSET) / 4 - 1
        )
    }

    fn request(&self, request: Request) -> String {
        let reply = (request.continuation != 0)
            .then(|| format!(" for {}", self.slot(request.continuation)));
        let (operation, cell) = (request.operation.name(), self.variable(4 * request.cell));
        format!(
            "a `{operation}` of {cell} on node {}{}",
            request.node,
            reply.unwrap_or_default()
        )
    }
}

impl Monitor for Threads<'_> {
    fn watch(&mut self, engine: &dyn Engine, cycle: u64) -> Standing {
        self.tally.keep_up(engine, cycle);
        self.culprit = self.culprit.or_else(|| self.failed.first(engine));
        match self.culprit {
            Some(_) => Standing::Failed,
            None if self.busy.first(engine).is_some() => Standing::Busy,
            None => Standing::Idle,
        }
    }

    fn failure(&self, program: &ProgramView) -> Ending {
        let (node, names) = (self.culprit.expect("one has failed"), self.names(program));
        (self
            .memory
            .failure(program.engine(), node, |it| names.request(it)))
        .unwrap_or_else(|| self.own_failure(program, node))
    }

    fn wakers(&self) -> Vec<SignalId> {
        vec![self.failed.output, self.busy.output]
    }

    fn idle_until(&self) -> u64 {
        self.tally.due()
    }

    fn sent(&mut self, message: &Message, continuation: u32) {
        if message.words > REPLY_WORDS && continuation != 0 {
            self.replies
                .asked
                .entry(continuation)
                .or_insert(message.created);
        }
    }

    fn heard(&mut self, _class: usize, beat: Beat, cycle: u64) {
        if Operation::of_tag(beat.user) != Operation::Reply {
            return;
        }
        let replies = &mut self.replies;
        let continuation = std::mem::replace(&mut replies.arriving[beat.node as usize], beat.data);
        if let Some(asked) = beat
            .last
            .then(|| replies.asked.remove(&continuation))
            .flatten()
        {
            (replies.cycles, replies.count) = (replies.cycles + cycle - asked, replies.count + 1);
        }
    }

    fn conclude(&mut self, program: &ProgramView) {
        let (engine, names) = (program.engine(), self.names(program));
        self.tally.sample(engine);
        self.last_figures = vec![
            (MOST_DEFERRED, self.memory.fresh.most(engine)),
            (MOST_FRAMES, self.gauge("start.fresh").most(engine)),
        ];
        self.waiting_reads = self.memory.waiting_reads(
            engine,
            |node, cell| program.word(node, 4 * cell),
            |it| {
                (
                    it.operation,
                    names.thread(it.continuation),
                    program
                        .name(4 * it.cell)
                        .map(|it| it.split('+').next().map(String::from)),
                )
            },
            |it| names.request(it),
        );
    }

    fn add_to(&self, report: &mut Report) {
        let total = |name| self.tally.total(name);
        let counted = [
            (THREADS, total("threads")),
            (
                REPLY_WAIT,
                self.replies.cycles as f64 / self.replies.count as f64,
            ),
            (READY_WAIT, total("ready") / total("threads")),
            (REQUESTS, total("requests")),
            (FRAMES_TAKEN, total("forks")),
            (FRAMES_LEFT, total("forks") - total("releases")),
            (DEFERRED_READS, total("deferred")),
        ];
        figures::add(report, counted.into_iter().chain(self.last_figures.clone()));
        figures::add_waiting_reads(report, self.waiting_reads.as_deref());
    }
}
