//! Random machines, programs and climates.

use crate::adversary::{Adversary, Temper};
use crate::machine::{Machine, Outcome};
use crate::storm::{Cast, Climate, SILENCE, Storm, Tally};
use ocube_runtime::{
    Balance, Behaviour, Chance, Limits, Locality, Locate, MAX_PACKET_WORDS, MIN_PACKET_WORDS, Node,
    Policies, Response, Safeguard, Schedule, Settings, Spread, Stochastic, Survival,
};
use proptest::prelude::*;
use proptest::sample::select;
use std::ops::RangeInclusive;

/// That a case's programs run for.
pub const COLLECTIONS: u64 = 25;

/// Or after the last death has been recovered from.
const COLLECTIONS_AFTER_DEATHS: u64 = 3;

#[derive(Clone, Copy, Debug)]
pub enum Load {
    Stochastic(Behaviour),
    Adversary(Temper),
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub load: Load,
    nodes: Node,
    limits: Limits,
    schedule: Schedule,
    policies: Policies,
    climate: Climate,
    /// The ticks before each death, of which the policies say how many there are.
    gaps: [u64; 3],
    seed: u64,
}

impl Cast for Vec<Stochastic> {
    fn step(&mut self, machine: &mut Machine, node: Node) -> Outcome {
        machine.step(node, &mut self[usize::from(node)])
    }

    fn end(&mut self) {
        self.iter_mut().for_each(|program| program.is_ending = true);
    }
}

impl Case {
    pub fn run(&self, omitted: Option<Safeguard>, tally: &mut Tally) -> Outcome {
        let (nodes, limits, seed) = (self.nodes, self.limits, self.seed);
        let mut machine = Machine::with(&Settings {
            nodes: nodes.into(),
            limits,
            schedule: self.schedule,
            policies: self.policies,
            seed,
        });
        machine.omit(omitted);
        let cast: Box<dyn Cast> = match self.load {
            Load::Stochastic(behaviour) => Box::new(Vec::from_iter((0..nodes).map(|node| {
                let next = Vec::from_iter(Some((node + 1) % nodes).filter(|&next| next != node));
                machine.on(node, |runtime| {
                    Stochastic::start(runtime, behaviour, nodes.into(), next, seed)
                })
            }))),
            Load::Adversary(temper) => {
                Box::new(Adversary::start(&mut machine, limits, temper, seed))
            }
        };
        let mut storm = Storm::new(machine, cast, self.climate, seed, tally);
        let Some(survival) = self.policies.survival else {
            return storm.blow(COLLECTIONS);
        };
        storm.kill(&self.gaps[..survival.deaths.into()], survival)?;
        match omitted {
            // What a death breaks shows by then.
            Some(_) => storm.collect(),
            None => storm.blow(COLLECTIONS_AFTER_DEATHS),
        }
    }
}

/// From never to always.
fn probability() -> impl Strategy<Value = f64> {
    select(&[0.0, 0.03, 0.1, 0.3, 0.6, 1.0])
}

fn packet_words() -> impl Strategy<Value = usize> {
    prop_oneof![Just(MIN_PACKET_WORDS), MIN_PACKET_WORDS..=MAX_PACKET_WORDS]
}

prop_compose! {
    fn schedule()(
        mean in select(&[1u32, 300, 1000, 3000]),
        collector in select(&[0.1, 0.5, 1.0]),
        touches in prop::option::weighted(0.8, 1..=4usize),
        response in select(&[Response::Interrupt, Response::Polling]),
        backoff in select(&[0, 500, 5000]),
    ) -> Schedule {
        let slice = Spread { mean, sd: mean / 3 };
        Schedule { slice, collector: Chance::new(collector), touches, response, backoff }
    }
}

prop_compose! {
    fn policies()(
        locality in prop::option::of((select(&[1, 8, 40]), select(&[0, 128]))),
        balance in prop::option::of((select(&[3000, 20_000]), 2..=8usize)),
        inertia in select(&[0, 5000]),
        locate in prop_oneof![Just(Locate::Broadcast), (1..=4u8).prop_map(Locate::Homes)],
        table in select(&[16, 256]),
        disk_every in prop::option::weighted(0.7, select(&[1, 2, 8])),
    ) -> Policies {
        let locality = locality.map(|(rate, threshold)| Locality { rate, threshold });
        let balance = balance.map(|(period, reports)| Balance { period, reports, margin: 0 });
        Policies { locality, balance, inertia, locate, table, disk_every, survival: None }
    }
}

prop_compose! {
    fn climate()(
        spell in select(&[5, 30, 200]),
        pause in select(&[0, 30, 500]),
        severity in select(&[0.0, 0.2, 0.5]),
        has_buffers in any::<bool>(),
    ) -> Climate {
        Climate { spell, pause, severity, has_buffers }
    }
}

prop_compose! {
    fn stochastic()(
        (per_node, spare) in (1..=8usize, 0..=3usize),
        (mean, sd) in (0..=6u32, 0..=2u32),
        (executable, finish) in (0.3..=1.0, 0.0..0.2),
        chances in prop::array::uniform5(probability()),
        data_words in select(&[0, 2, 40]),
        (queue, packet_words) in (1..=3usize, packet_words()),
    ) -> (Load, Limits) {
        let [create, migrate, communicate, pass, locality] = chances.map(Chance::new);
        let behaviour = Behaviour {
            per_node,
            references: Spread { mean, sd },
            executable: Chance::new(executable),
            finish: Chance::new(finish),
            create,
            migrate,
            communicate,
            pass,
            locality,
            data_words,
        };
        (Load::Stochastic(behaviour), behaviour.limits(per_node + spare, queue, packet_words))
    }
}

prop_compose! {
    fn adversary(creation: RangeInclusive<usize>, has_hub: bool)(
        (creation, spare) in (creation, 0..=4usize),
        (references, data_words) in (0..=5usize, select(&[0, 2, 12])),
        words_per_object in select(&[1, 4, 20]),
        (letter_words, letters) in (select(&[0, 1, 3, 8, 50]), 4..=12usize),
        (queue, packet_words) in (1..=3usize, packet_words()),
        [migrate, evict, give] in prop::array::uniform3(probability()),
        [create, call, serve, finish] in prop::array::uniform4(0.05..=1.0),
        forget in 0.0..0.2,
    ) -> (Load, Limits) {
        let objects = creation + spare;
        let heap_words = objects * if has_hub { 20 } else { words_per_object };
        let temper = Temper {
            references, data_words, has_hub,
            create, call, serve, forget, give, migrate, finish, evict,
        };
        let limits = Limits {
            objects, first_slots: 0, creation, heap_words, letter_words, letters, queue, packet_words,
        };
        (Load::Adversary(temper), limits)
    }
}

pub fn case() -> impl Strategy<Value = Case> {
    let machine = prop_oneof![
        15 => (1..=6u16, stochastic()),
        34 => (1..=6u16, adversary(1..=6, false)),
        // The hub has more remote references than a node has room for marks.
        1 => (3..=4u16, adversary(36..=40, true)),
    ];
    let policies = prop_oneof![2 => Just(Policies::default()), 3 => policies()];
    (machine, schedule(), policies, climate(), any::<u64>()).prop_map(
        |((nodes, (load, limits)), schedule, policies, climate, seed)| Case {
            policies,
            load,
            nodes,
            limits,
            schedule,
            climate,
            gaps: [0; 3],
            seed,
        },
    )
}

/// One in which up to three processors die, some of them during the recovery from another.
pub fn mortal_case() -> impl Strategy<Value = Case> {
    let gap = || prop_oneof![0..400u64, 0..4000u64];
    let gaps = (0..4000u64, gap(), gap());
    let cases = case().prop_filter("node 0 cannot die", |case| case.nodes > 1);
    (cases, 1..=3u16, gaps, select(&[3000, 20_000])).prop_map(|(mut case, deaths, gaps, period)| {
        let policies = &mut case.policies;
        policies.survival = Some(Survival {
            deaths: deaths.min(case.nodes - 1),
            period,
            lifetime: 2 * period,
            scan: 3 * period,
        });
        policies.disk_every = None;
        if policies.locate == Locate::Broadcast {
            policies.locate = Locate::Homes(1);
        }
        case.gaps = gaps.into();
        case
    })
}

/// Each idle step takes its node one cycle on, so a back-off lasts about 60,000 ticks.
#[test]
fn a_letter_whose_sender_is_still_backing_off_is_not_lost() {
    let temper = Temper {
        references: 1,
        data_words: 0,
        has_hub: false,
        create: 0.4089651476715175,
        call: 0.45409826649610335,
        serve: 0.8121910513106112,
        forget: 0.08796226670372188,
        give: 0.0,
        migrate: 0.0,
        finish: 0.05,
        evict: 0.1,
    };
    let case = Case {
        load: Load::Adversary(temper),
        nodes: 6,
        limits: Limits {
            objects: 4,
            first_slots: 0,
            creation: 1,
            heap_words: 16,
            letter_words: 50,
            letters: 10,
            queue: 2,
            packet_words: 15,
        },
        schedule: Schedule {
            slice: Spread { mean: 1, sd: 0 },
            collector: Chance::new(1.0),
            touches: None,
            response: Response::Interrupt,
            backoff: 5000,
        },
        policies: Policies {
            locality: Some(Locality {
                rate: 40,
                threshold: 0,
            }),
            balance: None,
            inertia: 0,
            locate: Locate::Broadcast,
            table: 16,
            disk_every: Some(8),
            survival: None,
        },
        climate: Climate {
            spell: 5,
            pause: 30,
            severity: 0.5,
            has_buffers: true,
        },
        gaps: [0; 3],
        seed: 0,
    };
    let outlasts_the_silence = |seed| {
        let mut tally = Tally::default();
        Case { seed, ..case }.run(None, &mut tally).unwrap();
        tally.standstills == 0 && tally.longest_wait > SILENCE
    };
    assert!((0..100).any(outlasts_the_silence));
}

/// Both heaps are full, and each node offers the other an object again as soon as it is refused.
#[test]
fn a_mark_reaches_an_object_that_is_always_about_to_leave() {
    let (always, often) = (Chance::new(1.0), Chance::new(0.3));
    let behaviour = Behaviour {
        per_node: 2,
        references: Spread { mean: 4, sd: 1 },
        executable: often,
        finish: Chance::new(0.0428125055),
        create: always,
        migrate: often,
        communicate: always,
        pass: always,
        locality: often,
        data_words: 40,
    };
    let case = Case {
        load: Load::Stochastic(behaviour),
        nodes: 2,
        limits: behaviour.limits(2, 1, 16),
        schedule: Schedule {
            slice: Spread {
                mean: 3000,
                sd: 1000,
            },
            collector: always,
            touches: Some(3),
            response: Response::Interrupt,
            backoff: 0,
        },
        policies: Policies {
            locality: Some(Locality {
                rate: 40,
                threshold: 0,
            }),
            balance: Some(Balance {
                period: 20_000,
                reports: 3,
                margin: 0,
            }),
            inertia: 0,
            locate: Locate::Broadcast,
            table: 16,
            disk_every: Some(1),
            survival: None,
        },
        climate: Climate {
            spell: 5,
            pause: 500,
            severity: 0.0,
            has_buffers: false,
        },
        gaps: [0; 3],
        seed: 2116982260517218414,
    };
    case.run(None, &mut Tally::default()).unwrap();
}
