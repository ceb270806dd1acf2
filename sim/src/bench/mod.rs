//! A self-checking Verilog bench that runs without ocube.

use ocube_gen::{Error, File, GENERATED, top_module};
use ocube_hw::Machine;
use ocube_hw::packet::{ADDRESS_BITS, NUMBER_BITS, TAG_BITS};

/// The bench and its Makefile, under `tb/`, for the [`ocube_gen::Verilog`] with the same `prefix`.
pub fn bench_files(machine: &Machine, prefix: &str) -> Result<Vec<File>, Error> {
    let (top, network) = (top_module(prefix)?, machine.network());
    let numbers = [
        ("NODES", network.nodes),
        ("ORDERED", machine.keeps_order().into()),
        (
            "PAYLOAD_WORDS",
            network.packet_bits / ocube_hw::packet::WORD_BITS,
        ),
        ("FRAME_CYCLES", network.frame_cycles()),
        ("ADDRESS_BITS", ADDRESS_BITS),
        ("TAG_BITS", TAG_BITS),
        ("NUMBER_BITS", NUMBER_BITS),
    ];
    let fill = |path: String, template: &str| {
        let text = template
            .replace("@GENERATED@", GENERATED)
            .replace("@TOP@", &top);
        let text = numbers.iter().fold(text, |text, (name, value)| {
            text.replace(&format!("@{name}@"), &value.to_string())
        });
        let path = path.into();
        File { path, text }
    };
    Ok(vec![
        fill(format!("tb/{top}_tb.v"), include_str!("bench.v.in")),
        fill("tb/Makefile".into(), include_str!("Makefile.in")),
    ])
}
