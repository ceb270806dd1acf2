//! Why each safeguard is there, for those that none of the nine hazards needs.

use crate::hazards;
use crate::scenario::Scenario;
use crate::script::Deed::{Ask, Become, Forget, Move, Send, Wrap};
use crate::stage::Stage;
use ocube_runtime::Account::Program;
use ocube_runtime::Event::{Arrived, Created, MarkSent, Scanned, Shaded};
use ocube_runtime::Stage::{Acknowledged, Queued, Taken};
use ocube_runtime::{Activity, Id, Safeguard};

const OTHERS: [Scenario; 8] = [
    WORK_AFTER_AN_ANSWER,
    SAME_MARK_IN_TWO_COLLECTIONS,
    IDLE_CALLER,
    REFERENCE_IN_A_QUEUE,
    CREATION_AFTER_THE_LAST_POLL,
    TWO_CALLS_IN_A_ROW,
    MARK_FOR_AN_EMIGRANT,
    TWO_MOVES_IN_A_ROW,
];

#[test]
fn every_safeguard_has_a_scenario_that_fails_without_it() {
    for (name, safeguard) in Safeguard::NAMED {
        let scenarios = hazards::ALL.iter().chain(&OTHERS);
        let needing: Vec<_> = scenarios
            .filter(|scenario| scenario.needs.iter().any(|need| need.0 == safeguard))
            .collect();
        assert!(!needing.is_empty(), "no scenario needs {name}");
        needing.into_iter().for_each(Scenario::check);
    }
}

/// Each node is idle when it answers, but node 1 is given work after it has.
const WORK_AFTER_AN_ANSWER: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(2, omitted);
        let b = stage.idle(1, &[]);
        stage.executable(0, &[b]);

        stage.command(1)?;
        stage.command(0)?;
        stage.run_until(&[1], |stage| stage.saw(1, Shaded(b)))?;
        stage.run(&[0])?;
        assert!(!stage.machine.controller.has_shown(0) && !stage.saw(1, Scanned(b)));
        stage.finish()
    },
    needs: &[(
        Safeguard::Dirty,
        "object 1.0a was freed alive: 0.0a is executable, and leads to it by 0.0a -> 1.0a",
    )],
};

const SAME_MARK_IN_TWO_COLLECTIONS: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(2, omitted);
        let b = stage.idle(1, &[]);
        stage.executable(0, &[b]);

        stage.collect()?;
        assert!(stage.saw(0, MarkSent(b, 1)));
        stage.finish()
    },
    needs: &[(
        Safeguard::ForgetMarks,
        "object 1.0a was freed alive: 0.0a is executable, and leads to it by 0.0a -> 1.0a",
    )],
};

/// Nothing refers to the caller but the reply address in its call.
const IDLE_CALLER: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(2, omitted);
        let server = stage.executable(1, &[]);
        let caller = stage.executable(0, &[server]);

        stage.perform(caller, [Ask(server), Become(Activity::Idle)])?;
        stage.run(&[0, 1])?;
        assert!(stage.saw_letter(server, Acknowledged) && !stage.saw_letter(caller, Queued(1)));
        stage.finish()
    },
    needs: &[(
        Safeguard::MailIsRoot,
        "object 0.0a was freed alive: it awaits a reply",
    )],
};

const REFERENCE_IN_A_QUEUE: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(2, omitted);
        let c = stage.idle(0, &[]);
        let b = stage.executable(1, &[]);
        let a = stage.executable(0, &[b, c]);

        stage.perform(a, [Send(b, vec![c]), Forget(c)])?;
        stage.run(&[0, 1])?;
        assert!(stage.saw_letter(b, Acknowledged) && !stage.saw_letter(b, Taken));
        stage.finish()
    },
    needs: &[(
        Safeguard::ScanMail,
        "object 0.0a was freed alive: it is named in a letter on its way",
    )],
};

const CREATION_AFTER_THE_LAST_POLL: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(1, omitted);
        let b = stage.idle(0, &[]);
        let a = stage.executable(0, &[b]);

        assert!(stage.try_to_mark()?);
        stage.perform(a, [Wrap(vec![b])])?;
        assert!(stage.saw(0, Created(Id::first(0, 2))));
        stage.finish()
    },
    needs: &[(
        Safeguard::NewBlack,
        "object 0.2a was freed alive: it is executable",
    )],
};

/// The network turns round whatever it is given.
const TWO_CALLS_IN_A_ROW: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(2, omitted);
        let b = stage.executable(1, &[]);
        let a = stage.executable(0, &[b]);

        stage.hold(|parcel| parcel.is_request(Program, 0, 1));
        (stage.script).tell(a, [Send(b, vec![]), Send(b, vec![a])]);
        stage.run(&[0])?;
        assert_eq!(stage.held(), if omitted.is_some() { 2 } else { 1 });
        stage.machine.network.reverse();
        stage.finish()
    },
    needs: &[(
        Safeguard::OneAtATime,
        "object 0.0a sent 1.0a a letter that overtook an earlier one",
    )],
};

/// The mark goes to the home of `b`, which has moved away.
const MARK_FOR_AN_EMIGRANT: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(3, omitted);
        let b = stage.idle(1, &[]);
        stage.executable(0, &[b]);

        stage.relocate(b, 2);
        stage.run(&[1, 2])?;
        stage.command(0)?;
        assert!(stage.saw(2, Arrived(b)) && stage.saw(0, MarkSent(b, 1)));
        stage.finish()
    },
    needs: &[(
        Safeguard::RetryMarks,
        "object 1.0a was freed alive: 0.0a is executable, and leads to it by 0.0a -> 1.0a",
    )],
};

/// A home that heard of the first move last would send every mark for `b` to the wrong node.
const TWO_MOVES_IN_A_ROW: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(3, omitted);
        let b = stage.executable(0, &[]);
        stage.executable(0, &[b]);

        stage.hold(|parcel| parcel.is_request(Program, 1, 0));
        stage.perform(b, [Move(1)])?;
        stage.run(&[0, 1])?;
        stage.perform(b, [Move(2)])?;
        stage.run(&[0, 1, 2])?;
        assert_eq!(stage.held(), 1);
        assert_eq!(stage.saw(2, Arrived(b)), omitted.is_some());

        stage.release();
        stage.run(&[0, 1, 2])?;
        assert_eq!(stage.place_of(b), Some(2));
        stage.finish()
    },
    needs: &[(
        Safeguard::WaitForHome,
        "waited in vain for the collection to end",
    )],
};
