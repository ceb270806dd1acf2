//! Makes the routers of each kind, ties their constants, and says how they behave.

use super::buffers::Fifos;
use super::events;
use super::layout::{Layout, Rule};
use super::router::Router as RouterBlock;
use super::sizes::OutputQueued;
use crate::faults::{CellFormat, LinkEnds, LinkWires};
use crate::packet::{HEADER_WORDS, WORD_BITS};
use crate::routing::ones;
use crate::{
    Blocking, Ceiling, Contract, Error, Fabric, Header, Probes, Router, Switching, Wiring,
};
use ocube_netlist::KindId;
use std::sync::Arc;

impl Router for OutputQueued {
    fn describe(&self) -> String {
        let switching = match self.switching {
            Switching::CutThrough => "cut-through",
            Switching::Wormhole => "wormhole",
            _ => "store-forward",
        };
        format!("{switching} switching")
    }

    fn contract(&self, link_width: u32) -> Contract {
        let mut contract =
            Contract::packets(link_width, HEADER_WORDS, self.packet_bits / WORD_BITS);
        if self.switching == Switching::Wormhole {
            contract.blocking = Blocking::Worms;
        }
        contract
    }

    fn validate(&self, fabric: &Fabric) -> Result<(), Error> {
        self.cell_format(fabric)
            .map_or(Ok(()), |format| format.validate())
    }

    fn has_link_ends(&self) -> bool {
        true
    }

    fn build(&self, wiring: &mut Wiring) -> Result<Probes, Error> {
        let (fabric, mut kinds) = (wiring.fabric(), Vec::new());
        for layout in Layout::of(fabric, self.on(fabric))? {
            let layout = Arc::new(layout);
            kinds.push((add_routers(wiring, &layout)?, layout));
        }
        let (mut probes, sizes) = (Probes::new(Vec::new()), self.on(fabric));
        probes.phits_at_once = sizes.link_width / fabric.link_width();
        if fabric.protection().has_ends() {
            let wires = LinkWires::of_phits(sizes.link_width, &["valid"], &["credit"]);
            probes.link_ends =
                LinkEnds::add(wiring.design(), fabric, &wires, self.cell_format(fabric))?;
        } else {
            wiring.join_links(&["valid"], &["credit"])?;
        }
        let ids = Vec::from_iter(kinds.iter().map(|(kind, _)| *kind));
        let service = kinds[0].1.service.clone();
        probes.service = service
            .map(|it| it.find(wiring.design(), &ids))
            .transpose()?;
        for (kind, layout) in &kinds {
            for class in 0..fabric.classes() {
                for channel in ones(layout.used()).map(|port| layout.channels().channel(port)) {
                    probes.links.push(wiring.link_wire(*kind, class, channel)?);
                }
            }
        }
        probes.keeps_order = kinds[0].1.keeps_order;
        probes.header = Some(Header {
            route_word: 0,
            is_stored_whole: self.switching == Switching::StoreForward,
        });
        probes.buffers = Some(Arc::new(Fifos::find(wiring.design(), &kinds)?));
        probes.events = Some(events::find(
            wiring.design(),
            fabric,
            sizes.link_width,
            &ids,
        ));
        Ok(probes)
    }

    fn ceiling(&self, link_width: u32, _message_words: Option<f64>) -> Option<Ceiling> {
        self.on_plain(link_width).ceiling()
    }

    fn ceiling_on(&self, fabric: &Fabric, _: &Contract, _: Option<f64>) -> Option<Ceiling> {
        match fabric.protection() {
            protection if protection.has_cells() => self.on(fabric).ceiling_with_cells(protection),
            _ => self.on(fabric).ceiling(),
        }
    }

    fn packets_to_deadlock(&self, channels: u32) -> u32 {
        match self.switching {
            // One worm can fill many channels.
            Switching::Wormhole => 2,
            // Each channel of the cycle is full at both ends.
            _ => channels * (self.queue + self.input_buffer),
        }
    }

    fn least_buffer_bytes(&self, fabric: &Fabric) -> Result<u64, Error> {
        let sizes = self.on(fabric);
        let (output_depth, input_depth) = sizes.depths();
        let credit_bytes = sizes.credit_words() * WORD_BITS / u8::BITS;
        let bytes = |layout: &Layout| {
            let credits =
                layout.used().count_ones() * output_depth + layout.fed.count_ones() * input_depth;
            layout.routers.len() as u64 * u64::from(credits * credit_bytes * fabric.classes())
        };
        Ok(Layout::of(fabric, sizes)?.iter().map(bytes).sum())
    }
}

impl OutputQueued {
    fn cell_format(&self, fabric: &Fabric) -> Option<CellFormat> {
        fabric.protection().has_cells().then(|| CellFormat {
            words: vec![WORD_BITS],
            phit_bits: fabric.link_width(),
            channels: fabric.classes() * fabric.virtual_channels(),
            has_sidebands: false,
            is_packet: self.switching != Switching::Wormhole,
            buffer: self.on(fabric).depths().1,
            rests: self.ram_width < WORD_BITS,
            longest_delay: 0,
            protection: fabric.protection(),
            cable: None,
        })
    }
}

fn add_routers(wiring: &mut Wiring, layout: &Arc<Layout>) -> Result<KindId, Error> {
    let (fabric, first, own) = (wiring.fabric(), layout.routers.start, layout.clone());
    let kind = wiring.add_routers(move || RouterBlock::new(&own))?;
    let design = wiring.design();
    let mut tie = |input: &str, value: &dyn Fn(u32) -> u32| match design.signal(kind, input) {
        Some(_) => design.tie(kind, input, value),
        None => Ok(()),
    };
    tie("position", &|node| fabric.position(node))?;
    tie("links", &|node| fabric.graph().existing_links(node) as u32)?;
    for index in 0..layout.bounds() as u32 {
        let bound = |instance| fabric.graph().bound(first + instance, index);
        tie(&format!("bound_{index}"), &bound)?;
    }
    if let Rule::Table(table) = &layout.rule {
        for index in 0..table.rows() * table.row_words() {
            let word = |instance| table.word(instance, index);
            tie(&format!("routes_{index}"), &word)?;
        }
    }
    Ok(kind)
}
