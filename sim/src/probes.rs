//! What can be recorded of a machine, and what is recorded unless the user chooses.

use ocube_engine::Engine;
use ocube_engine::waves::{Probe, Radix};
use ocube_hw::{Machine, Queue, QueueState};
use ocube_netlist::ir::width_of;
use std::rc::Rc;

/// Every port and register, and what each queue holds.
pub fn probes(machine: &Machine) -> Vec<Probe> {
    let (design, queues) = (machine.design(), machine.queues());
    let ports = (0..machine.network().classes).flat_map(|class| {
        let port = machine.stream_port(class);
        let into_network = [
            port.s_valid,
            port.s_ready,
            port.s_destination,
            port.s_data,
            port.s_last,
            port.s_user,
            port.s_dropped,
        ];
        let out_of_network = [
            port.m_valid,
            port.m_ready,
            port.m_source,
            port.m_data,
            port.m_last,
            port.m_user,
        ];
        into_network.into_iter().chain(out_of_network)
    });
    let counters = queues
        .iter()
        .flat_map(|queue| [queue.occupancy, queue.credits])
        .flatten();
    let usual: Vec<_> = ports
        .chain(counters)
        .chain(machine.circuit_signals())
        .collect();
    let mut signals: Vec<_> = design
        .kinds()
        .flat_map(|(kind, _)| design.signals(kind))
        .collect();
    // A viewer lists signals in this order.
    signals.sort_by_key(|signal| {
        usual
            .iter()
            .position(|other| other == signal)
            .unwrap_or(usize::MAX)
    });
    let probe = |signal| Probe {
        by_default: usual.contains(&signal),
        ..Probe::of(design, signal)
    };
    let mut probes: Vec<_> = signals.into_iter().map(probe).collect();
    probes.extend(queues.iter().flat_map(|queue| contents(machine, queue)));
    probes
}

fn contents(machine: &Machine, queue: &Queue) -> Vec<Probe> {
    let network = machine.network();
    let derived = |name: &str, largest: u32, field: fn(QueueState) -> Option<u32>| {
        let (queue, registers) = (queue.clone(), queue.registers());
        Probe {
            kind: registers[0].kind,
            path: format!("{}.{name}", queue.block),
            width: width_of(largest).max(1),
            radix: Radix::Decimal,
            by_default: true,
            depends_on: registers.into(),
            read: Rc::new(move |engine: &dyn Engine, node| {
                field(queue.state(
                    |signal| engine.read(signal, node),
                    |ram, address| engine.read_ram(ram, node, address),
                ))
            }),
        }
    };
    let occupancy = derived("occupancy", queue.packets_bound(), |state| {
        Some(state.packets)
    });
    let head = [
        derived("head_source", network.nodes - 1, |state| {
            Some(state.head?.0)
        }),
        derived("head_destination", network.nodes - 1, |state| {
            Some(state.head?.1)
        }),
    ];
    (queue.occupancy.is_none().then_some(occupancy).into_iter())
        .chain(head)
        .collect()
}
