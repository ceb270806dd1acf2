//! How much the generators send.

/// Traffic that is made and checked in hardware.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generator {
    /// From each node, in each class.
    pub messages: u32,
    /// In the longest message. Lengths run from 1 to this, over and over.
    pub words: u32,
}

impl Generator {
    pub fn new(messages: u32, words: u32) -> Self {
        Self { messages, words }
    }

    pub(crate) fn words_sent(&self) -> u32 {
        let up_to = |length: u32| length * (length + 1) / 2;
        self.messages / self.words * up_to(self.words) + up_to(self.messages % self.words)
    }
}
