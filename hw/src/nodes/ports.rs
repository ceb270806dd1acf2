//! The signals through which a host meets a router's stream ports, and a node's.

use super::node_list::NodeList;
use crate::Error;
use crate::error::probe;
use ocube_netlist::{Design, KindId, SignalId};

/// What the stream ports of requests and of replies are called, after `s_` or `m_`.
pub(crate) const CLASS_NAMES: [&str; 2] = ["axis", "reply"];

pub(crate) const CONSOLE_PORTS: [&str; 5] = ["data", "valid", "ready", "finished", "failed"];

/// One class's AXI4-Stream port of every node: `s_` into the network and `m_` out of it.
#[derive(Clone, Copy)]
pub struct StreamPort {
    pub s_data: SignalId,
    pub s_valid: SignalId,
    pub s_ready: SignalId,
    pub s_last: SignalId,
    pub s_destination: SignalId,
    pub s_user: SignalId,
    pub s_dropped: SignalId,
    pub m_data: SignalId,
    pub m_valid: SignalId,
    pub m_ready: SignalId,
    pub m_last: SignalId,
    pub m_source: SignalId,
    pub m_user: SignalId,
}

impl StreamPort {
    pub(crate) fn find(design: &Design, kind: KindId, name: &str) -> Result<Self, Error> {
        let into = |wire| probe(design, kind, &format!("s_{name}_{wire}"));
        let out_of = |wire| probe(design, kind, &format!("m_{name}_{wire}"));
        Ok(Self {
            s_data: into("tdata")?,
            s_valid: into("tvalid")?,
            s_ready: into("tready")?,
            s_last: into("tlast")?,
            s_destination: into("tdest")?,
            s_user: into("tuser")?,
            s_dropped: into("dropped")?,
            m_data: out_of("tdata")?,
            m_valid: out_of("tvalid")?,
            m_ready: out_of("tready")?,
            m_last: out_of("tlast")?,
            m_source: out_of("tid")?,
            m_user: out_of("tuser")?,
        })
    }
}

/// What tells how many words of a beat are in use.
#[derive(Clone)]
pub enum Extent {
    /// The number after the first.
    UpperWords(SignalId),
    /// Each word's `tkeep`.
    Keep(Vec<SignalId>),
}

/// The words of a beat after its first, and how many of them are in use.
#[derive(Clone)]
pub struct WidePort {
    pub s_upper: Vec<SignalId>,
    pub s_extent: Extent,
    pub m_upper: Vec<SignalId>,
    pub m_extent: Extent,
}

impl WidePort {
    pub(crate) fn find(
        design: &Design,
        class: u32,
        beat_words: u32,
    ) -> Result<Option<Self>, Error> {
        if beat_words == 1 {
            return Ok(None);
        }
        let name = CLASS_NAMES[class as usize];
        let find =
            |side, wire: &str| probe(design, KindId(0), &format!("{side}_{name}_upper_{wire}"));
        let words = |side| {
            (0..beat_words - 1)
                .map(|it| find(side, &it.to_string()))
                .collect::<Result<_, _>>()
        };
        Ok(Some(Self {
            s_upper: words("s")?,
            s_extent: Extent::UpperWords(find("s", "words")?),
            m_upper: words("m")?,
            m_extent: Extent::UpperWords(find("m", "words")?),
        }))
    }

    /// The user's side of an adapter that has `tkeep`.
    pub(crate) fn of_adapter(design: &Design, kind: KindId, words: u32) -> Result<Self, Error> {
        let find = |wire: &str, count| {
            (0..count)
                .map(|it| probe(design, kind, &format!("{wire}_{it}")))
                .collect::<Result<_, _>>()
        };
        Ok(Self {
            s_upper: find("s_axis_upper", words - 1)?,
            s_extent: Extent::Keep(find("s_axis_keep", words)?),
            m_upper: find("m_axis_upper", words - 1)?,
            m_extent: Extent::Keep(find("m_axis_keep", words)?),
        })
    }
}

/// The outputs by which every node drives one class's [`StreamPort`].
#[derive(Clone, Copy)]
pub struct NodePort {
    pub data: SignalId,
    pub valid: SignalId,
    pub last: SignalId,
    pub destination: SignalId,
    pub user: SignalId,
    /// See [`Streams::words_left`](super::Streams::words_left).
    pub words_left: Option<SignalId>,
    /// Of its receiver.
    pub ready: SignalId,
}

/// One class's port of a kind that only some nodes need have, and that frames its messages by `tlast`.
#[derive(Clone)]
pub struct TappedPort {
    pub class: u32,
    pub nodes: NodeList,
    pub port: NodePort,
    /// The words of a beat after its first, and how many of them are in use.
    pub wide: Option<(Vec<SignalId>, SignalId)>,
}
