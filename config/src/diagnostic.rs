//! Errors and warnings, shown with the text that caused them.

use crate::text::quoted;
use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt::{self, Display};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Who is to blame for a failure. The numbers are the command's exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// An outside tool or the file system failed.
    Outside = 1,
    BadInput = 2,
    Misbehaved = 3,
}

/// Text that the user wrote.
#[derive(Debug)]
pub struct Source {
    /// `None` for an argument of the command.
    pub file: Option<PathBuf>,
    pub text: String,
}

/// A range of bytes in a source.
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Place {
    pub fn whole(file: Option<PathBuf>, text: String) -> Self {
        let span = 0..text.len();
        let source = Arc::new(Source { file, text });
        Self { source, span }
    }

    /// `span` counts from the start of this place, and is cut to fit it.
    pub fn part(&self, span: Range<usize>) -> Self {
        let inside = |offset: usize| {
            let offset = self.span.start.saturating_add(offset).min(self.span.end);
            self.source.text.floor_char_boundary(offset)
        };
        Self {
            source: self.source.clone(),
            span: inside(span.start)..inside(span.end),
        }
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    /// The line on which it starts, counting from 1.
    pub fn line(&self) -> usize {
        1 + self.source.text[..self.span.start].matches('\n').count()
    }

    /// In backticks, and without the directory.
    pub fn file_name(&self) -> String {
        let name = self.source.file.as_deref().and_then(Path::file_name);
        quoted(&name.unwrap_or_default().to_string_lossy())
    }

    /// Where a relative path that is written here starts from.
    pub fn directory(&self) -> &Path {
        let directory = self.source.file.as_deref().and_then(Path::parent);
        directory.unwrap_or("".as_ref())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// An error or a warning. It displays as its title, and [`Self::render`] adds the text to blame.
#[derive(Clone)]
pub struct Diagnostic {
    status: Status,
    title: Box<str>,
    labels: Vec<(Place, String)>,
    notes: Vec<String>,
    help: Option<Box<str>>,
    /// Further errors, which are shown after it.
    others: Vec<Diagnostic>,
}

pub type Result<T> = std::result::Result<T, Diagnostic>;

impl Diagnostic {
    pub fn new(status: Status, title: impl Display) -> Self {
        Self {
            status,
            title: title.to_string().into(),
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            others: Vec::new(),
        }
    }

    pub fn bad_input(title: impl Display) -> Self {
        Self::new(Status::BadInput, title)
    }

    /// `action` is a verb, such as "write".
    pub fn file_system(action: &str, path: &Path, error: io::Error) -> Self {
        let title = format!("cannot {action} `{}`: {error}", path.display());
        let remedy = match error.kind() {
            io::ErrorKind::NotFound if action != "read" => {
                "create its directory first, or choose another path"
            }
            io::ErrorKind::StorageFull | io::ErrorKind::FileTooLarge => {
                "free some space, or choose another disk"
            }
            _ => "check the path and its permissions",
        };
        Self::new(Status::Outside, title).help(remedy)
    }

    /// Points at the text to blame.
    pub fn at(mut self, place: &Place, label: impl Display) -> Self {
        self.labels.push((place.clone(), label.to_string()));
        self
    }

    pub fn note(mut self, note: impl Display) -> Self {
        self.notes.push(note.to_string());
        self
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    /// Says what to do about it.
    pub fn help(mut self, help: impl Display) -> Self {
        self.help = Some(help.to_string().into());
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.others.push(other);
        self
    }

    pub fn status(&self) -> Status {
        self.status
    }

    /// As the command shows it, with a line feed at the end. `in_colour` adds a terminal's codes.
    pub fn render(&self, severity: Severity, in_colour: bool) -> String {
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let snippets = self.labels.iter().map(|(place, label)| {
            let Source { file, text } = &*place.source;
            Snippet::source(text)
                .path(file.as_ref().map(|file| file.to_string_lossy()))
                .line_numbering(file.is_some())
                .annotation(
                    AnnotationKind::Primary
                        .span(place.span.clone())
                        .label(label),
                )
        });
        let group = Group::with_title(level.primary_title(self.title()))
            .elements(snippets)
            .elements(self.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(self.help.iter().map(|help| Level::HELP.message(&**help)));
        let renderer = match in_colour {
            true => Renderer::styled(),
            false => Renderer::plain(),
        };
        let own = renderer.decor_style(DecorStyle::Ascii).render(&[group]) + "\n";
        let others = self.others.iter().map(|it| it.render(severity, in_colour));
        [own].into_iter().chain(others).collect()
    }
}

impl Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.title)
    }
}

/// This is what `unwrap` and a failed `main` show, where the whole source would be in the way.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.render(Severity::Error, false))
    }
}

impl std::error::Error for Diagnostic {}
