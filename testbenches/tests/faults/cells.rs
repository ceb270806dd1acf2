//! What is on the wires of a reliable link, against the definition of CRC-32C.

use crate::support::{flat_out, reliable};
use ocube_engine::{Engine, EngineKind};
use ocube_netlist::SignalId;
use ocube_sim::Observer;

fn crc32c(bytes: &[u8]) -> u32 {
    let step = |crc: u32, _| (crc >> 1) ^ if crc & 1 == 1 { 0x82f6_3b78 } else { 0 };
    !bytes.iter().fold(u32::MAX, |crc, &byte| {
        (0..8).fold(crc ^ u32::from(byte), step)
    })
}

struct Tap(SignalId, Vec<u32>);

impl Observer for Tap {
    fn observe(&mut self, _cycle: u64, engine: &dyn Engine) -> std::io::Result<()> {
        self.1.push(engine.read(self.0, 0));
        Ok(())
    }
}

#[test]
fn a_cell_has_384_bits_and_ends_in_the_crc_of_the_rest() {
    // The check value of RFC 3720's polynomial.
    assert_eq!(crc32c(b"123456789"), 0xe306_9283);
    for width in [1, 8, 32] {
        let machine = reliable(2, width, |_| {}).build().unwrap();
        let mut tap = Tap(machine.probe("link_end", "line_out_0").unwrap(), Vec::new());
        let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
        let experiment = flat_out(256, [0, 20 * 384 / u64::from(width)]);
        ocube_sim::run(&machine, &experiment, &mut *engine, &mut tap).unwrap();

        let word = |phits: &[u32]| {
            phits
                .iter()
                .rev()
                .fold(0, |word: u32, phit| word.unbounded_shl(width) | phit)
        };
        let words = Vec::from_iter(tap.1[1..].chunks_exact(32 / width as usize).map(word));
        let cells = Vec::from_iter(words.chunks_exact(12));
        assert!(
            cells.iter().filter(|cell| cell[2] != 0).count() > 15,
            "they carry data"
        );
        for cell in cells {
            let bytes = Vec::from_iter(cell[..11].iter().flat_map(|word| word.to_le_bytes()));
            assert_eq!(cell[11], crc32c(&bytes), "on {width} wires");
        }
    }
}
