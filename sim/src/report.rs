//! The result of a run. Field names are those of the JSON report.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Ok,
    /// Packets are queued and no state changes any more.
    Deadlock,
    /// Data was lost or corrupted, or ordered routing delivered it out of order.
    Fault,
}

/// `sent`, `delivered`, `corrupt`, `cycles` and `digest` cover the whole run. The rest covers
/// the measured window; a message belongs to it if it was created there. A figure is `None`
/// when there is nothing to average.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    pub outcome: Outcome,
    pub cycles: u64,
    pub clock_hz: f64,
    pub messages: Messages,
    pub message_delay_us: Option<Delay>,
    pub packet_delay_us: Option<Delay>,
    pub message_delay_cycles: Option<Delay>,
    pub mean_distance: Option<f64>,
    /// One entry for each distance at which a message was measured, nearest first.
    pub delay_by_distance: Vec<DistanceDelay>,
    /// Bins of equal width from zero, the last stretched to hold the longest delay.
    pub delay_histogram: Vec<Bin>,
    pub processor_active_pct: Option<f64>,
    pub port_active_pct: Option<f64>,
    /// Payload delivered for each node, as a fraction of one link's rate.
    pub throughput: Option<f64>,
    /// Sixteen hexadecimal digits.
    pub digest: String,
    /// What went wrong, in words, unless the outcome is `Ok`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Messages {
    pub sent: u64,
    pub delivered: u64,
    pub measured: u64,
    pub corrupt: u64,
    /// Measured messages with a packet that arrived after a later packet of the same sender.
    pub out_of_order: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Delay {
    pub mean: f64,
    pub min: f64,
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct DistanceDelay {
    pub distance: u32,
    pub messages: u64,
    pub mean_delay_us: f64,
}

/// Messages whose delay is at least `from_us` and less than `to_us`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bin {
    pub from_us: f64,
    pub to_us: f64,
    pub messages: u64,
}
