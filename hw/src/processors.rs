//! Puts a processor behind each node's ports, and chains their consoles.

use crate::blocks::{Cpu, Terminal};
use crate::{Network, Processor};
use ocube_netlist::{Design, Error, KindId};

const CONSOLE_PORTS: [&str; 5] = ["data", "valid", "ready", "finished", "failed"];

/// `agent` is the kind of the signal tree's agents, if there is a tree. It gives the processors'.
pub(crate) fn add(
    design: &mut Design,
    network: &Network,
    processor: &Processor,
    agent: Option<KindId>,
) -> Result<KindId, Error> {
    let (router, nodes, own) = (
        KindId(0),
        network.nodes,
        (network.clone(), processor.clone()),
    );
    let cpu = design.add_kind("cpu", nodes, move || Cpu::new(&own.0, &own.1))?;
    let console = design.add_kind("console", 1, Terminal::default)?;
    design.tie(cpu, "address", |node| node)?;

    for (class, name) in ["axis", "reply"]
        .iter()
        .enumerate()
        .take(network.classes as usize)
    {
        let ends = [("out", "s", "tdest"), ("in", "m", "tid")];
        for (way, side, node_wire) in ends {
            for wire in ["tdata", "tvalid", "tready", "tlast", "tuser", node_wire] {
                let at_cpu = (cpu, &*format!("class_{class}_{way}_{wire}"));
                let at_router = (router, &*format!("{side}_{name}_{wire}"));
                match (way == "out") != (wire == "tready") {
                    true => design.connect(at_cpu, at_router, Some)?,
                    false => design.connect(at_router, at_cpu, Some)?,
                }
            }
        }
    }
    if let Some(agent) = agent {
        for (command, reply) in [("poll", "answer"), ("sweep", "done")] {
            design.connect((agent, command), (cpu, command), Some)?;
            design.connect((cpu, reply), (agent, reply), Some)?;
        }
    }
    for wire in ["data", "valid", "running", "failed"] {
        let (down, up) = (&*format!("down_{wire}"), &*format!("up_{wire}"));
        design.connect((cpu, down), (cpu, up), |node| {
            Some(node + 1).filter(|&up| up < nodes)
        })?;
        design.connect((cpu, down), (console, up), Some)?;
    }
    let ready = (cpu, "down_ready");
    design.connect((cpu, "up_ready"), ready, |node| node.checked_sub(1))?;
    design.connect((console, "up_ready"), ready, |node| {
        (node == 0).then_some(0)
    })?;
    design.keep_only_ports(|port| CONSOLE_PORTS.contains(&port));
    Ok(cpu)
}

#[cfg(test)]
mod tests {
    use crate::{Collector, Network, NodeKind, Processor};
    use ocube_netlist::Driver;

    #[test]
    fn the_console_is_all_that_a_machine_of_processors_shows() {
        for (nodes, classes, collector) in [(1, 1, None), (3, 2, Some(Collector::new(5)))] {
            let network = Network {
                nodes,
                classes,
                collector,
                node: NodeKind::Processor(Processor::new(4096)),
                ..Network::default()
            };
            let machine = network.build().unwrap_or_else(|error| panic!("{error}"));
            let mut ports = Vec::new();
            for (_, kind) in machine.design().kinds() {
                let inputs = (kind.flat.inputs.iter().zip(&kind.drivers))
                    .filter(|(_, driver)| matches!(driver, Driver::External))
                    .map(|(input, _)| &input.name);
                let outputs = (kind.flat.outputs.iter().zip(&kind.internal_outputs))
                    .filter(|(_, is_internal)| !**is_internal)
                    .map(|(output, _)| &output.name);
                ports.extend(
                    inputs
                        .chain(outputs)
                        .map(|port| format!("{}_{port}", kind.name)),
                );
            }
            let expected = ["ready", "data", "valid", "finished", "failed"];
            assert_eq!(ports, expected.map(|port| format!("console_{port}")));
        }
    }
}
