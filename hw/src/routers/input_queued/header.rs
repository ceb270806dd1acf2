//! The words of a flit. Beside them go a wire for each channel, and one that marks a packet's tail.
//!
//! | Word | From bit 0 up |
//! | --- | --- |
//! | route | data words in use less one, the destination's position and terminal, a bit for each tie |
//! | waypoint | the waypoint's position or a fat tree's way up, the phase |
//! | label | tag (16), source (16) |
//! | data | one word or more |
//!
//! A position is a router's coordinates, each in a field of its own, or else a node's number.

use crate::error::require;
use crate::packet::{TAG_BITS, WORD_BITS};
use crate::routing::Draw;
use crate::topology::{Geometry, Sides};
use crate::{Error, Fabric, Terminals};
use ocube_netlist::ir::{mask, width_of};

pub const ROUTE: usize = 0;
pub const LABEL: usize = 2;
pub const HEADER_WORDS: usize = 3;

/// Some neighbouring bits of a word.
#[derive(Clone, Copy, Debug, Default)]
pub struct Field {
    pub offset: u32,
    pub bits: u32,
}

impl Field {
    pub fn end(self) -> u32 {
        self.offset + self.bits
    }

    /// The field above this one.
    fn then(self, bits: u32) -> Self {
        Self {
            offset: self.end(),
            bits,
        }
    }

    /// How far to shift by. An empty field may lie beyond the word.
    pub fn shift(self) -> u32 {
        self.offset.min(WORD_BITS - 1)
    }

    pub fn mask(self) -> u32 {
        mask(self.bits)
    }

    pub fn in_place(self) -> u32 {
        self.mask() << self.shift()
    }

    pub fn of(self, word: u32) -> u32 {
        word >> self.shift() & self.mask()
    }
}

/// One coordinate of a position.
#[derive(Clone, Copy, Debug)]
pub struct Coordinate {
    pub size: u32,
    pub field: Field,
}

/// One digit of a node's number, from the lowest.
#[derive(Clone, Copy, Debug)]
pub enum Digit {
    Coordinate(Coordinate),
    /// It adds `weight` to the terminal's number for each of its `size` values.
    Terminal {
        size: u32,
        weight: u32,
    },
}

#[derive(Clone, Debug)]
pub struct Header {
    pub upper_words: Field,
    pub position: Field,
    pub terminal: Field,
    pub ties: Field,
    pub digits: Vec<Digit>,
    /// Of a position, and so of a waypoint; or on a fat tree the links to take up.
    pub coordinates: Vec<Coordinate>,
    pub waypoint: Field,
    pub phase: Field,
    source_bits: u32,
}

fn coordinates(sides: &[u32]) -> Vec<Coordinate> {
    let mut field = Field::default();
    let coordinate = |&size: &u32| {
        field = field.then(width_of(size - 1));
        Coordinate { size, field }
    };
    sides.iter().map(coordinate).collect()
}

impl Header {
    /// `geometry` is `None` where routers have tables.
    pub fn new(
        fabric: &Fabric,
        geometry: Option<&Geometry>,
        beat_words: u32,
    ) -> Result<Self, Error> {
        let (phases, nodes) = (fabric.scheme.phases(), fabric.nodes());
        let by_number = || coordinates(&[nodes.next_power_of_two()]);
        let sides = geometry.and_then(Geometry::sides);
        let of_position = sides
            .as_ref()
            .map_or_else(by_number, |Sides(sides)| coordinates(sides));
        let each = fabric
            .terminals
            .concentration()
            .filter(|_| sides.is_some())
            .unwrap_or(1);
        let mut digits = Vec::from_iter(of_position.iter().copied().map(Digit::Coordinate));
        match &fabric.terminals {
            Terminals::Tiles(tile) if sides.is_some() => {
                for (dimension, &size) in tile.iter().enumerate().rev() {
                    let weight = tile[..dimension].iter().product();
                    digits.insert(dimension, Digit::Terminal { size, weight });
                }
            }
            _ => digits.insert(
                0,
                Digit::Terminal {
                    size: each,
                    weight: 1,
                },
            ),
        }

        let bits = |list: &[Coordinate]| list.last().map_or(0, |it| it.field.end());
        let upper_words = Field::default().then(width_of(beat_words - 1));
        let position = upper_words.then(bits(&of_position));
        let terminal = position.then(width_of(each - 1));
        let ties = terminal.then(match (geometry, phases) {
            (Some(Geometry::Lattice(it)), Some(_)) if it.wraps => it.sides.0.len() as u32,
            _ => 0,
        });
        let expected = format!(
            "one whose coordinates fit in a header's word, where these take {} bits",
            ties.end()
        );
        require(ties.end() <= WORD_BITS, "shape", "too large", expected)?;

        let (coordinates, has_waypoint) = match geometry {
            Some(Geometry::FatTree(it)) => (
                coordinates(&vec![it.branching; it.levels as usize - 1]),
                true,
            ),
            _ => (of_position, phases.is_some_and(|it| it.has_waypoint())),
        };
        let waypoint = Field::default().then(if has_waypoint { bits(&coordinates) } else { 0 });
        let phase = waypoint.then(phases.is_some_and(|it| it.draw != Draw::Ties).into());
        let source_bits = width_of(nodes - 1);
        Ok(Self {
            upper_words,
            position,
            terminal,
            ties,
            digits,
            coordinates,
            waypoint,
            phase,
            source_bits,
        })
    }

    /// The bits of each word of a flit that has `data_bits`.
    pub fn widths(&self, data_bits: u32) -> Vec<u32> {
        let header = [
            self.ties.end(),
            self.phase.end(),
            TAG_BITS + self.source_bits,
        ];
        let data = (0..data_bits.div_ceil(WORD_BITS)).map(|_| data_bits.min(WORD_BITS));
        header.into_iter().chain(data).collect()
    }

    /// The position of a router that has coordinates.
    pub fn position_of(&self, mut router: u32) -> u32 {
        self.coordinates.iter().fold(0, |position, it| {
            let coordinate = router % it.size;
            router /= it.size;
            position | coordinate << it.field.shift()
        })
    }

    /// The position and the terminal, which lie side by side.
    pub fn place(&self) -> Field {
        Field {
            bits: self.position.bits + self.terminal.bits,
            ..self.position
        }
    }

    /// What that field holds for `node`.
    pub fn place_of(&self, mut node: u32) -> u32 {
        self.digits.iter().fold(0, |place, digit| {
            let (size, weight) = match *digit {
                Digit::Coordinate(it) => (it.size, 1 << it.field.shift()),
                Digit::Terminal { size, weight } => (size, weight << self.position.bits),
            };
            let value = node % size;
            node /= size;
            place + value * weight
        })
    }

    /// The node that a route word names.
    pub fn destination(&self, route: u32) -> u32 {
        let (position, terminal) = (self.position.of(route), self.terminal.of(route));
        self.digits
            .iter()
            .rev()
            .fold(0, |higher, digit| match *digit {
                Digit::Coordinate(it) => higher * it.size + it.field.of(position),
                Digit::Terminal { size, weight } => higher * size + terminal / weight % size,
            })
    }
}
