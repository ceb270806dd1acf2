//! Finds in the source's text what Yosys names without a line.

use super::staging::STRING;
use ocube_netlist::{Remark, Sources};
use regex_lite::{Captures, Regex};
use std::path::PathBuf;

const MOST_NAMED: usize = 20;

pub(super) struct Search<'a> {
    sources: &'a Sources,
    /// The name of each file of Verilog, and its text without comments.
    code: Vec<(&'a str, String)>,
}

impl<'a> Search<'a> {
    pub fn of(sources: &'a Sources) -> Self {
        let blanked = |found: &Captures| match found[0].starts_with('/') {
            true => " ".to_string() + &"\n".repeat(found[0].matches('\n').count()),
            false => found[0].into(),
        };
        let files = sources.files.iter().filter(|(_, text)| text.contains(';'));
        let code =
            files.map(|(name, text)| (name.as_str(), STRING.replace_all(text, blanked).into()));
        Self {
            sources,
            code: code.collect(),
        }
    }

    /// The file and line on which the first match of `pattern` ends, in `module` if one is given.
    pub fn find(&self, module: Option<&str>, pattern: &str) -> Option<(PathBuf, u32)> {
        let pattern = Regex::new(pattern).ok().filter(|_| !pattern.is_empty())?;
        self.code.iter().find_map(|(name, text)| {
            let (start, body) =
                module.map_or(Some((0, &**text)), |module| body_of(module, text))?;
            let found = pattern.find(body)?;
            let end = start + found.start() + found.as_str().trim_end().len();
            Some((name.into(), text[..end].matches('\n').count() as u32 + 1))
        })
    }

    pub fn lacks_top(&self) -> Remark {
        let head = Regex::new(r"\bmodule\s+(\w+)").expect("it is valid");
        let modules = self
            .code
            .iter()
            .flat_map(|(_, text)| head.captures_iter(text));
        let remark = Remark::new(format!("the sources have no module `{}`", self.sources.top));
        match Vec::from_iter(modules.take(MOST_NAMED).map(|it| format!("`{}`", &it[1]))).join(", ")
        {
            modules if modules.is_empty() => remark,
            modules => remark.help(format!(
                "name the top module, which may be one of {modules}"
            )),
        }
    }

    /// Each `parameter` of the top module, with the start of its default.
    fn parameters(&self) -> Vec<(&str, &str)> {
        let body = self
            .code
            .iter()
            .find_map(|(_, text)| body_of(&self.sources.top, text));
        let pattern = r"\b(parameter|localparam)\b|(;)|\b(\w+)\s*=\s*([^=\s])";
        let (pattern, mut is_settable) = (Regex::new(pattern).expect("it is valid"), false);
        let found = pattern
            .captures_iter(body.map_or("", |it| it.1))
            .filter_map(|found| {
                let declared = found.get(3).zip(found.get(4));
                if declared.is_none() {
                    is_settable = &found[0] == "parameter";
                }
                declared
                    .filter(|_| is_settable)
                    .map(|(name, default)| (name.as_str(), default.as_str()))
            });
        found.collect()
    }

    /// Blames a parameter that is given, if the top module does not seem to declare it.
    pub fn wrong_parameter(&self) -> Option<Remark> {
        let (declared, top) = (self.parameters(), &self.sources.top);
        let mut given = self.sources.parameters.iter();
        let (name, _) = given.find(|(name, _)| declared.iter().all(|it| it.0 != name))?;
        let names = Vec::from_iter(
            declared
                .iter()
                .take(MOST_NAMED)
                .map(|it| format!("`{}`", it.0)),
        );
        Some(Remark {
            place: self.find(None, &format!(r"\bmodule\s+{top}\b")),
            message: format!("`{top}` has no parameter `{name}`"),
            help: (!names.is_empty()).then(|| format!("it has {}", names.join(", "))),
        })
    }

    /// Refuses text for a parameter whose default is a number. Verilog would take its letters for a
    /// huge one, over which Yosys can take for ever.
    pub fn text_for_a_number(&self) -> Option<Remark> {
        let is_file = |value: &str| {
            self.sources
                .files
                .iter()
                .any(|it| it.0 == value.trim_matches('"'))
        };
        let mut texts =
            (self.sources.parameters.iter()).filter(|it| it.1.starts_with('"') && !is_file(&it.1));
        let (declared, top) = (self.parameters(), &self.sources.top);
        let is_number = |name: &str| {
            declared
                .iter()
                .any(|it| it.0 == name && it.1.parse::<u8>().is_ok())
        };
        let (name, value) = texts.find(|it| is_number(&it.0))?;
        Some(Remark {
            place: self.find(Some(top), &format!(r"\b{name}\s*=")),
            message: format!("the parameter `{name}` is a number, but is given {value}"),
            help: Some("write a number such as `1024`, `-3` or `32'hff`, or the name of a file that exists".into()),
        })
    }
}

/// Where a module starts in `text`, and its text.
fn body_of<'a>(module: &str, text: &'a str) -> Option<(usize, &'a str)> {
    let head = Regex::new(&format!(r"\bmodule\s+{module}\b")).ok()?;
    let start = head.find(text)?.end();
    Some((start, text[start..].split("endmodule").next()?))
}
