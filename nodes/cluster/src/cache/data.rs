//! A blocking copy-back data cache, in which a hit takes the cycle after its `begin`.
//!
//! A block's state is three bits: 001 Shared, 011 Exclusive, 101 Owned and 111 Modified. An access
//! that has missed looks again after its transaction, and ends before the next can be announced.

use super::access::Access;
use super::arrays::Arrays;
use super::reservation::Reservation;
use super::snooper::Snooper;
use super::sweeper::Sweeper;
use crate::bus::{Burst, CommandDecoder, Master, Snoop};
use crate::shape::Shape;
use ocube_hw::multicore::DataServer;
use ocube_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Step {
    Idle,
    Looking,
    Requesting,
    OnBus,
}

#[derive(LogicBlock, Documented)]
pub struct DataCache {
    pub clock: Signal<In, ClockReset>,
    /// The core.
    pub port: DataServer,
    /// The bus.
    pub bus: Snoop,
    /// Toward the hub. Only `defers` and `holds` come from registers.
    pub master: Master,
    /// An access to memory ends at this edge.
    pub completes: Signal<Out, Bit>,
    arrays: Arrays,
    access: Access,
    snooper: Snooper,
    reservation: Reservation,
    burst: Burst,
    sweeper: Sweeper,
    decoder: CommandDecoder,
    step: Register<Step>,
    address: Register<Bits<32>>,
    /// The arrays show the core's column as it is now.
    is_fresh: Register<Bit>,
    /// The way of this cache's own transaction.
    way: Register<Bits<8>>,
    has_claimed: Register<Bit>,
    /// The core must keep out of the arrays.
    is_busy: Signal<Local, Bit>,
    is_waiting: Signal<Local, Bit>,
    is_on_bus: Signal<Local, Bit>,
    /// It is an `sc.w` without a reservation.
    fails: Signal<Local, Bit>,
    decides: Signal<Local, Bit>,
    misses: Signal<Local, Bit>,
    commands: Signal<Local, Bit>,
    offset_bits: Constant<Bits<5>>,
    origin: Origin,
}

impl DataCache {
    pub fn new(shape: Shape) -> Self {
        construct! {
            arrays: Arrays::new(shape),
            access: Access::new(shape),
            reservation: Reservation::new(shape),
            burst: Burst::new(shape),
            sweeper: Sweeper::new(shape.columns),
            address: shape.address_register(),
            way: Register::narrow(shape.ways, 0),
            offset_bits: shape.offset_bits(),
            origin: Origin::documented::<Self>("A snooping copy-back data cache with five states."),
            ..clock, port, bus, master, completes, snooper, decoder, step, is_fresh, has_claimed,
            is_busy, is_waiting, is_on_bus, fails, decides, misses, commands,
        }
    }
}

impl Logic for DataCache {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, address, is_fresh, way, has_claimed);
        clock!(self, clock, arrays, snooper, reservation, burst, sweeper);
        Snoop::link(&mut self.bus, &mut self.snooper.bus);
        self.decoder.code.next = self.bus.command.val();
        self.sweeper.restart.next = false;
        self.is_busy.next = self.sweeper.is_sweeping.val() || self.snooper.claims.val();
        self.is_waiting.next =
            self.step.q.val() == Step::Looking || self.step.q.val() == Step::Requesting;
        self.is_on_bus.next = self.step.q.val() == Step::OnBus;

        // The core's access.
        if self.port.begin.val() {
            self.address.d.next = self.port.address.val() >> 2;
            self.has_claimed.d.next = false;
            self.step.d.next = Step::Looking;
        }
        self.arrays.look.next = !self.is_busy.val()
            && (self.port.begin.val() || (self.is_waiting.val() && !self.is_fresh.q.val()));
        self.arrays.look_address.next = self.address.d.val();
        self.arrays.address.next = self.address.q.val();
        self.is_fresh.d.next =
            !self.is_busy.val() && (self.port.begin.val() || self.is_waiting.val());
        self.access.address.next = self.address.q.val();
        self.access.stores.next = self.port.stores.val();
        self.access.reserves.next = self.port.reserves.val();
        self.access.is_device.next = self.port.is_device.val();
        self.access.cache_command.next = self.port.cache_command.val();
        self.access.state.next = self.arrays.hit_state.val();
        self.access.is_victim_dirty.next = self.arrays.is_victim_dirty.val();
        self.access.has_claimed.next = self.has_claimed.q.val();

        self.fails.next = self.port.is_conditional.val() && !self.reservation.is_held.val();
        self.decides.next =
            self.step.q.val() == Step::Looking && self.is_fresh.q.val() && !self.is_busy.val();
        self.misses.next = self.decides.val() && !self.fails.val() && !self.access.is_served.val();
        self.arrays.touch.next = self.decides.val()
            && !self.fails.val()
            && self.access.is_served.val()
            && !(self.access.changes_state.val() && self.snooper.looks.val());
        self.completes.next = self.arrays.touch.val() || (self.decides.val() && self.fails.val());
        self.port.done.next = self.completes.val()
            || (self.is_on_bus.val()
                && self.bus.is_done.val()
                && self.decoder.is_device.val()
                && !self.bus.is_refused.val());
        self.port.word.next = self.arrays.word.val();
        if self.port.is_conditional.val() {
            self.port.word.next = bits::<32>(0).replace_bit(0, self.fails.val());
        }
        self.commands.next = self.step.q.val() == Step::Requesting
            && self.master.is_granted.val()
            && self.is_fresh.q.val();
        if self.port.done.val() {
            self.step.d.next = Step::Idle;
        } else if self.misses.val() {
            self.step.d.next = Step::Requesting;
        } else if self.commands.val() {
            self.step.d.next = Step::OnBus;
            self.way.d.next = self.arrays.victim_way.val();
            if self.arrays.hit_way.val().any() {
                self.way.d.next = self.arrays.hit_way.val();
            }
        } else if self.is_on_bus.val() && self.bus.is_done.val() {
            self.step.d.next = Step::Looking;
            self.has_claimed.d.next = self.decoder.is_claim.val();
        }

        self.reservation.address.next = self.address.q.val();
        self.reservation.bus_address.next = self.bus.address.val();
        self.reservation.reserves.next = self.completes.val() && self.port.reserves.val();
        self.reservation.is_deferring.next = self.snooper.defers.val();
        self.reservation.unguards.next = self.completes.val() || self.misses.val();
        self.reservation.cancels.next = self.commands.val()
            || (self.completes.val() && (self.port.stores.val() || self.access.purges.val()));
        self.reservation.is_snooped.next = self.snooper.claims.val();

        // The bus.
        self.snooper.is_deaf.next = self.is_on_bus.val() || self.sweeper.is_sweeping.val();
        self.snooper.is_guarded.next = self.reservation.is_guarded.val();
        self.snooper.state.next = self.arrays.snooped_state.val();
        self.arrays.snoop.next = self.snooper.looks.val();
        self.arrays.bus_address.next = self.bus.address.val();
        self.burst.start.next = self.snooper.supplies.val()
            || (self.is_on_bus.val()
                && self.bus.is_announced.val()
                && self.decoder.is_write_back.val());
        self.burst.block.next = self.bus.address.val();
        self.arrays.supply.next = self.burst.reads.val();
        self.arrays.supply_address.next = self.burst.address.val();
        self.arrays.word_way.next = self.arrays.hit_way.val();
        if self.snooper.holds.val() {
            self.arrays.word_way.next = self.arrays.snooped_way.val();
        } else if self.is_on_bus.val() {
            self.arrays.word_way.next = self.way.q.val();
        }
        self.master.request.next = self.step.d.val() == Step::Requesting;
        self.master.defers.next = self.snooper.defers.val();
        self.master.holds.next = self.snooper.holds.val();
        self.master.command.next = 0.into();
        self.master.word.next = 0.into();
        self.master.has_word.next = false;
        if self.commands.val() {
            self.master.command.next = self.access.command.val();
            self.master.word.next = self.address.q.val();
            if self.access.writes_back.val() {
                self.master.word.next = self.arrays.victim_address.val();
            }
        } else if self.burst.has_read.val() {
            self.master.has_word.next = true;
            self.master.word.next = self.arrays.word.val();
        } else if self.is_on_bus.val()
            && self.bus.is_announced.val()
            && self.decoder.is_device.val()
        {
            self.master.has_word.next = true;
            self.master.word.next = self.port.stored.val();
        }

        // What is written to the arrays.
        self.arrays.write_address.next = self.address.q.val();
        self.arrays.write_word.next = self.port.stored.val();
        self.arrays.write_state.next = 0b000.into();
        self.arrays.tag_ways.next = 0.into();
        self.arrays.word_ways.next = 0.into();
        if self.sweeper.is_sweeping.val() {
            self.arrays.write_address.next = self.sweeper.column.val() << self.offset_bits.val();
            self.arrays.tag_ways.next = 0xff.into();
        } else if self.snooper.updates.val() {
            self.arrays.write_address.next = self.bus.address.val();
            self.arrays.write_state.next = self.snooper.new_state.val();
            self.arrays.tag_ways.next = self.arrays.snooped_way.val();
        } else if self.is_on_bus.val() {
            self.arrays.write_address.next = self.bus.address.val();
            self.arrays.write_word.next = self.bus.data.val();
            if self.bus.has_data.val() && self.decoder.fills_cache.val() {
                self.arrays.word_ways.next = self.way.q.val();
            }
            // A way is Invalid while it is filled, so that a simulator can trust the tags in any cycle.
            if (self.bus.is_done.val() && !self.decoder.is_device.val())
                || (self.bus.is_announced.val() && self.decoder.wants_copy.val())
                || (self.bus.is_announced.val()
                    && self.decoder.is_claim.val()
                    && !self.arrays.hit_way.val().any())
            {
                self.arrays.tag_ways.next = self.way.q.val();
            }
            if self.bus.is_done.val() && self.decoder.is_read.val() {
                self.arrays.write_state.next =
                    bits::<3>(0b001).replace_bit(1, !self.bus.is_shared.val());
            } else if self.bus.is_done.val() && !self.decoder.is_write_back.val() {
                self.arrays.write_state.next = 0b111.into();
            }
        } else {
            if self.port.stores.val() {
                self.arrays.write_state.next = 0b111.into();
            }
            if self.arrays.touch.val() && self.port.stores.val() {
                self.arrays.word_ways.next = self.arrays.hit_way.val();
            }
            if self.arrays.touch.val() && self.access.changes_state.val() {
                self.arrays.tag_ways.next = self.arrays.hit_way.val();
            }
        }
    }
}
