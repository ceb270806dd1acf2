//! The part of a cycle in which messages enter the network.

use crate::debug::follow::Follower;
use crate::measure::backlog::Backlogs;
use crate::measure::statistics::Statistics;
use crate::ports::{Ports, Sending, Sent};
use crate::{Error, Message, Observer, Running};
use ocube_engine::Engine;
use ocube_hw::Machine;

/// A source of the user's that creates more than this in one cycle is taken never to stop.
const MOST_IN_A_CYCLE: usize = 1 << 22;

/// Everything that must hear of a message as it is sent.
pub(super) struct Records {
    pub statistics: Statistics,
    /// Kept in an open loop.
    pub backlogs: Option<Backlogs>,
    pub follower: Option<Follower>,
}

impl Records {
    pub fn count_sent(&mut self, message: &Message, is_reply: bool, observer: &mut dyn Observer) {
        self.statistics.count_sent(message);
        observer.created(message, is_reply);
        self.follow(message, is_reply);
    }

    fn follow(&mut self, message: &Message, is_reply: bool) {
        if let Some(follower) = self.follower.as_mut().filter(|_| !is_reply) {
            follower.created(message);
        }
    }
}

pub(super) struct Intake {
    nodes: u32,
    most_in_a_cycle: usize,
    /// The ports would discard a message of more bytes.
    longest: Option<u32>,
    /// The set answers to what arrived in the last cycle.
    pub replies: Vec<Message>,
    /// The messages that the nodes' hardware has begun.
    watched: u64,
    machine: Machine,
    /// The messages that dead nodes would have sent.
    pub unsent: u64,
}

impl Intake {
    pub fn new(machine: &Machine, is_users: bool) -> Self {
        Self {
            nodes: machine.network().nodes,
            longest: machine.longest_whole_message(),
            most_in_a_cycle: if is_users {
                MOST_IN_A_CYCLE
            } else {
                usize::MAX
            },
            replies: Vec::new(),
            watched: 0,
            machine: machine.clone(),
            unsent: 0,
        }
    }

    /// Offers what the workload creates in this cycle, or notes what the nodes' hardware offers.
    pub fn send(
        &mut self,
        (cycle, workload): (u64, &mut Running),
        classes: &mut [Ports],
        records: &mut Records,
        engine: &mut dyn Engine,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        let (mut created, nodes, most) = (0, self.nodes, self.most_in_a_cycle);
        let longest = self.longest;
        let is_dead = |node| self.machine.plan().outages().is_node_dead(node, cycle);

        let mut admit = |message: &Message| {
            created += 1;
            if created > most {
                let needs = format!(
                    "a `create` that gives `None` once it has nothing more for the cycle: \
                     it gave {most} messages in cycle {cycle}"
                );
                return Err(Error::Misfit { needs });
            }
            message.require_at_most(longest)?;
            message.require_within(nodes, cycle)
        };
        for (class, ports) in classes.iter_mut().enumerate() {
            let (scoreboard, is_reply) = (&mut ports.scoreboard, class == 1);
            let senders = match &mut ports.sending {
                Sending::Driven(senders) => senders,
                Sending::Watched(monitor) => {
                    let begun = |message: &Message, first_word| {
                        if let Some(driver) = workload.driver() {
                            driver.sent(message, first_word);
                        }
                        records.count_sent(message, is_reply, observer);
                    };
                    monitor.watch(engine, scoreboard, (&mut self.watched, cycle), begun)?;
                    continue;
                }
                Sending::Tapped(tap) => {
                    tap.watch(engine, (&mut self.watched, cycle), |sent| match sent {
                        Sent::Begun(message) => {
                            workload
                                .driver()
                                .into_iter()
                                .for_each(|it| it.sent(&message, 0));
                            records.follow(&message, is_reply);
                        }
                        Sent::Ended(message) => records.count_sent(&message, is_reply, observer),
                    });
                    continue;
                }
            };
            let handed_over = |workload: &mut Running, node| match (is_reply, workload.driver()) {
                (true, Some(driver)) => driver.reply_handed_over(node, cycle),
                (true, None) => {}
                (false, _) => workload.source_mut().handed_over(node, cycle),
            };
            let left_port = |message: &Message, cycles| {
                if let Some(backlogs) = &mut records.backlogs {
                    backlogs.count_handed_over(class, message, cycles);
                }
            };
            senders.advance(
                engine,
                scoreboard,
                cycle,
                |node| handed_over(workload, node),
                left_port,
            );
            if is_reply {
                while let Some(reply) = workload.source_mut().create_reply() {
                    admit(&reply)?;
                    if is_dead(reply.source) && workload.driver().is_none() {
                        self.unsent += 1;
                        continue;
                    }

                    records.count_sent(&reply, true, observer);
                    self.replies.push(reply);
                }
                for reply in self.replies.drain(..) {
                    reply.require_at_most(longest)?;
                    if senders.push(reply, engine, scoreboard, cycle) {
                        handed_over(workload, reply.source);
                    }
                }
                continue;
            }
            while let Some(message) = workload.source_mut().create(cycle)? {
                admit(&message)?;
                if is_dead(message.source) && workload.driver().is_none() {
                    self.unsent += 1;
                    // A closed loop is left to wait, but an open one would take that for a backlog.
                    if records.backlogs.is_some() {
                        handed_over(workload, message.source);
                    }
                    continue;
                }
                records.count_sent(&message, false, observer);
                if senders.push(message, engine, scoreboard, cycle) {
                    handed_over(workload, message.source);
                }
            }
        }
        Ok(())
    }
}
