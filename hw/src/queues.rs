//! Reads what a packet FIFO holds from its registers and RAM, so that watching costs no logic.

use crate::layout::Layout;
use crate::packet::ADDRESS_BITS;
use crate::{Channel, Machine};
use ocube_netlist::ir::mask;
use ocube_netlist::{KindId, RamId, SignalId};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The processor's outgoing queue.
    Source,
    Output(Channel),
    Input(Channel),
}

/// One packet FIFO of every router of a kind. Its methods take functions that read one router.
#[derive(Clone)]
pub struct Queue {
    /// The block that holds it, such as `queue_2`.
    pub block: String,
    pub kind: KindId,
    pub class: u32,
    pub role: Role,
    /// Registers that only an output FIFO has. They count packets, or words under wormhole
    /// switching.
    pub occupancy: Option<SignalId>,
    pub credits: Option<SignalId>,
    /// For an output, the words of the mask of the input that is writing to it.
    writer: Vec<Option<SignalId>>,
    tail: SignalId,
    fetched: SignalId,
    head_valid: SignalId,
    position: SignalId,
    ram: RamId,
    /// The RAM holds each word as two halves, the lower first.
    is_narrow: bool,
    address_mask: u32,
    layout: Arc<Layout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueueState {
    /// Packets of which the reader can see a part, or has taken only a part.
    pub packets: u32,
    /// Words that the reader can see and has not taken.
    pub words: u32,
    /// Words of the oldest packet that it has taken.
    pub taken: u32,
    /// The source and destination of the oldest, while its header is in the RAM.
    pub head: Option<(u32, u32)>,
}

impl Queue {
    /// `None` if no packet could use it, so that it was not built.
    pub(crate) fn find(machine: &Machine, kind: KindId, class: u32, role: Role) -> Option<Self> {
        let (design, layout) = (machine.design(), &machine.layouts[kind.0]);
        let port = |channel| layout.channels().index(channel);
        let index = |channel| class * layout.channels().count() + port(channel);
        let (block, writer) = match role {
            Role::Source => (format!("injector_{class}"), Vec::new()),
            Role::Input(channel) => (format!("buffer_{}", index(channel)), Vec::new()),
            Role::Output(channel) => {
                let winner = |word| {
                    design.signal(
                        kind,
                        &format!("switch_{class}.arbiter_{}.winner_{word}", port(channel)),
                    )
                };
                (
                    format!("queue_{}", index(channel)),
                    (0..layout.port_words()).map(winner).collect(),
                )
            }
        };
        let signal = |path| design.signal(kind, &format!("{block}.{path}"));
        let ram = |path| design.ram(kind, &format!("{block}.fifo.{path}"));
        Some(Self {
            ram: ram("words").or(ram("narrow.halves"))?,
            is_narrow: ram("words").is_none(),
            kind,
            class,
            role,
            occupancy: signal("occupancy"),
            credits: signal("credits"),
            writer,
            tail: signal("fifo.tail")?,
            fetched: signal("fifo.fetched")?,
            head_valid: signal("fifo.loaded")?,
            position: signal("fifo.position")?,
            address_mask: mask(design.width(signal("fifo.tail")?)),
            layout: layout.clone(),
            block,
        })
    }

    /// [`Self::state`] changes only when one of these does.
    pub fn registers(&self) -> [SignalId; 4] {
        [self.tail, self.fetched, self.head_valid, self.position]
    }

    /// No state has more packets than this.
    pub fn packets_bound(&self) -> u32 {
        (self.address_mask + 1).div_ceil(self.layout.network().frame_words()) + 1
    }

    pub fn state(
        &self,
        read: impl Fn(SignalId) -> u32,
        read_ram: impl Fn(RamId, u32) -> u32,
    ) -> QueueState {
        let (loaded, taken) = (read(self.head_valid), read(self.position));
        let words = loaded + (read(self.tail).wrapping_sub(read(self.fetched)) & self.address_mask);
        let first = read(self.fetched).wrapping_sub(loaded + taken);
        // In a short FIFO, the end of a packet overwrites its start.
        let has_header = (1..=self.address_mask + 1).contains(&(taken + words));
        let address = first & self.address_mask;
        let route = has_header.then(|| match self.is_narrow {
            true => read_ram(self.ram, 2 * address + 1) << 16 | read_ram(self.ram, 2 * address),
            false => read_ram(self.ram, address),
        });
        let plan = &self.layout.plan;
        QueueState {
            packets: (taken + words).div_ceil(plan.network().frame_words()),
            words,
            taken,
            head: route.map(|route| {
                (
                    route >> ADDRESS_BITS,
                    plan.node_at(route & mask(ADDRESS_BITS)),
                )
            }),
        }
    }

    /// Whether an output FIFO or input buffer has no place left, and none about to come free.
    pub fn is_full(&self, read: impl Fn(SignalId) -> u32, state: QueueState) -> bool {
        let network = self.layout.network();
        let ((depth, far_depth), unit) = (network.depths(), network.credit_words());
        match self.occupancy {
            Some(occupancy) => read(occupancy) == depth,
            None => state.words == far_depth * unit,
        }
    }

    /// The input that has been given this output, until its packet has passed.
    pub fn writer(&self, read: impl Fn(SignalId) -> u32) -> Option<Role> {
        let mut words = self
            .writer
            .iter()
            .map(|word| word.map_or(0, &read))
            .enumerate();
        let (index, word) = words.find(|&(_, word)| word != 0)?;
        Some(
            self.layout
                .channel(32 * index + word.trailing_zeros() as usize)
                .map_or(Role::Source, Role::Input),
        )
    }
}
