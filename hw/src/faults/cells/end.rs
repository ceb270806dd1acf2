//! One end of a reliable link. Toward its router it is the far end of a plain link that takes a beat
//! in every cycle, and can say `stop`.
//!
//! Every beat reaches the far router once and in order, and so does every credit.

use super::format::{Cable, CellFormat};
use super::health::Health;
use super::loopback::Loopback;
use super::receiver::CellReceiver;
use super::releaser::Releaser;
use super::strobes::Strobes;
use super::transmitter::Transmitter;
use crate::Error;
use crate::cells::{ChannelIn, ChannelOut, constant, signals};
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;
use ocube_netlist::{Design, KindId};

#[derive(LogicBlock, Documented)]
pub struct LinkEnd {
    pub clock: Signal<In, ClockReset>,
    /// The cycles from reset until the first cell arrives. Tie it to a constant.
    pub lag: Signal<In, Bits<8>>,
    /// One channel from the router.
    pub rx: Vec<ChannelIn>,
    /// The router is to begin nothing more on this channel.
    pub rx_stop: Vec<Signal<Out, Bit>>,
    /// A word of its beat.
    pub rx_word: Vec<Signal<In, Bits<32>>>,
    /// That beat is the tail of its packet.
    pub rx_tail_: Vec<Signal<In, Bit>>,
    /// One channel to the router.
    pub tx: Vec<ChannelOut>,
    /// A word of its beat.
    pub tx_word: Vec<Signal<Out, Bits<32>>>,
    /// That beat is the tail of its packet.
    pub tx_tail_: Vec<Signal<Out, Bit>>,
    /// Wires to the far end.
    pub line_out: Vec<Signal<Out, Bits<32>>>,
    /// Wires from the far end.
    pub line_in: Vec<Signal<In, Bits<32>>>,
    /// Good cells are arriving.
    pub up: Signal<Out, Bit>,
    /// The link has failed, and stays down until reset.
    pub down: Signal<Out, Bit>,
    /// Inverts the incoming wires that it names, in this cycle.
    pub flip: Vec<Signal<In, Bits<32>>>,
    /// Holds the incoming wires low.
    pub cut_: Vec<Signal<In, Bit>>,
    /// The cells that failed their CRC before the link went down.
    pub bad_cells_: Vec<Signal<Out, Bits<32>>>,
    /// The cells that were sent again while it was up.
    pub replays_: Vec<Signal<Out, Bits<32>>>,
    /// The number of the first cell that this end has not accepted.
    pub accepted_: Vec<Signal<Out, Bits<4>>>,
    /// Loops a dead link back into its router.
    pub service_write_: Vec<Signal<In, Bit>>,
    /// The far end's `accepted` in bits 3 to 0, and from bit 4 the channels that drop packets.
    pub service_data_: Vec<Signal<In, Bits<32>>>,
    /// To the far board. It changes in the middle of each phit.
    pub strobe_out_: Vec<Signal<Out, Bit>>,
    /// From the far board.
    pub strobe_in_: Vec<Signal<In, Bit>>,
    /// The router is out of reset, and can be given what arrives.
    pub enable_: Vec<Signal<In, Bit>>,
    /// Slow wires for the far board. They cross together, so all have the same delay.
    pub levels_in: Vec<Signal<In, Bits<32>>>,
    /// Those of the far board.
    pub levels_out: Vec<Signal<Out, Bits<32>>>,
    transmitter: Transmitter,
    receiver: CellReceiver,
    releaser: Releaser,
    health: Health,
    loopback_: Vec<Loopback>,
    strobes_: Vec<Strobes>,
    /// These two are masks of channels.
    stopped: Register<Bits<32>>,
    credited: Register<Bits<32>>,
    bad_count: Register<Bits<32>>,
    replay_count: Register<Bits<32>>,
    given: Signal<Local, Bits<32>>,
    freed: Signal<Local, Bits<32>>,
    sinks: Signal<Local, Bits<32>>,
    tag: Signal<Local, Bits<32>>,
    is_off: Signal<Local, Bit>,
    heard: Vec<Signal<Local, Bits<32>>>,
    /// Each channel's number, where a tag has it.
    channel_tag: Vec<Constant<Bits<32>>>,
    #[radix(2)]
    all_channels: Constant<Bits<32>>,
    origin: Origin,
}

impl LinkEnd {
    pub fn new(format: &CellFormat) -> Self {
        let (words, line, channels) = (
            format.words.len(),
            format.line().len(),
            format.channels as usize,
        );
        let [sidebands, injects, loops, cables] = [
            format.has_sidebands,
            format.protection.has_injection,
            format.protection.spares > 0,
            format.cable.is_some(),
        ]
        .map(usize::from);
        Self {
            clock: Signal::default(),
            lag: Signal::default(),
            rx: signals(channels),
            rx_stop: signals(channels),
            rx_word: signals(words),
            rx_tail_: signals(sidebands),
            tx: signals(channels),
            tx_word: signals(words),
            tx_tail_: signals(sidebands),
            line_out: signals(line),
            line_in: signals(line),
            up: Signal::default(),
            down: Signal::default(),
            flip: signals(injects * line),
            cut_: signals(injects),
            bad_cells_: signals(injects),
            replays_: signals(injects),
            accepted_: signals(loops),
            service_write_: signals(loops),
            service_data_: signals(loops),
            strobe_out_: signals(cables),
            strobe_in_: signals(cables),
            enable_: signals(cables),
            levels_in: signals(format.level_words() as usize),
            levels_out: signals(format.level_words() as usize),
            transmitter: Transmitter::new(format),
            receiver: CellReceiver::new(format),
            releaser: Releaser::new(format),
            health: Health::new(format),
            loopback_: (0..loops).map(|_| Loopback::new(format)).collect(),
            strobes_: Vec::from_iter(format.cable.map(|it| Strobes::new(it, format.phit_bits))),
            stopped: Register::narrow(format.channels, 0),
            credited: Register::narrow(format.channels, 0),
            bad_count: Register::default(),
            replay_count: Register::default(),
            given: Signal::default(),
            freed: Signal::default(),
            sinks: Signal::default(),
            tag: Signal::default(),
            is_off: Signal::default(),
            heard: signals(line),
            channel_tag: (0..format.channels).map(|it| constant(it << 1)).collect(),
            all_channels: constant(mask(format.channels)),
            origin: Origin::documented::<Self>(
                "One end of a reliable link: cells with a CRC, replay, and credits that survive errors.",
            ),
        }
    }
}

impl CellFormat {
    /// Adds the end of a cable, whose ports toward the router are named like those of other ends.
    pub fn add_cable_end(&self, design: &mut Design, cable: Cable) -> Result<KindId, Error> {
        let mut format = self.clone();
        (format.cable, format.protection.has_injection) = (Some(cable), false);
        Ok(design.add_kind("cable", 1, move || LinkEnd::new(&format))?)
    }
}

inputs!(
    LinkEnd: clock, lag, rx, rx_word, rx_tail_, tx, line_in, flip, cut_, service_write_,
    service_data_, strobe_in_, enable_, levels_in
);

impl Logic for LinkEnd {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, stopped, credited, bad_count, replay_count);
        clock!(self, clock, transmitter, receiver, releaser, health);

        // The router's side.
        self.given.next = 0.into();
        self.freed.next = 0.into();
        self.tag.next = 0.into();
        for c in 0..self.rx.len() {
            self.given.next = self.given.val().replace_bit(c, self.rx[c].valid.val());
            self.freed.next = self.freed.val().replace_bit(c, self.tx[c].credit.val());
            if self.rx[c].valid.val() {
                self.tag.next = self.channel_tag[c].val();
            }
            self.rx[c].credit.next = self.credited.q.val().get_bit(c);
            self.rx_stop[c].next = self.stopped.q.val().get_bit(c);
            self.tx[c].valid.next = self.releaser.valid.val().get_bit(c);
        }
        for w in 0..self.rx_word.len() {
            self.transmitter.given[w].next = self.rx_word[w].val();
            self.tx_word[w].next = self.releaser.word[w].val();
        }
        for last in self.rx_word.len()..(self.rx_word.len() + 1) {
            for t in 0..self.rx_tail_.len() {
                self.tag.next = self.tag.val().replace_bit(0, self.rx_tail_[t].val());
                self.tx_tail_[t].next = self.releaser.word[last].val().get_bit(0);
            }
            self.transmitter.given[last].next = self.tag.val();
        }
        self.credited.d.next = self.releaser.credits.val();

        // The line's side.
        self.transmitter.step.next = true;
        self.health.has_phit.next = true;
        self.receiver.has_room.next = self.all_channels.val();
        for w in 0..self.heard.len() {
            self.line_out[w].next = self.transmitter.line[w].val();
            self.heard[w].next = self.line_in[w].val();
        }
        for w in 0..self.flip.len() {
            self.heard[w].next = self.heard[w].val() ^ self.flip[w].val();
            if self.cut_[0].val() {
                self.heard[w].next = 0.into();
            }
        }
        for i in 0..self.strobes_.len() {
            self.strobes_[i].clock.next = self.clock.val();
            self.strobes_[i].strobe_in.next = self.strobe_in_[i].val();
            self.strobes_[i].data_in.next = self.line_in[0].val();
            self.strobe_out_[i].next = self.strobes_[i].strobe_out.val();
            self.transmitter.step.next = self.strobes_[i].step.val();
            self.health.has_phit.next = self.strobes_[i].has_phit.val();
            self.heard[0].next = self.strobes_[i].phit.val();
            if !self.enable_[i].val() {
                self.receiver.has_room.next = 0.into();
            }
        }
        for s in 0..self.levels_in.len() {
            self.transmitter.levels[s].next = self.levels_in[s].val();
            self.levels_out[s].next = self.receiver.levels[s].val();
        }

        // A dead link.
        self.is_off.next = self.health.is_off.val();
        self.sinks.next = 0.into();
        self.receiver.resume.next = false;
        self.receiver.resume_at.next = 0.into();
        for i in 0..self.loopback_.len() {
            self.loopback_[i].clock.next = self.clock.val();
            self.loopback_[i].write.next = self.service_write_[i].val();
            self.loopback_[i].dropping.next = self.service_data_[i].val() >> 4;
            self.loopback_[i].given.next = self.given.val();
            self.loopback_[i].credited.next = self.credited.q.val();
            self.loopback_[i].released.next = self.releaser.valid.val();
            self.loopback_[i].freed.next = self.freed.val();
            self.accepted_[i].next = self.receiver.answer.val().get_bits::<4>(0);
            self.receiver.resume.next = self.service_write_[i].val();
            self.receiver.resume_at.next = self.service_data_[i].val().get_bits::<4>(0);
            self.receiver.has_room.next = self.loopback_[i].has_room.val();
            self.sinks.next = self.loopback_[i].sinks.val();
            if self.loopback_[i].is_looped.val() {
                self.is_off.next = false;
                self.credited.d.next = self.loopback_[i].owed.val() & !self.credited.q.val();
                for w in 0..self.heard.len() {
                    self.heard[w].next = self.transmitter.line[w].val();
                }
            }
        }

        self.transmitter.write.next = (self.given.val() & !self.sinks.val()).any();
        self.transmitter.freed.next = self.freed.val();
        self.transmitter.is_muted.next = self.is_off.val();
        self.transmitter.heard.next = self.receiver.is_good.val();
        self.transmitter.heard_control.next = self.receiver.control.val();
        self.transmitter.answer.next = self.receiver.answer.val();
        self.stopped.d.next = 0.into();
        if self.transmitter.is_full.val() {
            self.stopped.d.next = !self.sinks.val();
        }

        self.receiver.step.next = self.health.step.val();
        self.receiver.is_deaf.next = self.is_off.val();
        for w in 0..self.heard.len() {
            self.receiver.line[w].next = self.heard[w].val();
            self.releaser.arriving[w].next = self.receiver.word[w].val();
        }
        self.releaser.stores.next = self.receiver.stores.val();
        self.releaser.place.next = self.receiver.place.val();
        self.releaser.ends.next = self.receiver.ends.val();
        self.releaser.accepts.next = self.receiver.accepts.val();
        self.releaser.control.next = self.receiver.control.val();
        self.releaser.channel.next = self.receiver.channel.val();

        self.health.lag.next = self.lag.val();
        self.health.is_good.next = self.receiver.is_good.val();
        self.health.is_bad.next = self.receiver.is_bad.val();
        self.health.has_sent.next = self.transmitter.ends.val();
        self.up.next = self.health.up.val();
        self.down.next = self.health.down.val();
        if self.receiver.is_bad.val() && !self.health.down.val() {
            self.bad_count.d.next = self.bad_count.q.val() + 1;
        }
        if self.transmitter.replays.val() && self.health.up.val() {
            self.replay_count.d.next = self.replay_count.q.val() + 1;
        }
        for i in 0..self.bad_cells_.len() {
            self.bad_cells_[i].next = self.bad_count.q.val();
            self.replays_[i].next = self.replay_count.q.val();
        }
    }
}
