//! The figures of objects and their collector, after the thesis's Tables 3-1 to 3-3.

use crate::nodes::objects::config::keys;
use crate::{CollectorFigures, Count, ObjectFigures, Summary};
use ocube_config::Settings;
use ocube_config::text::{Grouped, bar_chart, figure, table};

pub fn summaries(collector: &CollectorFigures) -> Vec<String> {
    let line = |name: &str, observations: &str, cells: [String; 4]| {
        let cells = cells.map(|cell| format!(" {cell:>10}")).concat();
        format!("{name:<24} {observations:>12}{cells}")
    };
    let count: fn(f64) -> String = |count| count.to_string();
    let rows = [
        ("Objects in existence", collector.existing, count),
        ("Executable objects", collector.executable, count),
        ("Polls in a collection", collector.repetitions, count),
        ("Collection time, us", collector.cycle_us, figure),
        ("Object lifetime, us", collector.lifetime_us, figure),
        (
            "Freed in a collection",
            collector.collected_per_cycle,
            count,
        ),
    ];
    let rows = rows.into_iter().filter_map(|(name, summary, extreme)| {
        let Summary {
            observations,
            mean,
            sd,
            min,
            max,
            ..
        } = summary?;
        let cells = [figure(mean), figure(sd), extreme(min), extreme(max)];
        Some(line(name, &Grouped(observations).to_string(), cells))
    });
    let headings = ["mean", "sd", "min", "max"].map(String::from);
    table(line("", "observations", headings), rows)
}

pub fn freed_histogram(collector: &CollectorFigures) -> Vec<String> {
    // Whole numbers, so that the last one that a bin holds says more than its bound.
    let bins = occupied(&collector.collected_histogram).map(|bin| {
        (
            [bin.from, bin.to - 1.0].map(|end| end.to_string()),
            bin.count,
        )
    });
    bar_chart(["Objects freed", "Collections"], bins.collect())
}

pub fn lifetime_histogram(collector: &CollectorFigures) -> Vec<String> {
    let bins = occupied(&collector.lifetime_histogram_us)
        .map(|bin| ([bin.from, bin.to].map(|end| end.to_string()), bin.count));
    bar_chart(["Object lifetime, us", "Objects"], bins.collect())
}

fn occupied(bins: &[Count]) -> impl Iterator<Item = &Count> {
    bins.iter().skip_while(|bin| bin.count == 0)
}

pub fn totals(
    settings: &Settings,
    collector: &CollectorFigures,
    objects: &ObjectFigures,
) -> Vec<String> {
    let [created, freed, live, held, migrations, local, remote] = [
        collector.created,
        collector.collected,
        collector.live,
        collector.held,
        objects.migrations,
        objects.local_messages,
        objects.remote_messages,
    ]
    .map(Grouped);
    let hops = (objects.mean_hops).map(|hops| format!(", {} hops on average", figure(hops)));
    let check = match collector.freed_live.zip(collector.leaked) {
        Some((alive, leaked)) => format!("{alive} freed alive, {leaked} leaked"),
        None => "not checked".into(),
    };
    let work = match settings.flag(&keys::COLLECTOR) {
        true => work(collector),
        false => "none".into(),
    };
    let lines = [
        format!("Objects   {created} created, {freed} freed, {live} left; {held} creations held"),
        format!("Moves     {migrations} migrations"),
        format!(
            "Letters   {local} local, {remote} remote{}",
            hops.unwrap_or_default()
        ),
        format!("Collector {work}"),
        format!("Safety    {check}"),
    ];
    lines
        .into_iter()
        .chain(policies(settings, objects))
        .collect()
}

fn policies(settings: &Settings, objects: &ObjectFigures) -> Vec<String> {
    let (found, count) = (&objects.location, Grouped);
    let cost = |name: &str, times: u64, hops: u64| {
        format!("{} {name} ({} hops)", count(times), count(hops))
    };
    let costs = [
        cost("hits", found.hits, found.hit_hops.round() as u64),
        cost(
            "refusals",
            found.refusals,
            found.refusal_hops.round() as u64,
        ),
        match settings.word(&keys::LOCATE) {
            "homes" => format!("{} hops of news for homes", count(found.update_hops)),
            _ => cost("broadcasts", found.broadcasts, found.broadcast_hops),
        },
    ];
    let gossip =
        (objects.gossip_hops > 0).then(|| format!("Gossip    {} hops", count(objects.gossip_hops)));
    let disks = settings.is_set(&keys::DISK_EVERY).then(|| {
        format!(
            "Disks     {} objects written, {} read back",
            count(objects.swapped_out),
            count(objects.swapped_in)
        )
    });
    [
        Some(format!("Location  {}", costs.join(", "))),
        gossip,
        disks,
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn work(collector: &CollectorFigures) -> String {
    let collections = match collector.cycles {
        1 => "1 collection".into(),
        count => format!("{} collections", Grouped(count)),
    };
    let shares = [
        (collector.link_traffic_pct, "link traffic"),
        (collector.processor_time_pct, "processor time"),
    ];
    let shares = shares.map(|(share, whole)| Some(format!(", {}% of {whole}", figure(share?))));
    collections + &shares.map(Option::unwrap_or_default).concat()
}
