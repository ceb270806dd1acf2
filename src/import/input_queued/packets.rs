//! When packets are made, and how long they are. Each is one message.

use crate::import::load::{self, Transactions};
use crate::import::parameters::Parameters;
use crate::import::{Assignments, FLIT_BITS};
use ocube_config::Result;
use ocube_sim::MAX_MESSAGE_BITS;

pub fn translate(booksim: &mut Parameters, machine: &mut Assignments) -> Result<()> {
    booksim.expect_defaults(
        "injection_process",
        "arrivals are Bernoulli, at the same mean rate",
    );
    machine.set("traffic.arrivals", "bernoulli");
    let (key, flits, counted_flits) = if booksim.flag("use_read_write")? {
        let sizes = Transactions::read(booksim)?;
        let [request, reply] = sizes.means.map(whole_flits);
        if sizes.flits != [request, reply].map(|it| [f64::from(it); 2]) {
            let how = format!("every request has {request} flits, and every reply {reply}");
            booksim.differs("use_read_write", how);
        }
        machine.set("traffic.reply_bits", reply * FLIT_BITS);
        ("use_read_write", sizes.means[0], sizes.counted_flits())
    } else {
        let mean = load::packet_size(booksim)?;
        if f64::from(whole_flits(mean)) != mean {
            booksim.differs(
                "packet_size",
                format!("every packet has {} flits", whole_flits(mean)),
            );
        }
        ("packet_size", mean, mean)
    };
    machine.set("traffic.message_bits", whole_flits(flits) * FLIT_BITS);
    load::translate(booksim, machine, key, flits, counted_flits)
}

fn whole_flits(mean: f64) -> u32 {
    (mean.round() as u32).min(MAX_MESSAGE_BITS / FLIT_BITS)
}
