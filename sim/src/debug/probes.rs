//! What can be recorded of a machine, and what is recorded unless the user chooses.

use crate::nodes::{program, verilog};
use crate::state::EngineState;
use ocube_engine::Engine;
use ocube_engine::waves::{Probe, Radix, add_wires};
use ocube_hw::{Buffer, Buffers, Contents, Machine, Place};
use ocube_netlist::ir::width_of;
use std::rc::Rc;
use std::sync::Arc;

/// Every port and register, what each queue holds, and the name of the collector's phase.
pub fn probes(machine: &Machine) -> Vec<Probe> {
    let (design, buffers) = (machine.design(), machine.probes().buffers.as_ref());
    let queues = buffers.map_or(Vec::new(), |it| it.all());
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
    let agent = (machine.collector_wires().into_iter())
        .flat_map(|wires| [wires.poll, wires.sweep, wires.answer, wires.done]);
    let of_node = machine.plan().node().usual_signals().iter();
    let usual: Vec<_> = ports
        .chain(agent)
        .chain(counters)
        .chain(machine.probes().usual_signals.iter().copied())
        .chain(verilog::usual_signals(machine))
        .chain(program::usual_signals(machine))
        .chain(of_node.filter_map(|(kind, path)| machine.probe(kind, path).ok()))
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
    if let Some(buffers) = buffers {
        let queues = queues.iter().enumerate();
        probes.extend(queues.flat_map(|(index, it)| contents(machine, buffers, index, it)));
    }
    add_wires(design, &mut probes);
    if let Some((wires, phase)) = machine.collector_wires().zip(machine.collector_phase()) {
        probes.push(Probe {
            by_default: true,
            ..Probe::state_name(design, phase).expect("the phase is an enum")
        });
        // A view may hold only the first nodes, so the phase leads and each agent is by its node.
        let node = machine.plan().fabric().instance(0).0;
        for probe in &mut probes {
            probe.section = match probe.kind {
                kind if kind == phase.kind => 0,
                kind if kind == wires.poll.kind => 1 + node.0,
                kind => 1 + kind.0,
            };
        }
    }
    probes
}

fn contents(
    machine: &Machine,
    buffers: &Arc<dyn Buffers>,
    index: usize,
    buffer: &Buffer,
) -> Vec<Probe> {
    let last_node = machine.network().nodes - 1;
    let first_router = machine.plan().fabric().router(buffer.kind, 0);
    let derived = |name: &str, largest: u32, field: fn(Contents) -> Option<u32>| {
        let buffers = buffers.clone();
        Probe {
            kind: buffer.kind,
            path: format!("{}.{name}", buffer.block),
            width: width_of(largest).max(1),
            radix: Radix::Decimal,
            by_default: true,
            section: buffer.kind.0,
            wire: None,
            depends_on: buffer.registers.clone(),
            read: Rc::new(move |engine: &dyn Engine, instance| {
                let place = Place {
                    router: first_router + instance,
                    buffer: index,
                };
                field(buffers.contents(&EngineState(engine), place))
            }),
        }
    };
    let occupancy = derived("occupancy", buffer.most_packets, |it| Some(it.packets));
    let head = [
        derived("head_source", last_node, |it| Some(it.head?.0)),
        derived("head_destination", last_node, |it| Some(it.head?.1)),
    ];
    let occupancy = buffer.occupancy.is_none().then_some(occupancy);
    occupancy.into_iter().chain(head).collect()
}
