//! The program of the thesis's section 3.5: objects that create, call, move and finish at random.

use crate::random::Random;
use crate::{
    Activity, Chance, Id, Limits, Node, Platform, Program, REPLY, Runtime, Spread, Turn, Work,
};
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// Its objects have one attribute.
const CALL: u8 = 0;

/// An object's one word of data holds what it has decided and not yet done.
const FINISHED: u32 = 1;
const WOULD_CREATE: u32 = 2;
const WOULD_CALL: u32 = 4;

/// The chances from `finish` to `communicate` apply to each touch of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Behaviour {
    /// Each node starts with so many objects.
    pub per_node: usize,
    /// The reference variables of an object. No draw may reach 65,536.
    pub references: Spread,
    /// That one of the first objects is executable.
    pub executable: Chance,
    pub finish: Chance,
    pub create: Chance,
    pub migrate: Chance,
    pub communicate: Chance,
    /// That a variable is copied into a call, a reply or a new object.
    pub pass: Chance,
    /// That a move, or a reference of the first objects, stays among a node's neighbours.
    pub locality: Chance,
    /// Words of data in each call.
    pub data_words: usize,
}

impl Behaviour {
    /// Tables in which words never run out before slots do.
    pub fn limits(&self, objects: usize, queue: usize, packet_words: usize) -> Limits {
        let references = self.references.most() as usize;
        Limits {
            objects,
            first_slots: objects,
            creation: self.per_node,
            heap_words: objects * (references + 1),
            letter_words: references + 1 + self.data_words,
            letters: objects / 2,
            queue,
            packet_words,
        }
    }
}

pub struct Stochastic {
    behaviour: Behaviour,
    node: Node,
    nodes: usize,
    neighbours: Vec<Node>,
    random: Random,
    /// The letter or the body that is being put together, and the references of one that has come.
    words: Vec<u32>,
    received: Vec<u32>,
    /// Objects only answer the letters that they have, and then finish.
    pub is_ending: bool,
}

impl Stochastic {
    /// Gives a new runtime its first objects. Its limits must be those of the behaviour.
    pub fn start<P: Platform>(
        runtime: &mut Runtime<P>,
        behaviour: Behaviour,
        nodes: usize,
        neighbours: Vec<Node>,
        seed: u64,
    ) -> Self {
        let mut program = Self {
            behaviour,
            node: runtime.node,
            nodes,
            neighbours,
            random: Random::new(seed, 2 * u32::from(runtime.node) + 1),
            words: Vec::with_capacity(runtime.limits.letter_words),
            received: Vec::with_capacity(runtime.limits.letter_words),
            is_ending: false,
        };
        for _ in 0..behaviour.per_node {
            program.words.clear();
            let size = program.random.draw(behaviour.references) as usize;
            program.words.resize(size, Id::NONE.0);
            let reference = program.first_reference();
            Self::store(&mut program.random, &mut program.words, reference.0);
            let activity = match program.random.happens(behaviour.executable) {
                true => Activity::Executable,
                false => Activity::Idle,
            };
            (runtime.create(&program.words, 1, activity)).expect("the limits allow it");
        }
        program
    }

    /// Each creation stores one reference, so each of the first objects holds one.
    fn first_reference(&mut self) -> Id {
        let home = match self.random.happens(self.behaviour.locality) {
            true => {
                let place = self.random.below(self.neighbours.len() + 1);
                self.neighbours.get(place).copied().unwrap_or(self.node)
            }
            false => self.random.below(self.nodes) as Node,
        };
        Id::first(home, self.random.below(self.behaviour.per_node))
    }

    /// There must be another node.
    fn destination(&mut self) -> Node {
        if self.random.happens(self.behaviour.locality) && !self.neighbours.is_empty() {
            return self.neighbours[self.random.below(self.neighbours.len())];
        }
        self.random.other_node(self.node, self.nodes)
    }

    /// Fills `words` from some of the object's variables, `most` at most, and counts them. An
    /// empty variable is passed like any other.
    fn pick<P: Platform>(&mut self, turn: &mut Turn<P>, most: usize) -> u16 {
        let (variables, _) = turn.body();
        let visits = variables.len();
        let passed = (variables.iter()).filter(|_| self.random.happens(self.behaviour.pass));
        self.words.clear();
        self.words.extend(passed.take(most));
        turn.charge(Work::Visit, visits);
        self.words.len() as u16
    }

    /// Overwrites a variable, which is how garbage is made.
    fn store(random: &mut Random, variables: &mut [u32], reference: u32) {
        if !variables.is_empty() {
            variables[random.below(variables.len())] = reference;
        }
    }

    fn absorb<P: Platform>(&mut self, turn: &mut Turn<P>, attribute: u8) {
        if let Some(letter) = turn.peek(attribute) {
            self.received.clear();
            self.received.extend(letter.references());
            turn.take(attribute);
            turn.charge(Work::Visit, self.received.len());
            for &reference in &self.received {
                Self::store(&mut self.random, turn.body().0, reference);
            }
        }
    }

    /// Answers the calls that wait, and tells whether there were any.
    fn serve<P: Platform>(&mut self, turn: &mut Turn<P>) -> bool {
        let was_called = turn.peek(CALL).is_some();
        while let Some(call) = turn.peek(CALL) {
            let (caller, room) = (call.envelope.sender, call.words[call.references().len()]);
            let references = self.pick(turn, room as usize);
            if turn.reply(caller, (&self.words, references)).is_err() {
                break;
            }
            self.absorb(turn, CALL);
        }
        was_called
    }

    /// Calls one of the objects that this one refers to. It fails if it has to wait.
    fn call<P: Platform>(&mut self, turn: &mut Turn<P>) -> bool {
        let (variables, _) = turn.body();
        let room = variables.len();
        let mut held = variables.iter().filter(|&&word| Id(word) != Id::NONE);
        let choice = self.random.below(held.clone().count().max(1));
        let Some(&target) = held.nth(choice) else {
            return true;
        };
        let references = self.pick(turn, room);
        self.words.push(room as u32);
        for _ in 0..self.behaviour.data_words {
            self.words.push(self.random.below(1 << 31) as u32);
        }
        (turn.call((Id(target), CALL), (&self.words, references), Some(room))).is_ok()
    }

    fn create<P: Platform>(&mut self, turn: &mut Turn<P>) -> bool {
        let size = self.random.draw(self.behaviour.references) as usize;
        self.pick(turn, size);
        self.words.resize(size, Id::NONE.0);
        let created = turn.create(&self.words, 1);
        created.is_ok_and(|id| {
            Self::store(&mut self.random, turn.body().0, id.0);
            true
        })
    }

    /// Gives the object's new intentions.
    fn act<P: Platform>(&mut self, turn: &mut Turn<P>, mut intentions: u32) -> u32 {
        let behaviour = self.behaviour;
        if self.random.happens(behaviour.create) || intentions & WOULD_CREATE != 0 {
            intentions =
                intentions & !WOULD_CREATE | if self.create(turn) { 0 } else { WOULD_CREATE };
        }
        if self.random.happens(behaviour.communicate) || intentions & WOULD_CALL != 0 {
            intentions = intentions & !WOULD_CALL | if self.call(turn) { 0 } else { WOULD_CALL };
        }
        if self.random.happens(behaviour.migrate) && self.nodes > 1 {
            turn.move_to(self.destination());
        }
        match self.random.happens(behaviour.finish) {
            true => FINISHED,
            false => intentions,
        }
    }
}

impl Program for Stochastic {
    fn is_ending(&self) -> bool {
        self.is_ending
    }

    fn run<P: Platform>(&mut self, turn: &mut Turn<P>) -> Activity {
        let mut intentions = turn.body().1[0];
        // A call to a lost object is simply over.
        turn.take_loss();
        self.absorb(turn, REPLY);
        if self.serve(turn) {
            intentions &= !FINISHED;
        }
        if self.is_ending {
            intentions = FINISHED;
        } else if intentions != FINISHED {
            intentions = self.act(turn, intentions);
        }
        turn.body().1[0] = intentions;
        match intentions {
            _ if turn.peek(CALL).is_some() => Activity::Executable,
            FINISHED => Activity::Idle,
            _ if intentions & WOULD_CREATE != 0 => Activity::Held,
            _ => Activity::Executable,
        }
    }
}
