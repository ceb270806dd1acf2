//! Puts a tile behind each node's ports, or a processor, and joins their consoles.

use super::console::{self, ConsoleBranch};
use super::line_merger::LineMerger;
use super::pinout::Pinout;
use super::stream::Sizes;
use super::tile::{Contents, Tile};
use super::user::User;
use crate::adapter::{Delivery, Layout, Shape};
use crate::error::require;
use crate::nodes::ports::CONSOLE_PORTS;
use crate::nodes::processor::{add_console, chain};
use crate::{Contract, Error, Node, NodeList, Processor, Site, Socket, Streams};
use ocube_netlist::{Design, Image, Imported, KindId};
use std::fmt;
use std::sync::Arc;

/// A line that is left open is ended after 2^n - 1 cycles of rest. A module with no `done` always
/// seems to rest, so it gets longer.
const GRACE_BITS: u32 = 8;
const GRACE_BITS_WITHOUT_DONE: u32 = 16;

const CHAIN_WIRES: [&str; 4] = ["data", "valid", "running", "failed"];

/// What one of the module's memories holds at power-on.
#[derive(Clone)]
pub struct Preload {
    pub memory: String,
    /// One for each tile.
    pub images: Vec<Arc<Image>>,
}

/// A user's module on some nodes, and processors on any others.
#[derive(Clone)]
pub struct VerilogNodes {
    pub module: Arc<Imported>,
    pub pinout: Pinout,
    pub delivery: Delivery,
    pub tiles: NodeList,
    pub preloads: Vec<Preload>,
    /// Present unless every node is a tile.
    pub processor: Option<Processor>,
}

impl fmt::Debug for VerilogNodes {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "VerilogNodes({})", self.module.sources.top)
    }
}

impl VerilogNodes {
    /// What the tiles are called, and the block in each that holds the module.
    pub const KIND: &str = "tile";
    pub const BLOCK: &str = "user";

    pub fn can_print(&self) -> bool {
        self.pinout.has("console_valid") || self.processor.is_some()
    }

    /// Beside processors, a module with no `done` counts as done.
    pub fn can_finish(&self) -> bool {
        self.pinout.has("done") || self.processor.is_some()
    }

    /// Within so many cycles, the console's `finished` shows a change in any node.
    pub fn console_delay(&self) -> u64 {
        let tiles = self.tiles.count();
        u64::from(console::depth(tiles) + self.tiles.machine_nodes() - tiles + 4)
    }

    /// A class that the module does not use is built like the other.
    pub fn shape(&self, class: u32) -> Shape {
        let pinout = &self.pinout;
        let class = if pinout.has_either(class, "tvalid") {
            class
        } else {
            1 - class
        };
        Shape {
            data_bits: pinout.data_bits(class),
            keep: pinout.has_keep(class),
            last: pinout.has_either(class, "tlast"),
            delivery: self.delivery,
        }
    }

    /// What has been turned on although nobody asked for it.
    pub fn notes(&self, contract: &Contract) -> Vec<String> {
        let mut notes = Vec::from_iter(
            [0, 1]
                .into_iter()
                .filter_map(|it| self.shape(it).note(contract)),
        );
        notes.dedup();
        notes
    }

    /// Whether each message in some class is three on the network: a request, a grant and the data.
    pub fn has_handshakes(&self, site: &Site, keeps_order: bool) -> bool {
        (self.layouts(site, keeps_order).iter()).any(Layout::has_handshakes)
    }

    fn layouts(&self, site: &Site, keeps_order: bool) -> Vec<Layout> {
        let layout = |class| Layout::new(self.shape(class), site, keeps_order);
        (0..site.fabric.classes()).map(layout).collect()
    }

    fn tile(&self, layouts: Vec<Layout>, sizes: Sizes) -> Tile {
        let pinout = &self.pinout;
        let grace_bits = if pinout.has("done") {
            GRACE_BITS
        } else {
            GRACE_BITS_WITHOUT_DONE
        };
        Tile::new(Contents {
            user: User::new(
                &self.module,
                pinout,
                layouts.len() as u32,
                self.processor.is_some(),
            ),
            console: ConsoleBranch::new(
                (pinout.has("console_valid")).then(|| LineMerger::new(grace_bits)),
            ),
            layouts,
            sizes,
            result_widths: pinout.result_widths().collect(),
            lacks_done: !pinout.has("done"),
            lacks_console_ready: !pinout.has("console_ready"),
        })
    }

    fn add_tiles(&self, socket: &mut Socket) -> Result<KindId, Error> {
        let (site, own) = (socket.site(), self.clone());
        let layouts = self.layouts(&site, socket.keeps_order());
        let sizes = Sizes {
            nodes: site.fabric.nodes(),
            data_words: self.pinout.data_words(),
            keep_words: self.pinout.keep_words(),
            upper_words: site.contract.beat_words as usize - 1,
        };
        let tile = socket.add_on(Some(&self.tiles), Self::KIND, move || {
            own.tile(layouts.clone(), sizes)
        })?;
        for class in 0..site.fabric.classes() {
            let [sender, receiver] = &["out", "in"].map(|it| format!("class_{class}_{it}_"));
            socket.join_streams(
                tile,
                class,
                Streams {
                    sender,
                    receiver,
                    words_left: None,
                },
            )?;
            socket.join_upper_words(tile, class, |word| {
                let wire = word.map_or(format!("words_{class}"), |it| (2 * it + class).to_string());
                ["out", "in"].map(|way| format!("{way}_upper_{wire}"))
            })?;
        }
        socket.join_signal_tree(tile, "gc_")?;
        for Preload { memory, images } in &self.preloads {
            for (instance, image) in (0..).zip(images) {
                (socket.design()).preload(tile, Self::BLOCK, memory, instance, image.clone())?;
            }
        }
        Ok(tile)
    }
}

impl Node for VerilogNodes {
    fn validate(&self, site: &Site) -> Result<(), Error> {
        for class in 0..site.fabric.classes() {
            let shape = self.shape(class);
            shape.validate(site)?;
            require(
                self.processor.is_none() || shape.is_transparent(&site.contract),
                "node.processors",
                "set",
                "left out, since a processor cannot exchange messages with a module that has \
                 `tkeep` or that gets whole messages",
            )?;
        }
        self.processor.iter().try_for_each(|it| it.validate(site))
    }

    fn beat_words(&self, flit_words: u32) -> u32 {
        let suits_both = |&words: &u32| {
            [0, 1]
                .iter()
                .all(|&it| self.shape(it).beat_words(words) == words)
        };
        let widest = if self.processor.is_some() {
            1
        } else {
            flit_words
        };
        (1..=widest).rfind(suits_both).unwrap_or(1)
    }

    fn memory_bytes(&self) -> u64 {
        let memories = self.module.memories.iter();
        let own = memories.map(|it| 4 * u64::from(it.words) * it.columns.len() as u64);
        own.sum::<u64>() + self.processor.as_ref().map_or(0, Node::memory_bytes)
    }

    fn build(&self, socket: &mut Socket) -> Result<(), Error> {
        let tile = self.add_tiles(socket)?;
        let cpu = (self.processor.as_ref()).map(|it| it.add_on(socket, Some(&self.tiles.others())));
        let (cpu, design) = (cpu.transpose()?, socket.design());
        let console = add_console(design)?;
        join_tree(design, tile)?;
        cpu.map_or(Ok(()), |cpu| chain(design, cpu, console))?;

        // The tree's root hangs from the far end of the processors' chain.
        let below = cpu.unwrap_or(console);
        let last = design.kind(below).count - 1;
        for wire in CHAIN_WIRES {
            let (down, up) = (&*format!("down_{wire}"), &*format!("up_{wire}"));
            design.connect((tile, down), (below, up), |it| (it == last).then_some(0))?;
        }
        design.connect((below, "up_ready"), (tile, "down_ready"), |it| {
            (it == 0).then_some(last)
        })?;
        design.keep_only_ports(|port| CONSOLE_PORTS.contains(&port) || port.starts_with("result_"));
        Ok(())
    }
}

fn join_tree(design: &mut Design, tile: KindId) -> Result<(), Error> {
    let links = console::tree(design.kind(tile).count);
    for side in 0..2 {
        let mut parents = vec![None; links.len()];
        for (parent, children) in (0..).zip(&links) {
            children[side]
                .into_iter()
                .for_each(|child| parents[child as usize] = Some(parent));
        }
        for wire in CHAIN_WIRES {
            let (down, up) = (&*format!("down_{wire}"), &*format!("up_{side}_{wire}"));
            design.connect((tile, down), (tile, up), |it| links[it as usize][side])?;
        }
        let back = [
            (format!("up_{side}_ready"), "down_ready"),
            (format!("passes_over_{side}"), "is_passed_over"),
        ];
        for (output, input) in back {
            design.connect((tile, &output), (tile, input), |it| parents[it as usize])?;
        }
    }
    Ok(())
}
