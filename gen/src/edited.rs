//! Reads back a folder of generated Verilog, whose blocks may have been edited.

use crate::verilog::{INSTANCE, Library, TOP};
use crate::yosys::{self, Request};
use crate::{Error, File, Verilog};
use ocube_netlist::ir::{Module, Side};
use ocube_netlist::{Design, Edits, Imported, Join, Kind, Remark, Wrapping};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// What has changed in a folder.
pub struct Changes {
    pub edits: Edits,
    /// The files that differ from the generated ones, or are new.
    pub changed: Vec<PathBuf>,
    /// Every file that was read.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<Remark>,
}

/// Reads with Yosys each kind of `design` whose Verilog in `folder` is not as it was generated.
pub fn read_changes(design: &Design, folder: &Path) -> Result<Changes, Error> {
    let library = Library::new(design, &prefix(design, folder)?);
    let mut changes = Changes {
        edits: Edits::default(),
        changed: Vec::new(),
        inputs: Vec::new(),
        warnings: Vec::new(),
    };
    changes.edits.folder = Some(folder.into());
    for (_, kind) in design.kinds() {
        let generated = library.files_of(&kind.module);
        let files = blocks(&library, kind, folder)?;
        let changed = Vec::from_iter(files.iter().filter(|file| !generated.contains(file)));
        if changed.is_empty() {
            continue;
        }
        let block = library.block(&kind.module);
        let compiled = files.iter().filter(|file| file.is_compiled());
        let imported = yosys::read(&Request {
            files: compiled.map(|file| folder.join(&file.path)).collect(),
            top: block.name.clone(),
            directory: folder.into(),
            keeps_registers: true,
            ..Request::default()
        })?;
        let joins = joins(&library, kind, &imported)?;
        changes
            .changed
            .extend(changed.iter().map(|file| file.path.clone()));
        changes.inputs.extend(imported.inputs.clone());
        changes.warnings.extend(imported.warnings.clone());
        let mut paths = HashMap::new();
        gather_paths(&library, &kind.module, ["", ""], &mut paths);
        let replaced = changes
            .edits
            .replace(kind, &Wrapping { imported, joins }, &paths);
        replaced.map_err(|error| refusal(folder, error))?;
    }
    changes.changed.sort();
    changes.changed.dedup();
    Ok(changes)
}

/// The kind's own files as `folder` has them, and then any others there that they name: a module's
/// file by the module's name, and an included or loaded one by its own.
pub(crate) fn blocks(library: &Library, kind: &Kind, folder: &Path) -> Result<Vec<File>, Error> {
    let read = |path: PathBuf| {
        let whole = folder.join(&path);
        let bytes = fs::read(&whole).map_err(|cause| refusal(&whole, cause))?;
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        Ok(File { path, text })
    };
    let own = library
        .files_of(&kind.module)
        .into_iter()
        .map(|file| read(file.path));
    let mut files: Vec<File> = own.collect::<Result<_, Error>>()?;
    let mut others = Vec::from_iter(
        names_in(folder)?
            .into_iter()
            .filter(|it| folder.join(it).is_file()),
    );
    others.retain(|name| files.iter().all(|file| file.path != Path::new(name)));
    let mut next = 0;
    while let Some(File { text, .. }) = files.get(next).cloned() {
        let code = Vec::from_iter(text.lines().filter_map(|line| line.split("//").next()));
        let is_named = |name: &mut String| match name.rsplit_once('.') {
            _ if text.contains(&format!("\"{name}\"")) => true,
            Some((module, "v" | "sv")) => {
                let mut words = code
                    .iter()
                    .flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_'));
                words.any(|word| word == module)
            }
            _ => false,
        };
        for name in others.extract_if(.., is_named) {
            files.push(read(name.into())?);
        }
        next += 1;
    }
    Ok(files)
}

/// The prefix with which `folder` was generated from `design`.
///
/// Instances are wired from the design, not by the top module, so a top module that differs in any
/// way is refused rather than passed unexamined.
pub(crate) fn prefix(design: &Design, folder: &Path) -> Result<String, Error> {
    let mut complaint = refusal(folder, format!("no file here is called `*{TOP}.v`"));
    for name in names_in(folder)? {
        let (path, Some(prefix)) = (folder.join(&name), name.strip_suffix(&format!("{TOP}.v")))
        else {
            continue;
        };
        let text = fs::read_to_string(&path).map_err(|cause| refusal(&path, cause))?;
        if Verilog::new(design, prefix).is_ok_and(|it| it.top().text.lines().eq(text.lines())) {
            return Ok(prefix.into());
        }
        complaint = refusal(
            &path,
            "this top module was generated for another machine, or has been edited; \
             only the blocks beneath it may differ",
        );
    }
    Err(complaint)
}

fn names_in(folder: &Path) -> Result<Vec<String>, Error> {
    let entries = fs::read_dir(folder).map_err(|cause| refusal(folder, cause))?;
    let mut names = Vec::from_iter(
        entries
            .flatten()
            .flat_map(|it| it.file_name().into_string()),
    );
    names.sort();
    Ok(names)
}

/// Refuses ports that are not those which the top module connects.
fn joins(library: &Library, kind: &Kind, imported: &Imported) -> Result<Vec<Join>, Remark> {
    let (block, module, mut joins) = (library.block(&kind.module), &kind.module, Vec::new());
    let refuse = |name: &str, change: &str| {
        Remark {
        place: (imported.ports.iter().find(|it| it.name == name)).and_then(|it| it.place.clone()),
        message: format!("the port `{name}` of `{}` {change}", block.name),
        help: Some("the top module connects this block's ports, so only the blocks within it may change theirs".into()),
    }
    };
    for (name, width, port) in block.ports() {
        let (field, is_input) = match port.side {
            Side::Input(at) => (&module.inputs[at].name, true),
            Side::Output(at) => (&module.outputs[at].name, false),
        };
        match imported.ports.iter().find(|it| it.name == name) {
            Some(it) if (it.width, it.is_input) == (width, is_input) => {}
            Some(_) => return Err(refuse(name, "has changed")),
            None => return Err(refuse(name, "is missing")),
        }
        joins.push(Join {
            field: field.clone(),
            port: name.into(),
            word: 0,
        });
    }
    let is_new = |name: &&String| joins.iter().all(|join| join.port != **name);
    match imported.ports.iter().map(|it| &it.name).find(is_new) {
        Some(name) => Err(refuse(name, "is new")),
        None => Ok(joins),
    }
}

/// Notes the design's path of each register and RAM, by its path in the Verilog.
fn gather_paths(
    library: &Library,
    module: &Module,
    [verilog, design]: [&str; 2],
    paths: &mut HashMap<String, String>,
) {
    let block = library.block(module);
    for (name, variable) in block.state() {
        paths.insert(format!("{verilog}{variable}"), format!("{design}{name}"));
    }
    if module.foreign.is_some() {
        let rams = module.rams.iter().map(|ram| &ram.name);
        for name in module.registers.iter().map(|it| &it.name).chain(rams) {
            paths.insert(
                format!("{verilog}{INSTANCE}.{name}"),
                format!("{design}{name}"),
            );
        }
    }
    for (child, instance) in module.children.iter().zip(&block.children) {
        let within = [
            format!("{verilog}{instance}."),
            format!("{design}{}.", child.name),
        ];
        gather_paths(library, &child.module, [&within[0], &within[1]], paths);
    }
}

fn refusal(path: &Path, reason: impl ToString) -> Error {
    Error::Directory {
        path: path.into(),
        reason: reason.to_string(),
    }
}
