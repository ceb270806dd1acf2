//! How to watch a deadlock form.

use ocube_sim::Deadlock;
use std::collections::BTreeMap;

/// Of a longer cycle, the first so many are listed and probed.
pub const MAX_SHOWN_QUEUES: usize = 64;

/// The options that record the queues of a deadlock as they fill.
pub fn showing(deadlock: &Deadlock) -> Vec<String> {
    let mut routers = BTreeMap::<_, Vec<_>>::new();
    for queue in deadlock.queues.iter().take(MAX_SHOWN_QUEUES) {
        let (router, block) = queue.scope.split_once('.').expect("a queue is in a router");
        routers.entry(block).or_default().push(router);
    }
    let probes = routers.iter().flat_map(|(block, routers)| {
        let glob = match routers[..] {
            [router] => format!("{router}.{block}"),
            _ => format!("{{{}}}.{block}", routers.join(",")),
        };
        ["--probe".into(), glob]
    });
    let file = ["--vcd", "deadlock.vcd"].map(String::from);
    let from = ["--from".into(), format!("{}cycles", deadlock.watch_from)];
    file.into_iter().chain(probes).chain(from).collect()
}
