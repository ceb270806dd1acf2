//! A board's pin file, or the user's in its place.

use super::Board;
use ocube_config::text_file;
use ocube_config::{Diagnostic, Result, one_of};
use std::path::Path;

const MAX_PIN_FILE: u64 = 1 << 20;

pub struct Pins {
    pub text: String,
    /// Those of the board's that the file places, since nextpnr refuses a port without a pin.
    pub held_high: Vec<&'static str>,
}

impl Pins {
    pub fn new(board: &Board, file: Option<&Path>) -> Result<Self> {
        let text = match file {
            Some(path) => text_file::read(path, "pin", MAX_PIN_FILE)?.text().into(),
            None => String::from(board.pins),
        };
        let mut held_high = board.held_high.to_vec();
        held_high.retain(|port| locates(&text, port));
        Ok(Self { text, held_high })
    }

    pub fn warning(&self, board: &Board) -> Option<Diagnostic> {
        (self.held_high.is_empty() && !board.held_high.is_empty()).then(|| {
            let (ports, board) = (one_of(board.held_high.iter().copied()), board.name);
            Diagnostic::bad_input(format!(
                "the pin file does not place {ports}, so `{board}` may reload the FPGA as it runs"
            ))
            .help("copy their lines from the pin file that `ocube gen` writes without `--pins`")
        })
    }
}

/// Whether an LPF file has `LOCATE COMP port` outside its comments.
fn locates(lpf: &str, port: &str) -> bool {
    let live = (lpf.lines()).filter_map(|line| line.split('#').next()?.split("//").next());
    let words = live.flat_map(|line| line.split([' ', '\t', '"', ';']));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.windows(3).any(|it| it == ["LOCATE", "COMP", port])
}
