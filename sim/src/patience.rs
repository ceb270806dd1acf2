//! How long a healthy network can seem to stand still.

use ocube_hw::Machine;

/// A healthy network that holds a packet shows it on a link or a port well within this many
/// cycles: the longest silence is a packet's 130 words crossing a switch a few times.
pub(crate) const STUCK_AFTER: u64 = 1024;

/// Within so many, a reliable link has either got a cell across, or gone down and been routed round.
const RECOVERY_CELLS: u64 = 512;

/// The cycles that no network exceeds while it holds a message and is getting anywhere.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    /// With no link or port active.
    pub silence: u64,
    /// Without delivering a word.
    pub fruitless: u64,
}

impl Patience {
    pub fn of(machine: &Machine) -> Self {
        let network = machine.network();
        let shares = network.classes * machine.plan().virtual_channels();
        let hops = u64::from(machine.graph().diameter()) + 8;
        // A flit and then its credit can each be out of sight, in a link.
        let in_links = 2 * u64::from(machine.plan().fabric().longest_link_delay());
        let cell = u64::from(machine.plan().fabric().protection().cell_cycles);
        let recovery = RECOVERY_CELLS * cell + u64::from(network.faults.manager_delay);
        Self {
            silence: STUCK_AFTER + in_links + recovery,
            fruitless: 4 * STUCK_AFTER
                + hops * recovery
                + 2 * hops * in_links
                + 8 * hops * hops * u64::from(network.frame_cycles() * shares),
        }
    }
}
