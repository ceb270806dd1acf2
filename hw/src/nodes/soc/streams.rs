//! An adapter at each stream port of every node, whose user's side is the machine's.

use super::{Channel, Direction, Field, SocPort};
use crate::adapter::{Layout, Shape, StreamAdapter};
use crate::error::require;
use crate::nodes::CLASS_NAMES;
use crate::packet::{ADDRESS_BITS, TAG_BITS, WORD_BITS};
use crate::{Error, Node, Site, Socket, Streams};

/// What the adapters of requests and of replies are called.
const KIND_NAMES: [&str; 2] = ["port", "reply_port"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StreamPorts {
    pub shape: Shape,
    pub crosses_clocks: bool,
}

impl Node for StreamPorts {
    fn validate(&self, site: &Site) -> Result<(), Error> {
        let bits = self.shape.data_bits;
        require(
            (1..=64).any(|bytes| bits == bytes * u8::BITS),
            "ports.data_bits",
            bits,
            "a multiple of 8 from 8 to 512",
        )?;
        self.shape.validate(site)
    }

    fn beat_words(&self, flit_words: u32) -> u32 {
        self.shape.beat_words(flit_words)
    }

    fn build(&self, socket: &mut Socket) -> Result<(), Error> {
        let site = socket.site();
        let layout = Layout::new(self.shape, &site, socket.keeps_order());
        for class in 0..site.fabric.classes() {
            let name = KIND_NAMES[class as usize];
            let kind = socket.add_nodes(name, move || StreamAdapter::new(&layout))?;
            let streams = Streams {
                sender: "tx_",
                receiver: "rx_",
                words_left: None,
            };
            socket.join_streams(kind, class, streams)?;
            let class_name = CLASS_NAMES[class as usize];
            let flags = [
                ("bad_dest", true),
                ("too_long", self.shape.is_whole(&site.contract)),
                ("bad_keep", self.shape.keep),
            ];
            socket.expose(SocPort {
                kind,
                instances: (0..site.fabric.nodes()).map(|node| (node, node)).collect(),
                channels: [Direction::In, Direction::Out]
                    .map(|direction| self.channel(direction, class_name, &layout))
                    .into(),
                flags: (flags.into_iter().filter(|&(_, can_rise)| can_rise))
                    .map(|(flag, _)| Field::new(format!("{class_name}_{flag}"), flag, 1))
                    .collect(),
                crosses_clocks: self.crosses_clocks,
            });
        }
        Ok(())
    }
}

impl StreamPorts {
    /// Whether a host can send a message of any number of words, with at least one in a beat.
    pub fn takes_any_words(&self) -> bool {
        let bits = self.shape.data_bits;
        bits == WORD_BITS || (bits > WORD_BITS && self.shape.keep)
    }

    fn channel(&self, direction: Direction, class_name: &str, layout: &Layout) -> Channel {
        let (side, node, user_bits) = match direction {
            Direction::In => ("s", "tdest", TAG_BITS),
            Direction::Out => ("m", "tid", layout.user_bits()),
        };
        let name = |wire: &str| format!("{side}_{class_name}_{wire}");
        let port = |wire: &str| format!("{side}_axis_{wire}");
        let field = |wire, bits| Field::new(name(wire), port(wire), bits);
        let numbered = |wire| (0..).map(move |index| port(&format!("{wire}_{index}")));

        let bits = self.shape.data_bits;
        let words = [port("tdata")].into_iter().chain(numbered("upper"));
        let mut payload = vec![Field::joined(name("tdata"), words, WORD_BITS, bits)];
        if self.shape.keep {
            let [each, all] = [WORD_BITS, bits].map(|bits| bits / u8::BITS);
            payload.push(Field::joined(name("tkeep"), numbered("keep"), each, all));
        }
        payload.extend([
            field("tlast", 1),
            field(node, ADDRESS_BITS),
            field("tuser", user_bits),
        ]);
        Channel {
            direction,
            valid: field("tvalid", 1),
            ready: field("tready", 1),
            payload,
        }
    }
}
