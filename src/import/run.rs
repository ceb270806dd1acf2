//! The length of the run, and what is measured in it.

use super::Assignments;
use super::parameters::Parameters;
use ocube_config::Result;

pub fn translate(booksim: &mut Parameters, machine: &mut Assignments) -> Result<()> {
    booksim.expect("sim_type", &["latency", "throughput"], "the load is steady");
    booksim.expect(
        "include_queuing",
        &["1"],
        "delay includes the wait at the source",
    );
    let period = u64::from(booksim.whole("sample_period", 1..=u32::MAX)?);
    let warmup = booksim.whole("warmup_periods", 0..=u32::MAX)?;
    if warmup == 0 {
        booksim.differs(
            "warmup_periods",
            "there is no warm-up, where BookSim finds its own",
        );
    }
    let samples = booksim.whole("max_samples", 1..=u32::MAX)?;
    let cycles = |periods: u32| u64::from(periods) * period;
    machine.set_cycles("run.warmup", cycles(warmup));
    machine.set_cycles("run.measure", cycles(samples.saturating_sub(warmup).max(1)));
    match booksim.word("seed").parse::<u64>() {
        Ok(seed) => machine.set("run.seed", seed),
        Err(_) => booksim.differs("seed", "the seed is fixed"),
    }
    Ok(())
}
