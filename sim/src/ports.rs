//! The host's side of one message class's stream ports.

use crate::ledger::Ledger;
use crate::receivers::Receivers;
use crate::senders::Senders;
use crate::{Error, Experiment, Traffic};
use ocube_engine::Engine;
use ocube_hw::{Machine, Switching};

pub(crate) struct Ports {
    pub senders: Senders,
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
        let has_objects = matches!(experiment.traffic, Traffic::Objects(_));
        let classes = 1 + u32::from(has_objects || experiment.reply_bits.is_some());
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
            Self {
                senders: Senders::new(port, network.nodes, depth),
                receivers: Receivers::new(port, network.nodes, stall, experiment.seed, engine),
                ledger: Ledger::new(machine, class),
            }
        };
        Ok((0..classes).map(of_class).collect())
    }
}
