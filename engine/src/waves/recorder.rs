//! Writes the changes within a window of cycles, and a clock to read them against.

use super::formats::Dump;
use super::sampler::{Change, Sampler};
use super::timescale::Timescale;
use super::{Format, Selection, gtkwave};
use crate::Engine;
use std::fs::File;
use std::io;
use std::ops::Range;

/// The clock is drawn for this many cycles after a change, and is `x` from then until the next.
/// Otherwise its edges alone would fill the disk while a machine idles.
const CLOCKED_CYCLES: u64 = 1_024;

pub struct Recorder {
    selection: Selection,
    sampler: Sampler,
    changes: Vec<Change>,
    /// Room to spell a value in.
    bits: Vec<u8>,
    dumps: Vec<Box<dyn Dump>>,
    scale: Timescale,
    window: Range<u64>,
    /// The first cycle that has not been seen.
    next: u64,
    last_change: u64,
}

impl Recorder {
    /// Writes the header of each file. Panics unless the clock is from 1 Hz to 1 THz.
    pub fn new(
        selection: Selection,
        clock_hz: f64,
        window: Range<u64>,
        files: Vec<(Format, File)>,
    ) -> io::Result<Self> {
        let scale = Timescale::new(clock_hz);
        let start = |(format, file): (Format, File)| format.start(file, &selection, scale);
        Ok(Self {
            dumps: files.into_iter().map(start).collect::<io::Result<_>>()?,
            sampler: Sampler::new(&selection),
            selection,
            changes: Vec::new(),
            bits: Vec::new(),
            scale,
            last_change: window.start,
            window,
            next: 0,
        })
    }

    /// Takes the engine's state as that of `cycle`, and of the cycles skipped since the last call.
    pub fn record(&mut self, cycle: u64, engine: &dyn Engine) -> io::Result<()> {
        let span = self.next.max(self.window.start)..self.window.end.min(cycle + 1);
        self.next = cycle + 1;
        if span.is_empty() {
            return Ok(());
        }
        self.sampler.sample(engine, &mut self.changes);
        if !self.changes.is_empty() {
            self.last_change = span.start;
        }
        let quiet = self.last_change + CLOCKED_CYCLES;
        for cycle in span.start..span.end.min(quiet) {
            self.write(self.scale.rise(cycle), b'1')?;
            self.write(self.scale.fall(cycle), b'0')?;
        }
        if span.contains(&quiet) {
            self.write(self.scale.rise(quiet), b'x')?;
        }
        Ok(())
    }

    /// The first cycle from which it must see each, or `u64::MAX` once its window is over.
    pub fn wanted_cycle(&self) -> u64 {
        if self.next < self.window.end {
            self.window.start
        } else {
            u64::MAX
        }
    }

    /// The cycles in the files so far. Empty if the run has not reached the window.
    pub fn recorded(&self) -> Range<u64> {
        self.window.start.min(self.next)..self.window.end.min(self.next)
    }

    /// The text of a GTKWave save file for the wave file called `dump`, to be kept beside it.
    pub fn view(&self, dump: &str) -> String {
        gtkwave::view(&self.selection, dump, self.recorded(), self.scale)
    }

    pub fn finish(mut self) -> io::Result<()> {
        let recorded = self.recorded();
        let mut end = recorded.end;
        if recorded.is_empty() {
            // Viewers refuse a file in which no time passes.
            self.write(self.scale.rise(end), b'x')?;
            end += 1;
        }
        self.dumps.into_iter().try_for_each(|mut dump| {
            dump.advance(self.scale.rise(end))?;
            dump.finish()
        })
    }

    /// Sets the clock at `time`, along with the changes that are waiting.
    fn write(&mut self, time: u64, clock: u8) -> io::Result<()> {
        for dump in &mut self.dumps {
            dump.advance(time)?;
            dump.change(0, &[clock])?;
        }
        for change in self.changes.drain(..) {
            self.selection.probes[change.probe].spell(change.value, &change.upper, &mut self.bits);
            for dump in &mut self.dumps {
                dump.change(change.variable + 1, &self.bits)?;
            }
        }
        Ok(())
    }
}
