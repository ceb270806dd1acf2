//! Built files, each named by a hash of everything that went into it.
//!
//! An entry is made in a scratch folder and then renamed, so it is either whole or absent.

use crate::{Error, File};
use std::fs;
use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// Each tool has a folder of its own.
    pub fn open(tool: &str) -> Result<Self, Error> {
        let root = (std::env::var_os("OCUBE_CACHE").filter(|path| !path.is_empty()))
            .map(PathBuf::from)
            .or_else(|| Some(dirs::cache_dir()?.join("ocube")))
            .ok_or(Error::NoCache)?;
        Self::within(&root.join(tool))
    }

    fn within(root: &Path) -> Result<Self, Error> {
        // The tools run in scratch folders, from where a relative path would lead elsewhere.
        let folder = std::path::absolute(root).map_err(Error::cache(root))?;
        fs::create_dir_all(&folder).map_err(Error::cache(&folder))?;
        Ok(Self { folder })
    }

    /// The file or folder that `build` makes, and whose path it returns, beside `sources`.
    pub fn entry(
        &self,
        name: &str,
        tools: &str,
        sources: &[File],
        build: impl FnOnce(&Path) -> Result<PathBuf, Error>,
    ) -> Result<PathBuf, Error> {
        let mut hash = Xxh3::new();
        (tools, sources).hash(&mut hash);
        let name = format!("{:032x}-{name}", hash.digest128());
        let entry = self.folder.join(&name);
        if entry.exists() {
            return Ok(entry);
        }
        let _lock = self.lock(&name).map_err(Error::cache(&self.folder))?;
        if !entry.exists() {
            let scratch = (self.scratch(&name, sources)).map_err(Error::cache(&self.folder))?;
            let built = build(scratch.path())?;
            fs::rename(built, &entry).map_err(Error::cache(&entry))?;
        }
        Ok(entry)
    }

    /// The name that an entry was given, if `folder` is called as entries are.
    #[doc(hidden)]
    pub fn name_of(folder: &str) -> Option<&str> {
        let (hash, name) = folder.split_once('-')?;
        (hash.len() == 32 && u128::from_str_radix(hash, 16).is_ok()).then_some(name)
    }

    /// Waits for whoever else is building `name`. The system releases a killed process's lock.
    fn lock(&self, name: &str) -> io::Result<fs::File> {
        let file = fs::File::create(self.folder.join(format!("{name}.lock")))?;
        file.lock()?;
        Ok(file)
    }

    fn scratch(&self, name: &str, sources: &[File]) -> io::Result<tempfile::TempDir> {
        let prefix = format!("{name}.building-");
        for other in fs::read_dir(&self.folder)?.flatten() {
            if other.file_name().to_string_lossy().starts_with(&prefix) {
                // Left by a killed build. Its compiler may still be writing there, so the folder
                // is never reused, and failing to remove it does no harm.
                let _ = fs::remove_dir_all(other.path());
            }
        }
        let scratch = tempfile::TempDir::with_prefix_in(prefix, &self.folder)?;
        for file in sources {
            let path = scratch.path().join(&file.path);
            fs::create_dir_all(path.parent().expect("it is in the folder"))?;
            fs::write(path, &file.text)?;
        }
        Ok(scratch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicU32, Ordering};

    fn copy(cache: &Cache, text: &str, builds: &AtomicU32) -> String {
        let source = File {
            path: "source".into(),
            text: text.into(),
        };
        let entry = cache.entry("copy", "tools", &[source], |scratch| {
            builds.fetch_add(1, Ordering::Relaxed);
            Ok(scratch.join("source"))
        });
        fs::read_to_string(entry.unwrap()).unwrap()
    }

    #[test]
    fn rivals_build_each_entry_once() {
        let root = tempfile::tempdir().unwrap();
        let (cache, builds) = (Cache::within(root.path()).unwrap(), AtomicU32::new(0));
        std::thread::scope(|scope| {
            for text in ["a", "b"].repeat(8) {
                scope.spawn(|| assert_eq!(copy(&cache, text, &builds), *text));
            }
        });
        assert_eq!(builds.into_inner(), 2);
    }

    #[test]
    fn what_a_killed_build_left_is_removed() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::within(root.path()).unwrap();
        let abandoned = cache.scratch("entry", &[]).unwrap().keep();
        let scratch = cache.scratch("entry", &[]).unwrap();
        assert!(scratch.path().exists() && !abandoned.exists());
    }
}
