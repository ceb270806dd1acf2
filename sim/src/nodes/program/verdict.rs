//! What is wrong with a run of processors that has ended.

use super::stops::{Scene, Stop};
use crate::{Ending, Outcome};

/// `stops` has an entry for each core. `is_stuck` if those that run can never go on.
pub(super) fn judge(
    scene: &Scene,
    stops: &[Option<Stop>],
    is_stuck: bool,
    cycle: u64,
) -> Option<Ending> {
    let (naming, noun) = (scene.naming(), scene.naming().noun());
    let nodes = |is_meant: fn(Option<Stop>) -> bool| -> Vec<u32> {
        let meant = (0..).zip(stops).filter(|it| is_meant(*it.1));
        meant.map(|it| it.0).collect()
    };
    let describe = |node: u32| match stops[node as usize] {
        None if is_stuck => scene.describe_stuck(node),
        stop => scene.describe(node, stop),
    };
    let trapped = nodes(|stop| stop == Some(Stop::Trapped));
    let failed = nodes(|stop| matches!(stop, Some(Stop::Halted(1..))));
    let running = nodes(|stop| stop.is_none());
    let (outcome, problem) = match (&trapped[..], &failed[..], &running[..]) {
        ([], [], []) => return None,
        ([], [], _) if is_stuck => {
            let nodes = naming.list(&nodes(|_| true), describe);
            (Outcome::Deadlock, format!("no {noun} can go on\n  {nodes}"))
        }
        ([], [], _) => {
            let nodes = naming.list(&running, describe);
            let problem = format!("not every {noun} has halted by cycle {cycle}: {nodes}");
            (Outcome::Unfinished, problem)
        }
        ([], ..) => (
            Outcome::Fault,
            naming.list(&[failed, running].concat(), describe),
        ),
        ([first, ..], ..) => (
            Outcome::Fault,
            naming.list(&[&trapped[..], &failed].concat(), describe) + &scene.details(*first),
        ),
    };
    Some(Ending::new(outcome, problem))
}
