//! Watches one class's ports where nodes may be of several kinds, and a message's length is
//! unknown until `tlast`.

use crate::Message;
use crate::measure::matcher::Matcher;
use crate::node_set::NodeSet;
use ocube_engine::Engine;
use ocube_hw::{Machine, TappedPort};
use ocube_netlist::SignalId;

/// The nodes of one kind. Its sets and lists are of instances.
struct Group {
    port: TappedPort,
    offering: NodeSet,
    /// Those that are sending a message, and those of them whose message is for no node.
    begun: NodeSet,
    dropping: NodeSet,
    /// Of their receivers.
    ready: NodeSet,
    moving: Vec<u32>,
    /// The `tdata` and `tlast` of those.
    moved: [Vec<u32>; 2],
}

/// What the nodes' hardware has done in a cycle.
pub(crate) enum Sent {
    /// It has no words yet.
    Begun(Message),
    Ended(Message),
}

pub(crate) struct Tap {
    groups: Vec<Group>,
    router_ready: SignalId,
    taking: NodeSet,
    nodes: u32,
    pub matcher: Matcher,
    /// Some node is in the middle of a message, and offers no word in this cycle.
    pub has_pausing_sender: bool,
    pub is_active: bool,
}

impl Tap {
    pub fn new(machine: &Machine, class: u32) -> Self {
        let group = |port: &TappedPort| {
            let empty = NodeSet::empty(port.nodes.count());
            Group {
                port: port.clone(),
                offering: empty.clone(),
                begun: empty.clone(),
                dropping: empty.clone(),
                ready: empty,
                moving: Vec::new(),
                moved: Default::default(),
            }
        };
        let nodes = machine.network().nodes;
        Self {
            groups: machine.tapped_ports(class).map(group).collect(),
            router_ready: machine.stream_port(class).s_ready,
            taking: NodeSet::empty(nodes),
            nodes,
            matcher: Matcher::new(machine, class),
            has_pausing_sender: false,
            is_active: false,
        }
    }

    /// `count` is that of the messages of all classes.
    pub fn watch(
        &mut self,
        engine: &dyn Engine,
        (count, cycle): (&mut u64, u64),
        mut tell: impl FnMut(Sent),
    ) {
        (self.has_pausing_sender, self.is_active) = (false, false);
        self.taking.sample(engine, self.router_ready);
        for group in &mut self.groups {
            let TappedPort {
                port, nodes, wide, ..
            } = &group.port;
            group.ready.sample(engine, port.ready);
            group.offering.sample(engine, port.valid);
            self.has_pausing_sender |= group.begun.without(&group.offering).next().is_some();

            group.moving.clear();
            group.moving.extend(group.offering.without(&group.begun));
            for &instance in &group.moving {
                let message = Message {
                    id: *count,
                    source: nodes.node(instance),
                    destination: engine.read(port.destination, instance),
                    words: 0,
                    created: cycle,
                };
                group.begun.set(instance, true);
                group
                    .dropping
                    .set(instance, message.destination >= self.nodes);
                if message.destination < self.nodes {
                    self.matcher
                        .begin(message, engine.read(port.user, instance));
                    tell(Sent::Begun(message));
                    *count += 1;
                }
            }
            self.is_active |= !group.moving.is_empty();

            group.moving.clear();
            let is_taken = |&instance: &u32| self.taking.contains(nodes.node(instance));
            group.moving.extend(group.offering.iter().filter(is_taken));
            if group.moving.is_empty() {
                continue;
            }
            self.is_active = true;
            for (signal, values) in [port.data, port.last].into_iter().zip(&mut group.moved) {
                values.resize(group.moving.len(), 0);
                engine.read_each(signal, &group.moving, values);
            }
            let [data, lasts] = &group.moved;
            for ((&instance, &first), &last) in group.moving.iter().zip(data).zip(lasts) {
                group.begun.set(instance, last == 0);
                if group.dropping.contains(instance) {
                    continue;
                }
                let (source, mut word) = (nodes.node(instance), first);
                if let Some((upper, in_use)) = wide {
                    for &next in upper.iter().take(engine.read(*in_use, instance) as usize) {
                        self.matcher.send(source, word, false);
                        word = engine.read(next, instance);
                    }
                }
                if let Some(message) = self.matcher.send(source, word, last == 1) {
                    tell(Sent::Ended(message));
                }
            }
        }
    }

    /// Whether a node takes what it is offered, in the cycle that was last watched.
    #[inline]
    pub fn is_ready(&self, node: u32) -> bool {
        self.groups.iter().any(|group| {
            (group.port.nodes.instance(node)).is_some_and(|it| group.ready.contains(it))
        })
    }
}
