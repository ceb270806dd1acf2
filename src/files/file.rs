//! A file that appears whole or not at all.

use ocube_config::{Diagnostic, Result};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf, is_separator};
use tempfile::NamedTempFile;

/// A path that has been checked, before the work that fills it begins.
pub struct OutputFile {
    /// As the user knows it.
    pub path: PathBuf,
    /// With links followed, so that writing through a link keeps the link.
    pub target: PathBuf,
}

/// The whole contents, beside the target and waiting to take its name.
pub struct Staged<'a> {
    output: &'a OutputFile,
    file: NamedTempFile,
}

impl OutputFile {
    /// Refuses a path that cannot be written, or that is one of `inputs`.
    pub fn claim(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let refuse = |why: &str| {
            Diagnostic::bad_input(format!("cannot write `{}`: {why}", path.display()))
                .help("choose another name")
        };
        let failed = |error| Diagnostic::file_system("write", path, error);
        let name = path
            .file_name()
            .filter(|_| !path.to_string_lossy().ends_with(is_separator));
        let target = match (path.metadata(), name) {
            (Ok(found), _) if found.is_file() => path.canonicalize().map_err(failed)?,
            (Ok(found), _) if !found.is_dir() => return Err(refuse("it is not a regular file")),
            (Ok(_), _) | (_, None) => return Err(refuse("it names a directory")),
            (Err(error), Some(name)) if error.kind() == ErrorKind::NotFound => {
                let directory = path.with_file_name(".").canonicalize();
                directory.map_err(failed)?.join(name)
            }
            (Err(error), _) => return Err(failed(error)),
        };
        if inputs
            .iter()
            .any(|input| input.canonicalize().is_ok_and(|input| input == target))
        {
            return Err(refuse("this command reads it"));
        }
        // Renaming would get round the file's own permissions.
        if target
            .metadata()
            .is_ok_and(|found| found.permissions().readonly())
        {
            return Err(failed(ErrorKind::PermissionDenied.into()));
        }
        let output = Self {
            path: path.into(),
            target,
        };
        output.scratch()?;
        Ok(output)
    }

    /// Refuses two names for one file among a command's outputs.
    pub fn require_distinct(paths: Vec<PathBuf>, inputs: &[PathBuf]) -> Result<()> {
        let mut targets = HashSet::new();
        for path in paths {
            if !targets.insert(Self::claim(&path, inputs)?.target) {
                let title = format!("`{}` would be written twice", path.display());
                return Err(Diagnostic::bad_input(title).help("give each output a name of its own"));
            }
        }
        Ok(())
    }

    /// A nameless file on the same disk, of which nothing is left even if the process is killed.
    pub fn scratch(&self) -> Result<File> {
        tempfile::tempfile_in(self.directory()).map_err(|error| self.failed(error))
    }

    pub fn stage(&self, mut contents: impl Read) -> Result<Staged<'_>> {
        let mut stage = || {
            // The default for a temporary file is private, where a new file follows the umask.
            let mut file = tempfile::Builder::new()
                .prefix(".ocube-")
                .make_in(self.directory(), |path| File::create_new(path))?;
            if let Ok(earlier) = self.target.metadata() {
                fs::set_permissions(&file, earlier.permissions())?;
            }
            io::copy(&mut contents, file.as_file_mut())?;
            Ok(Staged { output: self, file })
        };
        stage().map_err(|error| self.failed(error))
    }

    pub fn failed(&self, error: io::Error) -> Diagnostic {
        Diagnostic::file_system("write", &self.path, error)
    }

    fn directory(&self) -> &Path {
        self.target.parent().expect("a file is in a directory")
    }
}

impl Staged<'_> {
    pub fn commit(self) -> Result<()> {
        let persisted = self.file.persist(&self.output.target);
        persisted
            .map(drop)
            .map_err(|error| self.output.failed(error.error))
    }
}
