//! `--export`: a run's messages as a CSV trace, with their delays.

use crate::config::Config;
use crate::files::{OutputFile, Staged};
use ocube_config::{Diagnostic, Result};
use ocube_hw::packet::WORD_BITS;
use ocube_sim::{Delivery, Message};
use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

/// `id` counts the rows, so that a replay keeps the order of a node's messages within a cycle.
const HEADER: &str = "id,cycle,source,destination,bytes,class,delay_cycles,original_id";

struct Row {
    message: Message,
    is_reply: bool,
    delay: Option<u64>,
}

pub struct Export {
    output: OutputFile,
    /// Holds the rows until the run is over.
    scratch: BufWriter<File>,
    written: u64,
    /// From the oldest undelivered message on.
    pending: VecDeque<Row>,
    /// The row of each undelivered message.
    rows: HashMap<(u64, bool), u64>,
}

impl Export {
    /// Checks the path, so that no run is wasted. `None` if no export is wanted.
    pub fn prepare(path: Option<&Path>, config: &Config) -> Result<Option<Self>> {
        let Some(path) = path else {
            return Ok(None);
        };
        if config.is_self_test() {
            let title = "`--export` cannot see the messages of generator nodes";
            return Err(Diagnostic::bad_input(title).help("use `--set node.kind=port`"));
        }
        let output = OutputFile::claim(path, &config.inputs)?;
        let mut scratch = BufWriter::new(output.scratch()?);
        writeln!(scratch, "{HEADER}").map_err(|error| output.failed(error))?;
        Ok(Some(Self {
            output,
            scratch,
            written: 0,
            pending: VecDeque::new(),
            rows: HashMap::new(),
        }))
    }

    pub fn created(&mut self, message: &Message, is_reply: bool) {
        let row = self.written + self.pending.len() as u64;
        self.rows.insert((message.id, is_reply), row);
        self.pending.push_back(Row {
            message: *message,
            is_reply,
            delay: None,
        });
    }

    pub fn delivered(&mut self, delivery: &Delivery) {
        let row = self.rows.remove(&(delivery.id, delivery.is_reply));
        let row = row.expect("only created messages are delivered") - self.written;
        self.pending[row as usize].delay = Some(delivery.arrived - delivery.created);
    }

    /// Writes the rows that are complete, as far as the first that is not.
    pub fn catch_up(&mut self) -> Result<()> {
        while let Some(row) = self.pending.pop_front_if(|row| row.delay.is_some()) {
            self.write(&row).map_err(|it| self.output.failed(it))?;
        }
        Ok(())
    }

    /// Any earlier file is untouched until the result is committed.
    pub fn stage(&mut self) -> Result<Staged<'_>> {
        let rest = std::mem::take(&mut self.pending);
        (rest.iter().try_for_each(|row| self.write(row)))
            // Seeking also writes out the buffer.
            .and_then(|()| self.scratch.rewind())
            .map_err(|error| self.output.failed(error))?;
        self.output.stage(self.scratch.get_ref())
    }

    fn write(&mut self, row: &Row) -> io::Result<()> {
        let Message {
            id,
            source,
            destination,
            words,
            created,
        } = row.message;
        let (bytes, class) = (words * (WORD_BITS / 8), u8::from(row.is_reply));
        let delay = row.delay.map(|it| it.to_string()).unwrap_or_default();
        let number = self.written;
        self.written += 1;
        writeln!(
            self.scratch,
            "{number},{created},{source},{destination},{bytes},{class},{delay},{id}"
        )
    }
}
