//! The declaration of one key.

use crate::value::Kind;

/// A key of a machine's YAML file. Declare it as a `static`, and list it in each part that reads it.
pub struct Key {
    pub path: &'static str,
    pub kind: Kind,
    /// As a user would write it.
    pub default: Option<&'static str>,
    #[doc(hidden)]
    pub replaces: &'static [&'static Key],
    pub(crate) needs: Option<(&'static Key, &'static [&'static str])>,
    pub(crate) is_quiet: bool,
}

impl Key {
    /// `path` is a section and a name in it, such as `node.depth`.
    pub const fn new(path: &'static str, kind: Kind) -> Self {
        Self {
            path,
            kind,
            default: None,
            replaces: &[],
            needs: None,
            is_quiet: false,
        }
    }

    /// Gives it a default.
    pub const fn or(mut self, default: &'static str) -> Self {
        self.default = Some(default);
        self
    }

    /// Makes it an alternative to `others`. The user may set only it or them.
    pub const fn replaces(mut self, others: &'static [&'static Key]) -> Self {
        self.replaces = others;
        self
    }

    /// Lets it have an effect only while `other`, a word or a flag, holds one of `words`.
    pub const fn needs(mut self, other: &'static Key, words: &'static [&'static str]) -> Self {
        self.needs = Some((other, words));
        self
    }

    /// Leaves it out of the complete configuration unless the user has set it. Reports and stored
    /// sweeps then stay as they were before the key existed.
    #[doc(hidden)]
    pub const fn quiet(mut self) -> Self {
        self.is_quiet = true;
        self
    }
}
