//! The keys that BookSim 2 has.

/// Those that the import reads, with BookSim's defaults.
pub const DEFAULTS: &[(&str, &str)] = &[
    ("topology", "torus"),
    ("k", "8"),
    ("n", "2"),
    ("xr", "1"),
    ("routing_function", "none"),
    ("router", "iq"),
    ("num_vcs", "16"),
    ("vc_buf_size", "8"),
    ("classes", "1"),
    ("traffic", "uniform"),
    ("injection_rate", "0.1"),
    ("injection_rate_uses_flits", "0"),
    ("injection_process", "bernoulli"),
    ("packet_size", "1"),
    ("packet_size_rate", "1"),
    ("use_read_write", "0"),
    ("write_fraction", "0.5"),
    ("read_request_size", "1"),
    ("write_request_size", "1"),
    ("read_reply_size", "1"),
    ("write_reply_size", "1"),
    ("sim_type", "latency"),
    ("warmup_periods", "3"),
    ("sample_period", "1000"),
    ("max_samples", "10"),
    ("seed", "0"),
    ("subnets", "1"),
    ("include_queuing", "1"),
];

/// The rest, by which a slip is told from a key that has no counterpart.
const OTHERS: &str = "\
    acc_stopping_thres acc_warmup_thres active_packets_out alloc_iters arb_type batch_count \
    batch_size buf_size buffer_policy burst_alpha burst_beta burst_r1 c channel_file \
    channel_sweep channel_width class_priority credit_delay deadlock_warn_timeout \
    ejected_flits_out fail_seed feedback_aging_scale feedback_offset free_credits_out \
    hold_switch_for_packet in_ports injected_flits_out input_speedup internal_speedup \
    latency_thres link_failures max_credits_out max_held_slots max_outstanding_requests \
    measure_stats network_file noq out_ports output_buffer_size output_delay output_speedup \
    outstanding_credits_out pair_stats perm_seed power_output_file print_activity \
    print_csv_results priority private_buf_end_vc private_buf_size private_buf_start_vc \
    private_bufs read_reply_begin_vc read_reply_end_vc read_reply_subnet read_request_begin_vc \
    read_request_end_vc read_request_subnet received_flits_out routing_delay sent_flits_out \
    sent_packets_out sim_count sim_power spec_check_cred spec_check_elig spec_mask_by_reqs \
    spec_sw_allocator speculative st_final_delay st_prepare_delay stats_out stopping_thres \
    stored_flits_out sw_alloc_delay sw_allocator tech_file use_noc_latency used_credits_out \
    vc_alloc_delay vc_allocator vc_busy_when_full vc_prioritize_empty vc_priority_donation \
    vc_shuffle_requests vct viewer_trace wait_for_tail_credit warmup_thres watch_file \
    watch_flits watch_out watch_packets watch_transactions write_reply_begin_vc \
    write_reply_end_vc write_reply_subnet write_request_begin_vc write_request_end_vc \
    write_request_subnet x y yr";

pub fn all() -> impl Iterator<Item = &'static str> {
    (DEFAULTS.iter().map(|(key, _)| *key)).chain(OTHERS.split(' '))
}
