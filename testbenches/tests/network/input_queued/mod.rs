//! The input-queued router.

mod deadlock;
mod nodes;
mod paths;
mod properties;
mod rate;
mod theory;

use ocube_engine::EngineKind;
use ocube_hw::Network;
use ocube_sim::{Experiment, Normal, Pace, Pattern, Stepper, Synthetic, Traffic};

/// Every node always has a message of so many bits to send.
fn saturating(pattern: Pattern, bits: u32, [warmup, measure]: [u64; 2]) -> Experiment {
    let exactly = |mean: u32| Normal {
        mean: mean.into(),
        sd: 0.0,
    };
    let traffic = Synthetic {
        pattern,
        message_bits: exactly(bits),
        pace: Pace::Interval(exactly(0)),
        warmup,
        measure,
    };
    Experiment::new(1e6, 1, Traffic::Synthetic(traffic))
}

fn stepper(network: &Network) -> Stepper {
    let machine = network.build().unwrap();
    let engine = EngineKind::Lanes.start(machine.design()).unwrap();
    Stepper::new(
        &machine,
        &Experiment::new(1e6, 1, Traffic::Generated),
        engine,
    )
    .unwrap()
}
