//! Errors and warnings, shown with the text that caused them.

use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt::Display;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

/// The exit statuses of failure.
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
    pub source: Rc<Source>,
    pub span: Range<usize>,
}

impl Place {
    pub fn whole(file: Option<PathBuf>, text: String) -> Self {
        let span = 0..text.len();
        let source = Rc::new(Source { file, text });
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

/// What ends a command or, as a warning, merely deserves a mention.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    status: Status,
    title: Box<str>,
    labels: Vec<(Place, String)>,
    notes: Vec<String>,
    help: Option<Box<str>>,
    /// Further errors, which are printed after it.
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

    pub fn help(mut self, help: impl Display) -> Self {
        self.help = Some(help.to_string().into());
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.others.push(other);
        self
    }

    /// Only the [`Reporter`](crate::output::Reporter) calls this, so that reports list every warning.
    pub fn warn(self) {
        self.print(Level::WARNING);
    }

    pub fn fail(self) -> ExitCode {
        self.print(Level::ERROR);
        self.others.iter().for_each(|it| it.print(Level::ERROR));
        ExitCode::from(self.status as u8)
    }

    fn print(&self, level: Level) {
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
        let renderer = Renderer::styled().decor_style(DecorStyle::Ascii);
        // If stderr is gone, there is nobody left to tell.
        let _ = writeln!(anstream::stderr(), "{}", renderer.render(&[group]));
    }
}

/// The user's text in backticks, cut to a length that suits a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// "`a`, `b` or `c`".
pub fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(quoted).collect();
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}
