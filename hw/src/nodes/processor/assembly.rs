//! Puts a processor behind each node's ports.

use super::cpu::Cpu;
use super::disk::DiskPort;
use super::dma::Reach;
use super::expansion::Fittings;
use super::joins::{add_console, chain, join_dma};
use super::multicore;
use super::parameters::Processor;
use crate::nodes::ports::CONSOLE_PORTS;
use crate::{Error, Node, NodeList, Site, Socket};
use ocube_netlist::{Design, KindId};

const DISK_PORTS: [&str; 6] = [
    "out_data",
    "out_valid",
    "out_ready",
    "in_data",
    "in_valid",
    "in_ready",
];
const DEBUG_PORTS: [&str; 2] = ["debug_0_hold", "debug_0_resume_at"];
const MANAGER_PORTS: [&str; 5] = ["kill", "silent", "excuse", "recovery", "acknowledged"];

impl Node for Processor {
    fn validate(&self, site: &Site) -> Result<(), Error> {
        self.validate_memory()?;
        (self.multicore.iter())
            .try_for_each(|it| multicore::assembly::validate(&*it.0, site, self))?;
        (self.coprocessor.iter()).try_for_each(|it| it.0.validate(site, self))
    }

    fn memory_bytes(&self) -> u64 {
        let further = self.coprocessor.iter().map(|it| it.0.memory_bytes(self));
        let caches = self.multicore.iter().map(|it| it.0.memory_bytes());
        u64::from(self.memory) + further.chain(caches).sum::<u64>()
    }

    fn usual_signals(&self) -> &[(&str, &str)] {
        match (&self.coprocessor, &self.multicore) {
            (Some(coprocessor), _) => coprocessor.0.usual_signals(),
            (_, Some(multicore)) => multicore.0.usual_signals(),
            _ => &[],
        }
    }

    fn build(&self, socket: &mut Socket) -> Result<(), Error> {
        if let Some(multicore) = &self.multicore {
            return multicore::assembly::build(&*multicore.0, socket, self);
        }
        let (cpu, nodes) = (self.add_on(socket, None)?, socket.site().fabric.nodes());
        let design = socket.design();
        let console = add_console(design)?;
        chain(design, cpu, console)?;
        if let Some(every) = self.disk_every {
            let disk = design.add_kind("disk", nodes.div_ceil(every), DiskPort::default)?;
            let disk_of = |node: u32| node.is_multiple_of(every).then_some(node / every);
            for wire in ["put", "take", "word"] {
                design.connect((cpu, &format!("disk_0_{wire}")), (disk, wire), |disk| {
                    Some(disk * every)
                })?;
            }
            for wire in ["reply", "status"] {
                design.connect((disk, wire), (cpu, &format!("disk_0_{wire}")), disk_of)?;
            }
        }
        let ports = [
            &CONSOLE_PORTS[..],
            &DISK_PORTS,
            &DEBUG_PORTS,
            &MANAGER_PORTS,
        ]
        .concat();
        design.keep_only_ports(|port| ports.contains(&port));
        Ok(())
    }
}

impl Processor {
    /// Puts it on the listed nodes, or on all, and joins it to their routers and the signal tree.
    pub(crate) fn add_on(
        &self,
        socket: &mut Socket,
        nodes: Option<&NodeList>,
    ) -> Result<KindId, Error> {
        let (mut reach, own) = (Reach::of(&socket.site()), self.clone());
        let coprocessor = self
            .coprocessor
            .as_ref()
            .map(|it| it.0.build(socket, self))
            .transpose()?;
        let fittings = coprocessor.map(|kind| fittings(socket.design(), kind));
        reach.classes = coprocessor.map_or(reach.classes, |_| 0);
        let cpu = socket.add_on(nodes, "cpu", move || Cpu::new(reach, &own, fittings))?;
        if let Some((kind, fittings)) = coprocessor.zip(fittings) {
            join_coprocessor(socket, [cpu, kind], fittings)?;
        }
        join_dma(socket, cpu, "", reach.classes)?;
        socket.join_signal_tree(cpu, "")?;
        if reach.is_mortal {
            socket.join_watchdog(cpu, "watchdog_")?;
        }
        Ok(cpu)
    }
}

fn fittings(design: &Design, coprocessor: KindId) -> Fittings {
    let count = |name: fn(usize) -> String| {
        (0..)
            .take_while(|&it| design.signal(coprocessor, &name(it)).is_some())
            .count()
    };
    Fittings {
        words: count(|it| format!("words_{it}")),
        memory_ports: count(|it| format!("memory_{it}_read")),
    }
}

fn join_coprocessor(
    socket: &mut Socket,
    [cpu, own]: [KindId; 2],
    fittings: Fittings,
) -> Result<(), Error> {
    let stores = ["stored", "word", "value"];
    socket.join(
        [(cpu, "device_"), (own, "device_")],
        &stores,
        &["busy", "events"],
    )?;
    for word in 0..fittings.words {
        socket.join(
            [(own, "words_"), (cpu, "words_")],
            &[&word.to_string()],
            &[],
        )?;
    }
    for port in 0..fittings.memory_ports {
        let [memory, lent] = ["memory", "lent"].map(|it| format!("{it}_{port}_"));
        let request = ["read", "write", "address", "write_data"];
        socket.join(
            [(own, &memory), (cpu, &lent)],
            &request,
            &["done", "read_data"],
        )?;
    }
    Ok(())
}
