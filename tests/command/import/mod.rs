//! `ocube import`.

mod anynet;
mod beside_booksim;
mod input_queued;
mod output_queued;

use crate::sandbox::{Run, Sandbox};

const MESH: &str = "// A mesh.\ntopology = mesh; k = 4;\nrouting_function = dor; // XY\n\
    num_vcs = 2;\npacket_size = 6;\ninjection_rate = 0.05;\nsample_period = 200;\n";

fn import(file: impl AsRef<[u8]>, arguments: &str) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("net.cfg", file);
    sandbox.run(&format!("import net.cfg {arguments}"))
}

#[test]
fn the_way_of_saving_makes_no_difference() {
    let clean = import(MESH, "").succeeds().stdout;
    for file in [
        format!("\u{feff}{}", MESH.replace('\n', "\r\n\r\n")),
        MESH.replace('\n', "\r").to_uppercase(),
        MESH.replace(" = ", "\t=\n"),
        format!("k = 9;\n{MESH}// the end"),
    ] {
        assert_eq!(import(&file, "").succeeds().stdout, clean, "{file}");
    }
}

#[test]
fn a_file_that_was_not_imported_is_told_to_be() {
    let sandbox = Sandbox::new();
    sandbox.write("net.cfg", MESH);
    sandbox.run("sim net.cfg").fails(2, &["`ocube import`"]);
    sandbox.write("net.cfg", "network: {topology: mush}");
    sandbox
        .run("sim net.cfg")
        .fails(2, &["did you mean `mesh`?"]);
}
