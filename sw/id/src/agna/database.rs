//! The store's file: a redb database of three tables.

use redb::{Database, DatabaseError, ReadableDatabase, ReadableTable, TableDefinition};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

const FORMAT: u64 = 1;
/// It has the `format`, and the `generation`, which counts commits.
const ABOUT: TableDefinition<&str, u64> = TableDefinition::new("about");
const DECLARATIONS: TableDefinition<&str, ()> = TableDefinition::new("declarations");
const RECORDS: TableDefinition<(&str, u32), Vec<u32>> = TableDefinition::new("records");
/// Another process holds the file only while it reads or commits.
const PAUSES: [Duration; 200] = [Duration::from_millis(50); 200];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Contents {
    pub generation: u64,
    /// In order.
    pub declarations: Vec<String>,
    /// An object is under its type and its serial number: 1 if it is among `all`, and then its
    /// fields. A root is under `root NAME` and 0. A list is its length and its elements, and any
    /// other constructor its number and its fields.
    pub records: BTreeMap<(String, u32), Vec<u32>>,
}

fn open(path: &Path) -> Result<Database, redb::Error> {
    for pause in PAUSES {
        match Database::open(path) {
            Err(DatabaseError::DatabaseAlreadyOpen) => std::thread::sleep(pause),
            opened => return Ok(opened?),
        }
    }
    Err(redb::Error::DatabaseAlreadyOpen)
}

/// An error is a predicate of the store.
pub fn read(path: &Path) -> Result<Contents, String> {
    if !path.exists() {
        return Ok(Contents::default());
    }
    let read = || {
        let mut database = open(path)?;
        // Reading alone compares no checksums.
        if !database.check_integrity()? {
            return Ok(Err(
                "was damaged, and has been repaired; check that it has its last commit".into(),
            ));
        }
        let reading = database.begin_read()?;
        let about = reading.open_table(ABOUT)?;
        let number = |key| Ok::<_, redb::Error>(about.get(key)?.map_or(0, |it| it.value()));
        let (format, mut contents) = (
            number("format")?,
            Contents {
                generation: number("generation")?,
                ..Contents::default()
            },
        );
        if format != FORMAT {
            return Ok(Err(format!(
                "has format {format}, but this ocube reads format {FORMAT}"
            )));
        }
        for entry in reading.open_table(DECLARATIONS)?.iter()? {
            contents.declarations.push(entry?.0.value().into());
        }
        for entry in reading.open_table(RECORDS)?.iter()? {
            let (key, words) = entry?;
            contents
                .records
                .insert((key.value().0.into(), key.value().1), words.value());
        }
        Ok(Ok(contents))
    };
    // redb trusts some pages as it opens a file, and panics if they are damaged.
    let read = std::panic::catch_unwind(read).map_err(|_| "is damaged")?;
    read.map_err(|error: redb::Error| format!("cannot be read: {error}"))?
}

/// Replaces the generation that `contents` names, whole or not at all.
pub fn write(path: &Path, contents: &Contents) -> Result<(), String> {
    let write = || {
        if contents.generation > 0 || path.exists() {
            return replace(&open(path)?, contents);
        }
        // A first commit that is cut short must not leave a file that is no store.
        let folder = path
            .parent()
            .filter(|it| !it.as_os_str().is_empty())
            .unwrap_or(".".as_ref());
        let first = tempfile::tempdir_in(folder)?;
        replace(&Database::create(first.path().join("store"))?, contents)?;
        match std::fs::hard_link(first.path().join("store"), path) {
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => Ok(false),
            linked => Ok(linked.map(|()| true)?),
        }
    };
    match write().map_err(|error: redb::Error| format!("cannot be written: {error}"))? {
        true => Ok(()),
        false => Err("was changed by another transaction while this one ran; run it again".into()),
    }
}

/// `false` if the database has another generation.
fn replace(database: &Database, contents: &Contents) -> Result<bool, redb::Error> {
    let writing = database.begin_write()?;
    writing.delete_table(RECORDS)?;
    {
        let mut about = writing.open_table(ABOUT)?;
        if about
            .insert("generation", contents.generation + 1)?
            .map_or(0, |it| it.value())
            != contents.generation
        {
            return Ok(false);
        }
        about.insert("format", FORMAT)?;
        let (mut declarations, mut records) = (
            writing.open_table(DECLARATIONS)?,
            writing.open_table(RECORDS)?,
        );
        for text in &contents.declarations {
            declarations.insert(&**text, ())?;
        }
        for ((name, serial), words) in &contents.records {
            records.insert((&**name, *serial), words)?;
        }
    }
    writing.commit()?;
    Ok(true)
}
