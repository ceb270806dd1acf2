//! The keys that choose nodes and traffic, and those that several of them read.

use crate::{MAX_MESSAGE_BITS, Normal};
use ocube_config::{Diagnostic, Key, Kind, Result, Settings};
use ocube_hw::Network;
use std::path::{Path, PathBuf};

pub use ocube_hw::built_in::PACKET_BITS;
pub use ocube_hw::keys::*;

pub static NODE_KIND: Key = Key::new("node.kind", Kind::Part).or("port");
pub static MEMORY: Key = Key::new("node.memory", Kind::Bytes).or("256 KiB");
pub static PATTERN: Key = Key::new("traffic.pattern", Kind::Part).or("locality");
pub static BITS_MEAN: Key = Key::new("traffic.message_bits.mean", Kind::Bits).or("768");
pub static BITS_SD: Key = Key::new("traffic.message_bits.sd", Kind::Bits).or("256");
pub static FILE: Key = Key::new("traffic.file", Kind::File);

/// Those of a program, as a shell would split them.
pub static ARGUMENTS: Key = Key::new("traffic.arguments", Kind::Text);
/// The run itself answers messages for a source that lists this.
pub static REPLY_BITS: Key = Key::new("traffic.reply_bits", Kind::Whole);

/// The run itself stalls receivers for a source that lists this and the next two.
pub static STALL_FRACTION: Key = Key::new("traffic.stall.fraction", Kind::Fraction);
pub static STALL_NODES: Key = Key::new("traffic.stall.nodes", Kind::Nodes);
pub static STALL_FROM: Key = Key::new("traffic.stall.from", Kind::Time);

pub static WARMUP: Key = Key::new("run.warmup", Kind::Time).or("2 ms");
pub static MEASURE: Key = Key::new("run.measure", Kind::Time).or("8 ms");
pub static LIMIT: Key = Key::new("run.limit", Kind::Time).or("1 s");
pub static SEED: Key = Key::new("run.seed", Kind::Whole).or("1");

/// Reads [`BITS_MEAN`] and [`BITS_SD`].
pub fn message_bits(settings: &Settings) -> Result<Normal> {
    let bits = |key: &Key, least: u32| match settings.number(key) {
        bits if (least.into()..=MAX_MESSAGE_BITS.into()).contains(&bits) => Ok(bits),
        _ => Err(settings.refuse(key, &format!("from {least} to {MAX_MESSAGE_BITS}"))),
    };
    Ok(Normal {
        mean: bits(&BITS_MEAN, 1)?,
        sd: bits(&BITS_SD, 0)?,
    })
}

/// Reads a list of nodes, if it is set, and refuses one that the network lacks.
pub fn nodes(settings: &Settings, key: &Key, network: &Network) -> Result<Option<Vec<u32>>> {
    match settings.counts(key) {
        Some(nodes) if nodes.iter().any(|&node| node >= network.nodes) => {
            Err(settings.refuse(key, &format!("among the nodes 0 to {}", network.nodes - 1)))
        }
        nodes => Ok(nodes),
    }
}

/// Reads [`FILE`] for nodes that can be shown, checked and generated without a program. If it is
/// not set, this warns that theirs does nothing.
pub fn program(settings: &mut Settings) -> Option<PathBuf> {
    let path = settings.file(&FILE).map(Path::to_owned);
    let warning = Diagnostic::bad_input("the nodes have no program, so they stop at once")
        .help("set `traffic.file`, or use `ocube run` or `--program`");
    settings.warn(path.is_none().then_some(warning));
    path
}

/// Reads [`FILE`]. If it is not set, the error asks `question`.
pub fn file<'a>(settings: &'a Settings, question: &str) -> Result<&'a Path> {
    settings.file(&FILE).ok_or_else(|| {
        let pattern = settings.word(&PATTERN);
        Diagnostic::bad_input(format!("`traffic.pattern: {pattern}` needs `traffic.file`"))
            .at(settings.place(&PATTERN), question)
    })
}
