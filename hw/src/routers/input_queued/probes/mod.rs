//! Reads routers' wires, registers and RAMs, for those who follow messages and look for deadlock.

mod channels;
mod sidebands;

pub use channels::Channels;
pub use sidebands::Sidebands;
