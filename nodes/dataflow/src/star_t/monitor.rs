//! The host's side of *T: it explains faults, names the reads that wait, and reports on threads.

use super::names::Names;
use super::replies::Replies;
use super::start_unit::{LINK_OFFSET, QUEUED, Step, THREAD_OFFSET};
use super::synchroniser::{COUNTERS, KIND};
use crate::figures::{
    self, DEFERRED_READS, FRAMES_LEFT, FRAMES_TAKEN, Flag, Gauge, MOST_DEFERRED, MOST_FRAMES,
    REQUESTS, Tally,
};
use crate::keys::FRAMES;
use crate::listing::listing;
use crate::memory::Inspection;
use ocube_engine::Engine;
use ocube_hw::{Error, Machine};
use ocube_netlist::SignalId;
use ocube_sim::{Beat, Ending, Figure, Message, Monitor, Outcome, ProgramView, Report, Standing};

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

pub struct Threads<'a> {
    machine: &'a Machine,
    memory: Inspection,
    tally: Tally,
    failed: Flag,
    busy: Flag,
    /// The first node that has failed.
    culprit: Option<u32>,
    replies: Replies,
    /// These two are known once the run has ended.
    last_figures: Vec<(Figure, f64)>,
    left_undone: Vec<String>,
}

impl<'a> Threads<'a> {
    pub fn new(machine: &'a Machine) -> Result<Self, Error> {
        Ok(Self {
            machine,
            memory: Inspection::new(machine, KIND)?,
            tally: Tally::new(machine, KIND, &[COUNTERS, &["ready"]].concat())?,
            failed: Flag::new(machine, KIND, "failed")?,
            busy: Flag::new(machine, KIND, "busy")?,
            culprit: None,
            replies: Replies::new(machine.network().nodes),
            last_figures: Vec::new(),
            left_undone: Vec::new(),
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

    /// The frames that are ready, and then those that await replies.
    fn unfinished_threads(&self, names: &Names) -> Option<String> {
        let (engine, mut frames) = (names.program.engine(), Vec::new());
        let [offered, head, queued, pool] =
            ["start.offered", "start.head", "start.queued", "words_3"].map(|it| self.gauge(it));
        for node in 0..self.machine.network().nodes {
            let base = node * names.memory_bytes;
            let following =
                |&frame: &u32| Some(names.field(base + frame, LINK_OFFSET) % names.memory_bytes);
            let queue = std::iter::successors(Some(head.of(engine, node)), following)
                .take(queued.of(engine, node) as usize);
            let ready = Some(offered.of(engine, node))
                .filter(|&it| it != 0)
                .into_iter()
                .chain(queue);
            frames.extend(ready.map(|frame| (base + frame, 0)));
        }
        // What was once a frame on a stack or in the heap may hold anything by now.
        let is_still_a_frame = |&frame: &u32| {
            let local = names.split(frame).1;
            local >= pool.of(engine, 0)
                || self.replies.is_unanswered(frame)
                || names.program.name(local).is_some()
        };
        let counted = self
            .replies
            .frames
            .iter()
            .map(|&frame| (frame, names.field(frame, 0)));
        let mut counting = Vec::from_iter(
            counted.filter(|it| (1..QUEUED).contains(&it.1) && is_still_a_frame(&it.0)),
        );
        counting.sort_unstable();
        frames.extend(counting);

        let describe = |(frame, count)| match count {
            0 => format!("{} is ready", names.frame(frame)),
            1 => format!("{} awaits 1 more reply", names.frame(frame)),
            _ => format!("{} awaits {count} more replies", names.frame(frame)),
        };
        let group = |(frame, count): (u32, u32)| (names.field(frame, THREAD_OFFSET), count.min(1));
        listing(
            ["thread has not run", "threads have not run"],
            frames,
            group,
            describe,
        )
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
                1 => (
                    "address",
                    read("target"),
                    "an aligned word of any node, or holds code",
                ),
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
        let describe = |it| {
            format!(
                "from node {}, {}",
                self.replies.askers[node as usize],
                names.request(it)
            )
        };
        (self.memory.failure(program.engine(), node, describe))
            .unwrap_or_else(|| self.own_failure(program, node))
    }

    fn wakers(&self) -> Vec<SignalId> {
        vec![self.failed.output, self.busy.output]
    }

    fn idle_until(&self) -> u64 {
        self.tally.due()
    }

    fn sent(&mut self, message: &Message, continuation: u32) {
        self.replies.sent(message, continuation);
    }

    fn heard(&mut self, _class: usize, beat: Beat, cycle: u64) {
        self.replies.heard(beat, cycle);
    }

    fn conclude(&mut self, program: &ProgramView) {
        let (engine, names) = (program.engine(), self.names(program));
        self.tally.sample(engine);
        self.last_figures = vec![
            (MOST_DEFERRED, self.memory.fresh.most(engine)),
            (MOST_FRAMES, self.gauge("start.fresh").most(engine)),
        ];
        let variable = |cell| Some(program.name(4 * cell)?.split('+').next()?.to_owned());
        let reads = self.memory.waiting_reads(
            engine,
            |node, cell| program.word(node, 4 * cell),
            |it| {
                (
                    it.operation,
                    names.field(it.continuation, THREAD_OFFSET),
                    variable(it.cell),
                )
            },
            |it| names.request(it),
        );
        self.left_undone = Vec::from_iter(self.unfinished_threads(&names).into_iter().chain(reads));
    }

    fn add_to(&self, report: &mut Report) {
        let total = |name| self.tally.total(name);
        let counted = [
            (THREADS, total("threads")),
            (REPLY_WAIT, self.replies.mean_cycles()),
            (READY_WAIT, total("ready") / total("threads")),
            (REQUESTS, total("requests")),
            (FRAMES_TAKEN, total("forks")),
            (FRAMES_LEFT, total("forks") - total("releases")),
            (DEFERRED_READS, total("deferred")),
        ];
        figures::add(report, counted.into_iter().chain(self.last_figures.clone()));
        figures::add_undone(report, &self.left_undone);
    }
}
