//! The part of a cycle in which the words that have left the network are checked and counted.

use super::Run;
use crate::measure::scoreboard::{Arrival, Verdict};
use crate::ports::Sending;
use crate::{Beat, Ending, Message, Observer, Outcome};

impl Run<'_> {
    pub(super) fn receive(&mut self, class: usize, observer: &mut dyn Observer) {
        let (cycle, ports) = (self.cycle, &mut self.classes[class]);
        if !ports.receivers.has_beats() {
            return;
        }
        ports.scoreboard.fetch(ports.receivers.beats());
        let mut arrivals = std::mem::take(&mut self.arrivals);
        for beat in ports.receivers.beats() {
            let checked = match &mut ports.sending {
                Sending::Tapped(tap) => tap.matcher.receive(beat, cycle),
                _ => ports.scoreboard.receive(beat, cycle),
            };
            match checked {
                Ok(arrival) => arrivals.extend(
                    (arrival.is_some() || self.workload.driver().is_some())
                        .then_some((beat, arrival)),
                ),
                Err(stray) => self.ending = Some(Ending::new(Outcome::Fault, stray)),
            }
        }
        ports.receivers.forget_beats();
        for (beat, arrival) in arrivals.drain(..) {
            if let Some(driver) = self.workload.driver() {
                driver.heard(class, beat, cycle);
            }
            if let Some(arrival) = arrival {
                self.count_arrival(beat, arrival, observer);
            }
        }
        self.arrivals = arrivals;
    }

    /// `beat` has ended a packet.
    #[inline]
    fn count_arrival(&mut self, beat: Beat, arrival: Arrival, observer: &mut dyn Observer) {
        let (cycle, death) = (self.cycle, self.death_of(beat.node));
        if death.is_none() {
            (self.records.statistics).count_packet(cycle, beat.source, &arrival);
            if let Some(meter) = &mut self.meter {
                meter.count_delivered(cycle, arrival.words);
            }
        }
        let Some((delivery, verdict)) = arrival.whole else {
            return;
        };
        if verdict.discarded || death.is_some() {
            let lost = verdict.lost || death == Some(true);
            return self.write_off(&delivery, Verdict { lost, ..verdict });
        }
        self.records.statistics.count_message(&delivery, verdict);
        if let Some(backlogs) = &mut self.records.backlogs {
            backlogs.count_delivered(&delivery);
        }
        observer.delivered(&delivery);
        if let Some(follower) = &mut self.records.follower {
            follower.delivered(&delivery);
        }
        self.workload.source_mut().delivered(&delivery);
        if let Some(words) = self.reply_words.filter(|_| !delivery.is_reply) {
            let reply = Message {
                id: delivery.id,
                source: delivery.destination,
                destination: delivery.source,
                words,
                created: cycle + 1,
            };
            self.records.count_sent(&reply, true, observer);
            self.intake.replies.push(reply);
        }
    }
}
