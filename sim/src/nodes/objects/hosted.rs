//! Runs each node's runtime against its stream ports and wires.
//!
//! A step of a runtime is done at once, and is charged some cycles. What it sends or answers leaves
//! the node when those have passed, and the next step follows.

use super::overseer::Overseer;
use super::wires::Wires;
use super::{Deaths, Frame, Host, Objects};
use crate::Beat;
use crate::Ending;
use crate::ports::Ports;
use crate::{Controls, Driver, Error, Message, Profile, Report, Running, Setup, Source, Workload};
use ocube_engine::Engine;
use ocube_hw::Graph;
use ocube_netlist::SignalId;
use ocube_runtime::simula::Interpreter;
use ocube_runtime::{Class, Node, Progress, Runtime, Stochastic};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;

const CLASSES: [Class; 2] = [Class::Request, Class::Answer];

/// In a butterfly every node is as near as any other.
const MOST_NEIGHBOURS: u32 = 16;

enum Code<'a> {
    Model(Stochastic),
    Simula(Interpreter<'a>),
}

struct HostedNode<'a> {
    code: Code<'a>,
    /// The cycle of its next step, and the end of its last.
    due: u64,
    free_at: u64,
    /// Frames of which some words have come.
    arriving: Vec<Frame>,
}

struct Hosted<'a> {
    nodes: Vec<HostedNode<'a>>,
    runtimes: Vec<Runtime<Host>>,
    /// It may hold cycles at which a node is no longer due.
    calendar: BinaryHeap<Reverse<(u64, u32)>>,
    wires: Option<Wires>,
    deaths: Option<Deaths>,
    overseer: Overseer,
    /// What has left the runtimes in this cycle, by class.
    created: [VecDeque<Message>; 2],
    frames: u64,
    speedup: u64,
    /// Nodes that have received a frame in the last cycle.
    filled: Vec<u32>,
}

pub(crate) fn neighbours(graph: &dyn Graph, node: u32) -> Vec<Node> {
    let nearest = (1..=graph.diameter()).find(|&distance| graph.count_at(node, distance) > 0);
    let at = |distance| {
        let count = graph.count_at(node, distance);
        // Each node starts at a rank of its own, so that a shortened list favours nobody.
        let nth = move |rank| graph.nth_at(node, distance, (node + rank) % count) as Node;
        (0..count.min(MOST_NEIGHBOURS)).map(nth)
    };
    // The other terminals of its own router come first.
    let own = (1..graph.count_at(node, 0)).map(|rank| graph.nth_at(node, 0, rank) as Node);
    let all = own.chain(nearest.into_iter().flat_map(at));
    all.take(MOST_NEIGHBOURS as usize).collect()
}

impl<'a> Hosted<'a> {
    fn new(objects: &'a Objects, setup: Setup) -> Result<Self, Error> {
        let machine = setup.machine;
        let (count, behaviour, seed) = (machine.network().nodes, objects.behaviour(), setup.seed);
        let settings = objects.settings(machine.network(), seed, 0)?;
        let mut overseer = Overseer::new(machine, objects, &settings.limits, setup.clock_hz);
        let start = |node: u32| {
            let mut runtime = Runtime::new(node as Node, &settings, Host::default());
            let (nodes, near) = (count as usize, neighbours(machine.graph(), node));
            let code = match &objects.simula {
                None => Code::Model(Stochastic::start(
                    &mut runtime,
                    behaviour,
                    nodes,
                    near,
                    seed,
                )),
                Some(simula) => {
                    let (code, policy) = (&simula.program.code, objects.policy(simula));
                    Code::Simula(Interpreter::start(&mut runtime, code, policy, nodes, seed))
                }
            };
            let host = &mut runtime.platform;
            (host.cost, host.omitted, host.disk.timing) = (0, objects.omit, objects.disk);
            overseer.record(0, node as Node, std::mem::take(&mut host.records).drain(..));
            let node = HostedNode {
                code,
                due: 0,
                free_at: 0,
                arriving: Vec::new(),
            };
            (node, runtime)
        };
        let (nodes, runtimes) = (0..count).map(start).unzip();
        Ok(Self {
            nodes,
            runtimes,
            calendar: (0..count).map(|node| Reverse((0, node))).collect(),
            wires: (machine.collector_wires()).map(|wires| Wires::new(wires, count)),
            deaths: Deaths::of(machine),
            overseer,
            created: Default::default(),
            frames: 0,
            speedup: objects.speedup.into(),
            filled: Vec::new(),
        })
    }

    /// Something has changed for a node, which looks as soon as it is free.
    fn wake(&mut self, number: u32, cycle: u64) -> &mut Host {
        let node = &mut self.nodes[number as usize];
        let due = node.free_at.max(cycle);
        if due < node.due {
            node.due = due;
            self.calendar.push(Reverse((due, number)));
        }
        &mut self.runtimes[number as usize].platform
    }

    fn is_dead(&self, node: u32) -> bool {
        self.deaths.as_ref().is_some_and(|it| it.is_halted(node))
    }

    /// What a node's last step has not let out dies with it.
    fn halt_the_dead(&mut self, engine: &mut dyn Engine, ports: &mut [Ports], cycle: u64) {
        let Some(deaths) = &mut self.deaths else {
            return;
        };
        if cycle == 0 {
            deaths.start_heartbeats(engine, self.nodes.len() as u32);
        }
        for number in deaths.watch(engine, cycle, &mut self.overseer) {
            let node = &mut self.nodes[number as usize];
            (node.due, node.free_at) = (u64::MAX, u64::MAX);
            self.set_readiness(number, engine, ports);
        }
    }

    fn pass_recovery(&mut self, engine: &mut dyn Engine, cycle: u64) {
        let deaths = self.deaths.as_mut();
        if let Some(step) = deaths.and_then(|it| it.manage(engine, cycle, &mut self.overseer)) {
            for node in 0..self.nodes.len() as u32 {
                self.wake(node, cycle + 1).recovery = Some(step);
            }
        }
    }

    fn pass_commands(&mut self, engine: &mut dyn Engine, cycle: u64) {
        let commands = self.wires.as_mut().map(|wires| wires.sample(engine));
        // To the tree, nodes that are ending are only slow to answer.
        for (node, command) in commands.into_iter().flatten() {
            if !self.overseer.is_ending && !self.is_dead(node) {
                self.overseer
                    .see_command(cycle, command, &self.runtimes[..]);
                self.wake(node, cycle).command = Some(command);
            }
        }
    }

    /// Lets out what a node's last step produced.
    fn finish_step(&mut self, node: u32, engine: &mut dyn Engine, ports: &mut [Ports], cycle: u64) {
        let host = &mut self.runtimes[node as usize].platform;
        for frame in host.outbox.drain(..) {
            let message = Message {
                id: self.frames,
                source: node,
                destination: frame.node.into(),
                words: frame.words.len() as u32,
                created: cycle,
            };
            self.overseer.count_frame(&message, frame.words[0]);
            self.created[frame.class as usize].push_back(message);
            *ports[frame.class as usize].scoreboard.contents(message.id) = frame.words;
            self.frames += 1;
        }
        if let (Some(done), Some(wires)) = (host.answer.take(), &mut self.wires) {
            wires.answer(engine, node, done);
            self.overseer.see_answer(cycle, node as Node);
        }
        if let (Some(step), Some(deaths)) = (host.acknowledged.take(), &mut self.deaths) {
            deaths.manager.hear_acknowledgement(node as Node, step);
        }
    }

    fn step(&mut self, number: u32, cycle: u64) {
        let node = &mut self.nodes[number as usize];
        let runtime = &mut self.runtimes[number as usize];
        runtime.platform.now = cycle;
        let progress = match &mut node.code {
            Code::Model(program) => {
                program.is_ending = self.overseer.is_ending;
                runtime.step(program)
            }
            Code::Simula(program) => runtime.step(program),
        };
        let host = &mut runtime.platform;
        let cost = std::mem::take(&mut host.cost).div_ceil(self.speedup);
        match progress {
            Progress::Worked(account) => {
                (self.overseer).count_step(number as Node, account, cycle..cycle + cost);
                (node.due, node.free_at) = (cycle + cost, cycle + cost);
            }
            Progress::IdleUntil(due) => node.due = due,
        }
        self.calendar.push(Reverse((node.due, number)));
        self.overseer
            .record(cycle, number as Node, host.records.drain(..));
    }

    /// A node takes words only while it has a buffer for their frame. A dead one discards them all.
    fn set_readiness(&self, node: u32, engine: &mut dyn Engine, ports: &mut [Ports]) {
        let host = &self.runtimes[node as usize].platform;
        for (class, ports) in CLASSES.into_iter().zip(ports) {
            let is_open = host.has_room(class) || self.is_dead(node);
            ports.receivers.set_open(engine, node, is_open);
        }
    }
}

impl Workload for Objects {
    fn profile(&self) -> Profile {
        Profile {
            has_seed: true,
            ..Profile::default()
        }
    }

    fn start<'a>(&'a self, setup: Setup<'a>) -> Result<Running<'a>, Error> {
        setup.require_ports()?;
        Ok(Running::Driver(Box::new(Hosted::new(self, setup)?)))
    }
}

impl Source for Hosted<'_> {
    fn window(&self) -> Range<u64> {
        self.overseer.window()
    }

    fn next_due(&self) -> Option<u64> {
        if !self.filled.is_empty() || self.wires.as_ref().is_some_and(Wires::is_answering) {
            return Some(0);
        }
        let step = self.calendar.peek().map_or(u64::MAX, |next| next.0.0);
        let death = self.deaths.as_ref().map_or(u64::MAX, Deaths::next_due);
        Some(step.min(death).min(self.overseer.next_census))
    }

    fn create(&mut self, _cycle: u64) -> Result<Option<Message>, Error> {
        Ok(self.created[Class::Request as usize].pop_front())
    }

    fn create_reply(&mut self) -> Option<Message> {
        self.created[Class::Answer as usize].pop_front()
    }

    fn handed_over(&mut self, node: u32, cycle: u64) {
        self.wake(node, cycle + 1).handed_over(Class::Request);
    }

    fn progress(&self, cycle: u64) -> f64 {
        self.overseer.progress(cycle)
    }

    fn add_to(&self, report: &mut Report) {
        self.overseer.add_to(report);
    }
}

impl Driver for Hosted<'_> {
    fn act(&mut self, controls: Controls) -> Result<Option<Ending>, Error> {
        let Controls {
            cycle,
            engine,
            observer,
            ports,
            ..
        } = controls;
        while let Some(node) = self.filled.pop() {
            self.set_readiness(node, engine, ports);
        }
        self.halt_the_dead(engine, ports, cycle);
        self.pass_commands(engine, cycle);
        while let Some(&Reverse((due, node))) = self.calendar.peek()
            && due <= cycle
            && !self.overseer.has_failed()
        {
            self.calendar.pop();
            if self.nodes[node as usize].due == due {
                self.finish_step(node, engine, ports, cycle);
                self.step(node, cycle);
                self.set_readiness(node, engine, ports);
            }
        }
        self.pass_recovery(engine, cycle);
        let printed = &mut self.runtimes[0].platform.printed;
        for line in printed.split_inclusive(|&byte| byte == b'\n') {
            observer.printed(line).map_err(Error::Observer)?;
        }
        printed.clear();
        let is_dead = |node| self.deaths.as_ref().is_some_and(|it| it.is_halted(node));
        let are_quiet = || {
            (0..)
                .zip(&self.runtimes)
                .all(|(node, it)| it.is_quiet() || is_dead(node))
        };
        (self.overseer).take_census(cycle, &self.runtimes[..], are_quiet);
        self.overseer.conclude_cycle(observer)
    }

    fn is_over(&self) -> bool {
        self.overseer.is_over
    }

    fn wakers(&self) -> Vec<SignalId> {
        let commands = self.wires.iter().flat_map(Wires::commands);
        commands
            .chain(self.deaths.iter().flat_map(Deaths::wakers))
            .collect()
    }

    fn idle_until(&self) -> u64 {
        self.next_due().unwrap_or(0)
    }

    fn reply_handed_over(&mut self, node: u32, cycle: u64) {
        self.wake(node, cycle + 1).handed_over(Class::Answer);
    }

    fn heard(&mut self, class: usize, beat: Beat, cycle: u64) {
        if self.is_dead(beat.node) {
            return;
        }
        let (class, source) = (CLASSES[class], beat.source as Node);
        let arriving = &mut self.nodes[beat.node as usize].arriving;
        let begun =
            (arriving.iter()).position(|frame| (frame.class, frame.node) == (class, source));
        let mut frame = match begun {
            Some(place) => arriving.swap_remove(place),
            None => Frame {
                class,
                node: source,
                words: Vec::new(),
            },
        };
        frame.words.push(beat.data);
        if beat.last {
            self.wake(beat.node, cycle + 1).deliver(frame);
            self.filled.push(beat.node);
        } else {
            arriving.push(frame);
        }
    }
}
