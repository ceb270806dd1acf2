//! The scopes of a flat module: the blocks that it was made from, as dotted names still show them.

use rustc_hash::FxHashMap;

/// A scope comes after those that hold it.
pub(super) type ScopeId = usize;

pub(super) const TOP: ScopeId = 0;

pub(super) struct Hierarchy<'a> {
    parents: Vec<ScopeId>,
    by_path: FxHashMap<&'a str, ScopeId>,
}

impl<'a> Hierarchy<'a> {
    pub fn new() -> Self {
        Self {
            parents: vec![TOP],
            by_path: FxHashMap::default(),
        }
    }

    /// The scope that holds what has this name.
    pub fn holder(&mut self, name: &'a str) -> ScopeId {
        let Some((path, _)) = name.rsplit_once('.') else {
            return TOP;
        };
        let parent = self.holder(path);
        *self.by_path.entry(path).or_insert_with(|| {
            self.parents.push(parent);
            self.parents.len() - 1
        })
    }

    pub fn len(&self) -> usize {
        self.parents.len()
    }

    pub fn parent(&self, scope: ScopeId) -> ScopeId {
        self.parents[scope]
    }

    /// The innermost scope that is or holds both.
    pub fn around(&self, mut a: ScopeId, mut b: ScopeId) -> ScopeId {
        while a != b {
            (a, b) = (a.min(b), self.parents[a.max(b)]);
        }
        a
    }
}
