//! A busy mesh of input-queued routers, here and in BookSim 2.

use ocube_hw::{Allocator, InputQueued, Machine, Topology};
use ocube_sim::{Experiment, Normal, Pace, Pattern, Synthetic, Traffic};
use ocube_testbenches::network;
use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

const VIRTUAL_CHANNELS: u32 = 4;
const BUFFER_FLITS: u32 = 8;

pub struct Mesh {
    pub side: u32,
    pub packet_flits: u32,
}

impl Mesh {
    /// 0.3 with a side of 8, and the same share of the capacity with any other.
    fn load(&self) -> f64 {
        2.4 / f64::from(self.side)
    }

    /// The router is BookSim's default one.
    pub fn build(&self) -> (Machine, Experiment) {
        let (mut router, islip) = (InputQueued::default(), Allocator::Islip { iterations: 1 });
        (router.switch_allocator, router.channel_allocator) = (islip, islip);
        (router.buffer_flits, router.interleave) = (BUFFER_FLITS, true);
        let network = network(|it| {
            (it.topology, it.nodes) = (Topology::Mesh { shape: None }, self.side.pow(2));
            (it.link_width, it.virtual_channels) = (32, Some(VIRTUAL_CHANNELS));
            it.router = Some(Arc::new(router));
        });
        let traffic = Synthetic {
            pattern: Pattern::Uniform,
            message_bits: Normal {
                mean: (32 * self.packet_flits).into(),
                sd: 0.0,
            },
            pace: Pace::Load(self.load()),
            warmup: 0,
            measure: 1_000_000,
        };
        (
            network.build().unwrap(),
            Experiment::new(1e9, 1, Traffic::Synthetic(traffic)),
        )
    }

    /// The time that the `program` takes over `window`, whose end is a multiple of its start.
    pub fn time_booksim(&self, program: &OsStr, window: &Range<u64>) -> Duration {
        let (side, flits, load) = (self.side, self.packet_flits, self.load());
        let (period, periods) = (window.start, window.end / window.start);
        let text = format!(
            "topology = mesh; k = {side}; n = 2; routing_function = dor; num_vcs = {VIRTUAL_CHANNELS};\n\
             vc_buf_size = {BUFFER_FLITS}; traffic = uniform; packet_size = {flits};\n\
             injection_rate_uses_flits = 1; injection_rate = {load}; sim_type = throughput;\n\
             sample_period = {period}; warmup_periods = 1; max_samples = {periods};\n"
        );
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let child = Command::new(program)
            .arg(file.path())
            .stdout(Stdio::piped())
            .spawn();
        let mut child = child.unwrap_or_else(|error| panic!("cannot run {program:?}: {error}"));
        // It prints its figures as each period ends.
        let lines = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let ends: Vec<_> = lines
            .filter(|line| line.starts_with("Class 0:"))
            .map(|_| Instant::now())
            .collect();
        child.wait().unwrap();
        assert!(
            ends.len() as u64 >= periods,
            "BookSim stopped before the window ended"
        );
        ends[periods as usize - 1] - ends[0]
    }
}
