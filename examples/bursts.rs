//! Traffic of your own: bursts that begin at random, each of several messages between two nodes.
//!
//!     cargo run --release --example bursts -- sim examples/bursts.yaml

use ocube::hw::Plan;
use ocube::sim::{
    Error, Message, Profile, Report, Running, Setup, Source, Traffic, Workload, clock,
};
use ocube::{Figure, Key, Kind, Parts, Result, Settings, TrafficPart, keys};
use std::ops::Range;
use std::process::ExitCode;

static LOAD: Key = Key::new("traffic.burst_load", Kind::Fraction).or("0.1");
static MESSAGES: Key = Key::new("traffic.burst_messages", Kind::Whole).or("4");

const MEAN_BURST: Figure = Figure::new("mean_burst", "Mean burst", "messages");

static BURSTS: TrafficPart = TrafficPart::new(
    "bursts",
    &[&LOAD, &MESSAGES, &keys::WARMUP, &keys::MEASURE, &keys::SEED],
    read,
)
.with_figures(&[MEAN_BURST]);

fn main() -> ExitCode {
    ocube::command::main(&Parts::built_in().with(BURSTS))
}

fn read(settings: &mut Settings, plan: &Plan, clock_hz: f64) -> Result<Traffic> {
    if plan.network().nodes < 2 {
        return Err(settings.refuse(&keys::NODES, "2 or more for bursts"));
    }
    let load = settings.number(&LOAD);
    if load == 0.0 {
        return Err(settings.refuse(&LOAD, "more than zero"));
    }
    let warmup = clock::warmup(settings, clock_hz)?;
    Ok(Traffic::custom(Bursts {
        load,
        mean_messages: settings.within(&MESSAGES, 1..=1000)?.into(),
        window: warmup..warmup + clock::measure(settings, warmup, clock_hz)?,
    }))
}

/// The parameters, which every run of a sweep or of `--seeds` shares.
#[derive(Debug)]
struct Bursts {
    /// Payload from each node, as a fraction of a link's rate.
    load: f64,
    mean_messages: f64,
    window: Range<u64>,
}

impl Workload for Bursts {
    fn profile(&self) -> Profile {
        let mut profile = Profile::default();
        (profile.has_seed, profile.is_open_loop) = (true, true);
        profile
    }

    fn start<'a>(&'a self, setup: Setup<'a>) -> std::result::Result<Running<'a>, Error> {
        let contract = setup.machine.plan().contract();
        let mut run = Run {
            traffic: self,
            nodes: setup.machine.network().nodes,
            words: contract.packet_words.unwrap_or(8),
            word_rate: self.load / contract.payload_word_cycles(),
            random: setup.seed,
            time: 0.0,
            ends: [0; 2],
            bursts: 0,
            messages: 0,
        };
        run.draw_burst();
        Ok(Running::Source(Box::new(run)))
    }
}

/// One run. The bursts of all nodes together are a Poisson process, so one clock serves them all.
struct Run<'a> {
    traffic: &'a Bursts,
    nodes: u32,
    /// Of each message: one packet.
    words: u32,
    word_rate: f64,
    random: u64,
    /// When the coming burst begins, and its source and destination.
    time: f64,
    ends: [u32; 2],
    /// Those that have been sent.
    bursts: u64,
    messages: u64,
}

impl Run<'_> {
    /// From 0 up to 1, by SplitMix64.
    fn uniform(&mut self) -> f64 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.random ^ (self.random >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn draw_burst(&mut self) {
        let nodes = f64::from(self.nodes);
        let burst_words = self.traffic.mean_messages * f64::from(self.words);
        self.time -= (1.0 - self.uniform()).ln() * burst_words / (nodes * self.word_rate);
        let source = (self.uniform() * nodes) as u32;
        let ahead = 1 + (self.uniform() * (nodes - 1.0)) as u32;
        self.ends = [source, (source + ahead) % self.nodes];
    }
}

impl Source for Run<'_> {
    fn next_due(&self) -> Option<u64> {
        Some(self.time as u64).filter(|&cycle| cycle < self.traffic.window.end)
    }

    fn create(&mut self, cycle: u64) -> std::result::Result<Option<Message>, Error> {
        let Some(created) = self.next_due().filter(|&due| due <= cycle) else {
            return Ok(None);
        };
        let ([source, destination], id, words) = (self.ends, self.messages, self.words);
        self.messages += 1;
        // Any message may be its burst's last, so lengths are geometric.
        if self.uniform() * self.traffic.mean_messages < 1.0 {
            self.bursts += 1;
            self.draw_burst();
        }
        Ok(Some(Message {
            id,
            source,
            destination,
            words,
            created,
        }))
    }

    fn window(&self) -> Range<u64> {
        self.traffic.window.clone()
    }

    fn word_rate(&self, _node: u32) -> f64 {
        self.word_rate
    }

    fn add_to(&self, report: &mut Report) {
        if self.bursts > 0 {
            let mean = self.messages as f64 / self.bursts as f64;
            report.figures.insert(MEAN_BURST.key.into(), mean);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::num::NonZeroUsize;

    const MACHINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bursts.yaml");

    #[track_caller]
    fn assert_near(value: f64, expected: f64) {
        assert!(
            (value / expected - 1.0).abs() < 0.08,
            "{value} against {expected}"
        );
    }

    #[test]
    fn it_offers_its_load_in_bursts_of_the_mean_length() -> Result<()> {
        let config = Parts::built_in().with(BURSTS).file(MACHINE)?.finish()?;
        let report = config.simulate()?;
        assert_near(report.throughput.unwrap(), 0.05);
        assert_near(report.figures["mean_burst"], 4.0);
        // Between two different nodes of a k by k mesh, the mean distance is 2k/3.
        assert_near(report.mean_distance.unwrap(), 8.0 / 3.0);
        assert!(config.describe(&report).contains("Mean burst"));
        Ok(())
    }

    /// In geometric bursts of mean b, a message has b - 1 of its own burst ahead of it on average.
    /// At a light load it waits for little else.
    #[test]
    fn a_sweep_shows_each_message_waiting_for_those_ahead_in_its_burst() -> Result<()> {
        let folder = tempfile::tempdir().unwrap();
        let study = folder.path().join("study.yaml");
        let text = format!(
            "base: {MACHINE}
set: {{traffic.burst_load: 0.002, run.measure: 2000000 cycles}}
vary: {{traffic.burst_messages: [1, 3]}}
seeds: 2"
        );
        std::fs::write(&study, text).unwrap();
        let study = Parts::built_in().with(BURSTS).study(study, &[])?;
        let sweep = study.sweep(folder.path().join("results"), NonZeroUsize::MIN, |_| {})?;
        let mean = |point: usize, figure| sweep.points[point].means[figure].mean;
        assert_eq!(mean(0, "mean_burst"), 1.0);
        assert_near(mean(1, "mean_burst"), 3.0);
        let wait = mean(1, "message_delay_cycles") - mean(0, "message_delay_cycles");
        let packet_cycles = 10.0;
        assert_near(wait, 2.0 * packet_cycles);
        Ok(())
    }
}
