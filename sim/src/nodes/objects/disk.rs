//! A block device with a buffer: a job takes its latency, and then a time for each word.

use ocube_runtime::BLOCK_WORDS;
use rustc_hash::FxHashMap;

/// In cycles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DiskTiming {
    pub latency: u64,
    pub word: f64,
}

impl DiskTiming {
    pub(crate) fn of_job(self, words: usize) -> u64 {
        self.latency + (self.word * words as f64).ceil() as u64
    }
}

#[derive(Default)]
pub struct Disk {
    pub timing: DiskTiming,
    blocks: FxHashMap<u32, [u32; BLOCK_WORDS]>,
    /// When the job will be done, and what it has read.
    job: Option<(u64, Vec<u32>)>,
}

impl Disk {
    pub(crate) fn write(&mut self, now: u64, first: u32, words: &[u32]) {
        for (block, words) in (first..).zip(words.chunks(BLOCK_WORDS)) {
            self.blocks.entry(block).or_insert([0; BLOCK_WORDS])[..words.len()]
                .copy_from_slice(words);
        }
        self.begin(now + self.timing.of_job(words.len()), Vec::new());
    }

    pub(crate) fn read(&mut self, now: u64, first: u32, count: usize) {
        self.begin(now + self.timing.of_job(count), self.words(first, count));
    }

    /// What the blocks hold, without a job.
    pub(super) fn words(&self, first: u32, count: usize) -> Vec<u32> {
        let blocks = (first..).map(|block| self.blocks.get(&block).unwrap_or(&[0; BLOCK_WORDS]));
        blocks.flatten().copied().take(count).collect()
    }

    pub(crate) fn done_at(&self) -> Option<u64> {
        Some(self.job.as_ref()?.0)
    }

    /// What the job has read, once it is done.
    pub(crate) fn finish(&mut self, now: u64) -> Option<Vec<u32>> {
        Some(self.job.take_if(|(done_at, _)| *done_at <= now)?.1)
    }

    fn begin(&mut self, done_at: u64, words: Vec<u32>) {
        let last = self.job.replace((done_at, words));
        assert!(last.is_none(), "a disk does one job at a time");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_takes_the_latency_and_each_words_time() {
        let timing = DiskTiming {
            latency: 100,
            word: 2.5,
        };
        let (mut disk, words) = (
            Disk {
                timing,
                ..Disk::default()
            },
            Vec::from_iter(0..200),
        );
        disk.write(0, 7, &words);
        assert_eq!(
            [disk.finish(599), disk.finish(600)],
            [None, Some(Vec::new())]
        );
        disk.read(1000, 8, 4);
        assert_eq!(
            [disk.finish(1109), disk.finish(1110)],
            [None, Some(words[128..132].into())]
        );
    }
}
