//! What processors' deaths have cost.

use crate::{DeathFigures, ProcessorDeath};
use ocube_config::text::{Grouped, figure};

pub fn totals(deaths: &DeathFigures) -> Vec<String> {
    let [
        objects,
        calls,
        replies,
        marks,
        tombstones,
        revivals,
        reclaimed,
    ] = [
        deaths.lost_objects,
        deaths.lost_calls,
        deaths.lost_replies,
        deaths.marks_for_lost,
        deaths.tombstones,
        deaths.revivals,
        deaths.reclaimed,
    ]
    .map(Grouped);
    let [keep_alives, receipts, recovery] = [
        deaths.keep_alive_hops,
        deaths.receipt_hops,
        deaths.recovery_hops,
    ]
    .map(Grouped);
    let delay = (deaths.reclaim_us)
        .map(|it| format!(", {} us after the death on average", figure(it.mean)));
    let totals = [
        format!(
            "Lost      {objects} objects; {calls} calls, {replies} replies and {marks} marks were for those"
        ),
        format!(
            "Names     {tombstones} tombstones, {revivals} revived, {reclaimed} reclaimed{}",
            delay.unwrap_or_default()
        ),
        format!(
            "Survival  {keep_alives} hops of keep-alives, {receipts} of receipts, {recovery} of recovery"
        ),
    ];
    deaths.processors.iter().map(death).chain(totals).collect()
}

fn death(death: &ProcessorDeath) -> String {
    let stages = [
        ("announced", death.announced_us),
        ("recovered", death.recovered_us),
    ];
    let stages = stages.map(|(stage, at)| match at {
        Some(at) => format!("{stage} after {} us", figure(at - death.died_us)),
        None => format!("not {stage}"),
    });
    format!(
        "Death     node {} at {} us: {}",
        death.node,
        figure(death.died_us),
        stages.join(", ")
    )
}
