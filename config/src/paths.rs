//! Finds the key or section that a typed name means, or says why there is none.

use crate::{Diagnostic, Key, Keys, Place, Result, one_of, quoted, spelling};

impl Keys {
    pub fn key(&self, path: &str) -> Option<&'static Key> {
        self.all().find(|key| key.path == path)
    }

    /// The map that holds the entry at `path`, and the entry's name.
    pub fn entry<'a>(&self, path: &'a str) -> Option<(&'static Key, &'a str)> {
        let mut maps = self.all().filter(|key| key.kind.is_map());
        maps.find_map(|key| Some((key, path.strip_prefix(key.path)?.strip_prefix('.')?)))
    }

    /// The key that a section sets when it is written as one value.
    pub fn main_key_in(&self, section: &str) -> Option<&'static Key> {
        (["mean", "fraction"].into_iter()).find_map(|name| self.key(&join(section, name)))
    }

    /// The names directly inside `section`. The outermost section is "".
    pub fn names_in(&self, section: &str) -> Vec<&'static str> {
        let prefix = join(section, "");
        let inside = self.all().filter_map(|key| key.path.strip_prefix(&prefix));
        let mut names = Vec::new();
        for name in inside.filter_map(|rest| rest.split('.').next()) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The path of `typed`, which may itself be dotted, inside `section`.
    pub fn find(&self, section: &str, typed: &str, place: &Place) -> Result<String> {
        typed
            .split('.')
            .try_fold(section.into(), |section: String, part| {
                let own = join(&section, part);
                if self.entry(&own).is_some() {
                    return Ok(own);
                }
                let mut names = self.names_in(&section).into_iter();
                match names.find(|name| spelling::same(part, name)) {
                    Some(name) => Ok(join(&section, name)),
                    None => Err(self.unknown(&section, part, place)),
                }
            })
    }

    fn unknown(&self, section: &str, typed: &str, place: &Place) -> Diagnostic {
        let path = join(section, typed);
        let names = self.names_in(section);
        let label = if names.is_empty() {
            format!("`{section}` takes a value, and has no keys")
        } else if typed.contains([':', '=']) {
            "write `key: value`, with a space after the colon".into()
        } else if typed.starts_with(|c: char| c.is_ascii_digit()) {
            "between braces a comma ends the value, so write numbers without one".into()
        } else if let Some(near) = self.suggestion(typed, &names) {
            format!("did you mean `{near}`?")
        } else {
            format!("expected {}", one_of(names))
        };
        Diagnostic::bad_input(format!("unknown key {}", quoted(&path))).at(place, label)
    }

    /// A right name in the wrong section is likelier than a slip, and a slip in this section is
    /// likelier than a slip in another.
    fn suggestion(&self, typed: &str, siblings: &[&'static str]) -> Option<&'static str> {
        let everywhere = self.all().flat_map(|key| {
            key.path.split('.').scan(0, |start, name| {
                let path = &key.path[..*start + name.len()];
                *start = path.len() + 1;
                Some((name, path))
            })
        });
        let path_of = |typed: &str| {
            let found = everywhere
                .clone()
                .find(|(name, _)| spelling::same(typed, name));
            found.map(|(_, path)| path)
        };
        path_of(typed)
            .or_else(|| spelling::nearest(typed, siblings.iter().copied()))
            .or_else(|| {
                spelling::nearest(typed, everywhere.clone().map(|(name, _)| name)).and_then(path_of)
            })
    }
}

fn join(section: &str, name: &str) -> String {
    match section {
        "" => name.into(),
        _ => format!("{section}.{name}"),
    }
}
