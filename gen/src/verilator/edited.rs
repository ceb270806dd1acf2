//! Reads back a folder of generated Verilog, whose blocks may have been edited.

use crate::verilog::TOP;
use crate::{Error, File, Verilog};
use ocube_netlist::Design;
use std::fs;
use std::path::Path;

/// The prefix with which `folder` was generated from `design`.
///
/// Instances are wired from the design, not by the top module, so a top module that differs in any
/// way is refused rather than passed unexamined.
pub(super) fn prefix(design: &Design, folder: &Path) -> Result<String, Error> {
    let mut complaint = refusal(folder, format!("no file here is called `*{TOP}.v`"));
    let entries = fs::read_dir(folder).map_err(|cause| refusal(folder, cause))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    for path in paths {
        let name = path.file_name().and_then(|name| name.to_str());
        let Some(prefix) = name.and_then(|name| name.strip_suffix(&format!("{TOP}.v"))) else {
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

/// The files of `folder` that stand for the `generated` ones.
pub(super) fn read(folder: &Path, generated: Vec<File>) -> Result<Vec<File>, Error> {
    let read = |file: File| {
        let path = folder.join(&file.path);
        let text = fs::read_to_string(&path).map_err(|cause| refusal(&path, cause))?;
        Ok(File { text, ..file })
    };
    generated.into_iter().map(read).collect()
}

fn refusal(path: &Path, reason: impl ToString) -> Error {
    Error::Directory {
        path: path.into(),
        reason: reason.to_string(),
    }
}
