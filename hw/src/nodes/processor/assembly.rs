//! Puts a processor behind each node's ports, and chains their consoles.

use super::cpu::Cpu;
use super::disk::DiskPort;
use super::dma::Reach;
use super::expansion::Fittings;
use super::parameters::Processor;
use super::terminal::Terminal;
use crate::nodes::ports::CONSOLE_PORTS;
use crate::{Error, Node, NodeList, Site, Socket, Streams};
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
        (self.coprocessor.iter()).try_for_each(|it| it.0.validate(site, self))
    }

    fn memory_bytes(&self) -> u64 {
        let further = self.coprocessor.iter().map(|it| it.0.memory_bytes(self));
        u64::from(self.memory) + further.sum::<u64>()
    }

    fn usual_signals(&self) -> &[(&str, &str)] {
        self.coprocessor
            .as_ref()
            .map_or(&[], |it| it.0.usual_signals())
    }

    fn build(&self, socket: &mut Socket) -> Result<(), Error> {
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
        let (
            Site {
                fabric,
                contract,
                collector,
                ..
            },
            own,
        ) = (socket.site(), self.clone());
        let coprocessor = self
            .coprocessor
            .as_ref()
            .map(|it| it.0.build(socket, self))
            .transpose()?;
        let fittings = coprocessor.map(|kind| fittings(socket.design(), kind));
        let reach = Reach {
            nodes: fabric.nodes(),
            classes: coprocessor.map_or(fabric.classes(), |_| 0),
            packet_words: contract.packet_words,
            is_mortal: collector.is_some_and(|it| it.heartbeat.is_some()),
        };
        let cpu = socket.add_on(nodes, "cpu", move || Cpu::new(reach, &own, fittings))?;
        if let Some((kind, fittings)) = coprocessor.zip(fittings) {
            join_coprocessor(socket, [cpu, kind], fittings)?;
        }
        for class in 0..reach.classes {
            let [sender, receiver] = &["out", "in"].map(|it| format!("class_{class}_{it}_"));
            let unread = format!("dma_{class}.unread");
            let streams = Streams {
                sender,
                receiver,
                words_left: Some(&unread),
            };
            socket.join_streams(cpu, class, streams)?;
        }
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

pub fn add_console(design: &mut Design) -> Result<KindId, Error> {
    Ok(design.add_kind("console", 1, Terminal::default)?)
}

/// Joins each processor's printer to the next one's, and the first to the console.
pub fn chain(design: &mut Design, cpu: KindId, console: KindId) -> Result<(), Error> {
    let count = design.kind(cpu).count;
    for wire in ["data", "valid", "running", "failed"] {
        let (down, up) = (&*format!("down_{wire}"), &*format!("up_{wire}"));
        design.connect((cpu, down), (cpu, up), |node| {
            Some(node + 1).filter(|&up| up < count)
        })?;
        design.connect((cpu, down), (console, up), Some)?;
    }
    let ready = (cpu, "down_ready");
    design.connect((cpu, "up_ready"), ready, |node| node.checked_sub(1))?;
    Ok(design.connect((console, "up_ready"), ready, |node| {
        (node == 0).then_some(0)
    })?)
}
