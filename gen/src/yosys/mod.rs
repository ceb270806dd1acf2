//! Reads a user's Verilog with Yosys, and keeps the result for the next run.

mod log;
mod parameter;
mod search;
mod staging;

pub use parameter::Parameter;
pub(crate) use parameter::assignments;

use crate::cache::Cache;
use crate::fpga::{YOSYS, program};
use crate::verilog::is_identifier;
use crate::{Error, File};
use ocube_netlist::yosys::{Refusal, STUB, script};
use ocube_netlist::{Imported, Remark, Sources};
use search::Search;
use staging::Staged;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

/// What a cache entry holds. The last is there only if `.v` files had to be read as SystemVerilog.
const NETLIST: &str = "netlist.json";
const LOG: &str = "warnings.txt";
const AS_SYSTEMVERILOG: &str = "systemverilog";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// In the order in which they are compiled.
    pub files: Vec<PathBuf>,
    pub include_directories: Vec<PathBuf>,
    pub defines: Vec<(String, String)>,
    pub top: String,
    pub parameters: Vec<(String, Parameter)>,
    /// Where else included and loaded files are looked for.
    pub directory: PathBuf,
    /// Even those that feed no output, since probes may read them.
    pub keeps_registers: bool,
}

pub fn read(request: &Request) -> Result<Arc<Imported>, Error> {
    let names = (request.parameters.iter().map(|it| &it.0))
        .chain(request.defines.iter().map(|it| &it.0))
        .chain([&request.top]);
    if let Some(name) = names.into_iter().find(|name| !is_identifier(name)) {
        let message = format!("`{}` is not a plain Verilog name", name.escape_debug());
        return Err(Remark::new(message).into());
    }
    let (mut staged, yosys) = (Staged::of(request)?, program(&YOSYS)?);
    if request
        .parameters
        .iter()
        .any(|it| matches!(it.1, Parameter::Text(_)))
        && let Some(remark) = Search::of(&staged.sources).text_for_a_number()
    {
        return Err(staged.in_originals(remark).into());
    }
    // Unlike its version, this is known without running it.
    let stamp = fs::metadata(&yosys)
        .ok()
        .map(|it| (it.len(), it.modified().ok()));
    let script = script(request.keeps_registers);
    let tool = format!("{} {stamp:?} {script}", yosys.display());
    let entry =
        Cache::open("yosys")?.entry("design", &tool, &files(&staged.sources), |scratch| {
            elaborate((&yosys, &script), scratch, staged.clone())
        })?;
    if entry.join(AS_SYSTEMVERILOG).exists() {
        staged.call_systemverilog();
    }
    let [netlist, log] =
        [NETLIST, LOG].map(|name| fs::read(entry.join(name)).map_err(Error::cache(&entry)));
    let mut imported = match ocube_netlist::yosys::read(&netlist?, staged.sources.clone()) {
        Ok(imported) => imported,
        Err(Refusal::Design(remark)) => return Err(staged.in_originals(remark).into()),
        Err(Refusal::NoTop) => return Err(Search::of(&staged.sources).lacks_top().into()),
        Err(Refusal::Format(cause)) => return Err(Error::cache(&entry)(cause.into())),
    };
    let warnings = [
        log::warnings(&String::from_utf8_lossy(&log?), &staged.sources),
        imported.warnings,
    ]
    .concat();
    imported.warnings = log::at_most_a_few(
        warnings
            .into_iter()
            .map(|it| staged.in_originals(it))
            .collect(),
    );
    for port in &mut imported.ports {
        port.place = staged.original_place(port.place.take());
    }
    imported.inputs = staged.originals();
    Ok(Arc::new(imported))
}

/// The sources, and the module that instances the top.
fn files(sources: &Sources) -> Vec<File> {
    let (top, values) = (&sources.top, assignments(sources));
    let stub = File {
        path: format!("{STUB}.v").into(),
        text: format!("module {STUB}; (* keep *) {top} {values}node (); endmodule\n"),
    };
    File::of_sources(sources).chain([stub]).collect()
}

/// `scratch` holds the files already. It gives the folder that is to be kept.
fn elaborate(yosys: (&Path, &str), scratch: &Path, mut staged: Staged) -> Result<PathBuf, Error> {
    let result = scratch.join("ocube-result");
    let write = |path: PathBuf, text: &str| fs::write(path, text).map_err(Error::cache(scratch));
    fs::create_dir(&result).map_err(Error::cache(scratch))?;
    let mut log = run(yosys, scratch, &staged);
    // SystemVerilog is often saved as `.v`, but older designs use its keywords as names.
    if matches!(&log, Err(Error::Source(_))) && staged.call_systemverilog() {
        for file in File::of_sources(&staged.sources) {
            write(scratch.join(file.path), &file.text)?;
        }
        write(result.join(AS_SYSTEMVERILOG), "")?;
        log = run(yosys, scratch, &staged);
    }
    write(result.join(LOG), &log?)?;
    Ok(result)
}

/// Gives what Yosys has warned of.
fn run((yosys, steps): (&Path, &str), folder: &Path, staged: &Staged) -> Result<String, Error> {
    let reading = files(&staged.sources)
        .into_iter()
        .filter(File::is_compiled)
        .map(|file| {
            let language = if file.path.extension() == Some("sv".as_ref()) {
                "-sv "
            } else {
                ""
            };
            format!(
                "read_verilog -defer -noblackbox {language}{}\n",
                file.path.display()
            )
        });
    let script = format!(
        "{}{steps}\nwrite_json ocube-result/{NETLIST}\n",
        String::from_iter(reading)
    );
    fs::write(folder.join("ocube-script.ys"), script).map_err(Error::cache(folder))?;
    let mut command = Command::new(yosys);
    command
        .args(["-q", "-s", "ocube-script.ys"])
        .current_dir(folder)
        .stdin(Stdio::null());
    let output = command.output().map_err(|cause| YOSYS.missing(cause))?;
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    if output.status.success() {
        return Ok(log);
    }
    match log::error(&log, &staged.sources) {
        Some(remark) => Err(staged.in_originals(remark).into()),
        None => Err(Error::Tool {
            tool: "yosys".into(),
            status: output.status,
            output: log,
        }),
    }
}
