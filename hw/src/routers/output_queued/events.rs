//! The FIFOs' pointers show every flit that is stored, fetched or switched.

use crate::packet::WORD_BITS;
use crate::routers::events::by_pattern;
use crate::{Event, Events, Fabric, Sign};
use ocube_netlist::{Design, KindId};

pub(super) fn find(design: &Design, fabric: &Fabric, phit_bits: u32, kinds: &[KindId]) -> Events {
    let mut events = Events::new(fabric.graph().routers(), WORD_BITS, phit_bits);
    for &kind in kinds {
        let rams = design.kind(kind).flat.rams.iter();
        let bits = rams.map(|it| it.own_words() as u64 * u64::from(it.width));
        events.buffer_bits += u64::from(design.kind(kind).count) * bits.sum::<u64>();
        for (pattern, signal) in by_pattern(design, kind) {
            match pattern.split_once(".fifo.") {
                Some((_, "tail")) => {
                    events.add(Event::BufferWrite, signal, Sign::Advances, WORD_BITS);
                }
                Some((_, "fetched")) => {
                    events.add(Event::BufferRead, signal, Sign::Advances, WORD_BITS);
                }
                // What leaves these crosses the switch, and a packet's first word needed a grant.
                Some(("injector_N" | "buffer_N", "position")) => {
                    events.add(Event::Crossbar, signal, Sign::Changes, WORD_BITS);
                    events.add(Event::Allocation, signal, Sign::Becomes(1), 0);
                }
                _ => {}
            }
        }
    }
    events
}
