//! The committed image of the interpreter.

use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(_) if path.ends_with("target") => Vec::new(),
        Ok(entries) => entries
            .flat_map(|entry| files_under(entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn the_committed_image_was_built_from_these_sources() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let line = |path: PathBuf| {
        let hash = Sha256::digest(std::fs::read(&path).unwrap());
        format!(
            "{hash:x}  sw/fghc/{}",
            path.strip_prefix(folder).unwrap().display()
        )
    };
    let sources = ["firmware", "machine"].map(|it| files_under(folder.join(it)));
    let present: BTreeSet<_> = sources.into_iter().flatten().map(line).collect();
    let listed = std::fs::read_to_string(folder.join("image/sources.sha256")).unwrap();
    let listed: BTreeSet<_> = listed.lines().map(String::from).collect();
    let changed: Vec<_> = present.symmetric_difference(&listed).collect();
    assert!(changed.is_empty(), "run `make firmware`: {changed:#?}");
}
