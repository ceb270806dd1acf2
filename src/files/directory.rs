//! A directory of generated files, which the user's own files may share.

use super::{OutputFile, Staged};
use ocube_config::{Diagnostic, Result};
use ocube_gen::{File, GENERATED};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Checked paths for files. Only generated files are replaced or removed, and none until every new
/// one is on the disk.
pub struct Claim<'a> {
    files: &'a [File],
    outputs: Vec<OutputFile>,
    /// The modules that their file list used to name and now does not, with their templates.
    stale: Vec<PathBuf>,
}

impl<'a> Claim<'a> {
    pub fn new(directory: &Path, files: &'a [File], inputs: &[PathBuf]) -> Result<Self> {
        require_directory(directory)?;
        let paths: Vec<_> = files
            .iter()
            .map(|file| directory.join(&file.path))
            .collect();
        let is_ours = |path, file| generated_text(path).is_some() || is_earlier_table(path, file);
        if let Some((path, _)) =
            (paths.iter().zip(files)).find(|&(path, file)| path.exists() && !is_ours(path, file))
        {
            return Err(in_the_way(path));
        }
        let stale = stale_modules(directory, &paths);
        // Both the files and the inputs may be one for each node.
        let inputs: HashSet<_> = inputs
            .iter()
            .filter_map(|it| it.canonicalize().ok())
            .collect();
        let mut outputs = Vec::new();
        for path in &paths {
            let parent = path.parent().unwrap_or(directory);
            fs::create_dir_all(parent)
                .map_err(|error| Diagnostic::file_system("create", parent, error))?;
            let input = path.canonicalize().ok().filter(|it| inputs.contains(it));
            outputs.push(OutputFile::claim(path, input.as_slice())?);
        }
        Ok(Self {
            files,
            outputs,
            stale,
        })
    }

    /// Also removes those of `paths` that ocube wrote.
    pub fn removing(mut self, paths: Vec<PathBuf>) -> Self {
        let ours = paths.into_iter().filter(|it| generated_text(it).is_some());
        self.stale.extend(ours);
        self
    }

    pub fn stage(&self) -> Result<Vec<Staged<'_>>> {
        (self.outputs.iter().zip(self.files))
            .map(|(output, file)| output.stage(file.text.as_bytes()))
            .collect()
    }

    /// `staged` is what [`Self::stage`] gave, with any other files that belong with those.
    pub fn commit(&self, staged: Vec<Staged>) -> Result<()> {
        staged.into_iter().try_for_each(Staged::commit)?;
        self.stale.iter().try_for_each(|path| {
            fs::remove_file(path).map_err(|error| Diagnostic::file_system("remove", path, error))
        })
    }
}

/// It need not exist yet.
pub fn require_directory(path: &Path) -> Result<()> {
    if path.exists() && !path.is_dir() {
        let title = format!("`{}` is not a directory", path.display());
        return Err(Diagnostic::bad_input(title).help("choose another name"));
    }
    Ok(())
}

pub fn in_the_way(path: &Path) -> Diagnostic {
    let title = format!(
        "`{}` is in the way, and ocube did not write it",
        path.display()
    );
    Diagnostic::bad_input(title).help("move it, or choose another directory")
}

/// Going by the file list spares a design with another prefix, and a copy that the user made.
fn stale_modules(directory: &Path, wanted: &[PathBuf]) -> Vec<PathBuf> {
    let lists = wanted
        .iter()
        .filter(|path| path.extension() == Some("f".as_ref()));
    let lists: String = lists.filter_map(|list| generated_text(list)).collect();
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let listed = entries.filter(|entry| lists.lines().any(|line| entry.file_name() == line));
    let is_stale = |path: &PathBuf| !wanted.contains(path) && generated_text(path).is_some();
    let modules = listed.map(|entry| entry.path()).filter(is_stale);
    modules
        .flat_map(|module| {
            [
                Some(module.with_extension("veo")).filter(is_stale),
                Some(module),
            ]
        })
        .flatten()
        .collect()
}

/// CSV has no comments, so a table is known by its header.
fn is_earlier_table(path: &Path, table: &File) -> bool {
    let is_table = path.extension() == Some("csv".as_ref()) && path.is_file();
    is_table
        && fs::read_to_string(path).is_ok_and(|it| it.lines().next() == table.text.lines().next())
}

/// The text of a file whose first line, after any `#!`, says that ocube wrote it.
pub fn generated_text(path: &Path) -> Option<String> {
    // Reading a pipe could wait for ever.
    let text = path.is_file().then(|| fs::read_to_string(path))?.ok()?;
    let first = text.lines().find(|line| !line.starts_with("#!"))?;
    first.contains(GENERATED).then_some(text)
}
