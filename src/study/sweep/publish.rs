//! Writes a sweep's tables, plots and page, all or none.

use super::{Results, charts, page, store, tables};
use crate::files::OutputFile;
use crate::files::directory::{self, Claim};
use crate::report::{self, warnings::Warnings};
use ocube_config::Result;
use ocube_gen::File;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

const CSV: &str = "results.csv";
const JSON: &str = "results.json";
const PAGE: &str = "index.html";

pub struct Published {
    pub json: Value,
    pub page: PathBuf,
    pub plots: usize,
}

/// Refuses, before anything runs, a folder where the results would replace someone else's files.
pub fn claim(folder: &Path, inputs: &[PathBuf]) -> Result<()> {
    directory::require_directory(folder)?;
    let is_ours = folder.join(store::FOLDER).is_dir();
    for path in [CSV, JSON, PAGE].map(|name| folder.join(name)) {
        if path.exists() {
            OutputFile::claim(&path, inputs)?;
            let is_page = path.ends_with(PAGE);
            if !is_ours || (is_page && directory::generated_text(&path).is_none()) {
                return Err(directory::in_the_way(&path));
            }
        }
    }
    Ok(())
}

pub fn publish(
    results: &Results,
    folder: &Path,
    inputs: &[PathBuf],
    warnings: &mut Warnings,
) -> Result<Published> {
    let mut of_plots = Vec::new();
    let plots = charts::charts(results, &mut of_plots).into_iter();
    warnings.give(of_plots);
    let plots: Vec<_> = plots.map(|(name, plot)| (name, plot.svg())).collect();
    let names: Vec<_> = plots.iter().map(|(name, _)| name.as_str()).collect();
    let json = warnings.complete(tables::json(results, &names));
    let stale = earlier_plots(folder).filter(|path| !names.iter().any(|name| path.ends_with(name)));
    let stale: Vec<_> = stale.collect();

    let page = (PAGE.to_owned(), page::page(results, &plots));
    let files = plots.iter().cloned().chain([page]);
    let files = files.map(|(name, text)| File {
        path: name.into(),
        text,
    });
    let files: Vec<_> = files.collect();
    let claim = Claim::new(folder, &files, inputs)?.removing(stale);
    let csv_file = OutputFile::claim(&folder.join(CSV), inputs)?;
    let json_file = OutputFile::claim(&folder.join(JSON), inputs)?;
    let mut staged = claim.stage()?;
    staged.push(csv_file.stage(&tables::csv(results)[..])?);
    staged.push(json_file.stage(report::json::text(&json).as_bytes())?);
    claim.commit(staged)?;
    Ok(Published {
        json,
        page: folder.join(PAGE),
        plots: plots.len(),
    })
}

/// Going by the last results spares a copy that the user made.
fn earlier_plots(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let earlier = fs::read(folder.join(JSON)).unwrap_or_default();
    let earlier: Value = serde_json::from_slice(&earlier).unwrap_or_default();
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_listed = move |entry: &fs::DirEntry| {
        let mut names = earlier["plots"].as_array().into_iter().flatten();
        names.any(|name| name.as_str() == entry.file_name().to_str())
    };
    entries.filter(is_listed).map(|entry| entry.path())
}
