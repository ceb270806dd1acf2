//! The figures of a report that are worth averaging, listing and plotting.

use ocube_sim::{DistanceDelay, Estimate, Figure, Outcome, ProcessorTime, Report};

pub fn heading(figure: &Figure) -> String {
    match figure.unit {
        "" => figure.name.into(),
        unit => format!("{}, {unit}", figure.name),
    }
}

/// For a terminal: in ASCII, and without a long unit.
pub fn terse_heading(figure: &Figure) -> String {
    match figure.unit {
        LOAD_UNIT => figure.name.into(),
        _ => heading(figure).replace('µ', "u").replace('²', "^2"),
    }
}

pub fn is_of_router(figure: &Figure) -> bool {
    OF_ROUTERS.contains(figure) || *figure == AREA
}

/// Past saturation, a delay measures only the length of the run.
pub fn is_delay(figure: &Figure) -> bool {
    figure.key.contains("delay")
}

pub const LOAD_UNIT: &str = "fraction of a link's rate";

pub type Reading = fn(&Report) -> Option<f64>;

#[rustfmt::skip]
pub const OF_REPORTS: &[(Figure, Reading)] = &[
    (Figure::new("message_delay_us", "Message delay", "µs"), |it| Some(it.message_delay_us?.mean)),
    (Figure::new("message_delay_p99_us", "Message delay, p99", "µs"), |it| Some(it.message_delay_us?.p99)),
    (Figure::new("message_delay_cycles", "Message delay", "cycles"), |it| Some(it.message_delay_cycles?.mean)),
    (Figure::new("distance_1_delay_us", "Delay at distance 1", "µs"), |it| Some(at_distance_1(it)?.mean_delay_us)),
    (Figure::new("packet_delay_us", "Packet delay", "µs"), |it| Some(it.packet_delay_us?.mean)),
    (Figure::new("processor_active_pct", "Processor active", "%"), |it| it.processor_active_pct),
    (Figure::new("port_active_pct", "Port active", "%"), |it| it.port_active_pct),
    (Figure::new("mean_distance", "Mean distance", "links"), |it| it.mean_distance),
    (Figure::new("throughput", "Throughput", LOAD_UNIT), |it| it.throughput),
    (Figure::new("offered", "Offered load", LOAD_UNIT), |it| it.offered),
    (Figure::new("run_time_us", "Run time", "µs"), run_time),
    (Figure::new("utilisation_pct", "Nodes busy", "%"), utilisation),
    (Figure::new("mean_hops", "Mean hops", "links"), mean_hops),
    (Figure::new("migrations", "Moves of objects", ""), |it| Some(it.objects.as_ref()?.migrations as f64)),
    (Figure::new("location_hops", "Cost of finding objects", "hops"), location_hops),
    (Figure::new("swapped_out", "Objects written to disks", ""), |it| Some(it.objects.as_ref()?.swapped_out as f64)),
    (Figure::new("weighted_hops", "Hops by bandwidth", "links"), |it| Some(it.tasks.as_ref()?.weighted_hops)),
    (Figure::new("existing", "Objects in existence", ""), |it| Some(it.collector.as_ref()?.existing?.mean)),
    (Figure::new("executable", "Executable objects", ""), |it| Some(it.collector.as_ref()?.executable?.mean)),
    (Figure::new("repetitions", "Polls in a collection", ""), |it| Some(it.collector.as_ref()?.repetitions?.mean)),
    (Figure::new("cycle_us", "Collection time", "µs"), |it| it.collector.as_ref()?.mean_cycle_us),
    (Figure::new("lifetime_us", "Object lifetime", "µs"), |it| Some(it.collector.as_ref()?.lifetime_us?.mean)),
    (Figure::new("collected_per_cycle", "Freed in a collection", ""), |it| Some(it.collector.as_ref()?.collected_per_cycle?.mean)),
    (Figure::new("link_traffic_pct", "Collector's traffic", "%"), |it| it.collector.as_ref()?.link_traffic_pct),
    (Figure::new("processor_time_pct", "Collector's time", "%"), |it| it.collector.as_ref()?.processor_time_pct),
    (Figure::new("message_delay_p99_cycles", "Message delay, p99", "cycles"), |it| Some(it.message_delay_cycles?.p99)),
    (Figure::new("distance_1_delay_cycles", "Delay at distance 1", "cycles"), |it| Some(at_distance_1(it)?.mean_delay_cycles)),
    (Figure::new("packet_delay_cycles", "Packet delay", "cycles"), |it| Some(it.packet_delay_cycles?.mean)),
    (Figure::new("source_throughput_min", "Slowest source", LOAD_UNIT), |it| Some(it.source_throughput?.min)),
    (Figure::new("source_throughput_max", "Fastest source", LOAD_UNIT), |it| Some(it.source_throughput?.max)),
    (Figure::new("ideal_load", "Ideal load", LOAD_UNIT), |it| it.ideal_load),
    (Figure::new("energy_pj", "Energy", "pJ"), |it| Some(it.energy?.total_pj)),
    (Figure::new("pj_per_bit", "Energy per bit", "pJ"), |it| it.energy?.pj_per_bit),
    (Figure::new("dynamic_pj_per_bit", "Dynamic energy per bit", "pJ"), |it| it.energy?.dynamic_pj_per_bit),
    (Figure::new("mean_mw", "Mean power", "mW"), |it| it.energy?.mean_mw),
    (Figure::new("headroom", "Headroom", "times the bandwidths"), |it| it.tasks.as_ref()?.headroom),
    (Figure::new("completion_cycles", "Time until all are done", "cycles"), |it| Some(it.completion_cycles? as f64)),
    (Figure::new("computing_pct", "Cores computing", "%"), |it| share_of_cores(it, |time| time.computing_cycles)),
    (Figure::new("waiting_pct", "Cores waiting", "%"), |it| share_of_cores(it, |time| time.waiting_cycles)),
    (Figure::new("sleeping_pct", "Cores sleeping", "%"), |it| share_of_cores(it, |time| time.sleeping_cycles)),
    (Figure::new("bit_errors", "Bit errors", ""), |it| Some(it.faults.as_ref()?.bit_errors as f64)),
    (Figure::new("bad_cells", "Bad cells", ""), |it| Some(it.faults.as_ref()?.bad_cells as f64)),
    (Figure::new("replays", "Cells sent again", ""), |it| Some(it.faults.as_ref()?.replays as f64)),
    (Figure::new("dead_links", "Dead links", ""), |it| Some(it.faults.as_ref()?.dead_links as f64)),
    (Figure::new("unreachable", "Unreachable", "messages"), |it| Some(it.faults.as_ref()?.unreachable as f64)),
    (Figure::new("lost", "Lost in dead routers", "messages"), |it| Some(it.faults.as_ref()?.lost as f64)),
];

/// What a study adds with `saturation`.
pub const SATURATION: Figure = Figure::new("saturation_load", "Highest sustained load", LOAD_UNIT);

/// What a study adds for a program: the run time of a series' first point over each other's.
pub const SPEEDUP: Figure = Figure::new("speedup", "Speed-up", "");

/// What a study adds with `cost`.
pub const OF_ROUTERS: [Figure; 4] = [
    Figure::new("luts", "One router", "LUTs"),
    Figure::new("flip_flops", "One router", "flip-flops"),
    Figure::new("block_rams", "One router", "block RAMs"),
    Figure::new("fmax_mhz", "Router's highest clock", "MHz"),
];

/// What a study adds with `liberty`.
pub const AREA: Figure = Figure::new("area_um2", "One router", "µm²");

/// `of_parts` are those that nodes and traffic declare.
pub fn all(of_parts: &[Figure]) -> Vec<Figure> {
    let of_reports: Vec<_> = OF_REPORTS.iter().map(|(figure, _)| *figure).collect();
    [
        &[SATURATION, SPEEDUP],
        &of_reports[..],
        of_parts,
        &OF_ROUTERS,
        &[AREA],
    ]
    .concat()
}

/// Those of [`OF_REPORTS`] and of `of_parts` that `report` has.
pub fn read(report: &Report, of_parts: &[Figure]) -> Vec<(Figure, f64)> {
    let usual = OF_REPORTS
        .iter()
        .filter_map(|(figure, of)| Some((*figure, of(report)?)));
    let own = of_parts
        .iter()
        .filter_map(|figure| Some((*figure, *report.figures.get(figure.key)?)));
    // JSON has no way to store the others.
    usual
        .chain(own.filter(|(_, value)| value.is_finite()))
        .collect()
}

/// Of each figure that any of the runs has. A run that misbehaved was cut short, and is left out.
pub fn means(runs: &[(u64, Report)], of_parts: &[Figure]) -> Vec<(Figure, Estimate)> {
    let whole = runs
        .iter()
        .filter(|(_, it)| soundness(it.outcome).is_some());
    let readings: Vec<_> = whole.flat_map(|(_, it)| read(it, of_parts)).collect();
    let mean = |figure: Figure| {
        let own = readings.iter().filter(|(of, _)| *of == figure);
        Some((figure, Estimate::of(own.map(|(_, value)| *value))?))
    };
    all(of_parts).into_iter().filter_map(mean).collect()
}

fn run_time(report: &Report) -> Option<f64> {
    let whole = report.cycles as f64 * 1e6 / report.clock_hz;
    Some(report.program.as_ref().map_or(whole, |it| it.run_time_us))
}

fn share_of_cores(report: &Report, cycles: fn(&ProcessorTime) -> u64) -> Option<f64> {
    let whole = report.processors.len() as u64 * report.cycles;
    let part: u64 = report.processors.iter().map(cycles).sum();
    (whole > 0).then(|| 100.0 * part as f64 / whole as f64)
}

fn location_hops(report: &Report) -> Option<f64> {
    let costs = report.objects.as_ref()?.location;
    Some(costs.refusal_hops + (costs.broadcast_hops + costs.update_hops) as f64)
}

fn utilisation(report: &Report) -> Option<f64> {
    let shares = &report.program.as_ref()?.utilisation_pct;
    Some(shares.iter().sum::<f64>() / shares.len() as f64)
}

/// With objects it is that of their messages to each other, and not of the runtimes' frames.
fn mean_hops(report: &Report) -> Option<f64> {
    (report.objects.as_ref()).map_or(report.mean_hops, |objects| objects.mean_hops)
}

pub fn at_distance_1(report: &Report) -> Option<&DistanceDelay> {
    (report.delay_by_distance.iter()).find(|row| row.distance == 1)
}

/// Higher is better. There is none for a run that misbehaved, which was cut short.
pub fn soundness(outcome: Outcome) -> Option<usize> {
    [Outcome::Blocked, Outcome::Saturated, Outcome::Ok]
        .iter()
        .position(|&it| it == outcome)
}
