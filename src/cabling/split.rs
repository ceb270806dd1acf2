//! Which board holds each block of a machine, and the cables and pins that this needs.

use super::levels::Levels;
use crate::boards::Board;
use ocube_config::{Diagnostic, Result};
use ocube_hw::Machine;
use ocube_hw::survival::{Cable, CellFormat, LinkEnds};
use ocube_netlist::KindId;
use std::collections::VecDeque;

/// Half a phit lasts at least this many cycles of the slowest board. The excess is for skew.
const HALF_PHIT: f64 = 1.5;
/// Two cycles before the strobe changes and two after, so that equal clocks never miss a phit.
const LEAST_HOLD_CYCLES: u32 = 4;

/// One end of a cable.
#[derive(Clone, Copy)]
pub struct Side {
    pub board: usize,
    pub router: u32,
    /// The instance of the link's end that it replaces.
    pub end: u32,
}

pub struct CablePin {
    pub cable: usize,
    pub is_output: bool,
    pub port: String,
    pub pin: &'static str,
}

pub struct Split<'a> {
    pub machine: &'a Machine,
    pub boards: &'a [&'static Board],
    pub ends: &'a LinkEnds,
    pub format: &'a CellFormat,
    pub cables: Vec<[Side; 2]>,
    pub levels: Levels,
    /// The board of each router.
    homes: Vec<usize>,
}

/// Nodes are dealt out in runs of equal length, and a switch goes with the nearest of them.
fn homes(machine: &Machine, boards: usize) -> Vec<usize> {
    let graph = machine.graph();
    let nodes = graph.nodes() as usize;
    let mut homes = Vec::from_iter(
        (0..graph.routers() as usize).map(|it| (it < nodes).then_some(it * boards / nodes)),
    );
    let mut frontier = VecDeque::from_iter(0..graph.nodes());
    while let Some(router) = frontier.pop_front() {
        for end in (0..graph.links(router)).filter_map(|link| graph.far_end(router, link)) {
            if homes[end.router as usize].is_none() {
                homes[end.router as usize] = homes[router as usize];
                frontier.push_back(end.router);
            }
        }
    }
    homes.into_iter().map(Option::unwrap_or_default).collect()
}

impl<'a> Split<'a> {
    pub fn new(machine: &'a Machine, boards: &'a [&'static Board]) -> Result<Self> {
        let ends = machine
            .probes()
            .link_ends
            .as_ref()
            .expect("two nodes have a reliable link");
        let homes = homes(machine, boards.len());
        let side = |end: u32| {
            let router = ends.attachments[end as usize].port().router;
            Side {
                board: homes[router as usize],
                router,
                end,
            }
        };
        let links = (0..)
            .zip(&ends.attachments)
            .map(|(end, it)| [side(end), side(it.partner)]);
        let mut split = Self {
            machine,
            boards,
            ends,
            format: ends.cells.as_ref().expect("packets have cells"),
            cables: links.filter(|[a, b]| a.board < b.board).collect(),
            levels: Levels::default(),
            homes,
        };
        (0..boards.len()).try_for_each(|board| split.require_pins(board))?;
        let sides = Vec::from_iter(split.cables.iter().map(|cable| cable.map(|it| it.board)));
        split.levels = Levels::new(
            machine.design(),
            |kind, instance| split.board_of(kind, instance),
            &sides,
            boards.len(),
        );
        Ok(split)
    }

    /// `None` for the end of a link that a cable replaces. What serves the whole machine is on board 0.
    pub fn board_of(&self, kind: KindId, instance: u32) -> Option<usize> {
        if kind == self.ends.kind {
            let end = &self.ends.attachments[instance as usize];
            let [own, far] = [end, &self.ends.attachments[end.partner as usize]]
                .map(|it| self.homes[it.port().router as usize]);
            return (own == far).then_some(own);
        }
        Some(if kind.0 < self.machine.network_kinds() {
            self.homes[self.machine.plan().fabric().router(kind, instance) as usize]
        } else if self.machine.design().kind(kind).count == self.machine.network().nodes {
            self.homes[instance as usize]
        } else {
            0
        })
    }

    /// The cables of a board, each with its number and the side that is there.
    pub fn sides(&self, board: usize) -> impl Iterator<Item = (usize, Side)> {
        let sides = self
            .cables
            .iter()
            .enumerate()
            .flat_map(|(number, cable)| cable.map(|side| (number, side)));
        sides.filter(move |(_, side)| side.board == board)
    }

    pub fn wires(&self) -> u32 {
        self.machine.network().link_width
    }

    fn slowest_hz(&self) -> f64 {
        self.boards
            .iter()
            .map(|it| f64::from(it.clock_hz))
            .fold(f64::MAX, f64::min)
    }

    pub fn cable(&self, board: usize) -> Cable {
        let half =
            (HALF_PHIT * f64::from(self.boards[board].clock_hz) / self.slowest_hz()).ceil() as u32;
        Cable {
            hold_cycles: LEAST_HOLD_CYCLES.max(2 * half),
            level_words: self.levels.words(),
        }
    }

    /// By how much the wires of a cable may differ in delay.
    pub fn skew_ns(&self) -> f64 {
        let half = |board: usize| {
            f64::from(self.cable(board).hold_cycles / 2) / f64::from(self.boards[board].clock_hz)
        };
        1e9 * ((0..self.boards.len()).map(half).fold(f64::MAX, f64::min) - 1.0 / self.slowest_hz())
    }

    pub fn pins(&self, board: usize) -> impl Iterator<Item = CablePin> {
        let wires = self.wires();
        let ways = self
            .sides(board)
            .flat_map(|(cable, _)| [(cable, "out"), (cable, "in")]);
        let ports = ways.flat_map(move |(cable, way)| {
            let data = (0..wires).map(move |bit| {
                if wires == 1 {
                    String::new()
                } else {
                    format!("[{bit}]")
                }
            });
            data.chain(["_strobe".into()])
                .map(move |wire| (cable, way == "out", format!("cable_{cable}_{way}{wire}")))
        });
        let pins = ports.zip(self.boards[board].cable_pins.split_whitespace());
        pins.map(|((cable, is_output, port), pin)| CablePin {
            cable,
            is_output,
            port,
            pin,
        })
    }

    fn require_pins(&self, board: usize) -> Result<()> {
        let (cables, each) = (self.sides(board).count(), 2 * (self.wires() as usize + 1));
        let Board {
            name, cable_pins, ..
        } = self.boards[board];
        let free = cable_pins.split_whitespace().count();
        if cables * each <= free {
            return Ok(());
        }
        let title = format!(
            "board {board} needs {} pins for {cables} cables of {each}, but `{name}` has {free}",
            cables * each
        );
        Err(Diagnostic::bad_input(title).help(
            "lower `network.link_width` or `network.nodes`, or choose a topology with fewer links",
        ))
    }
}
