//! The FuseSoC core file, in CAPI 2, of a folder that `gen` writes.

use ocube_gen::{File, GENERATED};
use std::path::Path;

const HEADER_EXTENSIONS: [&str; 4] = ["vh", "svh", "h", "inc"];
/// Of the files that no tool reads with the design.
const AID_EXTENSIONS: [&str; 3] = ["f", "veo", "csv"];

pub struct Core<'a> {
    /// Also the name of the design's file list.
    pub name: &'a str,
    pub top: &'a str,
    /// They need not be free of warnings.
    pub has_users_sources: bool,
    /// All that is in the folder.
    pub files: &'a [File],
}

impl Core<'_> {
    pub fn file(&self) -> File {
        let Self { name, top, .. } = self;
        let paths = || self.files.iter().map(|file| &*file.path);
        let listed = self.listed();
        let (of_bench, of_design): (Vec<_>, Vec<_>) = paths().partition(|it| it.starts_with("tb"));
        let is_read = |path: &&Path| {
            !listed.contains(path) && !AID_EXTENSIONS.iter().any(|it| has_extension(path, it))
        };
        let read = of_design.into_iter().filter(is_read);
        let entries: String = (read.map(|path| entry(path, false)))
            .chain(listed.iter().map(|path| entry(path, true)))
            .collect();
        let lenient = match self.has_users_sources {
            true => ", -Wno-fatal, +1364-2005ext+v",
            false => "",
        };
        let standard = match listed.iter().any(|path| has_extension(path, "sv")) {
            true => "-g2012",
            false => "-g2005",
        };

        let bench = of_bench.iter().find(|path| has_extension(path, "v"));
        let images = of_bench.iter().filter(|path| has_extension(path, "hex"));
        let images: String = images.map(|path| entry(path, false)).collect();
        let [bench_files, sim_target] = bench.map_or(Default::default(), |path| {
            let module = path.file_stem().unwrap_or_default().to_string_lossy();
            [
                format!("  bench:\n    files:\n{images}{}", entry(path, true)),
                format!(
                    "  sim:
    description: Runs the self-checking bench in Icarus Verilog
    filesets: [rtl, bench]
    toplevel: {module}
    flow: sim
    flow_options:
      tool: icarus
      iverilog_options: [{standard}]
"
                ),
            ]
        });
        let text = format!(
            "CAPI=2: # {GENERATED}. Edits are lost when it runs again.

name: ::{name}:0
description: A network that ocube generated

filesets:
  rtl:
    files:
{entries}{bench_files}
targets:
  default:
    filesets: [rtl]
    toplevel: {top}
  lint:
    description: Lints the design with Verilator
    filesets: [rtl]
    toplevel: {top}
    flow: lint
    flow_options:
      tool: verilator
      verilator_options: [-Wall{lenient}]
{sim_target}"
        );
        let path = format!("{name}.core").into();
        File { path, text }
    }

    /// The sources in the file list, in its order.
    fn listed(&self) -> Vec<&Path> {
        let list = format!("{}.f", self.name);
        let lists = self.files.iter().filter(|it| it.path == Path::new(&list));
        let lines = lists.flat_map(|list| list.text.lines().map(Path::new));
        (lines.filter(|line| self.files.iter().any(|file| file.path == *line))).collect()
    }
}

fn entry(path: &Path, is_compiled: bool) -> String {
    // A JSON string is also one of YAML, whatever a user's file is called.
    let name = serde_json::Value::from(path.to_string_lossy());
    let is_header = HEADER_EXTENSIONS.iter().any(|it| has_extension(path, it));
    let attributes = match is_compiled {
        true if has_extension(path, "sv") => "file_type: systemVerilogSource".into(),
        true => "file_type: verilogSource".into(),
        false if is_header => "file_type: verilogSource, is_include_file: true".into(),
        // `$readmemh` looks in the simulator's working directory.
        false => format!("file_type: user, copyto: {name}"),
    };
    format!("      - {name}: {{{attributes}}}\n")
}

fn has_extension(path: &Path, extension: &str) -> bool {
    (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case(extension))
}
