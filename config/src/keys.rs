//! The keys of a set of parts, in one order, and what each needs in order to have an effect.

use crate::value::{self, Kind, Value};
use crate::yaml::Node;
use crate::{Diagnostic, Key, Result};

/// A key, and the words of which it must hold one.
#[derive(Clone)]
pub struct Need {
    pub key: &'static Key,
    pub words: Vec<&'static str>,
}

/// Reading, `--set`, suggestions, warnings, `show` and the schema all follow this.
#[derive(Default)]
pub struct Keys(Vec<Known>);

struct Known {
    key: &'static Key,
    /// The parts that it chooses among.
    parts: Vec<&'static str>,
    /// The parts that list it, by the key that chooses them. With none, it serves every machine.
    owners: Vec<Need>,
    /// No part that lists it later becomes an owner.
    is_shared: bool,
    need: Option<Need>,
}

impl Known {
    fn share(&mut self) {
        self.owners.clear();
        self.is_shared = true;
    }
}

impl Keys {
    /// Merges `list` into the order. A new key goes before the next known one of the list, or else
    /// last, but always among those of its section.
    pub fn place(&mut self, list: &[&'static Key]) -> Result<()> {
        let mut next = self.0.len();
        for &key in list.iter().rev() {
            if let Some(known) = self.0.iter().position(|it| std::ptr::eq(it.key, key)) {
                next = known;
                continue;
            }
            self.require_free(key)?;
            let need = key.needs.map(|(key, words)| Need {
                key,
                words: words.into(),
            });
            self.0.insert(
                next,
                Known {
                    key,
                    parts: Vec::new(),
                    owners: Vec::new(),
                    is_shared: false,
                    need,
                },
            );
        }
        let section = |key: &Key| key.path.split('.').next();
        let sections: Vec<_> = self.all().map(section).collect();
        (self.0).sort_by_cached_key(|it| sections.iter().position(|&name| name == section(it.key)));
        Ok(())
    }

    /// Lets `choice` name one of `parts`, whose keys then have an effect only with that part.
    pub fn offer(
        &mut self,
        choice: &'static Key,
        parts: &[(&'static str, &[&'static Key])],
    ) -> Result<()> {
        self.place(&[choice])?;
        for &(name, list) in parts {
            let names = &mut self.known_mut(choice).parts;
            if names.iter().any(|other| crate::spelling::same(name, other)) {
                let title = format!("two parts for `{}` are called `{name}`", choice.path);
                return Err(Diagnostic::bad_input(title));
            }
            names.push(name);
            self.place(list)?;
        }
        for known in &mut self.0 {
            let lists = |list: &[&Key]| list.iter().any(|key| key.path == known.key.path);
            let owners = parts.iter().filter(|(_, list)| lists(list));
            let words: Vec<_> = owners.map(|(name, _)| *name).collect();
            if words.len() == parts.len() {
                known.share();
            } else if !words.is_empty() && !known.is_shared {
                known.owners.push(Need { key: choice, words });
            }
        }
        Ok(())
    }

    /// Lets these keys have an effect whichever parts list them.
    pub fn share(&mut self, list: &[&'static Key]) -> Result<()> {
        self.place(list)?;
        list.iter().for_each(|key| self.known_mut(key).share());
        Ok(())
    }

    /// In the order in which `show` prints them.
    pub fn all(&self) -> impl Iterator<Item = &'static Key> + Clone {
        self.0.iter().map(|known| known.key)
    }

    /// The parts that `choice` can name.
    pub fn parts(&self, choice: &Key) -> &[&'static str] {
        &self.known(choice).parts
    }

    /// `key` has an effect only if one of these is met, or there are none.
    pub fn owners(&self, key: &Key) -> &[Need] {
        &self.known(key).owners
    }

    /// And only if this is.
    pub fn need(&self, key: &Key) -> Option<&Need> {
        self.known(key).need.as_ref()
    }

    /// Reads `node`, which the user gave for `key` under `name`.
    pub fn read(&self, key: &Key, name: &str, node: &Node) -> Result<Value> {
        match key.kind {
            Kind::Part => value::word(name, &node.text(), &node.place, self.parts(key)),
            _ => key.kind.read(name, node),
        }
    }

    fn require_free(&self, key: &Key) -> Result<()> {
        // One is the other, or a section that holds it, as a user may spell them.
        let clashes = |other: &Key| {
            let mut names = other.path.split('.').zip(key.path.split('.'));
            names.all(|(a, b)| crate::spelling::same(a, b))
        };
        match self.all().find(|it| clashes(it)) {
            None => Ok(()),
            Some(other) => Err(Diagnostic::bad_input(format!(
                "a part declares the key `{}`, but there is already a key `{}`",
                key.path, other.path
            ))
            .help("give it another name, or have both parts list the same `static`")),
        }
    }

    fn known(&self, key: &Key) -> &Known {
        &self.0[self.index(key)]
    }

    fn known_mut(&mut self, key: &Key) -> &mut Known {
        let index = self.index(key);
        &mut self.0[index]
    }

    fn index(&self, key: &Key) -> usize {
        let found = self.all().position(|it| it.path == key.path);
        found.unwrap_or_else(|| panic!("no part lists the key `{}`", key.path))
    }
}

impl Need {
    /// Its key is one that most users never see.
    pub fn is_quiet(&self) -> bool {
        self.key.is_quiet
    }
}
