//! Gathers a design's files as copies for one folder.
//!
//! Tools look for included and loaded files in different places, and all of them look in the
//! working directory. So each string that names a file is changed to name its copy, and then Yosys,
//! Verilator and a generated folder all see the same design. Lines keep their numbers.

use super::{Parameter, Request};
use crate::{Error, GENERATED};
use ocube_netlist::{Remark, Sources};
use regex_lite::{Captures, Regex};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const LARGEST_FILE: u64 = 256 << 20;

/// Comments and escaped names are matched too, so that a quote in one starts no string.
pub(super) static STRING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"//[^\n]*|/\*(?s:.*?)\*/|\\\S+|"((?:[^"\\\n]|\\.)*)""#;
    Regex::new(pattern).expect("it is valid")
});

#[derive(Clone)]
pub(super) struct Staged {
    pub sources: Sources,
    /// Of each of its files. That of the defines has none.
    originals: Vec<Option<PathBuf>>,
}

impl Staged {
    pub fn of(request: &Request) -> Result<Self, Error> {
        let mut staged = Self {
            sources: Sources {
                top: request.top.clone(),
                parameters: Vec::new(),
                files: Vec::new(),
            },
            originals: Vec::new(),
        };
        if !request.defines.is_empty() {
            let line = |(name, value): &(String, String)| {
                format!("`define {name} {}\n", value.replace(['\r', '\n'], " "))
            };
            let text = format!(
                "// {GENERATED}.\n{}",
                String::from_iter(request.defines.iter().map(line))
            );
            staged
                .sources
                .files
                .push((format!("{}_defines.v", request.top), text));
            staged.originals.push(None);
        }
        for path in &request.files {
            staged.add(path, true)?;
        }
        let beside_sources = request.files.iter().filter_map(|it| it.parent());
        let directories = request
            .include_directories
            .iter()
            .chain([&request.directory]);
        let directories = Vec::from_iter(directories.map(PathBuf::as_path).chain(beside_sources));
        for (name, value) in &request.parameters {
            let copy = match value {
                Parameter::Text(text) => staged.attach(text, &directories)?.map(Parameter::Text),
                Parameter::Number(_) => None,
            };
            (staged.sources.parameters)
                .push((name.clone(), copy.as_ref().unwrap_or(value).verilog()));
        }
        let mut next = 0;
        while next < staged.originals.len() {
            staged.attach_what_is_named_in(next, &directories)?;
            next += 1;
        }
        Ok(staged)
    }

    fn attach_what_is_named_in(
        &mut self,
        index: usize,
        directories: &[&Path],
    ) -> Result<(), Error> {
        let (original, text) = (
            self.originals[index].clone(),
            self.sources.files[index].1.clone(),
        );
        if !text.contains('"') {
            return Ok(());
        }
        let own = original.as_deref().and_then(Path::parent);
        let (directories, mut outcome) = ([own.as_slice(), directories].concat(), Ok(()));
        let changed = STRING.replace_all(&text, |found: &Captures| {
            match found
                .get(1)
                .map(|name| self.attach(name.as_str(), &directories))
            {
                Some(Ok(Some(copy))) => return format!("\"{copy}\""),
                Some(Err(error)) => outcome = Err(error),
                _ => {}
            }
            found[0].into()
        });
        self.sources.files[index].1 = changed.into();
        outcome
    }

    /// The name of the copy, if `name` is that of a file.
    fn attach(&mut self, name: &str, directories: &[&Path]) -> Result<Option<String>, Error> {
        let mut paths = directories.iter().map(|directory| directory.join(name));
        let found = paths.find(|path| path.is_file());
        found.map(|path| self.add(&path, false)).transpose()
    }

    fn add(&mut self, path: &Path, is_compiled: bool) -> Result<String, Error> {
        let refuse = |cause: String| {
            Error::from(Remark::new(format!(
                "cannot read `{}`: {cause}",
                path.display()
            )))
        };
        let path = path.canonicalize().map_err(|it| refuse(it.to_string()))?;
        let mut known = self.sources.files.iter().zip(&self.originals);
        let is_same = |((name, _), original): &(&(String, String), &Option<PathBuf>)| {
            original.as_ref() == Some(&path) && Sources::is_compiled(name) == is_compiled
        };
        if let Some(((name, _), _)) = known.find(is_same) {
            return Ok(name.clone());
        }
        if !fs::metadata(&path).is_ok_and(|it| it.is_file() && it.len() <= LARGEST_FILE) {
            return Err(refuse(format!(
                "it is not a file of at most {} MiB",
                LARGEST_FILE >> 20
            )));
        }
        let bytes = fs::read(&path).map_err(|it| refuse(it.to_string()))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let name = self.free_name(&path, is_compiled);

        // Yosys does not end a directive, or a string that is continued, at a carriage return.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.sources.files.push((name.clone(), marked(&text)));
        self.originals.push(Some(path));
        Ok(name)
    }

    /// One that is safe in any script, and whose ending tells whether the file is compiled.
    fn free_name(&self, path: &Path, is_compiled: bool) -> String {
        let plain = |part: Option<&std::ffi::OsStr>| {
            let part = part.unwrap_or_default().to_string_lossy();
            part.replace(|it: char| !it.is_ascii_alphanumeric(), "_")
        };
        let (stem, ending) = (plain(path.file_stem()), plain(path.extension()));
        let ending = match (is_compiled, &*ending.to_lowercase()) {
            (true, "sv" | "svh") => "sv",
            (true, _) => "v",
            (false, "v" | "sv") => "vh",
            (false, "" | "f" | "cpp" | "h" | "vlt") => "txt",
            (false, _) => &ending,
        };
        let as_verilog = |name: &str| name.to_lowercase().replace(".sv", ".v");
        let names = std::iter::once(stem.clone()).chain((2..).map(|it| format!("{stem}_{it}")));
        let mut names = names.map(|stem| format!("{stem}.{ending}"));
        let is_free = |name: &String| {
            self.sources
                .files
                .iter()
                .all(|it| as_verilog(&it.0) != as_verilog(name))
        };
        names.find(is_free).expect("there is no end of names")
    }

    /// Gives every `.v` file the ending `.sv`, and tells whether there was any.
    pub fn call_systemverilog(&mut self) -> bool {
        let plain = self
            .sources
            .files
            .iter_mut()
            .filter(|it| it.0.ends_with(".v"));
        plain
            .map(|(name, _)| name.insert(name.len() - 1, 's'))
            .count()
            > 0
    }

    pub fn originals(&self) -> Vec<PathBuf> {
        self.originals.iter().flatten().cloned().collect()
    }

    pub fn original_place(&self, place: Option<(PathBuf, u32)>) -> Option<(PathBuf, u32)> {
        let (copy, line) = place?;
        let index = (self.sources.files.iter()).position(|(name, _)| copy.ends_with(name))?;
        Some((self.originals[index].clone()?, line))
    }

    pub fn in_originals(&self, remark: Remark) -> Remark {
        let place = self.original_place(remark.place);
        Remark { place, ..remark }
    }
}

/// With the mark by which a generated file may be replaced. Icarus wants some directives first on
/// their line, so it goes at the end of the first line, unless that is continued.
fn marked(text: &str) -> String {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let (mark, rest) = (
        format!("{GENERATED}: a copy of the original."),
        rest.trim_end(),
    );
    match first {
        _ if first.contains(GENERATED) => format!("{first}\n{rest}\n"),
        _ if first.ends_with('\\') => format!("/* {mark} */ {first}\n{rest}\n"),
        _ => format!("{first} // {mark}\n{rest}\n"),
    }
}
