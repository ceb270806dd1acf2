//! Threads that share out the blocks of each clock edge.
//!
//! An edge may last 20 microseconds, less than waking a thread does, so these spin between edges,
//! which a general pool will not. Each takes blocks in an order of its own, and so mostly finds them
//! in its own cache. The caller takes whatever is left, so it never waits for a thread to start.

#![allow(unsafe_code, reason = "the threads outlive what each round lends them")]

use super::pacing::Pacing;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64};
use std::thread::{self, JoinHandle};
use std::time::Instant;

/// A wait spins, and then yields. Between rounds a thread finally parks.
const SPINS: u32 = 1 << 10;
const YIELDS: u32 = 1 << 12;

const LAST_ROUND: u64 = u64::MAX;

type Task<'a> = &'a (dyn Fn(usize) + Sync);

#[repr(align(64))]
#[derive(Default)]
struct Alone<T>(T);

#[derive(Default)]
struct Board {
    round: Alone<AtomicU64>,
    /// A [`Task`], which is valid until every item of the round has finished.
    task: AtomicPtr<()>,
    /// For each item, the last round in which a thread took it.
    taken: Vec<AtomicU64>,
    /// Items, in all rounds.
    finished: Alone<AtomicU64>,
    has_panicked: AtomicBool,
}

pub(super) struct WorkerPool {
    board: Arc<Board>,
    helpers: Vec<JoinHandle<()>>,
    is_backward: bool,
    pacing: Pacing,
}

impl WorkerPool {
    /// The caller is one of the `threads`. It does without any that the system refuses.
    pub fn new(threads: usize, items: usize) -> Self {
        let board = Arc::new(Board {
            taken: (0..items).map(|_| AtomicU64::new(0)).collect(),
            ..Board::default()
        });
        let start = |own: usize| {
            let board = board.clone();
            let helper = thread::Builder::new().spawn(move || board.serve(own, threads));
            helper.ok()
        };
        Self {
            helpers: (1..threads).filter_map(start).collect(),
            board,
            is_backward: false,
            pacing: Pacing::default(),
        }
    }

    /// Calls `work` once for each item. This thread first runs `meanwhile`.
    pub fn share<T: Send>(
        &mut self,
        items: &mut [T],
        work: impl Fn(usize, &mut T) + Sync,
        meanwhile: &mut dyn FnMut(),
    ) {
        if self.helpers.is_empty() {
            return self.alone(items, work, meanwhile);
        }
        let start = Instant::now();
        match self.pacing.is_together() {
            true => self.together(items, work, meanwhile),
            false => self.alone(items, work, meanwhile),
        }
        self.pacing.count_edge(start.elapsed());
    }

    fn alone<T>(
        &mut self,
        items: &mut [T],
        work: impl Fn(usize, &mut T),
        meanwhile: &mut dyn FnMut(),
    ) {
        meanwhile();
        // The items that were done last are the likeliest to be still in the cache.
        self.is_backward = !self.is_backward;
        let (items, work) = (items.iter_mut().enumerate(), |(index, item)| {
            work(index, item)
        });
        match self.is_backward {
            true => items.rev().for_each(work),
            false => items.for_each(work),
        }
    }

    fn together<T: Send>(
        &self,
        items: &mut [T],
        work: impl Fn(usize, &mut T) + Sync,
        meanwhile: &mut dyn FnMut(),
    ) {
        assert_eq!(items.len(), self.board.taken.len());
        let first = AtomicPtr::new(items.as_mut_ptr());
        // SAFETY: each index is an item's, and in a round only one thread takes it.
        let task: Task = &|index| work(index, unsafe { &mut *first.load(Relaxed).add(index) });
        let (board, number) = (&*self.board, self.board.round.0.load(Relaxed) + 1);
        (board.task).store((&raw const task).cast_mut().cast(), Relaxed);
        board.round.0.store(number, Release);
        let round = Round { board, number };
        (self.helpers.iter()).for_each(|helper| helper.thread().unpark());
        meanwhile();
        drop(round);
        assert!(!board.has_panicked.load(Relaxed), "a thread has panicked");
    }
}

impl Drop for WorkerPool {
    fn drop(&mut self) {
        self.board.round.0.store(LAST_ROUND, Release);
        for helper in self.helpers.drain(..) {
            helper.thread().unpark();
            helper.join().expect("it catches its panics");
        }
    }
}

/// Dropping it finishes the round, so that not even a panic ends what was lent too soon.
struct Round<'a> {
    board: &'a Board,
    number: u64,
}

impl Drop for Round<'_> {
    fn drop(&mut self) {
        let items = self.board.taken.len();
        self.board.take(self.number, 0..items);
        let mut waited = 0;
        while self.board.finished.0.load(Acquire) != self.number * items as u64 {
            pause(&mut waited);
        }
    }
}

fn pause(waited: &mut u32) {
    *waited = waited.saturating_add(1);
    match *waited < SPINS {
        true => std::hint::spin_loop(),
        false => thread::yield_now(),
    }
}

impl Board {
    fn serve(&self, own: usize, threads: usize) {
        let (items, mut seen, mut waited) = (self.taken.len(), 0, 0);
        // Neighbouring threads work towards each other, so that only where they meet varies.
        let start = own.next_multiple_of(2) * items / threads;
        let order = (0..items).map(|step| match own % 2 {
            0 => (start + step) % items,
            _ => (start + items - 1 - step) % items,
        });
        loop {
            match self.round.0.load(Acquire) {
                LAST_ROUND => return,
                round if round != seen => {
                    (seen, waited) = (round, 0);
                    self.take(round, order.clone());
                }
                _ if waited > SPINS + YIELDS => thread::park(),
                _ => pause(&mut waited),
            }
        }
    }

    fn take(&self, round: u64, order: impl Iterator<Item = usize>) {
        let mut finished = 0;
        for index in order {
            let taken = &self.taken[index];
            if taken.load(Relaxed) < round && taken.fetch_max(round, Relaxed) < round {
                // SAFETY: the round cannot end before this item is counted, so its task is valid.
                let task = unsafe { *self.task.load(Relaxed).cast::<Task>() };
                if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| task(index))).is_err() {
                    self.has_panicked.store(true, Relaxed);
                }
                finished += 1;
            }
        }
        self.finished.0.fetch_add(finished, Release);
    }
}
