//! Reads the text of graphs, a statement to a line.

use ocube_config::{Diagnostic, Place, Result, quoted};
use std::iter::Peekable;
use std::vec::IntoIter;

const MOST_WORDS: usize = 256;
/// Of choices, loops and barriers together.
const DEEPEST: usize = 100;
const KEYWORDS: [&str; 14] = [
    "graph", "return", "end", "call", "if", "else", "yield", "loop", "bound", "spread", "while",
    "next", "fault", "entry",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i32),
    Float(f32),
}

impl Number {
    /// An integer may also be given as its 32 bits.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let digits = text.strip_prefix(['-', '+']).unwrap_or(&text);
        let whole = match digits.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16),
            None if digits.contains(['.', 'e']) => {
                return text
                    .parse()
                    .ok()
                    .filter(|it: &f32| it.is_finite())
                    .map(Self::Float);
            }
            None => digits.parse(),
        };
        match whole.ok()? {
            magnitude if text.starts_with('-') => {
                (magnitude <= 1 << 31).then(|| magnitude.wrapping_neg())
            }
            bits => Some(bits),
        }
        .map(|bits| Self::Integer(bits as i32))
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Integer(value) => value as u32,
            Self::Float(value) => value.to_bits(),
        }
    }
}

/// A name, a number or a keyword.
#[derive(Clone)]
pub struct Word {
    /// In lower case.
    pub text: String,
    pub place: Place,
}

impl Word {
    pub fn error(
        &self,
        title: impl std::fmt::Display,
        label: impl std::fmt::Display,
    ) -> Diagnostic {
        Diagnostic::bad_input(title).at(&self.place, label)
    }

    pub fn quoted(&self) -> String {
        quoted(self.place.text())
    }

    pub fn is_name(&self) -> bool {
        let is_letter = |it: char| it.is_alphabetic() || it == '_';
        self.text.starts_with(is_letter)
            && self.text.chars().all(|it| is_letter(it) || it.is_numeric())
            && !KEYWORDS.contains(&&*self.text)
    }

    fn as_name(&self) -> Result<Self> {
        match self.is_name() {
            true => Ok(self.clone()),
            false => Err(self.error(
                format!("{} is not a name", self.quoted()),
                "a name starts with a letter, and is no keyword",
            )),
        }
    }
}

pub struct Graph {
    pub name: Word,
    pub parameters: Vec<Word>,
    pub gives_float: bool,
    pub line: Place,
    pub body: Body,
}

/// Statements, and the values of the `return`, `yield` or `next` that follows them.
pub struct Body {
    pub statements: Vec<Statement>,
    pub results: Vec<Word>,
    /// That line, or the one that closes the body if there is none.
    pub last_line: Place,
}

pub struct Statement {
    /// Those before its `=`.
    pub names: Vec<Word>,
    pub action: Action,
    pub line: Place,
}

pub enum Action {
    Operation { operator: Word, operands: Vec<Word> },
    Call { graph: Word, arguments: Vec<Word> },
    Entry(Word),
    Choice { test: Word, branches: [Body; 2] },
    Loop(Box<Loop>),
    Fault,
    Barrier,
}

pub struct Loop {
    /// Each with its first value.
    pub variables: Vec<(Word, Word)>,
    pub bound: Option<Word>,
    /// Its frames go to each node in turn, even if it has no loop within.
    pub spreads: bool,
    /// Its one result is the operand of `while`.
    pub test: Body,
    pub body: Body,
}

struct Line {
    /// At least one.
    words: Vec<Word>,
    place: Place,
}

impl Line {
    fn starts_with(&self, keyword: &str) -> bool {
        self.words[0].text == keyword
    }

    fn error(&self, title: impl std::fmt::Display, label: &str) -> Diagnostic {
        Diagnostic::bad_input(title).at(&self.place, label)
    }

    fn alone(self) -> Result<Self> {
        match self.words.get(1) {
            Some(stray) => Err(stray.error(
                format!("nothing may follow {}", self.words[0].quoted()),
                "remove this",
            )),
            None => Ok(self),
        }
    }
}

fn lines(text: &Place) -> Result<Vec<Line>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for whole in text.text().split_inclusive('\n') {
        let code = whole.split('#').next().unwrap_or_default();
        let (mut words, mut offset) = (Vec::<Word>::new(), start);
        for piece in code.split_inclusive(|it: char| it.is_whitespace() || matches!(it, ',' | '='))
        {
            let word =
                piece.trim_end_matches(|it: char| it.is_whitespace() || matches!(it, ',' | '='));
            let equals = piece
                .ends_with('=')
                .then(|| offset + word.len()..offset + piece.len());
            for span in std::iter::once(offset..offset + word.len())
                .chain(equals)
                .filter(|it| !it.is_empty())
            {
                let place = text.part(span);
                words.push(Word {
                    text: place.text().to_lowercase(),
                    place,
                });
            }
            offset += piece.len();
            if let Some(word) = words.get(MOST_WORDS) {
                return Err(word.error(
                    format!("a line may have {MOST_WORDS} words"),
                    "this is one too many",
                ));
            }
        }
        if let Some((first, last)) = words.first().zip(words.last()) {
            let place = text.part(first.place.span.start..last.place.span.end);
            lines.push(Line { words, place });
        }
        start += whole.len();
    }
    Ok(lines)
}

pub fn parse(text: &Place) -> Result<Vec<Graph>> {
    let mut parser = Parser(lines(text)?.into_iter().peekable());
    let mut graphs = Vec::new();
    while let Some(line) = parser.0.next() {
        graphs.push(parser.graph(line)?);
    }
    Ok(graphs)
}

struct Parser(Peekable<IntoIter<Line>>);

impl Parser {
    fn graph(&mut self, line: Line) -> Result<Graph> {
        let [_, name, rest @ ..] = &line.words[..] else {
            return Err(no_graph(&line));
        };
        if !line.starts_with("graph") {
            return Err(no_graph(&line));
        }
        let (parameters, gives_float) = match rest {
            [parameters @ .., arrow, kind] if arrow.text == "->" && kind.text == "float" => {
                (parameters, true)
            }
            parameters if parameters.iter().any(|it| it.text.contains("->")) => {
                return Err(line.error(
                    "only `-> float` may follow the parameters",
                    "with a space after the arrow, and nothing more",
                ));
            }
            parameters => (parameters, false),
        };
        let (name, parameters) = (name.as_name()?, names(parameters)?);
        let body = self.body(&line, "return", 0)?;
        self.close(&line)?;
        Ok(Graph {
            name,
            parameters,
            gives_float,
            line: line.place,
            body,
        })
    }

    /// Reads up to the line that ends a body, and that line too if it starts with `keyword`.
    fn body(&mut self, opening: &Line, keyword: &str, mut depth: usize) -> Result<Body> {
        let mut statements = Vec::new();
        loop {
            let is_last = |it: &Line| {
                ["graph", "return", "end", "else", "yield", "while", "next"]
                    .iter()
                    .any(|word| it.starts_with(word))
            };
            let Some(line) = self.0.next_if(|it| !is_last(it)) else {
                break;
            };
            if depth >= DEEPEST {
                let title = format!("choices, loops and barriers may be {DEEPEST} deep");
                return Err(line.error(title, "move this into a graph of its own"));
            }
            statements.push(self.statement(line, depth + 1)?);
            depth += usize::from(matches!(
                statements.last(),
                Some(Statement {
                    action: Action::Barrier,
                    ..
                })
            ));
        }
        let (results, last_line) = match self.0.next_if(|it| it.starts_with(keyword)) {
            Some(line) => (line.words[1..].to_vec(), line.place),
            None => (Vec::new(), self.0.peek().unwrap_or(opening).place.clone()),
        };
        Ok(Body {
            statements,
            results,
            last_line,
        })
    }

    fn close(&mut self, opening: &Line) -> Result<()> {
        match self.0.next() {
            Some(line) if line.starts_with("end") => line.alone().map(drop),
            Some(line) if line.starts_with("return") => Err(line.error(
                "only a graph's last line can be `return`",
                "a branch gives its values by `yield`, and a loop by `next`",
            )),
            Some(line) => Err(line
                .error("expected `end`", "instead of this")
                .at(&opening.place, "to close this")),
            None => Err(opening.error("the file ends before an `end`", "this is still open")),
        }
    }

    fn statement(&mut self, line: Line, depth: usize) -> Result<Statement> {
        let is_plain = line.starts_with("loop") || line.starts_with("fault");
        let (names, rest) = match line
            .words
            .iter()
            .position(|it| it.text == "=")
            .filter(|_| !is_plain)
        {
            Some(equals) => (names(&line.words[..equals])?, &line.words[equals + 1..]),
            None => (Vec::new(), &line.words[..]),
        };
        let Some((head, rest)) = rest.split_first() else {
            return Err(line.error(
                "nothing follows the `=`",
                "write an operation, such as `x = add y 1`",
            ));
        };
        let action = match (&*head.text, rest) {
            ("fault" | "loop" | "---", _) if !names.is_empty() => {
                return Err(head.error(
                    format!("{} gives no value", head.quoted()),
                    "remove the names before it",
                ));
            }
            ("fault", _) => Action::Fault,
            ("---", []) => Action::Barrier,
            ("loop", _) => Action::Loop(Box::new(self.looped(&line, depth)?)),
            ("call", [graph, arguments @ ..]) => Action::Call {
                graph: graph.clone(),
                arguments: arguments.to_vec(),
            },
            ("call", []) => {
                return Err(head.error(
                    "`call` needs a graph",
                    "write its name and then its arguments",
                ));
            }
            ("entry", [graph]) => Action::Entry(graph.clone()),
            ("entry", _) => return Err(head.error("`entry` takes one graph", "write its name")),
            ("if", [test]) => {
                let taken = self.body(&line, "yield", depth)?;
                let otherwise = match self.0.next_if(|it| it.starts_with("else")) {
                    Some(line) => self.body(&line.alone()?, "yield", depth)?,
                    None => Body {
                        statements: Vec::new(),
                        results: Vec::new(),
                        last_line: line.place.clone(),
                    },
                };
                self.close(&line)?;
                Action::Choice {
                    test: test.clone(),
                    branches: [taken, otherwise],
                }
            }
            ("if", _) => {
                return Err(line.error(
                    "`if` takes one value",
                    "compute the test on a line before this",
                ));
            }
            _ => Action::Operation {
                operator: head.clone(),
                operands: rest.to_vec(),
            },
        };
        Ok(Statement {
            names,
            action,
            line: line.place,
        })
    }

    fn looped(&mut self, line: &Line, depth: usize) -> Result<Loop> {
        let (mut variables, mut bound, mut spreads, mut rest) =
            (Vec::new(), None, false, &line.words[1..]);
        while !rest.is_empty() || variables.is_empty() {
            rest = match rest {
                [name, equals, first, rest @ ..] if equals.text == "=" => {
                    variables.push((name.clone(), first.clone()));
                    rest
                }
                [word, value, rest @ ..] if word.text == "bound" && bound.is_none() => {
                    bound = Some(value.clone());
                    rest
                }
                [word, rest @ ..] if word.text == "spread" => {
                    spreads = true;
                    rest
                }
                _ => {
                    return Err(line.error(
                        "a loop starts with its variables",
                        "write it like `loop i = 0, sum = 0 bound 4`",
                    ));
                }
            };
        }
        names(&Vec::from_iter(variables.iter().map(|it| it.0.clone())))?;
        let test = self.body(line, "while", depth)?;
        if test.results.len() != 1 {
            let missing = Diagnostic::bad_input("a loop needs `while` and one value")
                .at(&test.last_line, "here");
            return Err(missing.help("compute the test between `loop` and `while`"));
        }
        let barriers = test
            .statements
            .iter()
            .filter(|it| matches!(it.action, Action::Barrier));
        let body = self.body(line, "next", depth + barriers.count())?;
        self.close(line)?;
        Ok(Loop {
            variables,
            bound,
            spreads,
            test,
            body,
        })
    }
}

fn no_graph(line: &Line) -> Diagnostic {
    line.error(
        "expected `graph` and a name",
        "every statement is inside a graph",
    )
    .help("a comment starts with `#`")
}

/// They must all differ.
fn names(words: &[Word]) -> Result<Vec<Word>> {
    let name = |(index, word): (usize, &Word)| match words[..index]
        .iter()
        .any(|it| it.text == word.text)
    {
        true => Err(word.error(
            format!("{} is named twice", word.quoted()),
            "choose another name",
        )),
        false => word.as_name(),
    };
    words.iter().enumerate().map(name).collect()
}
