//! The pattern and the packets.

use super::network::Shape;
use super::paths;
use crate::import::load::{self, Transactions};
use crate::import::parameters::Parameters;
use crate::import::syntax::{call, items, wholes};
use crate::import::{Assignments, FLIT_BITS};
use ocube_config::{Result, one_of};

const HEADER_FLITS: u32 = 2;
const MAX_PAYLOAD_FLITS: u32 = 128;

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
    booksim.expect(
        "injection_process",
        &["bernoulli"],
        "messages come as a Poisson process",
    );
    pattern(booksim, machine, shape)?;
    packets(booksim, machine)
}

fn pattern(booksim: &mut Parameters, machine: &mut Assignments, shape: Shape) -> Result<()> {
    let word = booksim.word("traffic");
    let (name, arguments) = call(&word);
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

/// The load in flits is kept, even where a packet's length cannot be.
fn packets(booksim: &mut Parameters, machine: &mut Assignments) -> Result<()> {
    let (key, flits, counted_flits) = match booksim.flag("use_read_write")? {
        true => {
            let (flits, counted_flits) = transactions(booksim, machine)?;
            ("use_read_write", flits, counted_flits)
        }
        false => {
            let flits = load::packet_size(booksim)?;
            let ours = payload(flits) + HEADER_FLITS;
            if f64::from(ours) != flits {
                booksim.differs("packet_size", format!("every packet has {ours} flits"));
            }
            ("packet_size", flits, flits)
        }
    };
    machine.set("network.packet_bits", payload(flits) * FLIT_BITS);
    machine.set("traffic.message_bits", payload(flits) * FLIT_BITS);
    load::translate(booksim, machine, key, flits, counted_flits)
}

/// The payload of the packet that is nearest to `flits` in all.
fn payload(flits: f64) -> u32 {
    ((flits.round() as u32).saturating_sub(HEADER_FLITS)).clamp(1, MAX_PAYLOAD_FLITS)
}

/// The mean flits of a request, and those that BookSim counts for it in a rate of flits.
fn transactions(booksim: &mut Parameters, machine: &mut Assignments) -> Result<(f64, f64)> {
    let sizes = Transactions::read(booksim)?;
    let [request, reply] = sizes.means;

    let packet = payload(request) + HEADER_FLITS;
    let reply_packets = (reply / request)
        .round()
        .clamp(1.0, MAX_PAYLOAD_FLITS.into()) as u32;
    machine.set(
        "traffic.reply_bits",
        reply_packets * payload(request) * FLIT_BITS,
    );
    let ours = [packet, packet * reply_packets];
    if sizes.flits != ours.map(|flits| [f64::from(flits); 2]) {
        let how = format!(
            "every request has {packet} flits, and every reply {}",
            ours[1]
        );
        booksim.differs("use_read_write", how);
    }
    Ok((request, sizes.counted_flits()))
}
