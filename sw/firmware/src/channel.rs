//! The driver of one message class.

use crate::devices::Dma;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::Cell;
use ocube_runtime::{Class, MAX_PACKET_WORDS, Node, Settings};

const RING_WORDS: usize = 256;

/// Only circuits bring a frame in several parts, one for each link and one from the node itself.
const MOST_OPEN_FRAMES: usize = 17;

/// The hardware writes between the head and the tail, and the driver reads only the rest.
#[repr(align(1024))]
struct Ring([Cell<u32>; RING_WORDS]);

struct Frame {
    node: Node,
    len: usize,
    words: [u32; MAX_PACKET_WORDS],
}

impl Frame {
    fn new(node: Node) -> Self {
        let words = [0; MAX_PACKET_WORDS];
        Self {
            node,
            len: 0,
            words,
        }
    }
}

pub struct Channel {
    class: Class,
    ring: Box<Ring>,
    tail: u8,
    open: Vec<Frame>,
    /// Its length is 0 once the hardware has been told of it.
    outgoing: Frame,
}

impl Channel {
    pub fn new(class: Class, settings: &Settings) -> Self {
        // Only packets make frames shorter. No source has two open.
        let open_frames = match settings.limits.packet_words {
            MAX_PACKET_WORDS => MOST_OPEN_FRAMES.min(settings.nodes),
            _ => 0,
        };
        let ring = Box::new(Ring([const { Cell::new(0) }; RING_WORDS]));
        Dma::Ring.of(class).point_at(&raw const *ring);
        Self {
            class,
            ring,
            tail: 0,
            open: Vec::with_capacity(open_frames),
            outgoing: Frame::new(0),
        }
    }

    pub fn receive(&mut self, words: &mut [u32]) -> Option<(Node, usize)> {
        while Dma::Head.of(self.class).read() as u8 != self.tail {
            let summary = self.ring.0[usize::from(self.tail)].get();
            let (source, count, ends) =
                (summary as Node, (summary >> 16) as u8, summary >> 31 == 1);
            let place = self.open.iter().position(|frame| frame.node == source);
            if ends && place.is_none() {
                self.take_part(&mut words[..count.into()]);
                return Some((source, count.into()));
            }
            let mut frame =
                place.map_or_else(|| Frame::new(source), |at| self.open.swap_remove(at));
            self.take_part(&mut frame.words[frame.len..][..count.into()]);
            frame.len += usize::from(count);
            if ends {
                words[..frame.len].copy_from_slice(&frame.words[..frame.len]);
                return Some((source, frame.len));
            }
            self.open.push(frame);
        }
        None
    }

    /// The last frame must have left.
    pub fn prepare(&mut self, destination: Node, words: &[u32]) {
        (self.outgoing.node, self.outgoing.len) = (destination, words.len());
        self.outgoing.words[..words.len()].copy_from_slice(words);
    }

    pub fn send_prepared(&mut self) {
        if self.outgoing.len > 0 {
            Dma::Address
                .of(self.class)
                .point_at(&raw const self.outgoing.words);
            Dma::Destination
                .of(self.class)
                .write(self.outgoing.node.into());
            Dma::Count
                .of(self.class)
                .write(core::mem::take(&mut self.outgoing.len) as u32);
        }
    }

    fn take_part(&mut self, words: &mut [u32]) {
        self.tail = self.tail.wrapping_add(2);
        for word in words {
            *word = self.ring.0[usize::from(self.tail)].get();
            self.tail = self.tail.wrapping_add(1);
        }
        Dma::Tail.of(self.class).write(self.tail.into());
    }
}
