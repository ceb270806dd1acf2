//! Reads a `.f` file: the sources, include directories and defines that simulators take as options.

use ocube_config::{Diagnostic, Place, Result, quoted, text_file};
use std::path::{Path, PathBuf};

const LARGEST: u64 = 4 << 20;
const DEEPEST: usize = 16;

#[derive(Default)]
pub struct Listed {
    pub files: Vec<PathBuf>,
    pub include_directories: Vec<PathBuf>,
    pub defines: Vec<(String, String)>,
    /// The lists themselves.
    pub lists: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

/// A word of a list, with its variables expanded and without its quotes.
struct Word {
    text: String,
    place: Place,
}

impl Listed {
    /// Adds a source, or all that a list names.
    pub fn add(&mut self, path: &Path) -> Result<()> {
        let is_list = |it: &std::ffi::OsStr| {
            ["f", "vf", "flist"]
                .iter()
                .any(|end| it.eq_ignore_ascii_case(end))
        };
        match path.extension().is_some_and(is_list) {
            true => self.read(path, path.parent().unwrap_or(path), 0),
            false => {
                self.add_file(path.into());
                Ok(())
            }
        }
    }

    /// A later value replaces an earlier one.
    pub fn define(&mut self, name: &str, value: &str) {
        self.defines.retain(|(other, _)| other != name);
        self.defines.push((name.into(), value.into()));
    }

    fn add_file(&mut self, path: PathBuf) {
        if !self.files.contains(&path) {
            self.files.push(path);
        }
    }

    /// Relative paths start from `base`, or else from the list's own directory.
    fn read(&mut self, path: &Path, base: &Path, depth: usize) -> Result<()> {
        if self.lists.iter().any(|it| it == path) {
            return Ok(());
        }
        self.lists.push(path.into());
        let list = text_file::read(path, "file list", LARGEST)?;
        let mut words = words(&list)?.into_iter();
        while let Some(word) = words.next() {
            let mut argument = || {
                let title = format!("{} needs a value", quoted(&word.text));
                (words.next()).ok_or_else(|| {
                    Diagnostic::bad_input(title).at(&word.place, "the list ends here")
                })
            };
            let text = word.text.as_str();
            if let Some(directories) = text.strip_prefix("+incdir+") {
                for directory in directories.split('+').filter(|it| !it.is_empty()) {
                    self.include_directories
                        .push(find(directory, &word.place, base, true)?);
                }
            } else if let Some(defines) = text.strip_prefix("+define+") {
                (defines.split('+').filter(|it| !it.is_empty())).for_each(|it| self.define_by(it));
            } else if let Some(joined) = text.strip_prefix("-I") {
                let directory = if joined.is_empty() {
                    &argument()?.text
                } else {
                    joined
                };
                self.include_directories
                    .push(find(directory, &word.place, base, true)?);
            } else if let Some(joined) = text.strip_prefix("-D") {
                let assignment = if joined.is_empty() {
                    &argument()?.text
                } else {
                    joined
                };
                self.define_by(assignment);
            } else if let "-f" | "-F" = text {
                let Word { text: name, place } = argument()?;
                if depth == DEEPEST {
                    let title = format!("file lists are nested more than {DEEPEST} deep");
                    return Err(Diagnostic::bad_input(title).at(&place, "this one is too deep"));
                }
                let inner = find(&name, &place, base, false)?;
                let own = inner.parent().filter(|_| text == "-F");
                self.read(&inner, own.unwrap_or(base), depth + 1)?;
            } else if text == "-v" {
                let Word { text, place } = argument()?;
                self.add_file(find(&text, &place, base, false)?);
            } else if text == "-y" {
                return Err(
                    Diagnostic::bad_input("a file list cannot name a library directory")
                        .at(&word.place, "modules are not searched for by name")
                        .help("list the files that the design needs"),
                );
            } else if text.starts_with(['-', '+']) {
                let has_value = [
                    "--top-module",
                    "--top",
                    "-top",
                    "-s",
                    "-o",
                    "--Mdir",
                    "-timescale",
                    "--timescale",
                ];
                if has_value.contains(&text) {
                    argument()?;
                }
                let title = format!("the option {} has no effect", quoted(text));
                self.warnings
                    .push(Diagnostic::bad_input(title).at(&word.place, "it is for another tool"));
            } else {
                self.add_file(find(text, &word.place, base, false)?);
            }
        }
        Ok(())
    }

    fn define_by(&mut self, assignment: &str) {
        let (name, value) = assignment.split_once('=').unwrap_or((assignment, ""));
        self.define(name, value);
    }
}

fn find(name: &str, place: &Place, base: &Path, is_directory: bool) -> Result<PathBuf> {
    let spellings = [name.to_owned(), name.replace('\\', "/")];
    let paths = [base, place.directory()]
        .into_iter()
        .flat_map(|start| spellings.clone().map(|it| start.join(it)));
    let mut found = paths.filter_map(|path| path.canonicalize().ok());
    found
        .find(|path| path.is_dir() == is_directory)
        .ok_or_else(|| {
            let kind = if is_directory { "directory" } else { "file" };
            Diagnostic::bad_input(format!("there is no {kind} {}", quoted(name)))
                .at(place, "named here")
                .help("a relative path starts from the directory of the list")
        })
}

fn words(list: &Place) -> Result<Vec<Word>> {
    let (whole, mut words) = (list.text(), Vec::new());
    let mut rest = whole.trim_start();
    while !rest.is_empty() {
        let start = whole.len() - rest.len();
        let length = if rest.starts_with("//") || rest.starts_with('#') {
            rest.find('\n').unwrap_or(rest.len())
        } else if rest.starts_with("/*") {
            let unclosed = || {
                Diagnostic::bad_input("a comment is never closed")
                    .at(&list.part(start..start + 2), "it opens here")
            };
            rest.find("*/").ok_or_else(unclosed)? + 2
        } else {
            let mut is_quoted = false;
            let end = rest.find(|letter: char| {
                is_quoted ^= letter == '"';
                letter == '\n' || letter.is_whitespace() && !is_quoted
            });
            let place = list.part(start..start + end.unwrap_or(rest.len()));
            // A define's quotes are part of its value, and a backslash only continues a line.
            let text = match place.text() {
                define if define.contains('=') && !define.starts_with('"') => {
                    define.replace("\\\"", "\"")
                }
                other => other.replace('"', ""),
            };
            let length = place.span.len();
            if text != "\\" {
                words.push(Word {
                    text: expand(&text, &place)?,
                    place,
                });
            }
            length
        };
        rest = rest[length..].trim_start();
    }
    Ok(words)
}

/// Replaces `$NAME`, `${NAME}` and `$(NAME)` with the environment's values.
fn expand(text: &str, place: &Place) -> Result<String> {
    let mut parts = text.split('$');
    let mut expanded = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let (name, rest) = match part.strip_prefix(['{', '(']) {
            Some(inside) => inside.split_once(['}', ')']).unwrap_or((inside, "")),
            None => part.split_at(
                part.find(|it: char| !it.is_alphanumeric() && it != '_')
                    .unwrap_or(part.len()),
            ),
        };
        expanded += &std::env::var(name).map_err(|_| {
            let title = format!("the environment has no variable {}", quoted(name));
            Diagnostic::bad_input(title).at(place, "used here")
        })?;
        expanded += rest;
    }
    Ok(expanded)
}
