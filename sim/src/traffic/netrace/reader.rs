//! Reads a netrace file one record at a time.
//!
//! The file is bzip2. Inside, little-endian and unpadded: a header, notes, a table of regions,
//! and then the records, each followed by the ids of the later records that wait for it.

use crate::{Error, MAX_CYCLES};
use bzip2::read::MultiBzDecoder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

const MAGIC: u32 = 0x484A_5455;
const REGION_BYTES: u64 = 24;
const MAX_PREAMBLE_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Record {
    /// The earliest cycle in which it may be sent.
    pub cycle: u64,
    pub id: u32,
    pub source: u32,
    pub destination: u32,
    pub bytes: u32,
    pub dependents: Vec<u32>,
}

pub(super) struct Reader {
    path: PathBuf,
    input: BufReader<MultiBzDecoder<File>>,
    nodes: u32,
    /// Unknown until the header has been read.
    total: Option<u64>,
    read: u64,
    /// The cycle and id of the last record.
    previous: Option<(u64, u32)>,
}

impl Reader {
    pub fn open(path: &Path, machine_nodes: u32) -> Result<Self, Error> {
        let file = File::open(path).map_err(|cause| Error::Read {
            path: path.into(),
            cause,
        })?;
        let input = BufReader::new(MultiBzDecoder::new(file));
        let mut reader = Self {
            path: path.into(),
            input,
            nodes: 0,
            total: None,
            read: 0,
            previous: None,
        };
        if u32::from_le_bytes(reader.bytes()?) != MAGIC {
            return Err(reader.problem("it is not a netrace file: the magic number is missing"));
        }
        let version = f32::from_le_bytes(reader.bytes()?);
        if version != 1.0 {
            return Err(reader.problem(format!(
                "it is netrace version {version}; only 1.0 can be read"
            )));
        }
        let [_name @ .., nodes, _] = reader.bytes::<32>()?;
        let [_cycles, records] = [reader.bytes()?, reader.bytes()?].map(u64::from_le_bytes);
        let [notes, regions, ..] = [
            reader.bytes()?,
            reader.bytes()?,
            reader.bytes()?,
            reader.bytes()?,
        ]
        .map(u32::from_le_bytes);
        let preamble = u64::from(notes) + REGION_BYTES * u64::from(regions);
        if preamble > MAX_PREAMBLE_BYTES {
            return Err(reader.problem(format!(
                "its notes and regions claim {preamble} bytes; the limit is {MAX_PREAMBLE_BYTES}"
            )));
        }
        reader
            .input
            .read_exact(&mut vec![0; preamble as usize])
            .map_err(|cause| reader.unreadable(cause))?;
        (reader.nodes, reader.total) = (nodes.into(), Some(records));
        if reader.nodes > machine_nodes {
            let problem = format!(
                "it has {nodes} nodes and the machine only {machine_nodes}; set `network.nodes` \
                 to {nodes} or more"
            );
            return Err(reader.problem(problem));
        }
        Ok(reader)
    }

    pub fn next(&mut self) -> Result<Option<Record>, Error> {
        if Some(self.read) == self.total {
            return match self.input.fill_buf().map(|rest| rest.is_empty()) {
                Ok(true) => Ok(None),
                Ok(false) => Err(self.problem(format!(
                    "it goes on after the {} records that its header announces",
                    self.read
                ))),
                Err(cause) => Err(self.unreadable(cause)),
            };
        }
        let cycle = u64::from_le_bytes(self.bytes()?);
        let [id, _address] = [self.bytes()?, self.bytes()?].map(u32::from_le_bytes);
        let [kind, source, destination, _node_types, count] = self.bytes()?;
        let dependents = (0..count)
            .map(|_| self.bytes().map(u32::from_le_bytes))
            .collect::<Result<_, _>>()?;
        let bytes = match kind {
            2 | 3 | 4 | 6 | 16 | 30 => 72,
            1 | 5 | 13 | 14 | 15 | 25 | 27 | 28 | 29 => 8,
            _ => return Err(self.problem(format!("record {id} has the unknown type {kind}"))),
        };
        let record = Record {
            cycle,
            id,
            source: source.into(),
            destination: destination.into(),
            bytes,
            dependents,
        };
        if let Some(fault) = self.fault_in(&record) {
            return Err(self.problem(format!("record {id} {fault}")));
        }
        self.read += 1;
        self.previous = Some((cycle, id));
        Ok(Some(record))
    }

    pub fn total(&self) -> u64 {
        self.total.unwrap_or_default()
    }

    fn fault_in(&self, record: &Record) -> Option<String> {
        let (node, earliest) = (
            record.source.max(record.destination),
            record.dependents.iter().min(),
        );
        Some(match (self.previous, earliest) {
            _ if node >= self.nodes => format!(
                "names node {node}, but the header announces {} nodes",
                self.nodes
            ),
            _ if record.cycle > MAX_CYCLES => {
                format!("is in cycle {}; the limit is {MAX_CYCLES}", record.cycle)
            }
            (Some((cycle, id)), _) if record.cycle < cycle || record.id <= id => {
                format!("is out of order: it follows record {id} of cycle {cycle}")
            }
            (_, Some(&id)) if id <= record.id => {
                format!("holds back record {id}, which is not a later one")
            }
            _ => return None,
        })
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let mut bytes = [0; N];
        self.input
            .read_exact(&mut bytes)
            .map_err(|cause| self.unreadable(cause))?;
        Ok(bytes)
    }

    fn unreadable(&self, cause: io::Error) -> Error {
        let place = match self.total {
            Some(total) => format!("after {} of {total} records", self.read),
            None => "before the end of its header".into(),
        };
        match cause
            .get_ref()
            .and_then(|inner| inner.downcast_ref::<bzip2::Error>())
        {
            Some(bzip2::Error::DataMagic) if self.total.is_none() => {
                self.problem("it is not a netrace file: those are compressed with bzip2")
            }
            Some(_) => self.problem(format!("its compressed data is damaged {place}")),
            None if cause.kind() == ErrorKind::UnexpectedEof => {
                self.problem(format!("it is truncated {place}"))
            }
            None => Error::Read {
                path: self.path.clone(),
                cause,
            },
        }
    }

    fn problem(&self, problem: impl Into<String>) -> Error {
        Error::Trace {
            path: self.path.clone(),
            problem: problem.into(),
        }
    }
}
