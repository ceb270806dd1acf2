//! Loads a bare RV32 program.

use object::elf::{EF_RISCV_FLOAT_ABI, EF_RISCV_RVC, EM_RISCV, ET_EXEC, FileHeader32, PT_LOAD};
use object::read::elf::{FileHeader, ProgramHeader};
use object::{FileKind, LittleEndian};
use ocube_hw::Processor;

/// Why a file is not a program for a node. It displays as a predicate of the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ElfError {
    #[error("is not an ELF file")]
    NotElf,
    #[error("is damaged: {0}")]
    Damaged(String),
    #[error("is {0}, but a node runs programs linked for RV32IM")]
    Foreign(&'static str),
    #[error("needs memory up to address {end:#x}, but a node has {memory} bytes from address 0")]
    TooBig { end: u64, memory: u32 },
}

/// A processor with so many bytes of memory, which holds the program in `file`.
pub fn load_elf(file: &[u8], memory: u32) -> Result<Processor, ElfError> {
    let damaged = |error: object::Error| ElfError::Damaged(error.to_string());
    match FileKind::parse(file) {
        Ok(FileKind::Elf32) => {}
        Ok(FileKind::Elf64) => return Err(ElfError::Foreign("for a 64-bit processor")),
        _ => return Err(ElfError::NotElf),
    }
    let header = FileHeader32::<LittleEndian>::parse(file).map_err(damaged)?;
    let endian = (header.endian()).map_err(|_| ElfError::Foreign("for a big-endian processor"))?;
    let flags = header.e_flags(endian);
    let mismatches = [
        (
            header.e_machine(endian) != EM_RISCV,
            "for another processor",
        ),
        (
            header.e_type(endian) != ET_EXEC,
            "not a statically linked program",
        ),
        (
            flags & EF_RISCV_RVC != 0,
            "built with compressed instructions",
        ),
        (
            flags & EF_RISCV_FLOAT_ABI != 0,
            "built for floating-point hardware",
        ),
    ];
    if let Some((_, what)) = mismatches.into_iter().find(|(differs, _)| *differs) {
        return Err(ElfError::Foreign(what));
    }

    let mut bytes = Vec::new();
    for segment in header.program_headers(endian, file).map_err(damaged)? {
        let (start, size) = (segment.p_paddr(endian), segment.p_memsz(endian));
        if segment.p_type(endian) != PT_LOAD || size == 0 {
            continue;
        }
        let end = u64::from(start) + u64::from(size);
        if end > u64::from(memory) {
            return Err(ElfError::TooBig { end, memory });
        }
        let contents = (segment.data(endian, file).ok()).filter(|data| data.len() <= size as usize);
        let contents = contents.ok_or(ElfError::Damaged("a segment is cut short".into()))?;
        let place = start as usize..start as usize + contents.len();
        bytes.resize(bytes.len().max(place.end), 0);
        bytes[place].copy_from_slice(contents);
    }
    let mut processor = Processor::new(memory);
    processor.entry = header.e_entry(endian);
    if processor.entry as usize >= bytes.len() || !processor.entry.is_multiple_of(4) {
        return Err(ElfError::Damaged(
            "its entry point is at no instruction".into(),
        ));
    }
    processor.image = words_of(bytes).into();
    Ok(processor)
}

pub(super) fn words_of(mut bytes: Vec<u8>) -> Vec<u32> {
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    let (words, _) = bytes.as_chunks();
    words.iter().copied().map(u32::from_le_bytes).collect()
}
