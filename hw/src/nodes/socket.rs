//! What a node's hardware plugs into: its router's stream ports and its agent of the signal tree.

use super::node_list::NodeList;
use super::ports::{CLASS_NAMES, CONSOLE_PORTS, NodePort, TappedPort};
use super::shared_memory::MulticoreKinds;
use super::soc_port::SocPort;
use crate::error::probe;
use crate::{Collector, Contract, Error, Fabric};
use ocube_netlist::prelude::Block;
use ocube_netlist::{Design, Inputs, KindId};

/// The network around a node.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Site<'a> {
    pub fabric: &'a Fabric,
    pub contract: Contract,
    /// `None` if there is no signal tree.
    pub collector: Option<Collector>,
}

/// A node's two streams of one class. Each field is what the names of its wires begin with.
#[derive(Clone, Copy, Debug)]
pub struct Streams<'a> {
    /// Before the outputs `tdata`, `tvalid`, `tlast`, `tdest` and `tuser`, the input `tready`, and
    /// optionally the input `dropped`. Unless the network [keeps order](Socket::keeps_order), messages
    /// that are on their way to one destination need different tags in `tuser`.
    pub sender: &'a str,
    /// Before the inputs `tdata`, `tvalid`, `tlast`, `tid` and `tuser`, and the output `tready`.
    pub receiver: &'a str,
    /// The whole name of a register that counts a message's words after the one on offer. A
    /// simulator needs it to check and time messages of more than one word.
    pub words_left: Option<&'a str>,
}

impl Streams<'_> {
    /// For messages of one word, in a block whose field `m_axis` is a
    /// [`StreamSender`](crate::cells::StreamSender) and `s_axis` a
    /// [`StreamReceiver`](crate::cells::StreamReceiver).
    pub const AXIS: Self = Self {
        sender: "m_axis_",
        receiver: "s_axis_",
        words_left: None,
    };
}

/// The design under construction, as a [`Node`](super::Node) sees it.
pub struct Socket<'a> {
    site: Site<'a>,
    keeps_order: bool,
    design: &'a mut Design,
    agent: Option<KindId>,
    /// By class.
    ports: Vec<Option<NodePort>>,
    pub(crate) exposed: Vec<SocPort>,
    pub(crate) multicore: Option<MulticoreKinds>,
    /// The kinds that were given a list of nodes, and their ports.
    listed: Vec<(KindId, NodeList)>,
    tapped: Vec<TappedPort>,
}

/// A kind, and what the names of some of its wires begin with.
type Wires<'a> = (KindId, &'a str);

impl<'a> Socket<'a> {
    pub(crate) fn new(
        design: &'a mut Design,
        site: Site<'a>,
        keeps_order: bool,
        agent: Option<KindId>,
    ) -> Self {
        let ports = vec![None; site.fabric.classes() as usize];
        Self {
            site,
            keeps_order,
            design,
            agent,
            ports,
            exposed: Vec::new(),
            multicore: None,
            listed: Vec::new(),
            tapped: Vec::new(),
        }
    }

    pub fn site(&self) -> Site<'a> {
        self.site
    }

    /// Whether what one node sends to another, in one class, always arrives in order.
    pub fn keeps_order(&self) -> bool {
        self.keeps_order
    }

    /// For constants, further blocks, and wires between nodes. Ports that are left unjoined become
    /// the machine's.
    pub fn design(&mut self) -> &mut Design {
        self.design
    }

    /// Gives a kind's unjoined ports a place in the top module for an SoC.
    #[doc(hidden)]
    pub fn expose(&mut self, port: SocPort) {
        self.exposed.push(port);
    }

    /// Adds a block to every node. An input `address`, if it has one, is tied to the node's number.
    pub fn add_nodes<B: Block + Inputs + 'static>(
        &mut self,
        name: &str,
        construct: impl Fn() -> B + Send + Sync + 'static,
    ) -> Result<KindId, Error> {
        self.add_on(None, name, construct)
    }

    /// As [`Self::add_nodes`], on only the nodes of a list, if there is one.
    /// A simulator frames the messages of a listed kind by `tlast`, so it needs no `words_left`.
    #[doc(hidden)]
    pub fn add_on<B: Block + Inputs + 'static>(
        &mut self,
        nodes: Option<&NodeList>,
        name: &str,
        construct: impl Fn() -> B + Send + Sync + 'static,
    ) -> Result<KindId, Error> {
        let count = nodes.map_or(self.site.fabric.nodes(), NodeList::count);
        let kind = self.design.add_kind(name, count, construct)?;
        if self.design.signal(kind, "address").is_some() {
            (self.design).tie(kind, "address", |instance| {
                nodes.map_or(instance, |it| it.node(instance))
            })?;
        }
        self.listed.extend(nodes.map(|nodes| (kind, nodes.clone())));
        Ok(kind)
    }

    fn nodes_of(&self, kind: KindId) -> Option<NodeList> {
        let (_, nodes) = self.listed.iter().find(|it| it.0 == kind)?;
        Some(nodes.clone())
    }

    /// Joins each node's streams to its router. Class 0 is requests, and class 1 replies.
    pub fn join_streams(
        &mut self,
        kind: KindId,
        class: u32,
        streams: Streams,
    ) -> Result<(), Error> {
        if class >= self.site.fabric.classes() {
            let lacks = format!("the class {class} that a node joins; see `network.classes`");
            return Err(Error::Part {
                owner: "network".into(),
                lacks,
            });
        }
        let Streams {
            sender,
            receiver,
            words_left,
        } = streams;
        let name = CLASS_NAMES[class as usize];
        let (into, out_of) = (format!("s_{name}_"), format!("m_{name}_"));
        let back: &[_] = match self.design.signal(kind, &format!("{sender}dropped")) {
            Some(_) => &["tready", "dropped"],
            None => &["tready"],
        };
        let out = |node| ["tdata", "tvalid", "tlast", "tuser", node];
        self.join([(kind, sender), (KindId(0), &into)], &out("tdest"), back)?;
        self.join(
            [(KindId(0), &out_of), (kind, receiver)],
            &out("tid"),
            &["tready"],
        )?;

        let find = |prefix: &str, wire: &str| probe(self.design, kind, &format!("{prefix}{wire}"));
        let port = NodePort {
            data: find(sender, "tdata")?,
            valid: find(sender, "tvalid")?,
            last: find(sender, "tlast")?,
            destination: find(sender, "tdest")?,
            user: find(sender, "tuser")?,
            words_left: words_left.map(|path| find("", path)).transpose()?,
            ready: find(receiver, "tready")?,
        };
        self.ports[class as usize] = Some(port);
        let tapped = |nodes| TappedPort {
            class,
            nodes,
            port,
            wide: None,
        };
        self.tapped.extend(self.nodes_of(kind).map(tapped));
        if self
            .design
            .signal(kind, &format!("{sender}upper_words"))
            .is_none()
        {
            return Ok(());
        }
        self.join_upper_words(kind, class, |word| {
            let wire = word.map_or("words".into(), |it| it.to_string());
            [sender, receiver].map(|prefix| format!("{prefix}upper_{wire}"))
        })
    }

    /// Joins the further words of a wide port, after [`Self::join_streams`]. `names` gives the
    /// kind's output and input for each upper word, and for `None` those that count them.
    pub(crate) fn join_upper_words(
        &mut self,
        kind: KindId,
        class: u32,
        names: impl Fn(Option<u32>) -> [String; 2],
    ) -> Result<(), Error> {
        let (stream, upper) = (
            CLASS_NAMES[class as usize],
            self.site.contract.beat_words - 1,
        );
        if upper == 0 {
            return Ok(());
        }
        let mut sent = Vec::new();
        for word in (0..upper).map(Some).chain([None]) {
            let [output, input] = names(word);
            let wire = word.map_or("words".into(), |it| it.to_string());
            let [into, out_of] = ["s", "m"].map(|side| format!("{side}_{stream}_upper_{wire}"));
            self.join([(kind, &output), (KindId(0), &into)], &[""], &[])?;
            self.join([(KindId(0), &out_of), (kind, &input)], &[""], &[])?;
            sent.push(probe(self.design, kind, &output)?);
        }
        if let Some(port) = self
            .tapped
            .last_mut()
            .filter(|it| it.port.valid.kind == kind)
        {
            port.wide = sent.pop().map(|in_use| (sent, in_use));
        }
        Ok(())
    }

    /// Adds the one block through which a machine speaks to a bench or a board. Call it last, since
    /// it leaves the machine no other ports than the block's outputs `data`, `valid`, `finished` and
    /// `failed`, and its input `ready`.
    pub fn add_console<B: Block + Inputs + 'static>(
        &mut self,
        construct: impl Fn() -> B + Send + Sync + 'static,
        join: impl FnOnce(&mut Design, KindId) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let console = self.design.add_kind("console", 1, construct)?;
        join(self.design, console)?;
        for port in CONSOLE_PORTS {
            probe(self.design, console, port)?;
        }
        self.design
            .keep_only_ports(|port| CONSOLE_PORTS.contains(&port));
        Ok(())
    }

    /// If there is a signal tree, joins it to each node's inputs `poll` and `sweep` and outputs
    /// `answer` and `done`, whose names begin with `prefix`.
    pub fn join_signal_tree(&mut self, kind: KindId, prefix: &str) -> Result<(), Error> {
        let Some(agent) = self.agent else {
            return Ok(());
        };
        self.join(
            [(agent, ""), (kind, prefix)],
            &["poll", "sweep"],
            &["answer", "done"],
        )
    }

    /// Joins the agents' watchdogs to each node's input `halted` and output `heartbeat`.
    pub(crate) fn join_watchdog(&mut self, kind: KindId, prefix: &str) -> Result<(), Error> {
        (self.agent).map_or(Ok(()), |agent| {
            self.join([(agent, ""), (kind, prefix)], &["halted"], &["heartbeat"])
        })
    }

    /// Joins the instances of one node. `out` runs from the first end to the second.
    pub(crate) fn join(
        &mut self,
        ends: [Wires; 2],
        out: &[&str],
        back: &[&str],
    ) -> Result<(), Error> {
        for (wires, from, to) in [(out, 0, 1), (back, 1, 0)] {
            let [senders, receivers] = [from, to].map(|end: usize| self.nodes_of(ends[end].0));
            let source = |instance| {
                let node = receivers.as_ref().map_or(instance, |it| it.node(instance));
                senders.as_ref().map_or(Some(node), |it| it.instance(node))
            };
            for wire in wires {
                let names = ends.map(|(_, prefix)| format!("{prefix}{wire}"));
                let [from, to] = [from, to].map(|end| (ends[end].0, &*names[end]));
                self.design.connect(from, to, source)?;
            }
        }
        Ok(())
    }

    pub(crate) fn into_ports(self) -> (Vec<Option<NodePort>>, Vec<TappedPort>) {
        (self.ports, self.tapped)
    }
}
