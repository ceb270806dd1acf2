//! Runs several experiments in one engine, which a small machine alone would leave mostly empty.

use super::clock_loop::{Run, run};
use crate::{Error, Experiment, Observer, Report};
use ocube_engine::{Copies, Engine};
use ocube_hw::Machine;
use ocube_netlist::Design;

const EDGES_PER_PROGRESS: u64 = 256;

struct Progress<F>(F);

impl<F: FnMut(f64)> Observer for Progress<F> {
    fn progress(&mut self, fraction: f64) {
        self.0(fraction);
    }
}

/// Gives the reports that [`crate::run`] would give one by one. The machines may differ only in
/// their constants and the contents of their memories. `start` makes the engine, and `progress`
/// hears how far the slowest run has got, from 0 to 1.
pub fn run_side_by_side(
    runs: &[(&Machine, &Experiment)],
    start: impl FnOnce(&Design) -> Result<Box<dyn Engine>, ocube_engine::Error>,
    mut progress: impl FnMut(f64),
) -> Result<Vec<Report>, Error> {
    match *runs {
        [] => return Ok(Vec::new()),
        [(machine, experiment)] => {
            let mut engine = start(machine.design())?;
            let report = run(machine, experiment, &mut *engine, &mut Progress(progress))?;
            return Ok(vec![report]);
        }
        _ => {}
    }
    let designs: Vec<_> = runs.iter().map(|(machine, _)| machine.design()).collect();
    let whole = Design::side_by_side(&designs).ok_or_else(|| Error::Misfit {
        needs: "machines of one shape to run side by side".into(),
    })?;
    let mut copies = Copies::new(&designs, &whole, start(&whole)?);
    let workloads: Vec<_> = (runs.iter())
        .map(|(machine, it)| it.traffic.workload(&machine.network().node))
        .collect();
    let mut going = Vec::new();
    for (copy, (machine, experiment)) in runs.iter().enumerate() {
        let run = Run::start(
            machine,
            experiment,
            &*workloads[copy],
            &mut copies.view(copy),
        )?;
        going.push((copy, run));
    }
    // Each run counts its own cycles, since one may jump while its copy stands still.
    let mut reports: Vec<Option<Report>> = vec![None; runs.len()];
    for edge in 0u64.. {
        let mut place = 0;
        while let Some((copy, run)) = going.get_mut(place) {
            if run.begin_cycle(&mut copies.view(*copy), &mut ())? {
                place += 1;
            } else {
                let (copy, run) = going.swap_remove(place);
                let report = reports[copy].insert(run.report());
                copies.has_abandoned_one |= report.problem.is_some();
            }
        }
        if going.is_empty() {
            break;
        }
        if edge.is_multiple_of(EDGES_PER_PROGRESS) {
            let fractions = going.iter().map(|(_, run)| run.progress());
            progress(fractions.fold(1.0, f64::min));
        }
        let mut end_cycles = || going.iter_mut().for_each(|(_, run)| run.end_cycle(&mut ()));
        copies.view(0).clock_during(&mut end_cycles)?;
    }
    Ok(reports.into_iter().flatten().collect())
}
