//! The two file formats, behind one interface.

use super::timescale::Timescale;
use super::{CLOCK, Selection, TOP};
use fst_writer::{
    FstBodyWriter, FstFileType, FstHeaderWriter, FstInfo, FstScopeType, FstSignalId, FstSignalType,
    FstVarDirection, FstVarType, FstWriteError,
};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use vcd::TimescaleUnit::{FS, MS, NS, PS, S, US};

const WRITER: &str = concat!("ocube ", env!("CARGO_PKG_VERSION"));
/// FST is compressed a block at a time, and a block waits in memory.
const FST_BLOCK_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Vcd,
    Fst,
}

/// Signal 0 is the clock, and the selection's variables follow in order.
pub(super) trait Dump {
    /// Times must increase.
    fn advance(&mut self, time: u64) -> io::Result<()>;
    /// `bits` holds a `0`, `1`, `x` or `z` for every bit, highest first.
    fn change(&mut self, signal: usize, bits: &[u8]) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

impl Format {
    pub(super) fn start(
        self,
        file: File,
        selection: &Selection,
        scale: Timescale,
    ) -> io::Result<Box<dyn Dump>> {
        let (file, hierarchy) = (
            BufWriter::with_capacity(1 << 16, file),
            hierarchy(selection),
        );
        Ok(match self {
            Self::Vcd => Box::new(Vcd::start(file, hierarchy, scale)?),
            Self::Fst => Box::new(Fst::start(file, hierarchy, scale).map_err(to_io)?),
        })
    }
}

enum Declaration {
    Enter(String),
    Leave,
    Signal { name: String, width: u32 },
}

fn hierarchy(selection: &Selection) -> Vec<Declaration> {
    let clock = Declaration::Signal {
        name: CLOCK.into(),
        width: 1,
    };
    let mut declarations = vec![Declaration::Enter(TOP.into()), clock];
    let mut open: Vec<String> = Vec::new();
    for variable in &selection.variables {
        let probe = &selection.probes[variable.probe];
        let mut scopes = vec![selection.instance_name(variable.kind, variable.instance)];
        scopes.extend(probe.scopes().map(String::from));
        let shared = open.iter().zip(&scopes).take_while(|(a, b)| a == b).count();
        declarations.extend((shared..open.len()).map(|_| Declaration::Leave));
        declarations.extend(scopes[shared..].iter().cloned().map(Declaration::Enter));
        let range = probe.bit_range().map(|range| format!(" {range}"));
        declarations.push(Declaration::Signal {
            name: format!("{}{}", probe.name(), range.unwrap_or_default()),
            width: probe.width,
        });
        open = scopes;
    }
    declarations.extend((0..=open.len()).map(|_| Declaration::Leave));
    declarations
}

struct Vcd {
    writer: vcd::Writer<BufWriter<File>>,
    /// Each signal's code, and the end of the line.
    endings: Vec<String>,
}

impl Vcd {
    fn start(
        file: BufWriter<File>,
        hierarchy: Vec<Declaration>,
        scale: Timescale,
    ) -> io::Result<Self> {
        let (mut writer, mut endings) = (vcd::Writer::new(file), Vec::new());
        writer.version(WRITER)?;
        writer.timescale(1, [S, MS, US, NS, PS, FS][usize::from(scale.thousandths)])?;
        for declaration in hierarchy {
            match declaration {
                Declaration::Enter(scope) => writer.add_module(&scope)?,
                Declaration::Leave => writer.upscope()?,
                Declaration::Signal { name, width } => {
                    endings.push(format!("{}\n", writer.add_wire(width, &name)?));
                }
            }
        }
        writer.enddefinitions()?;
        Ok(Self { writer, endings })
    }
}

impl Dump for Vcd {
    fn advance(&mut self, time: u64) -> io::Result<()> {
        self.writer.timestamp(time)
    }

    // The library's `change_vector` formats one bit at a time, and there are millions of changes.
    fn change(&mut self, signal: usize, bits: &[u8]) -> io::Result<()> {
        let ending = self.endings[signal].as_bytes();
        let leading_zeros = bits[..bits.len() - 1]
            .iter()
            .take_while(|&&bit| bit == b'0')
            .count();
        let parts: &[&[u8]] = match bits {
            [_] => &[bits, ending],
            _ => &[b"b", &bits[leading_zeros..], b" ", ending],
        };
        parts
            .iter()
            .try_for_each(|part| self.writer.writer().write_all(part))
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.writer.flush()
    }
}

struct Fst {
    writer: FstBodyWriter<BufWriter<File>>,
    ids: Vec<FstSignalId>,
}

impl Fst {
    fn start(
        file: BufWriter<File>,
        hierarchy: Vec<Declaration>,
        scale: Timescale,
    ) -> fst_writer::Result<Self> {
        let info = FstInfo {
            start_time: 0,
            timescale_exponent: -3 * scale.thousandths as i8,
            version: WRITER.into(),
            // Equal runs give equal bytes.
            date: String::new(),
            file_type: FstFileType::Verilog,
        };
        let (mut header, mut ids) = (FstHeaderWriter::new(file, &info)?, Vec::new());
        for declaration in hierarchy {
            match declaration {
                Declaration::Enter(scope) => header.scope(scope, "", FstScopeType::Module)?,
                Declaration::Leave => header.up_scope()?,
                Declaration::Signal { name, width } => {
                    let bits = FstSignalType::bit_vec(width);
                    ids.push(header.var(
                        name,
                        bits,
                        FstVarType::Wire,
                        FstVarDirection::Implicit,
                        None,
                    )?);
                }
            }
        }
        let writer = header.finish()?;
        Ok(Self { writer, ids })
    }
}

impl Dump for Fst {
    fn advance(&mut self, time: u64) -> io::Result<()> {
        // The library can end a block only just before a new time.
        if self.writer.size() > FST_BLOCK_BYTES {
            self.writer.flush().map_err(to_io)?;
        }
        self.writer.time_change(time).map_err(to_io)
    }

    fn change(&mut self, signal: usize, bits: &[u8]) -> io::Result<()> {
        self.writer
            .signal_change(self.ids[signal], bits)
            .map_err(to_io)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.writer.finish().map_err(to_io)?.flush()
    }
}

fn to_io(error: FstWriteError) -> io::Error {
    match error {
        FstWriteError::Io(error) => error,
        other => io::Error::other(other),
    }
}
