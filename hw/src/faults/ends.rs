//! Puts an end at each side of every link between routers, and says where they are.

use super::cells::{CellFormat, LinkEnd};
use super::coded_end::{Code, CodedEnd};
use super::line::Line;
use crate::error::{probe, require};
use crate::{End, Error, Fabric};
use ocube_netlist::{Design, KindId, SignalId};
use std::collections::{BTreeMap, BTreeSet};

/// The window would stall a longer link for most of the time.
const MAX_LINE_CYCLES: u32 = 64;

/// One of a router's wires, as in `tx_header_3_route`: a field, an index among those of one link,
/// and a name or nothing.
pub(crate) type Wire = (&'static str, u32, &'static str);

/// The wires by which a kind of router meets a link.
pub(crate) struct LinkWires {
    /// Each with its bits.
    pub words: Vec<(Wire, u32)>,
    pub tail: Option<Wire>,
    /// Those of every channel, which run with its data and against it.
    pub forward: Vec<&'static str>,
    pub backward: Vec<&'static str>,
    /// The cycles that the router itself leaves to a link.
    pub crossing_cycles: u32,
}

/// What one end is joined to. On a link that runs one way, it has only one of the two ports.
#[derive(Clone, Copy, Debug)]
pub struct Attachment {
    pub sender: Option<End>,
    pub receiver: Option<End>,
    /// The instance at the other side.
    pub partner: u32,
    /// The cycles by which its outgoing line is slower than plain wires.
    delay: u32,
}

/// The outputs that tell how the ends fare, and the inputs that act on them.
#[derive(Clone, Copy)]
pub enum Status {
    Cells {
        up: SignalId,
        down: SignalId,
        /// `cut`, `bad_cells` and `replays`, if faults are injected.
        injected: Option<[SignalId; 3]>,
        /// `accepted`, `service_write` and `service_data`, if there are spares.
        service: Option<[SignalId; 3]>,
    },
    Coded {
        corrected: SignalId,
        failed: SignalId,
    },
    Unprotected,
}

/// The ends of a machine's links, which are instances of one kind.
#[derive(Clone)]
pub struct LinkEnds {
    pub kind: KindId,
    pub attachments: Vec<Attachment>,
    /// Each `flip` input, with the wires that it covers.
    pub flips: Vec<(SignalId, u32)>,
    pub status: Status,
    pub cells: Option<CellFormat>,
    /// Those of its ports that are ports of the machine.
    pub ports: Vec<SignalId>,
}

impl Attachment {
    pub fn port(&self) -> End {
        self.sender.or(self.receiver).expect("it has one")
    }
}

impl LinkWires {
    /// Those of a router that has one word of data wires on each link.
    pub fn of_phits(bits: u32, forward: &[&'static str], backward: &[&'static str]) -> Self {
        Self {
            words: vec![(("data_", 0, ""), bits)],
            tail: None,
            forward: forward.into(),
            backward: backward.into(),
            crossing_cycles: 0,
        }
    }

    /// The most cycles by which a line is slower than plain wires.
    pub fn longest_delay(&self, fabric: &Fabric) -> u32 {
        fabric.longest_latency() - 1 + self.crossing_cycles
    }

    pub fn validate(&self, fabric: &Fabric) -> Result<(), Error> {
        let has_ends = fabric.protection().has_ends();
        let key = match fabric.protection().is_reliable {
            true => "reliable",
            false => "faults.bit_error_rate",
        };
        let refuse = |is_refused: bool, place| {
            require(
                !(has_ends && is_refused),
                key,
                "set",
                format!("left out where {place}"),
            )
        };
        let too_long = format!("a link takes more than {MAX_LINE_CYCLES} cycles");
        refuse(self.longest_delay(fabric) >= MAX_LINE_CYCLES, too_long)?;
        refuse(
            fabric.has_narrow_links(),
            "a link is narrower than a flit".into(),
        )
    }
}

impl LinkEnds {
    /// `None` if no link joins two routers. The ends have cells if `cells` is given.
    pub(crate) fn add(
        design: &mut Design,
        fabric: &Fabric,
        wires: &LinkWires,
        cells: Option<CellFormat>,
    ) -> Result<Option<Self>, Error> {
        let (attachments, protection) = (
            attachments(fabric, wires.crossing_cycles),
            fabric.protection(),
        );
        let (count, channels) = (
            attachments.len() as u32,
            fabric.classes() * fabric.virtual_channels(),
        );
        if count == 0 {
            return Ok(None);
        }
        let (kind, line) = match cells.clone() {
            Some(format) => {
                let line = format.line();
                let kind = design.add_kind("link_end", count, move || LinkEnd::new(&format))?;
                design.tie(kind, "lag", |end| {
                    1 + attachments[attachments[end as usize].partner as usize].delay
                })?;
                (kind, line)
            }
            None => {
                let words = Vec::from_iter(wires.words.iter().map(|&(_, bits)| bits));
                let singles = wires.tail.iter().len() as u32
                    + channels * (wires.forward.len() + wires.backward.len()) as u32;
                let code = Code::new(
                    &words,
                    singles,
                    protection.is_reliable,
                    protection.has_injection,
                );
                let line = code.line.clone();
                (
                    design.add_kind("link_end", count, move || CodedEnd::new(&code))?,
                    line,
                )
            }
        };
        let mut ends = Self {
            kind,
            attachments,
            flips: Vec::new(),
            status: Status::Unprotected,
            cells,
            ports: Vec::new(),
        };
        ends.join_routers(design, fabric, wires, channels)?;
        ends.join_lines(design, &line)?;
        ends.find_ports(design, fabric, &line)?;
        Ok(Some(ends))
    }

    fn join_routers(
        &self,
        design: &mut Design,
        fabric: &Fabric,
        wires: &LinkWires,
        channels: u32,
    ) -> Result<(), Error> {
        // Each is a router's wire, what the ends call it after `rx_` or `tx_`, and whether it runs with the data.
        let words = wires.words.iter().enumerate();
        let mut joins =
            Vec::from_iter(words.map(|(index, &(wire, _))| (wire, format!("word_{index}"), true)));
        let mut singles = Vec::from_iter(wires.tail.map(|wire| (wire, "tail".into(), true)));
        for (names, is_forward) in [(&wires.forward, true), (&wires.backward, false)] {
            let each =
                (0..channels).flat_map(|channel| names.iter().map(move |&name| (channel, name)));
            singles.extend(each.map(|(channel, name)| {
                (("", channel, name), format!("{channel}_{name}"), is_forward)
            }));
        }
        if self.cells.is_none() {
            (singles.iter_mut().enumerate()).for_each(|(index, it)| it.1 = format!("wire_{index}"));
        }
        joins.extend(singles);

        for (wire, name, is_forward) in joins {
            // An end with cells names a credit after its channel, and a coded end after its direction.
            let [at_sender, at_receiver] = match is_forward || self.cells.is_some() {
                true => ["rx", "tx"],
                false => ["tx", "rx"],
            };
            self.join(
                design,
                fabric,
                ("tx", wire),
                &format!("{at_sender}_{name}"),
                is_forward,
            )?;
            self.join(
                design,
                fabric,
                ("rx", wire),
                &format!("{at_receiver}_{name}"),
                !is_forward,
            )?;
        }
        for channel in (0..channels).filter(|_| self.cells.is_some()) {
            self.join(
                design,
                fabric,
                ("tx", ("stop_", channel, "")),
                &format!("rx_stop_{channel}"),
                false,
            )?;
        }
        Ok(())
    }

    /// Joins a wire on the `side` of every router's links to the port `name` of their ends.
    fn join(
        &self,
        design: &mut Design,
        fabric: &Fabric,
        (side, (field, index, suffix)): (&str, Wire),
        name: &str,
        from_router: bool,
    ) -> Result<(), Error> {
        let mut by_port = BTreeMap::<_, Vec<[u32; 2]>>::new();
        for (end, attachment) in (0..).zip(&self.attachments) {
            if let Some(End { router, link }) = if side == "tx" {
                attachment.sender
            } else {
                attachment.receiver
            } {
                let (kind, instance) = fabric.instance(router);
                let number = index * fabric.graph().links(router) + link;
                by_port
                    .entry((kind.0, number))
                    .or_default()
                    .push([instance, end]);
            }
        }
        for ((kind, number), pairs) in by_port {
            let port = format!("{side}_{field}{number}_{suffix}");
            let ports = [
                (KindId(kind), port.trim_end_matches('_')),
                (self.kind, name),
            ];
            let to = usize::from(from_router);
            let mut sources = vec![None; design.kind(ports[to].0).count as usize];
            pairs
                .iter()
                .for_each(|pair| sources[pair[to] as usize] = Some(pair[1 - to]));
            design.connect(ports[1 - to], ports[to], |it| sources[it as usize])?;
        }
        Ok(())
    }

    fn join_lines(&self, design: &mut Design, widths: &[u32]) -> Result<(), Error> {
        let all = &self.attachments;
        for delay in BTreeSet::from_iter(all.iter().map(|it| it.delay)) {
            let senders = Vec::from_iter(
                (0..all.len() as u32).filter(|&end| all[end as usize].delay == delay),
            );
            let place = |end: u32| senders.binary_search(&all[end as usize].partner).ok();
            let (name, own) = (format!("line_{}", delay + 1), widths.to_vec());
            let add =
                || design.add_kind(&name, senders.len() as u32, move || Line::new(&own, delay));
            let line = (delay > 0).then(add).transpose()?;
            for word in 0..widths.len() {
                let [output, input] = ["out", "in"].map(|way| format!("line_{way}_{word}"));
                let (output, input) = ((self.kind, &*output), (self.kind, &*input));
                let Some(line) = line else {
                    design.connect(output, input, |end| Some(senders[place(end)?]))?;
                    continue;
                };
                design.connect(output, (line, &format!("early_{word}")), |it| {
                    Some(senders[it as usize])
                })?;
                design.connect((line, &format!("late_{word}")), input, |end| {
                    Some(place(end)? as u32)
                })?;
            }
        }
        Ok(())
    }

    /// A machine that has neither faults nor spares needs no host, and gets no further ports.
    fn find_ports(
        &mut self,
        design: &mut Design,
        fabric: &Fabric,
        line: &[u32],
    ) -> Result<(), Error> {
        let (protection, kind) = (fabric.protection(), self.kind);
        let mut find = |port: &str| {
            let signal = probe(design, kind, port)?;
            if protection.needs_host() {
                design.always_keep_port(kind, port);
                self.ports.push(signal);
            }
            Ok::<_, Error>(signal)
        };
        for (word, &wires) in line.iter().enumerate().filter(|_| protection.has_injection) {
            self.flips.push((find(&format!("flip_{word}"))?, wires));
        }
        self.status = if self.cells.is_some() {
            let (up, down) = (find("up")?, find("down")?);
            let mut three = |[a, b, c]: [&str; 3]| Ok::<_, Error>([find(a)?, find(b)?, find(c)?]);
            let injected = protection
                .has_injection
                .then(|| three(["cut", "bad_cells", "replays"]))
                .transpose()?;
            let service = (protection.spares > 0)
                .then(|| three(["accepted", "service_write", "service_data"]))
                .transpose()?;
            Status::Cells {
                up,
                down,
                injected,
                service,
            }
        } else if protection.is_reliable {
            Status::Coded {
                corrected: find("corrected")?,
                failed: find("failed")?,
            }
        } else {
            Status::Unprotected
        };
        Ok(())
    }
}

/// By link and then router, so that an engine moves the wires of many neighbours at once.
fn attachments(fabric: &Fabric, crossing_cycles: u32) -> Vec<Attachment> {
    let graph = fabric.graph();
    let links = 0..graph.node_links().max(graph.switch_links());
    let ports = links.flat_map(|link| (0..graph.routers()).map(move |router| End { router, link }));
    let ports =
        Vec::from_iter(ports.filter(|it| {
            it.link < graph.links(it.router) && fabric.joins_routers(it.router, it.link)
        }));
    let (mut ends, mut acknowledging) = (Vec::new(), Vec::new());
    for (index, &port) in (0..).zip(&ports) {
        let far = graph.far_end(port.router, port.link).expect("it is a link");
        let delay = fabric.latency(port.router, port.link) - 1 + crossing_cycles;
        let (sender, mut receiver) = (Some(port), Some(port));
        let partner = if graph.far_end(far.router, far.link) == sender {
            ports.partition_point(|it| (it.link, it.router) < (far.link, far.router))
        } else {
            acknowledging.push(Attachment {
                sender: None,
                receiver: Some(far),
                partner: index,
                delay,
            });
            receiver = None;
            ports.len() + acknowledging.len() - 1
        } as u32;
        ends.push(Attachment {
            sender,
            receiver,
            partner,
            delay,
        });
    }
    [ends, acknowledging].concat()
}
