//! A random program that uses all that the runtime offers, and checks that bodies survive.

use crate::machine::{Machine, Outcome};
use crate::storm::Cast;
use ocube_runtime::{Activity, Id, Limits, Node, Platform, Program, REPLY, Refusal, Turn};
use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};
use std::collections::BTreeMap;

/// The last is the highest that a program may use.
const ATTRIBUTES: [u8; 3] = [0, 1, REPLY - 1];

/// The chances are for each turn of an object.
#[derive(Clone, Copy, Debug)]
pub struct Temper {
    /// The most references in a body, and words of data.
    pub references: usize,
    pub data_words: usize,
    /// The first object of node 0 refers to all the first objects.
    pub has_hub: bool,
    pub create: f64,
    pub call: f64,
    pub serve: f64,
    pub forget: f64,
    /// That it gives up the references that it puts in a letter or a new object.
    pub give: f64,
    pub migrate: f64,
    pub finish: f64,
    /// For each step of a node: that one of its objects, dead or alive, is told to move.
    pub evict: f64,
}

/// One serves all the nodes, so that it can remember what each object should find.
pub struct Adversary {
    temper: Temper,
    limits: Limits,
    nodes: Node,
    random: Xoshiro128PlusPlus,
    /// As each object left its own.
    bodies: BTreeMap<Id, Vec<u32>>,
    /// The words that each caller has kept for its reply.
    reply_room: BTreeMap<Id, usize>,
    /// They never finish, so any object may call them and the program cannot die out.
    pillars: Vec<Id>,
    is_ending: bool,
}

/// The adversary stays within the limits, so it may only be told to wait.
fn granted<T>(result: Result<T, Refusal>) -> Option<T> {
    assert_ne!(result.as_ref().err(), Some(&Refusal::Never));
    result.ok()
}

fn body_of<P: Platform>(turn: &mut Turn<P>) -> Vec<u32> {
    let (references, data) = turn.body();
    [references, data].concat()
}

impl Adversary {
    /// Fills each node as far as creation may.
    pub fn start(machine: &mut Machine, limits: Limits, temper: Temper, seed: u64) -> Self {
        let nodes = machine.nodes();
        let mut adversary = Self {
            temper,
            limits,
            nodes: nodes.end,
            random: Xoshiro128PlusPlus::seed_from_u64(!seed),
            bodies: BTreeMap::new(),
            reply_room: BTreeMap::new(),
            pillars: nodes.clone().map(|node| Id::first(node, 0)).collect(),
            is_ending: false,
        };
        let first: Vec<_> = (nodes.clone())
            .flat_map(|node| (0..limits.creation).map(move |entry| Id::first(node, entry).0))
            .collect();
        for node in nodes {
            let mut free_words = limits.heap_words;
            for entry in 0..limits.creation {
                let mut references = match (temper.has_hub, node, entry) {
                    (true, 0, 0) => first.clone(),
                    _ => adversary.some_of(&first, temper.references),
                };
                references.truncate(free_words);
                free_words -= references.len();
                let activity = match entry == 0 || adversary.happens(0.3) {
                    true => Activity::Executable,
                    false => Activity::Idle,
                };
                let id = machine.on(node, |runtime| runtime.create(&references, 0, activity));
                adversary.bodies.insert(id.unwrap(), references);
            }
        }
        adversary
    }

    fn happens(&mut self, chance: f64) -> bool {
        self.random.random_bool(chance)
    }

    fn up_to(&mut self, most: usize) -> usize {
        self.random.random_range(0..=most)
    }

    fn any_node(&mut self) -> Node {
        self.random.random_range(0..self.nodes)
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.random_range(0..choices.len())]
    }

    fn some_of(&mut self, choices: &[u32], most: usize) -> Vec<u32> {
        let count = self.up_to(most);
        (0..count).map(|_| self.one_of(choices)).collect()
    }

    /// The references that an object may pass on: those in its body, and its own.
    fn known<P: Platform>(turn: &mut Turn<P>) -> Vec<u32> {
        let own = [turn.id().0];
        [turn.body().0, &own[..]].concat()
    }

    /// Gives a letter's words, and how many of them are references.
    fn compose<P: Platform>(&mut self, turn: &mut Turn<P>, most: usize) -> (Vec<u32>, u16) {
        let len = self.up_to(most);
        let mut words = self.some_of(&Self::known(turn), len);
        let references = words.len() as u16;
        words.resize_with(len, || self.random.random());
        (words, references)
    }

    fn store<P: Platform>(&mut self, turn: &mut Turn<P>, reference: u32) {
        let (references, _) = turn.body();
        if let Some(last) = references.len().checked_sub(1) {
            references[self.up_to(last)] = reference;
        }
    }

    /// An object with a single reference to it is the likeliest to be lost.
    fn give<P: Platform>(&mut self, turn: &mut Turn<P>, words: &[u32]) {
        if self.happens(self.temper.give) {
            let given = turn.body().0.iter_mut().filter(|word| words.contains(word));
            given.for_each(|word| *word = Id::NONE.0);
        }
    }

    fn serve<P: Platform>(&mut self, turn: &mut Turn<P>, attribute: u8) {
        let Some(letter) = turn.peek(attribute) else {
            return;
        };
        let (envelope, received) = (letter.envelope, letter.references().to_vec());
        if envelope.wants_reply {
            let (words, references) = self.compose(turn, self.reply_room[&envelope.sender]);
            if granted(turn.reply(envelope.sender, (&words, references))).is_none() {
                return;
            }
            self.give(turn, &words);
        }
        turn.take(attribute);
        for reference in received {
            if reference != Id::NONE.0 && self.happens(0.8) {
                self.store(turn, reference);
            }
        }
    }

    fn call<P: Platform>(&mut self, turn: &mut Turn<P>) {
        let mut targets = Self::known(turn);
        targets.retain(|&word| word != Id::NONE.0);
        if self.happens(0.5) {
            targets = self.pillars.iter().map(|id| id.0).collect();
        }
        let address = (Id(self.one_of(&targets)), self.one_of(&ATTRIBUTES));
        let (words, references) = self.compose(turn, self.limits.letter_words);
        let room = (self.happens(0.5)).then(|| self.up_to(self.limits.letter_words));
        if granted(turn.call(address, (&words, references), room)).is_some() {
            self.reply_room.extend(Some(turn.id()).zip(room));
            self.give(turn, &words);
        }
    }

    /// Fails if there is no room.
    fn create<P: Platform>(&mut self, turn: &mut Turn<P>) -> bool {
        let most = self.temper.references.min(self.limits.heap_words);
        let mut body = self.some_of(&Self::known(turn), most);
        let data_words = self.up_to(self.temper.data_words.min(self.limits.heap_words - most));
        let Some(id) = granted(turn.create(&body, data_words)) else {
            return false;
        };
        self.give(turn, &body);
        body.resize(body.len() + data_words, 0);
        self.bodies.insert(id, body);
        self.store(turn, id.0);
        true
    }

    fn act<P: Platform>(&mut self, turn: &mut Turn<P>) -> Activity {
        let temper = self.temper;
        turn.body().1.fill_with(|| self.random.random());
        if self.happens(temper.call) {
            self.call(turn);
        }
        let is_held = self.happens(temper.create) && !self.create(turn) && self.happens(0.2);
        if self.happens(temper.forget) {
            self.store(turn, Id::NONE.0);
        }
        if self.happens(temper.migrate) {
            turn.move_to(self.any_node());
        }
        match self.happens(temper.finish) && !self.pillars.contains(&turn.id()) {
            true => Activity::Idle,
            false if is_held => Activity::Held,
            false => Activity::Executable,
        }
    }
}

impl Program for Adversary {
    fn is_ending(&self) -> bool {
        self.is_ending
    }

    fn run<P: Platform>(&mut self, turn: &mut Turn<P>) -> Activity {
        let id = turn.id();
        assert_eq!(body_of(turn), self.bodies[&id], "the body of {id} changed");
        turn.take_loss();
        let queues = || ATTRIBUTES.into_iter().chain([REPLY]);
        for attribute in queues() {
            if self.happens(self.temper.serve) {
                self.serve(turn, attribute);
            }
        }
        let activity = match self.is_ending {
            true => Activity::Idle,
            false => self.act(turn),
        };
        self.bodies.insert(id, body_of(turn));
        match queues().any(|attribute| turn.peek(attribute).is_some()) {
            true => Activity::Executable,
            false => activity,
        }
    }
}

impl Cast for Adversary {
    fn step(&mut self, machine: &mut Machine, node: Node) -> Outcome {
        if !self.is_ending && self.happens(self.temper.evict) {
            let (rank, to) = (self.up_to(self.limits.objects - 1), self.any_node());
            machine.on(node, |runtime| {
                let chosen = runtime.objects().nth(rank).map(|object| object.id);
                chosen.inspect(|&id| runtime.relocate(id, to))
            });
        }
        machine.step(node, self)
    }

    fn end(&mut self) {
        self.is_ending = true;
    }
}
