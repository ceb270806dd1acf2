//! Joins DMA engines to their routers, and chains the cores' printers to the console.

use super::terminal::Terminal;
use crate::{Error, Socket, Streams};
use ocube_netlist::{Design, KindId};

/// `path` leads from the kind to the block that holds the DMA engines.
pub(super) fn join_dma(
    socket: &mut Socket,
    kind: KindId,
    path: &str,
    classes: u32,
) -> Result<(), Error> {
    (0..classes).try_for_each(|class| {
        let [sender, receiver] = &["out", "in"].map(|it| format!("class_{class}_{it}_"));
        let unread = format!("{path}dma_{class}.unread");
        let streams = Streams {
            sender,
            receiver,
            words_left: Some(&unread),
        };
        socket.join_streams(kind, class, streams)
    })
}

pub fn add_console(design: &mut Design) -> Result<KindId, Error> {
    Ok(design.add_kind("console", 1, Terminal::default)?)
}

/// Joins each processor's printer to the next one's, and the first to the console.
pub fn chain(design: &mut Design, cpu: KindId, console: KindId) -> Result<(), Error> {
    chain_at(design, (cpu, ""), console)
}

/// Likewise, where the names of the printers' wires have a prefix.
pub(super) fn chain_at(
    design: &mut Design,
    (cpu, prefix): (KindId, &str),
    console: KindId,
) -> Result<(), Error> {
    let count = design.kind(cpu).count;
    let [down, up] = ["down", "up"].map(|end| move |wire| format!("{prefix}{end}_{wire}"));
    for wire in ["data", "valid", "running", "failed"] {
        let from = (cpu, &*down(wire));
        design.connect(from, (cpu, &up(wire)), |node| {
            Some(node + 1).filter(|&up| up < count)
        })?;
        design.connect(from, (console, &format!("up_{wire}")), Some)?;
    }
    let ready = (cpu, &*down("ready"));
    design.connect((cpu, &up("ready")), ready, |node| node.checked_sub(1))?;
    Ok(design.connect((console, "up_ready"), ready, |node| {
        (node == 0).then_some(0)
    })?)
}
