//! The mapping to the input-queued router, which has the mechanisms of BookSim's own.

mod allocators;
mod anynet;
mod channels;
mod packets;
mod pattern;
mod pipeline;
mod routing;
mod topology;

use super::Assignments;
use super::parameters::Parameters;
use ocube_config::Result;
use std::path::Path;

/// Keys that only some of BookSim's modes read. Those of a mode that the machine lacks are covered by
/// the warning about that mode.
const OF_SOME_MODES: &str = "k n c x y xr yr use_noc_latency network_file in_ports out_ports \
    fail_seed output_delay vct alloc_iters arb_type spec_check_elig spec_check_cred \
    spec_mask_by_reqs spec_sw_allocator vc_buf_size perm_seed packet_size packet_size_rate \
    burst_alpha burst_beta burst_r1 batch_size batch_count max_outstanding_requests write_fraction \
    read_request_size write_request_size read_reply_size write_reply_size \
    read_request_begin_vc read_request_end_vc write_request_begin_vc write_request_end_vc \
    read_reply_begin_vc read_reply_end_vc write_reply_begin_vc write_reply_end_vc \
    read_request_subnet write_request_subnet read_reply_subnet write_reply_subnet";

/// Keys that turn on something that the machine lacks.
const OPTIONS: &str = "hold_switch_for_packet noq output_buffer_size vc_busy_when_full \
    vc_prioritize_empty vc_priority_donation vc_shuffle_requests priority link_failures \
    sim_count sim_power print_activity print_csv_results pair_stats viewer_trace";

/// `file` is the configuration, which may name another beside it.
pub fn translate(booksim: &mut Parameters, machine: &mut Assignments, file: &Path) -> Result<()> {
    machine.set("network.router", "input-queued");
    // BookSim's terminals take the flits of several packets in turns.
    machine.set("network.interleave", true);
    booksim.expect_defaults("router", "the machine has input-queued routers");
    booksim.expect_defaults(OPTIONS, "no counterpart");
    booksim.pass_over(OF_SOME_MODES);

    let network = topology::translate(booksim, machine, file)?;
    let sharing = routing::translate(booksim, machine, network.name)?;
    let channels = channels::translate(booksim, machine, sharing)?;
    pipeline::translate(booksim, machine)?;
    allocators::translate(booksim, machine, channels)?;
    pattern::translate(booksim, machine, &network)?;
    packets::translate(booksim, machine)
}
