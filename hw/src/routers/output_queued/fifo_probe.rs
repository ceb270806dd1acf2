//! Reads what a packet FIFO holds from its registers and RAM.

use super::layout::Layout;
use crate::error::probe;
use crate::packet::ADDRESS_BITS;
use crate::{Buffer, Error, Role, State};
use ocube_netlist::ir::mask;
use ocube_netlist::{Design, KindId, RamId, SignalId};
use std::sync::Arc;

/// One packet FIFO of every router of a kind.
pub(super) struct FifoProbe {
    pub buffer: Buffer,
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

#[derive(Clone, Copy)]
pub(super) struct FifoState {
    pub packets: u32,
    /// Words that the reader can see and has not taken.
    pub words: u32,
    /// Words of the oldest packet that it has taken.
    pub taken: u32,
    pub head: Option<(u32, u32)>,
}

impl FifoProbe {
    /// `None` if no packet could use it, so that it was not built.
    pub fn find(
        design: &Design,
        (kind, layout): (KindId, &Arc<Layout>),
        class: u32,
        role: Role,
    ) -> Result<Option<Self>, Error> {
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
        let ram = |path| design.ram(kind, &format!("{block}.fifo.{path}"));
        let Some(words) = ram("words").or(ram("narrow.halves")) else {
            return Ok(None);
        };
        let register = |name| probe(design, kind, &format!("{block}.fifo.{name}"));
        let (tail, fetched) = (register("tail")?, register("fetched")?);
        let (head_valid, position) = (register("loaded")?, register("position")?);
        let address_mask = mask(design.width(tail));
        let counter = |name| match role {
            Role::Output(_) => probe(design, kind, &format!("{block}.{name}")).map(Some),
            _ => Ok(None),
        };
        Ok(Some(Self {
            is_narrow: ram("words").is_none(),
            buffer: Buffer {
                kind,
                class,
                role,
                occupancy: counter("occupancy")?,
                credits: counter("credits")?,
                registers: vec![tail, fetched, head_valid, position],
                most_packets: (address_mask + 1).div_ceil(layout.sizes.packet_words()) + 1,
                block,
            },
            writer,
            tail,
            fetched,
            head_valid,
            position,
            ram: words,
            address_mask,
            layout: layout.clone(),
        }))
    }

    pub fn state(&self, state: &dyn State, instance: u32) -> FifoState {
        let read = |signal| state.read(signal, instance);
        let read_ram = |address| state.read_ram(self.ram, instance, address);
        let (loaded, taken) = (read(self.head_valid), read(self.position));
        let words = loaded + (read(self.tail).wrapping_sub(read(self.fetched)) & self.address_mask);
        let first = read(self.fetched).wrapping_sub(loaded + taken);
        // In a short FIFO, the end of a packet overwrites its start.
        let has_header = (1..=self.address_mask + 1).contains(&(taken + words));
        let address = first & self.address_mask;
        let route = has_header.then(|| match self.is_narrow {
            true => read_ram(2 * address + 1) << 16 | read_ram(2 * address),
            false => read_ram(address),
        });
        let ends = |route: u32| {
            let destination = self.layout.fabric.node_at(route & mask(ADDRESS_BITS));
            (route >> ADDRESS_BITS, destination)
        };
        FifoState {
            packets: (taken + words).div_ceil(self.layout.sizes.packet_words()),
            words,
            taken,
            head: route.map(ends),
        }
    }

    /// Whether an output FIFO or input buffer has no place left, and none about to come free.
    pub fn is_full(&self, state: &dyn State, instance: u32) -> bool {
        let sizes = &self.layout.sizes;
        let ((depth, far_depth), unit) = (sizes.depths(), sizes.credit_words());
        match self.buffer.occupancy {
            Some(occupancy) => state.read(occupancy, instance) == depth,
            None => self.state(state, instance).words == far_depth * unit,
        }
    }

    /// The input that has been given this output, until its packet has passed.
    pub fn writer(&self, state: &dyn State, instance: u32) -> Option<Role> {
        let read = |signal| state.read(signal, instance);
        let mut words = self
            .writer
            .iter()
            .map(|word| word.map_or(0, read))
            .enumerate();
        let (index, word) = words.find(|&(_, word)| word != 0)?;
        Some(
            self.layout
                .channel(32 * index + word.trailing_zeros() as usize)
                .map_or(Role::Source, Role::Input),
        )
    }
}
