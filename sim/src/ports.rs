//! The host's side of one message class's stream ports.

use crate::ledger::Ledger;
use crate::processors::Cpus;
use crate::receivers::Receivers;
use crate::senders::Senders;
use crate::workload::Message;
use crate::{Error, Experiment, Traffic};
use ocube_engine::Engine;
use ocube_hw::{Machine, Switching};

enum Sending {
    Driven(Box<Senders>),
    /// The nodes send by themselves, and their messages are only entered in the ledger.
    Watched {
        has_one_begun: bool,
    },
}

pub(crate) struct Ports {
    sending: Sending,
    pub receivers: Receivers,
    pub ledger: Ledger,
}

impl Ports {
    /// The requests' ports, and the replies' if the experiment has any.
    pub fn of(
        machine: &Machine,
        experiment: &Experiment,
        engine: &mut dyn Engine,
    ) -> Result<Vec<Self>, Error> {
        let (network, stall) = (machine.network(), experiment.stall.as_ref());
        let classes = match experiment.traffic {
            Traffic::Objects(_) | Traffic::Program { .. } => {
                if stall.is_some() || experiment.reply_bits.is_some() {
                    return Err(Error::Misfit {
                        needs: "no stalls and no set replies, since it makes its own".into(),
                    });
                }
                network.classes
            }
            Traffic::Listed(ref listing) if listing.has_replies() => 2,
            _ => 1 + u32::from(experiment.reply_bits.is_some()),
        };
        if classes > network.classes {
            return Err(Error::Misfit {
                needs: "two message classes, since it has replies".into(),
            });
        }
        let mut stalling = stall.iter().flat_map(|stall| stall.nodes.iter().flatten());
        if let Some(node) = stalling.find(|&&node| node >= network.nodes) {
            return Err(Error::Misfit {
                needs: format!("a node {node} to stall"),
            });
        }
        // A packet router holds its source queue itself.
        let depth = if network.switching == Switching::Circuit {
            network.source_queue
        } else {
            0
        };
        let of_class = |class| {
            let (port, stall) = (machine.stream_port(class), stall.filter(|_| class == 0));
            let (sending, receivers) = match Cpus::of(machine).map(|cpus| cpus.taking(class)) {
                Some(ready) => (
                    Sending::Watched {
                        has_one_begun: false,
                    },
                    Receivers::watching(port, network.nodes, ready),
                ),
                None => (
                    Sending::Driven(Box::new(Senders::new(port, network.nodes, depth))),
                    Receivers::new(port, network.nodes, stall, experiment.seed, engine),
                ),
            };
            Self {
                sending,
                receivers,
                ledger: Ledger::new(machine, class),
            }
        };
        Ok((0..classes).map(of_class).collect())
    }

    /// See [`Senders::advance`], and likewise below.
    pub fn advance(
        &mut self,
        engine: &mut dyn Engine,
        cycle: u64,
        handed_over: impl FnMut(u32),
        left_port: impl FnMut(&Message, u64),
    ) {
        if let Sending::Driven(senders) = &mut self.sending {
            senders.advance(engine, &mut self.ledger, cycle, handed_over, left_port);
        }
    }

    pub fn push(&mut self, message: Message, engine: &mut dyn Engine, cycle: u64) -> bool {
        match &mut self.sending {
            Sending::Driven(senders) => senders.push(message, engine, &mut self.ledger, cycle),
            Sending::Watched { has_one_begun } => {
                *has_one_begun = true;
                self.ledger.enter(message, cycle).is_some()
            }
        }
    }

    pub fn prepare(&mut self) -> bool {
        match &mut self.sending {
            Sending::Driven(senders) => senders.prepare(&self.ledger),
            Sending::Watched { has_one_begun } => std::mem::take(has_one_begun),
        }
    }

    pub fn held_up(&self) -> u32 {
        match &self.sending {
            Sending::Driven(senders) => senders.held_up(),
            Sending::Watched { .. } => 0,
        }
    }
}
