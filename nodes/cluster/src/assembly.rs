//! The two kinds of block in a cluster, and the wires between them.

use crate::bus::{BROADCAST_WIRES, Broadcast, Bus, MASTER_WIRES, Master, Slot, Snoop};
use crate::cache::Caches;
use crate::shape::Shape;
use crate::view::CacheView;
use ocube_hw::multicore::{
    Blueprint, DataPort, DevicePins, DmaPort, DmaStreams, FetchPort, Hart, HartPins,
    MulticoreKinds, SharedDevices,
};
use ocube_hw::{Error, Socket};
use ocube_netlist::prelude::*;
use ocube_netlist::{Design, KindId};
use std::sync::Arc;

pub const CORE: &str = "core";
pub const HUB: &str = "hub";

#[derive(LogicBlock, Documented)]
struct CachedCore {
    pub clock: Signal<In, ClockReset>,
    /// The hart's console, events and state.
    pub pins: HartPins,
    /// From the hub.
    pub bus: Snoop,
    /// Toward the hub.
    pub master: Master,
    /// For a simulator: a count of the accesses to data, which wraps.
    pub accesses: Signal<Out, Bits<16>>,
    /// For a simulator: a count of the cycles in which it waits for the bus or has it, which wraps.
    pub stalls: Signal<Out, Bits<16>>,
    hart: Hart,
    caches: Caches,
    origin: Origin,
}

inputs!(CachedCore: clock, pins, bus, master);

impl CachedCore {
    fn new(blueprint: &Blueprint, shape: Shape) -> Self {
        construct! {
            hart: blueprint.hart(),
            caches: Caches::new(shape),
            origin: Origin::documented::<Self>("One core of a cluster, with its caches."),
            ..clock, pins, bus, master, accesses, stalls,
        }
    }
}

impl Logic for CachedCore {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, hart, caches);
        HartPins::link(&mut self.pins, &mut self.hart.pins);
        FetchPort::join(&mut self.hart.fetch, &mut self.caches.fetch);
        DataPort::join(&mut self.hart.data, &mut self.caches.port);
        Snoop::link(&mut self.bus, &mut self.caches.bus);
        Master::link(&mut self.master, &mut self.caches.master);
        self.accesses.next = self.caches.accesses.val();
        self.stalls.next = self.caches.stalls.val();
    }
}

#[derive(LogicBlock, Documented)]
struct Hub {
    pub clock: Signal<In, ClockReset>,
    /// The shared devices' events, and the signal tree.
    pub pins: DevicePins,
    /// The router's stream ports for one message class.
    pub class: Vec<DmaStreams>,
    /// To every core.
    pub bus: Broadcast,
    /// From one core.
    pub core: Vec<Slot>,
    /// For a simulator: the bit of the bus's master. The DMA engines' come first.
    pub grant: Signal<Out, Bits<32>>,
    /// For a simulator: the cycles of the transaction so far.
    pub length: Signal<Out, Bits<16>>,
    backplane: Bus,
    devices: SharedDevices,
    origin: Origin,
}

inputs!(Hub: clock, pins, class, core);

impl Hub {
    fn new(blueprint: &Blueprint, shape: Shape, classes: u32) -> Self {
        construct! {
            class: (0..classes).map(|_| DmaStreams::default()).collect(),
            core: (0..shape.cores).map(|_| Slot::default()).collect(),
            backplane: Bus::new(shape, classes, &blueprint.processor().image),
            devices: blueprint.devices(),
            origin: Origin::documented::<Self>("What a cluster's cores share: the bus, memory and DMA."),
            ..clock, pins, bus, grant, length,
        }
    }
}

impl Logic for Hub {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, backplane, devices);
        DevicePins::link(&mut self.pins, &mut self.devices.pins);
        Broadcast::link(&mut self.bus, &mut self.backplane.broadcast);
        for c in 0..self.core.len() {
            Slot::link(&mut self.core[c], &mut self.backplane.core[c]);
        }
        for c in 0..self.class.len() {
            DmaStreams::link(&mut self.class[c], &mut self.devices.class[c]);
            DmaPort::join(&mut self.devices.memory[c], &mut self.backplane.dma[c]);
        }
        self.devices.store.next = self.backplane.device_store.val();
        self.devices.address.next = self.backplane.device_address.val();
        self.devices.value.next = self.backplane.device_value.val();
        self.backplane.device_is_busy.next = self.devices.is_busy.val();
        self.grant.next = self.backplane.grant.val();
        self.length.next = self.backplane.length.val();
    }
}

pub fn build(
    socket: &mut Socket,
    blueprint: &Blueprint,
    shape: Shape,
) -> Result<MulticoreKinds, Error> {
    let fabric = socket.site().fabric;
    let (nodes, classes) = (fabric.nodes(), fabric.classes());
    let [for_hub, for_cores] = [(); 2].map(|()| blueprint.clone());
    let hub = socket.add_nodes(HUB, move || Hub::new(&for_hub, shape, classes))?;
    let design = socket.design();
    let cores = design.add_kind(CORE, nodes * shape.cores, move || {
        CachedCore::new(&for_cores, shape)
    })?;
    join_bus(design, [cores, hub], shape, nodes)?;
    let memory = Arc::new(CacheView::new(design, [cores, hub], shape, nodes));
    Ok(MulticoreKinds { cores, hub, memory })
}

/// Joins each hub to the cores of its cluster.
pub fn join_bus(
    design: &mut Design,
    [cores, hub]: [KindId; 2],
    shape: Shape,
    nodes: u32,
) -> Result<(), Error> {
    for wire in BROADCAST_WIRES.map(|it| format!("bus_{it}")) {
        design.connect((hub, &wire), (cores, &wire), |core| Some(core % nodes))?;
    }
    for slot in 0..shape.cores {
        for wire in MASTER_WIRES {
            let (from, to) = (format!("master_{wire}"), format!("core_{slot}_{wire}"));
            design.connect((cores, &from), (hub, &to), |node| Some(slot * nodes + node))?;
        }
        let grant = format!("core_{slot}_is_granted");
        design.connect((hub, &grant), (cores, "master_is_granted"), |core| {
            (core / nodes == slot).then_some(core % nodes)
        })?;
    }
    Ok(())
}
