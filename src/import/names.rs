//! The keys that BookSim 2 has.

/// Those that the import reads, with BookSim's defaults.
const DEFAULTS: &[(&str, &str)] = &[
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
    ("c", "1"),
    ("x", "8"),
    ("y", "8"),
    ("yr", "1"),
    ("use_noc_latency", "1"),
    ("network_file", ""),
    ("buf_size", "-1"),
    ("buffer_policy", "private"),
    ("wait_for_tail_credit", "0"),
    ("speculative", "0"),
    ("routing_delay", "1"),
    ("vc_alloc_delay", "1"),
    ("sw_alloc_delay", "1"),
    ("st_prepare_delay", "0"),
    ("st_final_delay", "1"),
    ("credit_delay", "0"),
    ("input_speedup", "1"),
    ("output_speedup", "1"),
    ("internal_speedup", "1.0"),
    ("vc_allocator", "islip"),
    ("sw_allocator", "islip"),
    ("alloc_iters", "1"),
    ("arb_type", "round_robin"),
    ("spec_check_elig", "1"),
    ("spec_check_cred", "1"),
    ("spec_mask_by_reqs", "0"),
    ("spec_sw_allocator", "prio"),
    ("hold_switch_for_packet", "0"),
    ("noq", "0"),
    ("output_buffer_size", "-1"),
    ("vc_busy_when_full", "0"),
    ("vc_prioritize_empty", "0"),
    ("vc_priority_donation", "0"),
    ("vc_shuffle_requests", "0"),
    ("priority", "none"),
    ("link_failures", "0"),
    ("perm_seed", "0"),
    ("read_request_begin_vc", "0"),
    ("read_request_end_vc", "5"),
    ("write_request_begin_vc", "2"),
    ("write_request_end_vc", "7"),
    ("read_reply_begin_vc", "8"),
    ("read_reply_end_vc", "13"),
    ("write_reply_begin_vc", "10"),
    ("write_reply_end_vc", "15"),
    ("sim_count", "1"),
    ("sim_power", "0"),
    ("print_activity", "0"),
    ("print_csv_results", "0"),
    ("pair_stats", "0"),
    ("viewer_trace", "0"),
];

/// The rest, by which a slip is told from a key that has no counterpart.
const OTHERS: &str = "\
    acc_stopping_thres acc_warmup_thres active_packets_out batch_count batch_size burst_alpha \
    burst_beta burst_r1 channel_file channel_sweep channel_width class_priority \
    deadlock_warn_timeout ejected_flits_out fail_seed feedback_aging_scale feedback_offset \
    free_credits_out in_ports injected_flits_out latency_thres max_credits_out max_held_slots \
    max_outstanding_requests measure_stats out_ports output_delay outstanding_credits_out \
    power_output_file private_buf_end_vc private_buf_size private_buf_start_vc private_bufs \
    read_reply_subnet read_request_subnet received_flits_out sent_flits_out sent_packets_out \
    stats_out stopping_thres stored_flits_out tech_file used_credits_out vct warmup_thres \
    watch_file watch_flits watch_out watch_packets watch_transactions write_reply_subnet \
    write_request_subnet";

pub fn default(key: &str) -> &'static str {
    let found = DEFAULTS.iter().find(|(name, _)| *name == key);
    found.expect("every key that is read has a default").1
}

pub fn all() -> impl Iterator<Item = &'static str> {
    (DEFAULTS.iter().map(|(key, _)| *key)).chain(OTHERS.split(' '))
}
