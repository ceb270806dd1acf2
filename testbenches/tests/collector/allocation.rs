//! A runtime allocates only when it is made. `Host` does, so these nodes have a platform of their
//! own, whose network is one ready-made queue for each node and class.

use crate::controller::Controller;
use crate::stage::{COLLECTOR_FIRST, SURVIVAL};
use ocube_runtime::{
    BLOCK_WORDS, Balance, Behaviour, Chance, Class, Command, Event, Letter, Locality, Locate, Node,
    Platform, Policies, Runtime, Schedule, Settings, Spread, Stage, Stochastic,
};
use std::cell::RefCell;
use std::collections::VecDeque;

const NODES: Node = 4;
const PACKET_WORDS: usize = 4;

/// More packets than can be on their way at once.
const QUEUE: usize = 4096;

struct Packet {
    source: Node,
    words: [u32; PACKET_WORDS],
    len: usize,
}

#[derive(Default)]
struct Shared {
    queues: [[VecDeque<Packet>; 2]; NODES as usize],
    now: u64,
    freed: u64,
    moves: u64,
    letters: u64,
}

struct Bare<'a> {
    node: Node,
    shared: &'a RefCell<Shared>,
    command: Option<Command>,
    answer: Option<bool>,
    disk: Vec<u32>,
    read_from: usize,
}

impl Platform for Bare<'_> {
    fn receive(&mut self, class: Class, words: &mut [u32]) -> Option<(Node, usize)> {
        let queues = &mut self.shared.borrow_mut().queues[usize::from(self.node)];
        let packet = queues[class as usize].pop_front()?;
        words[..PACKET_WORDS].copy_from_slice(&packet.words);
        Some((packet.source, packet.len))
    }

    fn can_send(&self, _class: Class) -> bool {
        true
    }

    fn send(&mut self, class: Class, destination: Node, words: &[u32]) {
        let queues = &mut self.shared.borrow_mut().queues[usize::from(destination)];
        queues[class as usize].push_back(Packet {
            source: self.node,
            words: std::array::from_fn(|index| words.get(index).copied().unwrap_or(0)),
            len: words.len(),
        });
    }

    fn command(&self) -> Option<Command> {
        self.command
    }

    fn answer(&mut self, done: bool) {
        (self.command, self.answer) = (None, Some(done));
    }

    fn now(&self) -> u64 {
        self.shared.borrow().now
    }

    fn write_disk(&mut self, block: u32, words: &[u32]) {
        self.disk[block as usize * BLOCK_WORDS..][..words.len()].copy_from_slice(words);
    }

    fn read_disk(&mut self, block: u32, _count: usize) {
        self.read_from = block as usize * BLOCK_WORDS;
    }

    fn finish_disk(&mut self, words: &mut [u32]) -> bool {
        words.copy_from_slice(&self.disk[self.read_from..][..words.len()]);
        true
    }

    fn note(&mut self, event: Event) {
        let mut shared = self.shared.borrow_mut();
        shared.freed += u64::from(matches!(event, Event::Freed(_)));
        shared.moves += u64::from(matches!(event, Event::Arrived(_)));
    }

    fn note_letter(&mut self, stage: Stage, _letter: Letter) {
        self.shared.borrow_mut().letters += u64::from(stage == Stage::Taken);
    }
}

const BEHAVIOUR: Behaviour = Behaviour {
    // A table that was left to grow would be full at a power of two, and arrivals would outgrow it.
    per_node: 64,
    references: Spread { mean: 8, sd: 2 },
    executable: Chance::new(0.5),
    finish: Chance::new(0.3),
    create: Chance::new(0.3),
    migrate: Chance::new(0.3),
    communicate: Chance::new(0.2),
    pass: Chance::new(0.3),
    locality: Chance::new(0.0),
    data_words: 4,
};

#[test]
fn busy_runtimes_allocate_nothing_once_they_have_started() {
    allocate_nothing(Policies::default());
    allocate_nothing(Policies {
        survival: Some(SURVIVAL),
        ..Policies::default()
    });
    for locate in [Locate::Homes(3), Locate::Broadcast] {
        allocate_nothing(Policies {
            locality: Some(Locality {
                rate: 8,
                threshold: 128,
            }),
            balance: Some(Balance {
                period: 2000,
                reports: 3,
                margin: 0,
            }),
            locate,
            disk_every: Some(2),
            ..Policies::default()
        });
    }
}

fn allocate_nothing(policies: Policies) {
    let shared = RefCell::<Shared>::default();
    for queue in shared.borrow_mut().queues.as_flattened_mut() {
        queue.reserve(QUEUE);
    }
    let schedule = Schedule {
        collector: Chance::new(0.5),
        ..COLLECTOR_FIRST
    };
    let start = |node| {
        let platform = Bare {
            node,
            shared: &shared,
            command: None,
            answer: None,
            disk: vec![0; 1 << 20],
            read_from: 0,
        };
        let limits = BEHAVIOUR.limits(90, 2, PACKET_WORDS);
        let mut runtime = Runtime::new(
            node,
            &Settings {
                nodes: NODES.into(),
                limits,
                schedule,
                policies,
                seed: 1,
            },
            platform,
        );
        let program = Stochastic::start(&mut runtime, BEHAVIOUR, NODES.into(), Vec::new(), 1);
        (runtime, program)
    };
    let mut nodes = Vec::new();
    let start_up = allocation_counter::measure(|| nodes.extend((0..NODES).map(start)));
    let mut controller = Controller::new(NODES);

    let run = allocation_counter::measure(|| {
        for _ in 0..100_000 {
            shared.borrow_mut().now += 50;
            for (node, (runtime, program)) in (0..).zip(&mut nodes) {
                if !controller.has_shown(node) {
                    runtime.platform.command = Some(controller.command);
                    controller.show(node);
                }
                runtime.step(program);
                if let Some(done) = runtime.platform.answer.take() {
                    controller.hear(node, done);
                }
            }
        }
    });

    assert!(start_up.count_total > 0, "the counter must be working");
    assert_eq!(run.count_total, 0);
    let shared = shared.borrow();
    let done = [
        controller.collections,
        shared.freed,
        shared.moves,
        shared.letters,
    ];
    assert!(done.iter().all(|&count| count > 100), "{done:?}");
}
