//! Loads a bare RV32 program.

use super::boot::{Boot, words_of};
use object::elf::{
    EF_RISCV_FLOAT_ABI, EF_RISCV_RVC, EM_RISCV, ET_EXEC, FileHeader32, PF_W, PT_LOAD,
    ProgramHeader32,
};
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
    /// A part of it lies beyond the memory because of its address, not its size.
    #[error("is linked for address {start:#x}, but a node has {memory} bytes from address 0")]
    Misplaced { start: u32, memory: u32 },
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

    let segments = header.program_headers(endian, file).map_err(damaged)?;
    let loaded = (segments.iter())
        .filter(|segment| segment.p_type(endian) == PT_LOAD && segment.p_memsz(endian) > 0);
    let entry = header.e_entry(endian);
    let is_entered = |segment: &ProgramHeader32<_>| {
        entry.wrapping_sub(segment.p_vaddr(endian)) < segment.p_memsz(endian)
    };
    if entry > *Processor::MEMORY.end() && loaded.clone().any(is_entered) {
        return Err(ElfError::Misplaced {
            start: entry,
            memory,
        });
    }
    let places = (loaded.clone()).map(|segment| (segment.p_paddr(endian), segment.p_memsz(endian)));
    check_places(places.collect(), memory)?;
    let is_code =
        |it: &&ProgramHeader32<_>| it.p_paddr(endian) == 0 && it.p_flags(endian) & PF_W == 0;
    let read_only = loaded
        .clone()
        .find(is_code)
        .map_or(0, |it| it.p_memsz(endian));
    let mut bytes = Vec::new();
    for segment in loaded {
        let (start, size) = (segment.p_paddr(endian), segment.p_memsz(endian));
        let contents = (segment.data(endian, file).ok()).filter(|data| data.len() <= size as usize);
        let contents = contents.ok_or(ElfError::Damaged("a segment is cut short".into()))?;
        let place = start as usize..start as usize + contents.len();
        bytes.resize(bytes.len().max(place.end), 0);
        bytes[place].copy_from_slice(contents);
    }
    let mut processor = Processor::new(memory);
    (processor.entry, processor.read_only) = (entry, read_only);
    if processor.entry as usize >= bytes.len() || !processor.entry.is_multiple_of(4) {
        return Err(ElfError::Damaged(
            "its entry point is at no instruction".into(),
        ));
    }
    let mut image = words_of(bytes);
    if let Some(boot) = Boot::of(&image) {
        boot.place_stack(&mut image, memory);
        processor.guard = Some(boot.library_end);
    }
    (processor.image, processor.file) = (image.into(), file.into());
    Ok(processor)
}

/// Each is a start and a length. Their address is to blame if no memory reaches it, or if they
/// would fit when linked for 0.
fn check_places(mut places: Vec<(u32, u32)>, memory: u32) -> Result<(), ElfError> {
    places.sort_unstable();
    let is_shifted = places.first().is_some_and(|&(start, _)| start > 0);
    let (mut end, mut needed, mut first_outside) = (0, 0, None);
    for (start, size) in places {
        let stop = (u64::from(start) + u64::from(size)).max(end);
        (needed, end) = (needed + stop - end.max(start.into()), stop);
        first_outside = first_outside.or((end > u64::from(memory)).then_some(start));
    }
    match first_outside {
        None => Ok(()),
        Some(start)
            if start >= *Processor::MEMORY.end() || (is_shifted && needed <= u64::from(memory)) =>
        {
            Err(ElfError::Misplaced { start, memory })
        }
        Some(_) => Err(ElfError::TooBig { end, memory }),
    }
}
