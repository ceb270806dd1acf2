//! A temporary folder of generated Verilog, and the tools that read it.

use ocube_gen::{DEFAULT_PREFIX, File, Verilog};
use ocube_hw::Machine;
use ocube_netlist::Design;
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    /// Its name has spaces, which every tool and Makefile must bear.
    pub fn empty() -> Self {
        Self(TempDir::with_prefix("ocube with spaces ").unwrap())
    }

    pub fn of_design(design: &Design, prefix: &str) -> Self {
        let folder = Self::empty();
        folder.write(Verilog::new(design, prefix).unwrap().files());
        folder
    }

    /// The design and its bench.
    pub fn of(machine: &Machine) -> Self {
        let folder = Self::of_design(machine.design(), DEFAULT_PREFIX);
        folder.write(&ocube_sim::bench_files(machine, DEFAULT_PREFIX).unwrap());
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, files: &[File]) {
        for file in files {
            let path = self.path().join(&file.path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, &file.text).unwrap();
        }
    }

    pub fn edit(&self, file: &str, change: impl FnOnce(&str) -> String) {
        let path = self.path().join(file);
        let text = fs::read_to_string(&path).unwrap();
        let changed = change(&text);
        assert_ne!(text, changed, "the edit has no effect on {file}");
        fs::write(path, changed).unwrap();
    }

    /// Plants a fault in a node: its `output` becomes `faulty`, an expression of the `sound` value.
    pub fn plant(&self, machine: &Machine, output: &str, width: u32, faulty: &str) {
        let node = machine.design().kind(machine.stream_port(0).m_data.kind);
        let file = format!("{DEFAULT_PREFIX}_{}.v", node.module.name);
        self.edit(&file, |text| {
            let (ports, body) = text.split_once("\n);\n").unwrap();
            let body = (body.replace(&format!("({output})"), "(sound)"))
                .replace(&format!("assign {output} ="), "assign sound =");
            let fault = format!("wire [{width}-1:0] sound;\nassign {output} = {faulty};");
            format!("{ports}\n);\n{fault}\n{body}")
        });
    }

    /// What a program prints when it is run here: `Ok` if it succeeds, and `Err` if not.
    pub fn try_run(&self, command: &[&str]) -> Result<String, String> {
        let output = (Command::new(command[0]).args(&command[1..]))
            .current_dir(self.path())
            .output()
            .unwrap_or_else(|error| panic!("cannot run {}: {error}; try `make test`", command[0]));
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        match output.status.success() {
            true => Ok(text),
            false => Err(text),
        }
    }

    #[track_caller]
    pub fn run(&self, command: &[&str]) -> String {
        match self.try_run(command) {
            Ok(text) => text,
            Err(text) => panic!("{command:?} failed:\n{text}"),
        }
    }
}
