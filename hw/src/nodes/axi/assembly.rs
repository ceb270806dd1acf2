//! Puts a bridge behind each node's ports, and names its wires as AXI4 does.

use super::bridge::Bridge;
use super::layout::Layout;
use super::parameters::Axi;
use crate::error::require;
use crate::nodes::NodeList;
use crate::packet::WORD_BITS;
use crate::soc::{Channel, Direction, Field, SocPort};
use crate::{Error, Node, Site, Socket, Streams};
use std::collections::BTreeSet;

/// What the bridges are called in waves and in the machine's ports.
pub const KIND: &str = "bridge";

impl Node for Axi {
    fn validate(&self, site: &Site) -> Result<(), Error> {
        let classes = site.fabric.classes();
        let expected = "2 with AXI4 bridges, whose responses must not wait for requests";
        require(classes == 2, "classes", classes, expected)?;
        require(
            !site.contract.interleaves,
            "router",
            "one that interleaves words",
            "`output-queued` or `input-queued` with AXI4 bridges, which need each packet in one \
             piece; `network.switching: cut-through` is the nearest to circuits",
        )?;
        // Whether it keeps order has no bearing on sizes.
        let layout = Layout::new(self, site, false);
        let packet_bits = site
            .contract
            .packet_words
            .unwrap_or(u32::MAX)
            .saturating_mul(WORD_BITS);
        let header_bits = layout.header_words() * WORD_BITS;
        let expected =
            format!("at least {header_bits} with AXI4 bridges, to hold a burst's header");
        require(
            packet_bits >= header_bits,
            "packet_bits",
            packet_bits,
            expected,
        )?;
        let most = layout.most_in_flight();
        require(
            self.in_flight <= most,
            "axi.in_flight",
            self.in_flight,
            format!(
                "at most {most} with bursts of so many packets; for more, raise \
                 `network.packet_bits` or lower `axi.longest_burst`"
            ),
        )
    }

    fn beat_words(&self, flit_words: u32) -> u32 {
        (self.data_bits / WORD_BITS).min(1 << flit_words.ilog2())
    }

    fn memory_bytes(&self) -> u64 {
        // The buffers of reads and of writes each hold two of the longest bursts.
        u64::from(4 * self.longest_burst * self.data_bits / u8::BITS)
    }

    fn build(&self, socket: &mut Socket) -> Result<(), Error> {
        let layout = Layout::new(self, &socket.site(), socket.keeps_order());
        let nodes = layout.nodes;
        // A listed kind need not tell a simulator how long its messages will be.
        let all = NodeList::of(nodes, |_| true);
        let kind = socket.add_on(Some(&all), KIND, move || Bridge::new(&layout))?;
        for (class, (sender, receiver)) in (0..).zip([("tx_", "rx_"), ("reply_tx_", "reply_rx_")]) {
            let streams = Streams {
                sender,
                receiver,
                words_left: None,
            };
            socket.join_streams(kind, class, streams)?;
        }
        let regions = self.map.regions(self.address_bits, nodes);
        let subordinates = BTreeSet::from_iter(regions.iter().map(|it| it.node));
        let (inward, outward) = (Direction::In, Direction::Out);
        for (side, owners, id_bits, directions) in [
            ("s", self.managers(nodes), self.id_bits, [inward, outward]),
            (
                "m",
                Vec::from_iter(subordinates),
                self.subordinate_id_bits(nodes),
                [outward, inward],
            ),
        ] {
            socket.expose(SocPort {
                kind,
                instances: owners.into_iter().map(|node| (node, node)).collect(),
                channels: self.channels(side, id_bits, directions),
                flags: Vec::new(),
                crosses_clocks: self.crosses_clocks,
            });
        }
        Ok(())
    }
}

impl Axi {
    /// The five of one port, given the directions of its addresses and of its responses.
    fn channels(&self, side: &str, id_bits: u32, [asks, answers]: [Direction; 2]) -> Vec<Channel> {
        let address = [
            ("id", id_bits),
            ("addr", self.address_bits),
            ("len", 8),
            ("size", 3),
            ("burst", 2),
            ("lock", 1),
            ("cache", 4),
            ("prot", 3),
            ("qos", 4),
        ];
        let (id, data, resp, last) = (
            address[0],
            ("data", self.data_bits),
            ("resp", 2),
            ("last", 1),
        );
        let channel = |name: &str, direction, wires: &[(&str, u32)]| {
            let field = |&(wire, bits): &(&str, u32)| {
                let (outside, port) = (
                    format!("{side}_axi_{name}{wire}"),
                    format!("{side}_{name}_{wire}"),
                );
                let numbered = (0..).map(|index| format!("{port}_{index}"));
                match wire {
                    "addr" => Field::joined(
                        outside,
                        [port.clone(), format!("{port}_high")],
                        WORD_BITS,
                        bits,
                    ),
                    "data" => Field::joined(outside, numbered, WORD_BITS, bits),
                    "strb" => Field::joined(outside, numbered, WORD_BITS / u8::BITS, bits),
                    _ => Field::new(outside, &port, bits),
                }
            };
            Channel {
                direction,
                valid: field(&("valid", 1)),
                ready: field(&("ready", 1)),
                payload: wires.iter().map(field).collect(),
            }
        };
        vec![
            channel("aw", asks, &address),
            channel(
                "w",
                asks,
                &[data, ("strb", self.data_bits / u8::BITS), last],
            ),
            channel("b", answers, &[id, resp]),
            channel("ar", asks, &address),
            channel("r", answers, &[id, data, resp, last]),
        ]
    }
}
