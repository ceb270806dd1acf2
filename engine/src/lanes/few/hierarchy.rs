//! The blocks within a flat module, as the dotted names of its registers and RAMs show them.

use rustc_hash::FxHashMap;

/// A block comes after those that hold it.
pub(super) type BlockId = usize;

pub(super) const TOP: BlockId = 0;

pub(super) struct Hierarchy<'a> {
    parents: Vec<BlockId>,
    by_path: FxHashMap<&'a str, BlockId>,
}

impl<'a> Hierarchy<'a> {
    pub fn new() -> Self {
        Self {
            parents: vec![TOP],
            by_path: FxHashMap::default(),
        }
    }

    /// The block that holds what has this name.
    pub fn holder(&mut self, name: &'a str) -> BlockId {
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

    pub fn parent(&self, block: BlockId) -> BlockId {
        self.parents[block]
    }

    /// The innermost block that is or holds both.
    pub fn around(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            (a, b) = (a.min(b), self.parents[a.max(b)]);
        }
        a
    }
}
