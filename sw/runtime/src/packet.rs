//! The words that nodes exchange. Each frame fits one packet and makes sense alone, so the order
//! in which frames arrive does not matter.
//!
//! | Request | Words after the header |
//! | --- | --- |
//! | `Letter` | Sender, target, the letter's words |
//! | `LongLetter` | Sender, target, length |
//! | `Object` | Name; reason (8 bits) and length of body; plea (8 bits) and length of mail |
//! | `Part` | Words of a long letter or an object, once its offer has been granted |
//! | `Mark`, `Release`, `Moved`, `KeepAlive`, `RollCall`, `Inquiry` | Names |
//! | `Search`, `Hint`, `Receipt` | A name |
//! | `Gossip` | An estimate, if the header's flag is set, and reports of loads |
//!
//! An answer repeats the request's header, with one verdict for the request or for each name. Parts
//! are answered once, when all have come, under the header of their offer. Hints, gossip and receipts
//! are not answered.

use crate::{Account, Node, REPLY};

pub const MIN_PACKET_WORDS: usize = 4;
pub const MAX_PACKET_WORDS: usize = 32;

/// A node has this many for letters and objects, and as many for names.
pub(crate) const TICKETS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Letter,
    LongLetter,
    Object,
    Part,
    Mark,
    /// To an object's home: it has been freed.
    Release,
    /// To an object's home: it is now on the sender.
    Moved,
    /// These share one code, and differ in the header's tag.
    Search,
    /// To one of an object's further homes: it is now on the sender.
    Hint,
    Gossip,
    /// These two go to an object's home: it is still on the sender.
    KeepAlive,
    RollCall,
    /// To an object's home: is it lost?
    Inquiry,
    /// The sender knows that its letter to this object has been queued.
    Receipt,
}

/// The frames that the policies cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    Search,
    /// News of a move, for a home.
    Update,
    Gossip,
    KeepAlive,
    Receipt,
    /// The roll call and the inquiries that follow a death.
    Recovery,
}

impl Kind {
    /// Those that only a machine which survives deaths sends, and that are lists of names.
    pub fn is_for_survival(self) -> bool {
        matches!(self, Self::KeepAlive | Self::RollCall | Self::Inquiry)
    }

    pub fn account(self) -> Account {
        match self {
            Self::Mark | Self::Release => Account::Collector,
            _ => Account::Program,
        }
    }
}

/// Whom the request or answer with this first word serves.
pub fn account_of(header: u32) -> Account {
    Header::of(header).kind.account()
}

/// Whether a frame is a part of a long letter or of an object, for which room has been kept.
pub fn is_part(header: u32) -> bool {
    Header::of(header).kind == Kind::Part
}

pub fn errand_of(header: u32) -> Option<Errand> {
    match Header::of(header).kind {
        Kind::Search => Some(Errand::Search),
        Kind::Moved | Kind::Hint => Some(Errand::Update),
        Kind::Gossip => Some(Errand::Gossip),
        Kind::KeepAlive => Some(Errand::KeepAlive),
        Kind::Receipt => Some(Errand::Receipt),
        Kind::RollCall | Kind::Inquiry => Some(Errand::Recovery),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub kind: Kind,
    pub colour: bool,
    pub ticket: u8,
    /// A letter wants a reply; or an object's mark.
    pub flag: bool,
    /// A letter's attribute, or an object's activity.
    pub tag: u8,
    /// In a search: its dimension (8 bits), and the sender's relay. In a receipt: the era.
    pub references: u16,
}

impl Header {
    /// A part has its offset in place of flag, tag and references.
    pub const OFFSETS: usize = 1 << 24;

    pub fn new(kind: Kind, colour: bool, ticket: u8) -> Self {
        Self {
            kind,
            colour,
            ticket,
            flag: false,
            tag: (kind as u8).saturating_sub(Kind::Search as u8),
            references: 0,
        }
    }

    pub fn of(word: u32) -> Self {
        Self {
            kind: match word >> 29 {
                0 => Kind::Letter,
                1 => Kind::LongLetter,
                2 => Kind::Object,
                3 => Kind::Part,
                4 => Kind::Mark,
                5 => Kind::Release,
                6 => Kind::Moved,
                _ => match word >> 16 & 7 {
                    0 => Kind::Search,
                    1 => Kind::Hint,
                    2 => Kind::Gossip,
                    3 => Kind::KeepAlive,
                    4 => Kind::RollCall,
                    5 => Kind::Inquiry,
                    _ => Kind::Receipt,
                },
            },
            colour: word >> 28 & 1 == 1,
            ticket: (word >> 24) as u8 % TICKETS as u8,
            flag: word >> 23 & 1 == 1,
            tag: (word >> 16) as u8 & REPLY,
            references: word as u16,
        }
    }

    pub fn word(self) -> u32 {
        (self.kind as u32).min(Kind::Search as u32) << 29
            | u32::from(self.colour) << 28
            | u32::from(self.ticket) << 24
            | u32::from(self.flag) << 23
            | u32::from(self.tag) << 16
            | u32::from(self.references)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Accepted,
    /// Room has been kept: send the parts.
    Granted,
    /// There is no room, or the object is between nodes.
    Later,
    /// The object's home knows of no such object.
    Unknown,
    /// It is there, or was a moment ago.
    Try(Node),
    /// It was once there.
    Hint(Node),
    /// It is not here.
    Elsewhere,
    /// It has died with a processor.
    Lost,
}

impl Verdict {
    pub fn of(word: u32) -> Self {
        match word >> 16 {
            0 => Self::Accepted,
            1 => Self::Granted,
            2 => Self::Later,
            3 => Self::Unknown,
            4 => Self::Try(word as Node),
            5 => Self::Hint(word as Node),
            6 => Self::Elsewhere,
            _ => Self::Lost,
        }
    }

    pub fn word(self) -> u32 {
        match self {
            Self::Accepted => 0,
            Self::Granted => 1 << 16,
            Self::Later => 2 << 16,
            Self::Unknown => 3 << 16,
            Self::Try(node) => 4 << 16 | u32::from(node),
            Self::Hint(node) => 5 << 16 | u32::from(node),
            Self::Elsewhere => 6 << 16,
            Self::Lost => 7 << 16,
        }
    }

    /// The object is not where it was sought.
    pub fn is_miss(self) -> bool {
        matches!(self, Self::Try(_) | Self::Hint(_) | Self::Elsewhere)
    }
}

/// A frame that is being written or read.
pub(crate) struct Packet {
    pub words: [u32; MAX_PACKET_WORDS],
    pub len: usize,
}

impl Packet {
    #[inline(always)]
    pub fn new<const N: usize>(first: [u32; N]) -> Self {
        let mut words = [0; MAX_PACKET_WORDS];
        words[..N].copy_from_slice(&first);
        Self { words, len: N }
    }

    pub fn push(&mut self, word: u32) {
        self.words[self.len] = word;
        self.len += 1;
    }

    pub fn header(&self) -> Header {
        Header::of(self.words[0])
    }

    pub fn rest(&self) -> &[u32] {
        &self.words[1..self.len]
    }
}
