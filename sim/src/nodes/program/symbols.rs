//! The functions and source lines of a program, from its ELF file. A file may lack any table.

use addr2line::Context;
use addr2line::gimli::{self, DebugFrame, EndianSlice, LittleEndian};
use object::read::elf::ElfFile32;
use object::{Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};
use ocube_hw::{Machine, NodeKind};
use std::ops::Range;

pub(super) type Reader<'a> = EndianSlice<'a, LittleEndian>;

pub(super) struct Symbols<'a> {
    /// Where each function starts, in order.
    pub functions: Vec<(u32, &'a str)>,
    /// The addresses of each variable.
    variables: Vec<(Range<u32>, &'a str)>,
    pub unwinding: DebugFrame<Reader<'a>>,
    lines: Option<Context<Reader<'a>>>,
}

/// A place in a function, which may have been inlined.
pub(super) struct Frame {
    pub address: u32,
    pub function: Option<String>,
    /// The file's last name, and the line in it.
    pub line: Option<(String, u32)>,
    /// That file is a header which ocube provides.
    pub is_provided: bool,
}

impl<'a> Symbols<'a> {
    pub fn of(file: &'a [u8]) -> Self {
        let elf = ElfFile32::<object::LittleEndian>::parse(file).ok();
        let section = |name| {
            let data = elf
                .as_ref()
                .and_then(|it| it.section_by_name(name)?.data().ok());
            Reader::new(data.unwrap_or_default(), LittleEndian)
        };
        let mut functions = elf.as_ref().map_or_else(Vec::new, functions);
        functions.sort_unstable();
        functions.dedup_by_key(|it| it.0);
        let mut unwinding = DebugFrame::from(section(".debug_frame"));
        unwinding.set_address_size(4);
        let dwarf = gimli::Dwarf::load(|id| Ok::<_, gimli::Error>(section(id.name())));
        Self {
            functions,
            variables: elf.as_ref().map_or_else(Vec::new, variables),
            unwinding,
            lines: dwarf.and_then(Context::from_dwarf).ok(),
        }
    }

    /// Its place in [`Self::functions`].
    pub fn function_at(&self, address: u32) -> Option<usize> {
        (self.functions.partition_point(|it| it.0 <= address)).checked_sub(1)
    }

    pub fn name_at(&self, address: u32) -> Option<&'a str> {
        Some(self.functions[self.function_at(address)?].1)
    }

    /// The name of the function that starts at `address`, or of the variable that holds it with the offset in that.
    pub fn label(&self, address: u32) -> Option<String> {
        let function = self
            .functions
            .iter()
            .find(|it| it.0 == address)
            .map(|it| it.1.into());
        let (bytes, name) = match self.variables.iter().find(|it| it.0.contains(&address)) {
            Some(variable) => variable,
            None => return function,
        };
        // GCC numbers the static variables of functions.
        let name = name.split('.').next()?;
        Some(match address - bytes.start {
            0 => name.into(),
            offset => format!("{name}+{offset}"),
        })
    }

    /// The last names of the source files that have functions from `start` on.
    fn files_from(&self, start: u32) -> Vec<String> {
        let functions = self.functions.iter().filter(|it| it.0 >= start);
        let file = |it: &(u32, &str)| Some(self.frames_at(it.0).pop()?.line?.0);
        functions.filter_map(file).collect()
    }

    /// At least one, and the innermost first.
    pub fn frames_at(&self, address: u32) -> Vec<Frame> {
        let found = self.lines.as_ref().map(|it| it.find_frames(address.into()));
        let mut found = found.and_then(|it| it.skip_all_loads().ok());
        let frame = |it: Option<addr2line::Frame<_>>| {
            let (function, location) = it.map_or((None, None), |it| (it.function, it.location));
            let name = function.and_then(|it| Some(it.demangle().ok()?.into_owned()));
            let line = |it: addr2line::Location| {
                Some((it.file?.rsplit(['/', '\\']).next()?.into(), it.line?))
            };
            Frame {
                address,
                function: name.or_else(|| self.name_at(address).map(String::from)),
                is_provided: location
                    .as_ref()
                    .and_then(|it| it.file)
                    .is_some_and(ocube_c::is_provided),
                line: location.and_then(line),
            }
        };
        let mut next = || found.as_mut()?.next().ok()?;
        let innermost = frame(next());
        let callers = std::iter::from_fn(next).map(Some).map(frame);
        [innermost].into_iter().chain(callers).collect()
    }
}

/// The addresses of a variable in the program that a machine's processors hold, if just one has that name.
/// The C library's static variables do not count.
pub fn variable(machine: &Machine, name: &str) -> Option<Range<u32>> {
    let NodeKind::Processor(processor) = &machine.network().node else {
        return None;
    };
    let elf = ElfFile32::<object::LittleEndian>::parse(&processor.file[..]).ok()?;
    let library_end = elf.symbol_by_name("__ocube_library_end");
    let own_files =
        Symbols::of(&processor.file).files_from(library_end.map_or(0, |it| it.address() as u32));
    let (mut is_own_file, mut found) = (false, Vec::new());
    // Each file's name comes before its static symbols.
    for symbol in elf.symbols() {
        let text = symbol.name().unwrap_or_default();
        match symbol.kind() {
            SymbolKind::File => is_own_file = own_files.iter().any(|it| it == text),
            SymbolKind::Data
                if text.split('.').next() == Some(name) && (symbol.is_global() || is_own_file) =>
            {
                found.push(symbol.address() as u32..(symbol.address() + symbol.size()) as u32)
            }
            _ => {}
        }
    }
    found.pop().filter(|_| found.is_empty())
}

fn variables<'a>(elf: &ElfFile32<'a, object::LittleEndian>) -> Vec<(Range<u32>, &'a str)> {
    let data = elf.symbols().filter(|it| it.kind() == SymbolKind::Data);
    let bytes = |start: u64, size: u64| start as u32..(start + size) as u32;
    data.filter_map(|it| Some((bytes(it.address(), it.size()), it.name().ok()?)))
        .collect()
}

/// Labels in assembly count too, but not those that the assembler adds.
fn functions<'a>(elf: &ElfFile32<'a, object::LittleEndian>) -> Vec<(u32, &'a str)> {
    let named = elf.symbols().filter_map(|symbol| {
        let section = elf.section_by_index(symbol.section_index()?).ok()?;
        let name = symbol.name().ok()?;
        let is_own =
            !name.is_empty() && !name.starts_with(['$', '.']) && name != "__ocube_library_end";
        (section.kind() == SectionKind::Text && is_own).then_some((symbol.address() as u32, name))
    });
    named.collect()
}
