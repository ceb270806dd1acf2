//! The parallelism profile, in room that does not grow with the run.

const MOST_STRETCHES: usize = 2048;

/// Means over a stretch of steps.
#[derive(Clone, Copy)]
pub struct Steps {
    /// Counting from 0.
    pub first: u64,
    pub fired: f64,
    /// Tokens that wait for their partners.
    pub waiting: f64,
    pub frames: f64,
}

#[derive(Default)]
pub struct Profile {
    pub steps: u64,
    pub most_fired: u64,
    /// Each is over 2 to the power `doublings` steps, but the last may be over fewer.
    sums: Vec<[u64; 3]>,
    doublings: u32,
}

fn sum(a: [u64; 3], b: [u64; 3]) -> [u64; 3] {
    [0, 1, 2].map(|it| a[it] + b[it])
}

impl Profile {
    /// A step's firings, waiting tokens and frames.
    pub fn add(&mut self, counts: [u64; 3]) {
        if (self.steps >> self.doublings) as usize == MOST_STRETCHES {
            self.sums = self.sums.chunks(2).map(|it| sum(it[0], it[1])).collect();
            self.doublings += 1;
        }
        match self.sums.get_mut((self.steps >> self.doublings) as usize) {
            Some(last) => *last = sum(*last, counts),
            None => self.sums.push(counts),
        }
        self.steps += 1;
        self.most_fired = self.most_fired.max(counts[0]);
    }

    pub fn stretches(&self) -> Vec<Steps> {
        let stretch = |(index, sums): (u64, &[u64; 3])| {
            let first = index << self.doublings;
            let [fired, waiting, frames] =
                sums.map(|it| it as f64 / (self.steps - first).min(1 << self.doublings) as f64);
            Steps {
                first,
                fired,
                waiting,
                frames,
            }
        };
        (0..).zip(&self.sums).map(stretch).collect()
    }
}
