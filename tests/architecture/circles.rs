//! No module depends, through its siblings, on itself.

use crate::source::{self, Source};
use std::collections::{BTreeMap, BTreeSet};

type Path = Vec<String>;

/// The modules of one crate.
struct Crate {
    /// What each module's `use` declarations call things, and the paths of those.
    imports: BTreeMap<Path, BTreeMap<String, Path>>,
    /// Every path that each module writes.
    mentions: Vec<(Path, Path)>,
}

impl Crate {
    fn new(root: &str, sources: &[Source]) -> Self {
        let (mut imports, mut mentions) = (BTreeMap::new(), Vec::new());
        for source in sources {
            let names = source.path[root.len() + 1..]
                .trim_end_matches(".rs")
                .split('/');
            let module: Path = names
                .filter(|it| !["lib", "mod"].contains(it))
                .map(String::from)
                .collect();
            let (mut own, mut rest) = (BTreeMap::new(), &source.tokens[..]);
            while let [first, after @ ..] = rest {
                let is_use = first == "use";
                let mut leaves = Vec::new();
                rest = match is_use || after.first().is_some_and(|it| it == "::") {
                    true => tree(if is_use { after } else { rest }, Vec::new(), &mut leaves),
                    false => after,
                };
                for (name, path) in leaves {
                    mentions.push((module.clone(), path.clone()));
                    own.extend(is_use.then_some((name, path)));
                }
            }
            imports.insert(module, own);
        }
        Self { imports, mentions }
    }

    /// The module that defines what `path` means in `module`, through any re-exports. A path into
    /// another crate stays where it is.
    fn resolve(&self, module: &Path, path: &[String]) -> Path {
        let Some((first, rest)) = path.split_first() else {
            return module.clone();
        };
        let child = [module, &path[..1]].concat();
        match (&**first, self.imports[module].get(first)) {
            ("crate", _) => self.resolve(&Vec::new(), rest),
            ("super", _) => self.resolve(&module[..module.len().saturating_sub(1)].into(), rest),
            ("self", _) => self.resolve(module, rest),
            _ if self.imports.contains_key(&child) => self.resolve(&child, rest),
            (_, Some(import)) if import[0] != *first => {
                self.resolve(module, &[import, rest].concat())
            }
            _ => module.clone(),
        }
    }

    /// Each use of one sibling by another that lies on a circle.
    fn circles(&self) -> Vec<String> {
        let mut uses = BTreeSet::new();
        for (from, path) in &self.mentions {
            let to = self.resolve(from, path);
            if let Some(depth) = from.iter().zip(&to).position(|(one, other)| one != other) {
                uses.insert([from, &to].map(|it| it[..=depth].join("::")));
            }
        }
        let leads_back = |[from, to]: &&[String; 2]| {
            let (mut reached, mut frontier) = (BTreeSet::new(), vec![to]);
            while let Some(module) = frontier.pop() {
                let next = uses.iter().filter(|it| it[0] == *module).map(|it| &it[1]);
                frontier.extend(next.filter(|&it| reached.insert(it)));
            }
            reached.contains(from)
        };
        uses.iter()
            .filter(leads_back)
            .map(|it| it.join(" -> "))
            .collect()
    }
}

/// Reads a path, or a tree of them in braces, and gives what follows. Each leaf comes with its name.
fn tree<'a>(
    mut tokens: &'a [String],
    mut path: Path,
    leaves: &mut Vec<(String, Path)>,
) -> &'a [String] {
    loop {
        if tokens[0] == "{" {
            while tokens[0] != "}" && tokens[1] != "}" {
                tokens = tree(&tokens[1..], path.clone(), leaves);
            }
            return &tokens[1 + usize::from(tokens[0] != "}")..];
        }
        path.extend((tokens[0] != "self" || path.is_empty()).then(|| tokens[0].clone()));
        let (name, rest) = match &tokens[1..] {
            [mark, rest @ ..] if mark == "::" => {
                tokens = rest;
                continue;
            }
            [word, name, rest @ ..] if word == "as" => (name, rest),
            rest => (&path[path.len() - 1], rest),
        };
        leaves.push((name.clone(), path));
        return rest;
    }
}

#[test]
fn sibling_modules_form_no_circle() {
    let circles = [
        "config/src",
        "hw/src",
        "sim/src",
        "nodes/dataflow/src",
        "nodes/cluster/src",
        "src",
    ]
    .map(|root| {
        let mut sources = source::read(root);
        sources.retain(|it| !it.is_in(&["src/bin"]));
        (root, Crate::new(root, &sources).circles())
    });
    assert!(circles.iter().all(|it| it.1.is_empty()), "{circles:#?}");
}

#[test]
fn a_circle_is_found_through_re_exports_and_at_any_depth() {
    let circles = |last: &str| {
        let files = [
            (
                "src/lib.rs",
                "mod a; mod b; pub use a::{Deep as Thing, x::X};",
            ),
            (
                "src/a/mod.rs",
                "mod x; mod y; pub use y::Deep; use crate::b::{self, B,};",
            ),
            ("src/a/x.rs", "use super::Deep;"),
            last.split_once(": ").unwrap(),
        ];
        let mut sources = Vec::from(["src/a/y.rs", "src/b.rs"].map(|it| Source::new(it, "")));
        sources.extend(files.map(|(path, text)| Source::new(path, text)));
        Crate::new("src", &sources).circles()
    };
    assert_eq!(circles("src/b.rs: use std::fmt; // crate::Thing"), [""; 0]);
    assert_eq!(
        circles("src/b.rs: fn f(_: crate::Thing) {}"),
        ["a -> b", "b -> a"]
    );
    assert_eq!(
        circles("src/a/y.rs: use crate::X;"),
        ["a::x -> a::y", "a::y -> a::x"]
    );
}
