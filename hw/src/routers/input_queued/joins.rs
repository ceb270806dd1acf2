//! Joins interfaces and routers as the graph says, with a block in each link that is long or narrow.

use super::header::HEADER_WORDS;
use super::layout::Layout;
use super::link::{Link, Span};
use crate::Error;
use ocube_netlist::{Design, KindId};
use std::collections::BTreeMap;
use std::sync::Arc;

/// One port of every block of a kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Port {
    kind: usize,
    number: u32,
    /// How many such a block has.
    count: u32,
}

/// A port, and the block that has it.
type Plug = (Port, u32);

/// The instances at the two ends of each wire, by the ports that it joins.
#[derive(Default)]
struct Bundles(BTreeMap<[Port; 2], Vec<[u32; 2]>>);

impl Bundles {
    fn add(&mut self, from: Plug, to: Plug) {
        self.0
            .entry([from.0, to.0])
            .or_default()
            .push([from.1, to.1]);
    }
}

/// It leaves out the links that have ends of their own.
pub fn join_all(design: &mut Design, layout: &Arc<Layout>) -> Result<(), Error> {
    let (fabric, graph) = (&layout.fabric, layout.fabric.graph());
    let plug = |router: u32, number: u32| {
        let (kind, instance) = fabric.instance(router);
        (
            Port {
                kind: kind.0,
                number,
                count: graph.links(router),
            },
            instance,
        )
    };
    let plain = Span {
        flit_cycles: 0,
        credit_cycles: 0,
        wires: fabric.link_width(),
    };
    let mut by_span = BTreeMap::<Span, Vec<[Plug; 2]>>::new();
    for router in 0..graph.routers() {
        for link in 0..graph.links(router) {
            let has_ends = fabric.protection().has_ends() && fabric.joins_routers(router, link);
            let Some(end) = graph.far_end(router, link).filter(|_| !has_ends) else {
                continue;
            };
            let timing = fabric.timing(router, link);
            let crossing = if router < graph.nodes() {
                1
            } else {
                layout.router.traversal_cycles
            };
            let span = Span {
                flit_cycles: timing.latency - 1 + crossing - 1,
                credit_cycles: timing.latency - 1,
                wires: timing.width,
            };
            by_span
                .entry(span)
                .or_default()
                .push([plug(router, link), plug(end.router, end.link)]);
        }
    }

    let (mut flits, mut credits) = (Bundles::default(), Bundles::default());
    for (span, links) in by_span {
        let own = layout.clone();
        let add = || {
            design.add_kind(&name(span, plain), links.len() as u32, move || {
                Link::new(&own, span)
            })
        };
        let kind = (span != plain).then(add).transpose()?;
        for (instance, [from, to]) in (0..).zip(links) {
            let middle = kind.map(|kind| {
                (
                    Port {
                        kind: kind.0,
                        number: 0,
                        count: 1,
                    },
                    instance,
                )
            });
            for (bundles, middle) in [
                (&mut flits, middle),
                (&mut credits, middle.filter(|_| span.credit_cycles > 0)),
            ] {
                match middle {
                    Some(middle) => [(from, middle), (middle, to)]
                        .into_iter()
                        .for_each(|(a, b)| bundles.add(a, b)),
                    None => bundles.add(from, to),
                }
            }
        }
    }

    let (channels, words) = (
        layout.channels() as u32,
        (layout.flit_widths().len() - HEADER_WORDS) as u32,
    );
    let channel = |wire: &'static str| (0..channels).map(move |it| ("", it, wire));
    let header = ["_tail", "_route", "_waypoint", "_label"].map(|wire| ("header_", 0, wire));
    let forward = channel("_valid")
        .chain(header)
        .chain((0..words).map(|it| ("data_", it, "")));
    connect(design, flits, &Vec::from_iter(forward), 1)?;
    connect(design, credits, &Vec::from_iter(channel("_credit")), 0)
}

/// Such as `link_10` for 10 cycles, or `link_10_by_8` if it has 8 wires.
fn name(span: Span, plain: Span) -> String {
    let cycles = span.flit_cycles + 1;
    match span.wires == plain.wires {
        true => format!("link_{cycles}"),
        false => format!("link_{cycles}_by_{}", span.wires),
    }
}

/// A wire is a field, an index among those of one port, and what follows that. It drives the end `to`.
fn connect(
    design: &mut Design,
    bundles: Bundles,
    wires: &[(&str, u32, &str)],
    to: usize,
) -> Result<(), Error> {
    for (ports, instances) in bundles.0 {
        let mut sources = vec![None; design.kind(KindId(ports[to].kind)).count as usize];
        instances
            .iter()
            .for_each(|pair| sources[pair[to] as usize] = Some(pair[1 - to]));
        for (field, index, suffix) in wires {
            let name = |end: usize| {
                let Port { number, count, .. } = ports[end];
                format!(
                    "{}_{field}{}{suffix}",
                    ["tx", "rx"][end],
                    index * count + number
                )
            };
            let (output, input) = (name(1 - to), name(to));
            let [from, into] = [1 - to, to].map(|end| KindId(ports[end].kind));
            design.connect((from, &output), (into, &input), |it| sources[it as usize])?;
        }
    }
    Ok(())
}
