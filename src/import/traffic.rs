//! The pattern, the packets, the load and the length of the run.

use super::network::Shape;
use super::parameters::Parameters;
use super::syntax::items;
use super::{Assignments, FLIT_BITS, paths};
use ocube_config::{Result, one_of};

const HEADER_FLITS: u32 = 2;
const MAX_PAYLOAD_FLITS: u32 = 128;

/// In flits a cycle.
const MAX_LOAD: f64 = 16.0;

/// BookSim's names, and ours.
const PATTERNS: &[(&str, &str)] = &[
    ("uniform", "uniform"),
    ("transpose", "transpose"),
    ("bitcomp", "bit-complement"),
    ("bitrev", "bit-reverse"),
    ("shuffle", "shuffle"),
    ("tornado", "tornado"),
    ("neighbor", "neighbor"),
    ("hotspot", "hotspot"),
];

pub fn translate(booksim: &mut Parameters, machine: &mut Assignments, shape: Shape) -> Result<()> {
    booksim.expect("classes", &["1"], "only the first is imported");
    booksim.expect(
        "injection_process",
        &["bernoulli"],
        "messages come as a Poisson process",
    );
    booksim.expect(
        "include_queuing",
        &["1"],
        "delay includes the wait at the source",
    );
    pattern(booksim, machine, shape)?;
    packets(booksim, machine)?;
    run(booksim, machine)
}

fn pattern(booksim: &mut Parameters, machine: &mut Assignments, shape: Shape) -> Result<()> {
    let word = booksim.word("traffic");
    let (name, arguments) = word.split_once('(').unwrap_or((&word, ""));
    let arguments = arguments.trim_end_matches(')');
    let Some((_, pattern)) = PATTERNS.iter().find(|(theirs, _)| *theirs == name) else {
        return Err(booksim.refuse("traffic", one_of(PATTERNS.iter().map(|it| it.0))));
    };
    machine.set("traffic.pattern", pattern);
    if let Some(how) = paths::difference(shape, name) {
        booksim.differs("routing_function", how);
    }
    let nodes = shape.nodes();
    let misfit = match name {
        "hotspot" => return hotspot(booksim, machine, arguments, nodes),
        "tornado" | "neighbor" => {
            !shape.has_same_axes() || !arguments.is_empty() || booksim.word("xr") != "1"
        }
        "transpose" => !nodes.is_power_of_two() || nodes.ilog2() % 2 == 1,
        _ => name != "uniform" && !nodes.is_power_of_two(),
    };
    let needs = match name {
        "tornado" | "neighbor" => "one or two axes, `xr = 1` and no arguments",
        "transpose" => "a number of nodes that is a power of four",
        _ => "a number of nodes that is a power of two",
    };
    match misfit {
        true => Err(booksim.refuse("traffic", format!("another pattern: this needs {needs}"))),
        false => Ok(()),
    }
}

/// `arguments` are the hot spots, and perhaps their weights.
fn hotspot(
    booksim: &mut Parameters,
    machine: &mut Assignments,
    arguments: &str,
    nodes: u32,
) -> Result<()> {
    let arguments = items(arguments);
    let spots = wholes(arguments[0]).filter(|spots| spots.iter().all(|&spot| spot < nodes));
    let expected = format!("like `hotspot(0)` or `hotspot({{{{0,1}}}})`, with nodes below {nodes}");
    let spots = spots.ok_or_else(|| booksim.refuse("traffic", expected))?;
    let weights = arguments.get(1).map_or(Vec::new(), |it| items(it));
    if weights.iter().take(spots.len()).any(|it| *it != weights[0]) {
        booksim.differs("traffic", "the hot spots have equal shares");
    }
    machine.set("traffic.hotspot.nodes", format!("{spots:?}"));
    machine.set("traffic.hotspot.share", 1);
    Ok(())
}

fn wholes(list: &str) -> Option<Vec<u32>> {
    items(list).iter().map(|item| item.parse().ok()).collect()
}

/// The load in flits is kept, even where a packet's length cannot be.
fn packets(booksim: &mut Parameters, machine: &mut Assignments) -> Result<()> {
    let (key, flits, counted_flits) = match booksim.flag("use_read_write")? {
        true => {
            let (flits, counted_flits) = transactions(booksim, machine)?;
            ("use_read_write", flits, counted_flits)
        }
        false => {
            let flits = packet_size(booksim)?;
            let ours = payload(flits) + HEADER_FLITS;
            if f64::from(ours) != flits {
                booksim.differs("packet_size", format!("every packet has {ours} flits"));
            }
            ("packet_size", flits, flits)
        }
    };
    machine.set("network.packet_bits", payload(flits) * FLIT_BITS);
    machine.set("traffic.message_bits", payload(flits) * FLIT_BITS);

    let rate = booksim.number("injection_rate", MAX_LOAD)?;
    let load = match booksim.flag("injection_rate_uses_flits")? {
        true => rate * flits / counted_flits,
        false => rate * flits,
    };
    // So that 0.1 times 3 is 0.3.
    let load = (load * 1e12).round() / 1e12;
    if load == 0.0 || load > MAX_LOAD {
        let expected =
            format!("more than 0 and, with this `{key}`, at most {MAX_LOAD} flits a cycle");
        return Err(booksim.refuse("injection_rate", expected));
    }
    machine.set("traffic.load", load);
    Ok(())
}

/// The payload of the packet that is nearest to `flits` in all.
fn payload(flits: f64) -> u32 {
    ((flits.round() as u32).saturating_sub(HEADER_FLITS)).clamp(1, MAX_PAYLOAD_FLITS)
}

/// The mean, where there are several.
fn packet_size(booksim: &mut Parameters) -> Result<f64> {
    let sizes = wholes(&booksim.word("packet_size")).filter(|sizes| !sizes.contains(&0));
    let sizes = sizes.ok_or_else(|| booksim.refuse("packet_size", "1 or more flits"))?;
    let rates = wholes(&booksim.word("packet_size_rate")).unwrap_or_default();
    // The last rate stands for all that are left out.
    let rates = (rates.iter().chain(rates.last().into_iter().cycle())).take(sizes.len());
    let weights: Vec<_> = rates.map(|&rate| f64::from(rate)).collect();
    let total: f64 = weights.iter().sum();
    if total == 0.0 {
        return Err(booksim.refuse("packet_size_rate", "whole numbers, not all 0"));
    }
    if sizes.len() > 1 {
        booksim.differs("packet_size", "every packet has the mean length");
    }
    let weighted = (sizes.iter().zip(weights)).map(|(&size, weight)| f64::from(size) * weight);
    Ok(weighted.sum::<f64>() / total)
}

/// The mean flits of a request, and those that BookSim counts for it in a rate of flits.
fn transactions(booksim: &mut Parameters, machine: &mut Assignments) -> Result<(f64, f64)> {
    let writes = booksim.number("write_fraction", 1.0)?;
    let mut size = |key| booksim.whole(key, 1..=u16::MAX.into()).map(f64::from);
    let requests = [size("read_request_size")?, size("write_request_size")?];
    let replies = [size("read_reply_size")?, size("write_reply_size")?];
    let [request, reply] = [requests, replies].map(|[read, write]| read + (write - read) * writes);

    let packet = payload(request) + HEADER_FLITS;
    let reply_packets = (reply / request)
        .round()
        .clamp(1.0, MAX_PAYLOAD_FLITS.into()) as u32;
    machine.set(
        "traffic.reply_bits",
        reply_packets * payload(request) * FLIT_BITS,
    );
    let ours = [packet, packet * reply_packets];
    if [requests, replies] != ours.map(|flits| [f64::from(flits); 2]) {
        let how = format!(
            "every request has {packet} flits, and every reply {}",
            ours[1]
        );
        booksim.differs("use_read_write", how);
    }
    let all: f64 = requests.iter().chain(&replies).sum();
    Ok((request, (all / 2.0).floor()))
}

fn run(booksim: &mut Parameters, machine: &mut Assignments) -> Result<()> {
    booksim.expect("sim_type", &["latency", "throughput"], "the load is steady");
    let period = u64::from(booksim.whole("sample_period", 1..=u32::MAX)?);
    let warmup = booksim.whole("warmup_periods", 0..=u32::MAX)?;
    if warmup == 0 {
        booksim.differs(
            "warmup_periods",
            "there is no warm-up, where BookSim finds its own",
        );
    }
    let samples = booksim.whole("max_samples", 1..=u32::MAX)?;
    let cycles = |periods: u32| format!("{} cycles", u64::from(periods) * period);
    machine.set("run.warmup", cycles(warmup));
    machine.set("run.measure", cycles(samples.saturating_sub(warmup).max(1)));
    match booksim.word("seed").parse::<u64>() {
        Ok(seed) => machine.set("run.seed", seed),
        Err(_) => booksim.differs("seed", "the seed is fixed"),
    }
    Ok(())
}
