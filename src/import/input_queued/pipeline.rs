//! The cycles that a router takes over a flit and a credit.

use crate::import::Assignments;
use crate::import::parameters::Parameters;
use ocube_config::Result;

const MAX_DELAY: u32 = 64;
const SPECULATION_OPTIONS: &str =
    "spec_check_elig spec_check_cred spec_mask_by_reqs spec_sw_allocator";

pub fn translate(booksim: &mut Parameters, machine: &mut Assignments) -> Result<()> {
    let speculates = booksim.flag("speculative")?;
    if speculates {
        booksim.expect_defaults(SPECULATION_OPTIONS, "no counterpart");
    }
    let looks_ahead = booksim.whole("routing_delay", 0..=MAX_DELAY)? == 0;
    let routing = surplus(booksim, "routing_delay", 0)?;
    let [channel, switch] = [
        surplus(booksim, "vc_alloc_delay", 1)?,
        surplus(booksim, "sw_alloc_delay", 1)?,
    ];
    let allocation = match speculates {
        true => channel.max(switch),
        false => channel + switch,
    };
    let crossbar = booksim.whole("st_prepare_delay", 0..=MAX_DELAY)?
        + booksim.whole("st_final_delay", 0..=MAX_DELAY)?;
    let wanted = routing + allocation + crossbar;
    let traversal = wanted.clamp(1, MAX_DELAY);
    if traversal != wanted {
        let how = format!("`traversal_cycles` is {traversal} in place of {wanted}");
        booksim.differs("st_final_delay", how);
    }
    machine.set("network.look_ahead", looks_ahead);
    machine.set("network.speculation", speculates);
    machine.set("network.traversal_cycles", traversal);
    machine.set(
        "network.credit_cycles",
        booksim.nearest("credit_delay", 0..=MAX_DELAY)?,
    );
    Ok(())
}

/// The cycles that a stage takes beyond the machine's one.
fn surplus(booksim: &mut Parameters, key: &'static str, least: u32) -> Result<u32> {
    let surplus = booksim.whole(key, least..=MAX_DELAY)?.saturating_sub(1);
    if surplus > 0 {
        booksim.differs(
            key,
            "the stage takes one cycle, and the crossbar takes the rest",
        );
    }
    Ok(surplus)
}
