//! Compiles C for a node, with the system's RISC-V GCC and picolibc.
//!
//! The node's own library is built once for each compiler, and kept in the user's cache.

#![doc(hidden)]

mod sources;

use ocube_gen::{Cache, Error, Tool};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const REMEDY: &str = "install GCC for RISC-V and picolibc (on Debian or Ubuntu, `apt install \
    gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf`), or name another GCC in RISCV_CC";

/// The older specification counts the CSR instructions as part of RV32I, and picolibc declares the
/// clocks only where they are said to exist. The rest keeps faults and backtraces true to the source.
const FLAGS: &str = "--specs=picolibc.specs -misa-spec=2.2 -march=rv32im -mabi=ilp32 -O2 -g \
    -D_POSIX_TIMERS=1 -D_POSIX_MONOTONIC_CLOCK=1 -fno-optimize-sibling-calls -fno-crossjumping \
    -fno-tree-tail-merge -fno-delete-null-pointer-checks";

/// Where GCC 12 has no instruction for these, it emits code that is not atomic. An assembler that
/// is given no attribute takes RV32A in inline assembly.
const ATOMICS: [&str; 5] = [
    "-D__atomic_test_and_set(flag,order)=__atomic_exchange_n((volatile _Bool*)(flag),1,order)",
    "-D__sync_lock_test_and_set(object,value,...)=__atomic_exchange_n(object,value,__ATOMIC_ACQUIRE)",
    "-D__sync_lock_release(object,...)=__atomic_store_n(object,0,__ATOMIC_RELEASE)",
    "-mno-riscv-attribute",
    "-Wa,-march=rv32ima",
];

/// Makes atomics inline, for nodes that have RV32A. Without it they are calls, which suit any node.
pub const WITH_RV32A: &str = "-march=rv32ima";

/// Within the library's folder.
const RV32A_SPECS: &str = "atomics/rv32a.specs";

const LIBRARY_FLAGS: &str = "-c -I. -fno-strict-aliasing";

/// The debugging tables of a function that was dropped would claim the code at address 0.
const LIBRARIES: &str = "-nostartfiles -Wl,--no-gc-sections,--wrap=vfprintf,--wrap=exit -Wl,--start-group -locube -lc -lgcc -Wl,--end-group";

/// Entries of the cache.
const LIBRARY: &str = "library";
const HEADERS: &str = "ocube-headers";

/// Whether a file that a program's debugging tables name is a header of ocube's or of a part's.
pub fn is_provided(file: &str) -> bool {
    let folder = file.rsplit(['/', '\\']).nth(1);
    matches!(folder.and_then(Cache::name_of), Some(LIBRARY | HEADERS))
}

pub struct Compiler {
    gcc: Tool,
    /// The library's folder, with its sources and its archive.
    library: PathBuf,
    /// That of the headers which parts have added.
    headers: PathBuf,
}

/// What came of one source file.
pub struct Compiled {
    /// `None` if the source has errors.
    pub elf: Option<Vec<u8>>,
    /// What the compiler and the linker said.
    pub messages: String,
    /// The user's own headers that it includes.
    pub headers: Vec<PathBuf>,
}

impl Compiler {
    /// Programs can also include `headers`, each a name and a text.
    pub fn find(headers: &[(&str, &str)]) -> Result<Self, Error> {
        let named = env::var_os("RISCV_CC").filter(|name| !name.is_empty());
        let gcc = Tool {
            program: named.unwrap_or("riscv64-unknown-elf-gcc".into()),
            remedy: REMEDY,
        };
        // GCC answers with the bare name if it has no such file.
        let specs = gcc.run(gcc.command().arg("-print-file-name=picolibc.specs"))?;
        if !Path::new(&specs).is_absolute() {
            return Err(gcc.missing(io::Error::other("it has no picolibc")));
        }
        let mut version = gcc.command();
        version.args(FLAGS.split(' '));
        let macros = gcc.run(version.args(["-dM", "-E", "-include", "picolibc.h", "-"]))?;
        let identity = [&macros, FLAGS, LIBRARY_FLAGS].join("\n");
        let build = |scratch: &Path| build_library(&gcc, scratch.join("ocube"));
        let cache = Cache::open("c")?;
        let library = cache.entry(
            LIBRARY,
            &identity,
            &sources::within("ocube", sources::SOURCES),
            build,
        )?;
        let gather = |scratch: &Path| {
            let folder = scratch.join(HEADERS);
            fs::create_dir_all(&folder).map_err(|cause| gcc.missing(cause))?;
            Ok(folder)
        };
        let headers = cache.entry(HEADERS, "", &sources::within(HEADERS, headers), gather)?;
        Ok(Self {
            gcc,
            library,
            headers,
        })
    }

    /// GCC with `arguments`, which override the node's own where they can.
    pub fn command(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(&self.gcc.program);
        command.args(FLAGS.split(' ')).args(ATOMICS);
        let (rv32a, arguments): (Vec<_>, Vec<_>) = arguments
            .into_iter()
            .partition(|it| it.as_ref() == WITH_RV32A);
        if !rv32a.is_empty() {
            command.arg("-specs").arg(self.library.join(RV32A_SPECS));
        }
        command.arg("-isystem").arg(&self.library);
        command.arg("-isystem").arg(&self.headers).args(arguments);
        command.arg("-T").arg(self.library.join("libc/node.ld"));
        command
            .arg("-L")
            .arg(&self.library)
            .args(LIBRARIES.split(' '));
        command
    }

    /// Explains why such a command did not start.
    pub fn missing(&self, cause: io::Error) -> Error {
        self.gcc.missing(cause)
    }

    /// The program does not depend on the folder that `source` is in, though its debugging tables do.
    pub fn compile(&self, source: &Path, flags: &[String]) -> Result<Compiled, Error> {
        let compile = || {
            let scratch = tempfile::tempdir()?;
            let [elf, rule] = ["elf", "d"].map(|name| scratch.path().join(name));
            let mut prefix = OsString::from("-fmacro-prefix-map=");
            prefix.extend([source.with_file_name("").as_os_str(), "=".as_ref()]);
            let own = ["-xc".as_ref(), source, "-xnone".as_ref(), prefix.as_ref()];
            let mut command = self.command(own.into_iter().chain(flags.iter().map(Path::new)));
            command
                .arg("-o")
                .arg(&elf)
                .args(["-MMD", "-MT", "elf", "-MF"]);
            let output = command.arg(&rule).output()?;
            let elf = fs::read(elf).ok().filter(|_| output.status.success());
            Ok(Compiled {
                headers: prerequisites(&fs::read_to_string(rule).unwrap_or_default()),
                elf,
                messages: String::from_utf8_lossy(&output.stderr).trim_end().into(),
            })
        };
        compile().map_err(|cause| self.missing(cause))
    }
}

fn build_library(gcc: &Tool, folder: PathBuf) -> Result<PathBuf, Error> {
    let mut compile = gcc.command();
    compile.current_dir(&folder).args(FLAGS.split(' '));
    compile.arg("-specs").arg(Path::new(".").join(RV32A_SPECS));
    gcc.run(
        compile
            .args(LIBRARY_FLAGS.split(' '))
            .args(sources::to_compile()),
    )?;
    let archiver = Tool {
        program: gcc.run(gcc.command().arg("-print-prog-name=ar"))?.into(),
        remedy: REMEDY,
    };
    let object =
        |path: &str| Path::new(Path::new(path).file_name().unwrap_or_default()).with_extension("o");
    let mut archive = archiver.command();
    archive.current_dir(&folder).args(["rcs", "libocube.a"]);
    archiver.run(archive.args(sources::to_compile().map(object)))?;
    Ok(folder)
}

/// Those of a rule for `make`, which escapes spaces and line ends as a shell does.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let words = shlex::Shlex::new(rule).skip(1).map(PathBuf::from);
    words.filter(|path| path.is_file()).collect()
}
