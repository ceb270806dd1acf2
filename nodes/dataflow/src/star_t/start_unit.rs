//! The start unit: it stores replies in frames, and queues each frame that has had all of its own.
//!
//! A frame is 16 aligned words of memory: count, link, thread and slots. The ready queue and the free
//! list both run through the links, so neither can overflow. It sends nothing, so it always gets on.

use ocube_hw::cells::{MemoryPort, constant, counter};
use ocube_netlist::prelude::*;

pub const FRAME_BYTES: u32 = 64;
pub const LINK_OFFSET: u32 = 4;
pub const THREAD_OFFSET: u32 = 8;
/// The count of a frame that has had all its replies, until the core takes it.
pub const QUEUED: u32 = 1 << 31;

/// The frames that forks take, at the end of memory.
#[derive(Clone, Copy)]
pub struct Pool {
    pub frames: u32,
    pub end: u32,
}

impl Pool {
    pub fn start(self) -> u32 {
        self.end - self.frames * FRAME_BYTES
    }
}

/// Each but `Enqueue` waits for one access to memory.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
pub enum Step {
    Idle,
    ReadCount,
    StoreValue,
    StoreCount,
    ReadFree,
    StoreThread,
    StoreArgument,
    StoreContinuation,
    Enqueue,
    StoreLink,
    ReadNext,
    /// The rest are for ever: a frame had a reply that it did not count on.
    Surplus,
    Exhausted,
}

#[derive(LogicBlock, Documented)]
pub struct StartUnit {
    pub clock: Signal<In, ClockReset>,
    /// The frames.
    pub memory: MemoryPort,
    /// A reply is here. It stays as it is until `reply_done`.
    pub reply: Signal<In, Bit>,
    /// The address of its slot.
    pub slot: Signal<In, Bits<32>>,
    /// What it brings.
    pub value: Signal<In, Bits<32>>,
    /// The reply has been stored.
    pub reply_done: Signal<Out, Bit>,
    /// A fork is here. It stays as it is until `fork_done`.
    pub fork: Signal<In, Bit>,
    /// The address of its thread, in words.
    pub thread: Signal<In, Bits<32>>,
    /// For its frame's first slot.
    pub argument: Signal<In, Bits<32>>,
    /// For its frame's second slot.
    pub continuation: Signal<In, Bits<32>>,
    /// The fork has filled a frame.
    pub fork_done: Signal<Out, Bit>,
    /// The core gives `own_frame` back to the pool. It stays high until `is_idle`.
    pub release: Signal<In, Bit>,
    /// The core queues `own_frame`, likewise.
    pub post: Signal<In, Bit>,
    /// The address of a frame.
    pub own_frame: Signal<In, Bits<32>>,
    /// It takes either of those at this edge.
    pub is_idle: Signal<Out, Bit>,
    /// The address of the oldest ready frame, or 0.
    pub ready_frame: Signal<Out, Bits<32>>,
    /// The core has taken that frame.
    pub taken: Signal<In, Bit>,
    /// The number of ready frames.
    pub ready_count: Signal<Out, Bits<32>>,
    /// It has met a fault, and does no more.
    pub has_failed: Signal<Out, Bit>,
    step: Register<Step>,
    is_reading: Register<Bit>,
    is_writing: Register<Bit>,
    /// In words.
    address: Register<Bits<32>>,
    word: Register<Bits<32>>,
    count: Register<Bits<32>>,
    /// These five are addresses of frames, in bytes.
    frame: Register<Bits<32>>,
    offered: Register<Bits<32>>,
    head: Register<Bits<32>>,
    tail: Register<Bits<32>>,
    first_free: Register<Bits<32>>,
    /// The frames in the queue behind the one on offer.
    queued: Register<Bits<32>>,
    /// The frames of the pool that have ever been used.
    fresh: Register<Bits<32>>,

    frame_word: Signal<Local, Bits<32>>,
    #[radix(16)]
    frame_mask: Constant<Bits<32>>,
    #[radix(16)]
    pool_start: Constant<Bits<32>>,
    #[radix(10)]
    pool_frames: Constant<Bits<32>>,
    origin: Origin,
}

impl StartUnit {
    pub fn new(pool: Pool) -> Self {
        let pointer = || counter(pool.end - 1);
        construct! {
            address: counter(pool.end / 4 - 1),
            frame: pointer(),
            offered: pointer(),
            head: pointer(),
            tail: pointer(),
            first_free: pointer(),
            queued: counter(pool.end / FRAME_BYTES - 1),
            fresh: counter(pool.frames),

            frame_mask: constant(pool.end - FRAME_BYTES),
            pool_start: constant(pool.start()),
            pool_frames: constant(pool.frames),
            origin: Origin::documented::<Self>(
                "Stores replies in frames, gives forks their frames, and queues the frames that are ready.",
            ),
            ..clock, memory, reply, slot, value, reply_done, fork, thread, argument, continuation, fork_done,
            release, post, own_frame, is_idle, ready_frame, taken, ready_count, has_failed, step, is_reading,
            is_writing, word, count, frame_word,
        }
    }
}

impl Logic for StartUnit {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self, clock, step, is_reading, is_writing, address, word, count, frame, offered, head,
            tail, first_free, queued, fresh
        );
        self.memory.read.next = self.is_reading.q.val();
        self.memory.write.next = self.is_writing.q.val();
        self.memory.address.next = self.address.q.val();
        self.memory.write_data.next = self.word.q.val();
        self.ready_frame.next = self.offered.q.val();
        self.ready_count.next =
            self.queued.q.val() + bits::<32>(0).replace_bit(0, self.offered.q.val().any());
        if self.taken.val() {
            self.offered.d.next = 0.into();
        }
        self.frame_word.next = self.frame.q.val() >> 2;
        self.is_idle.next = self.step.q.val() == Step::Idle;
        self.reply_done.next = false;
        self.fork_done.next = false;
        self.has_failed.next = false;

        match self.step.q.val() {
            Step::Idle => {
                if self.release.val() {
                    self.address.d.next = ((self.own_frame.val() & self.frame_mask.val()) >> 2) | 1;
                    self.word.d.next = self.first_free.q.val();
                    self.first_free.d.next = self.own_frame.val() & self.frame_mask.val();

                    self.step.d.next = Step::StoreLink;
                } else if self.post.val() {
                    self.frame.d.next = self.own_frame.val() & self.frame_mask.val();
                    self.step.d.next = Step::Enqueue;
                } else if self.queued.q.val().any() && !self.offered.q.val().any() {
                    // The core may reuse the link as soon as it has the frame, so that is read first.
                    self.address.d.next = (self.head.q.val() >> 2) | 1;
                    self.step.d.next = Step::ReadNext;
                } else if self.reply.val() {
                    self.frame.d.next = self.slot.val() & self.frame_mask.val();
                    self.address.d.next = self.frame.d.val() >> 2;
                    self.step.d.next = Step::ReadCount;
                } else if self.fork.val() {
                    self.word.d.next = self.thread.val() << 2;

                    if self.first_free.q.val().any() {
                        self.frame.d.next = self.first_free.q.val();
                        self.address.d.next = (self.frame.d.val() >> 2) | 1;
                        self.step.d.next = Step::ReadFree;
                    } else if self.fresh.q.val() == self.pool_frames.val() {
                        self.step.d.next = Step::Exhausted;
                    } else {
                        self.fresh.d.next = self.fresh.q.val() + 1;
                        self.frame.d.next = self.pool_start.val() + (self.fresh.q.val() << 6);
                        self.address.d.next = (self.frame.d.val() >> 2) | 2;
                        self.step.d.next = Step::StoreThread;
                    }
                }
            }
            Step::ReadCount => {
                if self.memory.done.val() {
                    self.count.d.next = self.memory.read_data.val() - 1;
                    self.address.d.next = self.slot.val() >> 2;
                    self.word.d.next = self.value.val();
                    self.step.d.next = Step::Surplus;
                    if self.memory.read_data.val().get_bits::<31>(0).any() {
                        self.reply_done.next = true;
                        self.step.d.next = Step::StoreValue;
                    }
                }
            }
            Step::StoreValue => {
                if self.memory.done.val() {
                    self.address.d.next = self.frame_word.val();
                    self.word.d.next = self
                        .count
                        .q
                        .val()
                        .replace_bit(31, !self.count.q.val().any());
                    self.step.d.next = Step::StoreCount;
                }
            }
            Step::StoreCount => {
                if self.memory.done.val() {
                    self.step.d.next = Step::Enqueue;
                    if self.count.q.val().any() {
                        self.step.d.next = Step::Idle;
                    }
                }
            }
            Step::ReadFree => {
                if self.memory.done.val() {
                    self.first_free.d.next = self.memory.read_data.val() & self.frame_mask.val();
                    self.address.d.next = self.frame_word.val() | 2;
                    self.step.d.next = Step::StoreThread;
                }
            }
            Step::StoreThread => {
                if self.memory.done.val() {
                    self.address.d.next = self.frame_word.val() | 3;
                    self.word.d.next = self.argument.val();
                    self.step.d.next = Step::StoreArgument;
                }
            }
            Step::StoreArgument => {
                if self.memory.done.val() {
                    self.address.d.next = self.frame_word.val() | 4;
                    self.word.d.next = self.continuation.val();
                    self.fork_done.next = true;
                    self.step.d.next = Step::StoreContinuation;
                }
            }
            Step::StoreContinuation => {
                if self.memory.done.val() {
                    self.step.d.next = Step::Enqueue;
                }
            }
            Step::Enqueue => {
                self.step.d.next = Step::Idle;
                if !self.ready_count.val().any() {
                    self.offered.d.next = self.frame.q.val();
                } else {
                    self.queued.d.next = self.queued.q.val() + 1;
                    self.tail.d.next = self.frame.q.val();
                    if self.queued.q.val().any() {
                        self.address.d.next = (self.tail.q.val() >> 2) | 1;
                        self.word.d.next = self.frame.q.val();
                        self.step.d.next = Step::StoreLink;
                    } else {
                        self.head.d.next = self.frame.q.val();
                    }
                }
            }
            Step::StoreLink => {
                if self.memory.done.val() {
                    self.step.d.next = Step::Idle;
                }
            }
            Step::ReadNext => {
                if self.memory.done.val() {
                    self.offered.d.next = self.head.q.val();
                    self.head.d.next = self.memory.read_data.val() & self.frame_mask.val();
                    self.queued.d.next = self.queued.q.val() - 1;
                    self.step.d.next = Step::Idle;
                }
            }
            _ => {
                self.has_failed.next = true;
            }
        }
        self.is_reading.d.next = self.step.d.val() == Step::ReadCount
            || self.step.d.val() == Step::ReadFree
            || self.step.d.val() == Step::ReadNext;
        self.is_writing.d.next = self.step.d.val() == Step::StoreValue
            || self.step.d.val() == Step::StoreCount
            || self.step.d.val() == Step::StoreThread
            || self.step.d.val() == Step::StoreArgument
            || self.step.d.val() == Step::StoreContinuation
            || self.step.d.val() == Step::StoreLink;
    }
}
