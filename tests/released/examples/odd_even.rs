//! A routing of your own: Chiu's odd-even turn model on a mesh. It is adaptive, and needs no
//! virtual channel to be free of deadlock.
//!
//!     cargo run --release --example odd_even -- rtl
//!
//! checks it, simulates it beside ordered routing, and writes its Verilog into `rtl`.

use ocube_engine::EngineKind;
use ocube_gen::Verilog;
use ocube_hw::{
    Channel, Channels, EAST, NORTH, Network, Routing, RoutingRelation, SOUTH, Topology, WEST,
};
use ocube_sim::{Experiment, Normal, Pace, Pattern, Synthetic, Traffic};
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// No packet turns from east to north or south in an even column, or from those to west in an odd
/// one.
#[derive(Debug)]
struct OddEven {
    columns: u32,
}

impl RoutingRelation for OddEven {
    fn route(&self, node: u32, destination: u32, input: Option<Channel>, allowed: &mut Channels) {
        let [(x, y), (to_x, to_y)] =
            [node, destination].map(|node| (node % self.columns, node / self.columns));
        let came_from_west = input.is_some_and(|input| input.link == WEST);
        let may_change_row = if to_x < x {
            x % 2 == 0
        } else {
            x % 2 == 1 || !came_from_west
        };
        if y != to_y && may_change_row {
            allowed.allow_link(if to_y > y { NORTH } else { SOUTH });
        }
        // It could not turn in an even last column, so it must reach its row before that.
        let must_turn_here = y != to_y && to_x == x + 1 && to_x % 2 == 0;
        if to_x > x && !must_turn_here {
            allowed.allow_link(EAST);
        }
        if to_x < x {
            allowed.allow_link(WEST);
        }
    }
}

fn mesh(columns: u32, rows: u32) -> Network {
    let mut network = Network::default();
    network.topology = Topology::Mesh {
        shape: Some([columns, rows]),
    };
    network.nodes = columns * rows;
    network.link_width = 8;
    network.routing = Routing::Custom(Arc::new(OddEven { columns }));
    network
}

/// Checks, simulates and generates, and says what it found.
fn study(directory: &Path) -> Result<String, Box<dyn Error>> {
    let (odd_even, mut ordered) = (mesh(8, 8), mesh(8, 8));
    ordered.routing = Routing::Ordered;
    let analysis = odd_even.plan()?.check()?;
    let mut text = format!(
        "{:?}: {} channels, {} dependencies\n",
        analysis.verdict, analysis.channels, analysis.dependencies
    );

    let traffic = Synthetic {
        pattern: Pattern::Transpose,
        message_bits: Normal {
            mean: 256.0,
            sd: 0.0,
        },
        pace: Pace::Load(0.18),
        warmup: 10_000,
        measure: 40_000,
    };
    let experiment = Experiment::new(100e6, 1, Traffic::Synthetic(traffic));
    for (name, network) in [("ordered", &ordered), ("odd-even", &odd_even)] {
        let machine = network.build()?;
        let mut engine = EngineKind::Lanes.start(machine.design())?;
        let report = ocube_sim::run(&machine, &experiment, engine.as_mut(), &mut ())?;
        let delay = report.message_delay_cycles.ok_or("nothing was measured")?;
        writeln!(
            text,
            "{name}: {:?}, mean delay {:.0} cycles",
            report.outcome, delay.mean
        )?;
    }

    std::fs::create_dir_all(directory)?;
    for file in Verilog::new(odd_even.build()?.design(), "odd_even")?.files() {
        std::fs::write(directory.join(&file.path), &file.text)?;
    }
    Ok(text)
}

fn main() -> Result<(), Box<dyn Error>> {
    let directory = PathBuf::from(
        std::env::args_os()
            .nth(1)
            .ok_or("name a directory for the Verilog")?,
    );
    println!(
        "{}Verilog is in {}",
        study(&directory)?,
        directory.display()
    );
    Ok(())
}

#[test]
fn it_still_checks_simulates_and_generates() {
    let directory = tempfile::tempdir().unwrap();
    let text = study(directory.path()).unwrap();
    for finding in ["Acyclic", "ordered: Saturated", "odd-even: Ok"] {
        assert!(text.contains(finding), "{text}");
    }
    assert!(directory.path().join("odd_even_machine.v").is_file());
}
