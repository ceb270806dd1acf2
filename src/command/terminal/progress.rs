//! Shows that long work is going on. It draws only on a terminal, and clears its line when dropped.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::Duration;

const STEPS: u64 = 1_000;

pub struct Progress(ProgressBar);

impl Progress {
    pub fn bar() -> Self {
        Self::new("[{bar:40}] {percent:>3}%, {eta} left")
    }

    fn spinner(activity: &str) -> Self {
        Self::new(&format!("{{spinner}} {activity}, {{elapsed}}"))
    }

    pub fn set(&self, fraction: f64) {
        self.0.set_position((fraction * STEPS as f64) as u64);
    }

    /// Takes the line away while something else is written.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        self.0.suspend(write)
    }

    fn new(template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::new(STEPS)
            .with_style(style.progress_chars("=> "))
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(bar)
    }
}

pub fn spinning<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    let _spinner = Progress::spinner(activity);
    work()
}
