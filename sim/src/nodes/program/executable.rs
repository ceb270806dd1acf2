//! The user's program: read or compiled, and then loaded with its arguments and files.

use super::attachment::Attachment;
use super::boot::{Boot, Launch, WORKING_BYTES};

use super::elf::{ElfError, load_elf};

use crate::keys::{ARGUMENTS, FILE, LIMIT, MEMORY};
use crate::nodes::objects::config::too_small;
use ocube_config::{Diagnostic, Key, Kind, Result, Settings, Status, quoted};
use ocube_hw::Processor;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub static FILES: Key = Key::new("traffic.files", Kind::Files);
pub static STDIN: Key = Key::new("traffic.stdin", Kind::File);
pub static CFLAGS: Key = Key::new("traffic.cflags", Kind::Text);

const LARGEST_MEMORY: u32 = *Processor::MEMORY.end();

/// A program's file also holds symbols and debugging tables, but not this much of them.
const LARGEST_FILE: u64 = 256 << 20;

/// By default a C program has at least this much for its stack and its heap.
const USUAL_ROOM: u64 = 512 << 10;

/// And this much more for each further core.
const USUAL_STACK: u32 = 128 << 10;

/// A machine's file is data, so it may not name flags that run programs or write files.
const HARMLESS_FLAGS: [&str; 6] = ["-D", "-U", "-I", "-O", "-W", "-std="];

const HOW_TO_BUILD: &str = "a Simula program's name ends in `.sim`, a C program's in `.c`, an Id program's in `.id`, an FGHC program's in `.ghc` and dataflow graphs' in `.dfg`; `ocube cc` builds an ELF file";

struct Executable {
    elf: Vec<u8>,
    /// With the bytes that the program takes, if it is of the C library.
    launch: Option<(Launch, u64)>,
}

pub fn is_c(program: &Path) -> bool {
    (program.extension()).is_some_and(|it| it.eq_ignore_ascii_case("c"))
}

/// Reads the program's files and keeps them for [`load`], since its size decides the default memory.
pub fn settle(settings: &mut Settings) -> Result<()> {
    let attachment = Attachment::chosen(settings)?;
    if attachment.is_some() && crate::keys::program(settings).is_none() {
        return Ok(());
    }
    let path = crate::keys::file(settings, "which C or ELF file should the nodes run?")?.to_owned();
    let elf = match is_c(&path) {
        true => compile(
            settings,
            &path,
            matches!(attachment, Some(Attachment::Cores(_))),
        )?,
        false if settings.is_set(&CFLAGS) => return Err(unused(settings, &CFLAGS, "a `.c` file")),
        false => read(&path, LARGEST_FILE)?,
    };
    let image = match load_elf(&elf, LARGEST_MEMORY) {
        Ok(processor) => processor.image,
        Err(ElfError::TooBig { .. }) => loaded(settings, &elf, LARGEST_MEMORY)?.image,
        // The refusal should name the memory that the user has.
        Err(_) => loaded(settings, &elf, settings.count(&MEMORY).min(LARGEST_MEMORY))?.image,
    };
    let reserved = attachment.map_or(0, |it| it.reserved_bytes() + (it.cores() - 1) * USUAL_STACK);
    let mut launch = None;
    if let Some(boot) = Boot::of(&image) {
        let given = read_launch(settings, &path)?;
        let start = u64::from(boot.heap_start(&image)).max(4 * image.len() as u64);
        let bytes = start + given.bytes();
        let memory = (bytes + USUAL_ROOM + u64::from(reserved)).next_power_of_two();
        settings.imply(&MEMORY, memory.min(LARGEST_MEMORY.into()))?;
        settings.imply(&LIMIT, "10 s")?;
        launch = Some((given, bytes));
    } else if let Some(key) = [&ARGUMENTS, &FILES, &STDIN]
        .into_iter()
        .find(|it| settings.is_set(it))
    {
        return Err(unused(
            settings,
            key,
            "a program that `ocube cc` has linked",
        ));
    }
    settings.keep(Executable { elf, launch });
    Ok(())
}

/// A processor that holds the program which [`settle`] has kept.
pub fn load(settings: &Settings, memory: u32, clock_hz: f64) -> Result<Processor> {
    let executable = settings.kept::<Executable>();
    let launch = executable.and_then(|it| it.launch.as_ref());
    let attachment = Attachment::chosen(settings)?;
    let (reserved, cores) =
        (attachment.as_ref()).map_or((0, 1), |it| (it.reserved_bytes(), it.cores()));
    let own = launch.map_or(0, |(_, bytes)| bytes + WORKING_BYTES * u64::from(cores));
    let needed = own + u64::from(reserved);
    if needed > u64::from(memory) {
        let further = (reserved > 0).then(|| format!(" and its coprocessor {reserved}"));
        let stacks = if cores == 1 {
            "a stack"
        } else {
            "its cores' stacks"
        };
        let title = format!(
            "with its arguments, its files and {stacks} the program needs {own} bytes{}, but a node has {memory}",
            further.unwrap_or_default()
        );
        return Err(lacks_memory(settings, Diagnostic::bad_input(title), needed));
    }
    // The stack then starts below what is reserved.
    let mut processor = match executable {
        Some(it) => loaded(settings, &it.elf, memory - reserved)?,
        None => (attachment.as_ref().and_then(Attachment::firmware)).unwrap_or_else(halting),
    };
    processor.memory = memory;
    attachment
        .into_iter()
        .for_each(|it| it.attach_to(&mut processor));
    if let Some((boot, (launch, _))) = Boot::of(&processor.image).zip(launch) {
        boot.launch(&mut processor, launch, clock_hz);
    }
    Ok(processor)
}

/// Its program is `lui t0, 0xf0000` and `sw zero, 4(t0)`.
fn halting() -> Processor {
    let mut processor = Processor::new(0);
    processor.image = [0xf000_02b7, 0x0002_a223].into();
    processor
}

fn unused(settings: &Settings, key: &Key, needs: &str) -> Diagnostic {
    Diagnostic::bad_input(format!("`{}` needs {needs}", key.path))
        .at(settings.place(key), "this program cannot use it")
}

fn read(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)))
        .map_err(|error| Diagnostic::file_system("read", path, error))?;
    Ok(bytes)
}

fn words(settings: &Settings, key: &Key) -> Result<Vec<String>> {
    shlex::split(settings.text(key).unwrap_or_default())
        .ok_or_else(|| settings.refuse(key, "words as a shell has them, with each quote closed"))
}

fn compile(settings: &mut Settings, source: &Path, has_rv32a: bool) -> Result<Vec<u8>> {
    let mut flags = words(settings, &CFLAGS)?;
    let is_harmless = |flag: &String| {
        let passes_options = flag.starts_with("-W") && flag.contains(',');
        HARMLESS_FLAGS.iter().any(|it| flag.starts_with(it)) && !passes_options
    };
    if !flags.iter().all(is_harmless) {
        let expected = "flags that start with -D, -U, -I, -O, -W or -std=, each as one word";
        return Err(settings
            .refuse(&CFLAGS, expected)
            .help("`ocube cc` takes any flag"));
    }
    flags.extend(has_rv32a.then(|| ocube_c::WITH_RV32A.into()));
    let headers = settings
        .kept::<Vec<(&str, &str)>>()
        .map_or(&[][..], |it| it);
    let compiled = ocube_c::Compiler::find(headers).and_then(|it| it.compile(source, &flags));
    let compiled = compiled.map_err(|error| Diagnostic::new(Status::Outside, error))?;
    let about = |title: String| Diagnostic::bad_input(title).note(&compiled.messages);
    let name = quoted(&source.file_name().unwrap_or_default().to_string_lossy());
    let Some(elf) = compiled.elf else {
        return Err(about(format!("{name} does not compile")));
    };
    let warning = about(format!("the compiler warns about {name}"));
    settings.warn(Some(warning).filter(|_| !compiled.messages.is_empty()));
    settings.note_files(compiled.headers);
    Ok(elf)
}

fn read_launch(settings: &mut Settings, program: &Path) -> Result<Launch> {
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    let mut launch = Launch {
        arguments: [vec![name.into()], words(settings, &ARGUMENTS)?].concat(),
        files: Vec::new(),
    };
    let beside = |argument| settings.place(&ARGUMENTS).directory().join(argument);
    let mut paths = Vec::from_iter(
        launch.arguments[1..]
            .iter()
            .map(beside)
            .filter(|it| it.is_file()),
    );
    paths.extend(settings.file_list(&FILES).into_iter().map(Path::to_owned));
    let named = paths.iter().map(|path| (path.file_name(), path.as_path()));
    for (name, path) in named.chain(settings.file(&STDIN).map(|path| (None, path))) {
        let name = name.unwrap_or_default().to_string_lossy().into_owned();
        let bytes = read(path, LARGEST_MEMORY.into())?;
        match launch.files.iter().find(|it| it.0 == name) {
            None => launch.files.push((name, bytes)),
            Some((_, other)) if *other == bytes => {}
            Some(_) => {
                let title = format!("two of the program's files are named {}", quoted(&name));
                return Err(
                    Diagnostic::bad_input(title).help("a node has no folders, so rename one")
                );
            }
        }
        if launch.bytes() > u64::from(LARGEST_MEMORY) {
            let title = format!("`{}` does not fit in a node's memory", path.display());
            return Err(lacks_memory(
                settings,
                Diagnostic::bad_input(title),
                launch.bytes(),
            ));
        }
    }
    settings.note_files(paths);
    Ok(launch)
}

fn loaded(settings: &Settings, elf: &[u8], memory: u32) -> Result<Processor> {
    load_elf(elf, memory).map_err(|error| {
        let path = settings.file(&FILE).expect("it has been read");
        let refusal = Diagnostic::bad_input(format!("`{}` {error}", path.display()));
        match error {
            ElfError::TooBig { end, .. } => lacks_memory(settings, refusal, end),
            ElfError::Misplaced { .. } => {
                refusal.help("link it for address 0: with `ocube cc`, or with `-Ttext=0`")
            }
            _ => refusal.help(HOW_TO_BUILD),
        }
    })
}

fn lacks_memory(settings: &Settings, refusal: Diagnostic, needed: u64) -> Diagnostic {
    if needed > u64::from(LARGEST_MEMORY) {
        let most = LARGEST_MEMORY >> 20;
        return refusal.help(format!(
            "no node can have more than {most} MiB, so the program must be smaller"
        ));
    }
    let enough = needed.next_power_of_two() / 1024;
    too_small(settings, refusal).help(format!("raise `node.memory` to {enough} KiB"))
}
