//! A data cache's RAMs: for each way its words and two copies of its tags, and the order of use.
//!
//! Addresses are in words, and a choice of ways is a mask. A tag is the address's upper bits above
//! three of state: valid (0), exclusive (1) and dirty (2).

use super::recency::Recency;
use crate::shape::Shape;
use ocube_hw::cells::constant;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Arrays {
    pub clock: Signal<In, ClockReset>,
    /// Read the tags and the words of `look_address`.
    pub look: Signal<In, Bit>,
    /// The core's address.
    pub look_address: Signal<In, Bits<32>>,
    /// The same, from the next cycle on.
    pub address: Signal<In, Bits<32>>,
    /// The way that holds it, if any.
    pub hit_way: Signal<Out, Bits<8>>,
    /// That way's state, or 0.
    pub hit_state: Signal<Out, Bits<3>>,
    /// The first empty way of the column, or else the least recently used.
    pub victim_way: Signal<Out, Bits<8>>,
    /// That way must be written back.
    pub is_victim_dirty: Signal<Out, Bit>,
    /// An address in its block.
    pub victim_address: Signal<Out, Bits<32>>,
    /// Make `hit_way` the most recently used.
    pub touch: Signal<In, Bit>,
    /// Read the second tags of `bus_address`.
    pub snoop: Signal<In, Bit>,
    /// It stays in its block while the answer is needed.
    pub bus_address: Signal<In, Bits<32>>,
    /// The way that holds it, if any.
    pub snooped_way: Signal<Out, Bits<8>>,
    /// That way's state, or 0.
    pub snooped_state: Signal<Out, Bits<3>>,
    /// Read the words of `supply_address`. Not with `look`.
    pub supply: Signal<In, Bit>,
    /// The address of a word for the bus.
    pub supply_address: Signal<In, Bits<32>>,
    /// The way whose word is wanted.
    pub word_way: Signal<In, Bits<8>>,
    /// That word.
    pub word: Signal<Out, Bits<32>>,
    /// The ways whose tag is written.
    pub tag_ways: Signal<In, Bits<8>>,
    /// The ways whose word is written.
    pub word_ways: Signal<In, Bits<8>>,
    /// The address of either.
    pub write_address: Signal<In, Bits<32>>,
    /// The tag's state.
    pub write_state: Signal<In, Bits<3>>,
    /// The word.
    pub write_word: Signal<In, Bits<32>>,
    tags: Vec<Ram<32>>,
    snoop_tags: Vec<Ram<32>>,
    words: Vec<Ram<32>>,
    recency: Recency,
    /// A valid tag of `address`, and of `bus_address`, with its other bits of state set.
    wanted: Signal<Local, Bits<32>>,
    snooped: Signal<Local, Bits<32>>,
    written: Signal<Local, Bits<32>>,
    hit_tag: Signal<Local, Bits<32>>,
    snooped_tag: Signal<Local, Bits<32>>,
    victim_tag: Signal<Local, Bits<32>>,
    empty_ways: Signal<Local, Bits<8>>,
    offset_bits: Constant<Bits<5>>,
    way_bits: Constant<Bits<5>>,
    way_mask: Constant<Bits<32>>,
    memory_mask: Constant<Bits<32>>,
    /// The bits of a tag that are in use. The RAMs are trimmed to them.
    tag_mask: Constant<Bits<32>>,
    origin: Origin,
}

impl Arrays {
    pub fn new(shape: Shape) -> Self {
        let rams = |size: u32| {
            (0..shape.ways)
                .map(|_| Ram::new(size.ilog2(), &[]))
                .collect()
        };
        construct! {
            tags: rams(shape.columns),
            snoop_tags: rams(shape.columns),
            words: rams(shape.way_words()),
            recency: Recency::new(shape),
            offset_bits: shape.offset_bits(),
            way_bits: constant(shape.way_words().ilog2()),
            way_mask: constant(shape.way_words() - 1),
            memory_mask: constant(shape.memory_words - 1),
            tag_mask: constant((shape.memory_words - 1) / shape.way_words() * 8 + 7),
            origin: Origin::documented::<Self>("The tags and words of a data cache."),
            ..clock, look, look_address, address, hit_way, hit_state, victim_way, is_victim_dirty,
            victim_address, touch, snoop, bus_address, snooped_way, snooped_state, supply,
            supply_address, word_way, word, tag_ways, word_ways, write_address, write_state, write_word,
            wanted, snooped, written, hit_tag, snooped_tag, victim_tag, empty_ways,
        }
    }
}

impl Logic for Arrays {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, recency);
        self.wanted.next = ((self.address.val() >> self.way_bits.val()) << 3) | 7;
        self.snooped.next =
            (((self.bus_address.val() & self.memory_mask.val()) >> self.way_bits.val()) << 3) | 7;
        self.written.next =
            (((self.write_address.val() & self.memory_mask.val()) >> self.way_bits.val()) << 3)
                | bit_cast::<32, 3>(self.write_state.val());
        self.hit_way.next = 0.into();
        self.hit_tag.next = 0.into();
        self.snooped_way.next = 0.into();
        self.snooped_tag.next = 0.into();
        self.empty_ways.next = 0.into();
        for w in 0..self.tags.len() {
            self.tags[w].clock.next = self.clock.val();
            self.tags[w].read.next = self.look.val();
            self.tags[w].read_address.next = self.look_address.val() >> self.offset_bits.val();
            self.tags[w].write.next = self.tag_ways.val().get_bit(w);
            self.tags[w].write_address.next = self.write_address.val() >> self.offset_bits.val();
            self.tags[w].write_data.next = self.written.val();
            if ((self.tags[w].read_data.val() & self.tag_mask.val()) | 6) == self.wanted.val() {
                self.hit_way.next = self.hit_way.val().replace_bit(w, true);
                self.hit_tag.next = self.hit_tag.val() | self.tags[w].read_data.val();
            }
            self.empty_ways.next = self
                .empty_ways
                .val()
                .replace_bit(w, !self.tags[w].read_data.val().get_bit(0));

            self.snoop_tags[w].clock.next = self.clock.val();
            self.snoop_tags[w].read.next = self.snoop.val();
            self.snoop_tags[w].read_address.next = self.bus_address.val() >> self.offset_bits.val();
            self.snoop_tags[w].write.next = self.tag_ways.val().get_bit(w);
            self.snoop_tags[w].write_address.next =
                self.write_address.val() >> self.offset_bits.val();
            self.snoop_tags[w].write_data.next = self.written.val();
            if ((self.snoop_tags[w].read_data.val() & self.tag_mask.val()) | 6)
                == self.snooped.val()
            {
                self.snooped_way.next = self.snooped_way.val().replace_bit(w, true);
                self.snooped_tag.next = self.snooped_tag.val() | self.snoop_tags[w].read_data.val();
            }

            self.words[w].clock.next = self.clock.val();
            self.words[w].read.next = self.look.val() || self.supply.val();
            self.words[w].read_address.next = self.look_address.val();
            if self.supply.val() {
                self.words[w].read_address.next = self.supply_address.val();
            }
            self.words[w].write.next = self.word_ways.val().get_bit(w);
            self.words[w].write_address.next = self.write_address.val();
            self.words[w].write_data.next = self.write_word.val();
        }
        self.hit_state.next = self.hit_tag.val().get_bits::<3>(0);
        self.snooped_state.next = self.snooped_tag.val().get_bits::<3>(0);

        self.recency.look.next = self.look.val();
        self.recency.look_column.next = self.look_address.val() >> self.offset_bits.val();
        self.recency.column.next = self.address.val() >> self.offset_bits.val();
        self.recency.touch.next = self.touch.val();
        self.recency.way.next = self.hit_way.val();
        self.victim_way.next = self.recency.oldest.val();
        if self.empty_ways.val().any() {
            self.victim_way.next = self.empty_ways.val() & (!self.empty_ways.val() + 1);
        }
        self.victim_tag.next = 0.into();
        self.word.next = 0.into();
        for w in 0..self.tags.len() {
            if self.victim_way.val().get_bit(w) {
                self.victim_tag.next = self.victim_tag.val() | self.tags[w].read_data.val();
            }
            if self.word_way.val().get_bit(w) {
                self.word.next = self.word.val() | self.words[w].read_data.val();
            }
        }
        self.is_victim_dirty.next = self.victim_tag.val().get_bit(2);
        self.victim_address.next = (((self.victim_tag.val() >> 3) << self.way_bits.val())
            | (self.address.val() & self.way_mask.val()))
            & self.memory_mask.val();
    }
}
