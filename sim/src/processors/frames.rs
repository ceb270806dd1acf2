//! Watches the frames that the processors of one class send, so that they can be checked and timed.

use super::cpus::{Cpus, Flag};
use crate::ledger::Ledger;
use crate::workload::Message;
use ocube_engine::Engine;
use ocube_hw::StreamPort;
use ocube_netlist::SignalId;
use std::collections::VecDeque;

pub(super) struct Frames {
    valid: Flag,
    ready: SignalId,
    data: SignalId,
    last: SignalId,
    destination: SignalId,
    /// The words after the one on offer.
    unread: SignalId,
    /// For each node, the id of the frame that it is sending.
    sending: Vec<Option<u64>>,
    /// Those that began in this cycle, with their first words.
    pub begun: VecDeque<(Message, u32)>,
}

impl Frames {
    pub fn new(cpus: Cpus, class: u32, port: StreamPort) -> Self {
        let wire = |name| format!("class_{class}_out_{name}");
        Self {
            valid: cpus.watch(&wire("tvalid")),
            ready: port.s_ready,
            data: cpus.signal(&wire("tdata")),
            last: cpus.signal(&wire("tlast")),
            destination: cpus.signal(&wire("tdest")),
            unread: cpus.signal(&format!("dma_{class}.unread")),
            sending: vec![None; cpus.nodes as usize],
            begun: VecDeque::new(),
        }
    }

    /// `count` is that of the frames of all classes.
    pub fn watch(&mut self, engine: &dyn Engine, ledger: &mut Ledger, count: &mut u64, cycle: u64) {
        for node in self.valid.sample(engine).iter() {
            let (read, sending) = (
                |signal| engine.read(signal, node),
                &mut self.sending[node as usize],
            );
            let id = *sending.get_or_insert_with(|| {
                let message = Message {
                    id: *count,
                    source: node,
                    destination: read(self.destination),
                    words: read(self.unread) + 1,
                    created: cycle,
                };
                *count += 1;
                self.begun.push_back((message, read(self.data)));
                message.id
            });
            if read(self.ready) == 1 {
                ledger.contents(id).push(read(self.data));
                *sending = sending.filter(|_| read(self.last) == 0);
            }
        }
    }
}
