//! Says global addresses as the program would.

use super::start_unit::{FRAME_BYTES, THREAD_OFFSET};
use crate::memory::Request;
use ocube_sim::ProgramView;

pub struct Names<'a, 'b> {
    pub program: &'a ProgramView<'b>,
    pub memory_bytes: u32,
}

impl Names<'_, '_> {
    /// Its node, and its address there.
    pub fn split(&self, global: u32) -> (u32, u32) {
        (global / self.memory_bytes, global % self.memory_bytes)
    }

    /// A word of the frame that holds `global`.
    pub fn field(&self, global: u32, offset: u32) -> u32 {
        let (node, local) = self.split(global / FRAME_BYTES * FRAME_BYTES);
        self.program.word(node, local + offset)
    }

    pub fn variable(&self, local: u32) -> String {
        self.program
            .name(local)
            .map_or_else(|| format!("{local:#x}"), |it| format!("`{it}`"))
    }

    /// The frame that holds `global`, by its thread if it has one.
    pub fn frame(&self, global: u32) -> String {
        let ((node, local), thread) = (self.split(global), self.field(global, THREAD_OFFSET));
        match self.program.name(thread).filter(|_| thread != 0) {
            Some(thread) => format!("the thread `{thread}` on node {node}"),
            None => format!(
                "the frame {} on node {node}",
                self.variable(local / FRAME_BYTES * FRAME_BYTES)
            ),
        }
    }

    pub fn slot(&self, continuation: u32) -> String {
        format!(
            "slot {} of {}",
            (continuation % FRAME_BYTES - THREAD_OFFSET) / 4 - 1,
            self.frame(continuation)
        )
    }

    pub fn request(&self, request: Request) -> String {
        let reply = (request.continuation != 0)
            .then(|| format!(" for {}", self.slot(request.continuation)));
        let (operation, cell) = (request.operation.name(), self.variable(4 * request.cell));
        format!(
            "a `{operation}` of {cell} on node {}{}",
            request.node,
            reply.unwrap_or_default()
        )
    }
}
