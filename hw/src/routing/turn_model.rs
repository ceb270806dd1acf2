//! Glass and Ni's turn models, and Chiu's odd-even one: a mesh's shortest paths without some turns.

use super::{Channel, Channels, RoutingRelation, TurnModel, ones};
use crate::topology::Lattice;
use crate::{EAST, Graph, NORTH, SOUTH, WEST};

/// The links that lead down a dimension.
const NEGATIVE: u32 = 0xaaaa_aaaa;

#[derive(Debug)]
pub(crate) struct Turns {
    pub model: TurnModel,
    pub mesh: Lattice,
}

impl TurnModel {
    /// A packet takes these links for as long as any leads nearer.
    pub(crate) fn first_links(self) -> u32 {
        match self {
            Self::WestFirst => 1 << WEST,
            Self::NorthLast => !(1 << NORTH),
            Self::NegativeFirst => NEGATIVE,
            Self::OddEven => 0,
        }
    }
}

impl Turns {
    /// No packet turns from east in an even column, nor to west in an odd one.
    fn odd_even(
        &self,
        router: u32,
        destination: u32,
        input: Option<Channel>,
        nearer: u128,
    ) -> u128 {
        let [here, there] = [router, destination].map(|it| self.mesh.sides.coordinate(it, 0));
        let vertical = nearer & (1 << NORTH | 1 << SOUTH);
        let (is_odd, goes_east) = (here % 2 == 1, input.is_some_and(|it| it.link == WEST));
        match there {
            _ if vertical == 0 || there == here => nearer,
            _ if there < here && is_odd => 1 << WEST,
            _ if there > here && !is_odd && goes_east => 1 << EAST,
            _ if there == here + 1 && is_odd => vertical,
            _ => nearer,
        }
    }
}

impl RoutingRelation for Turns {
    fn route(&self, router: u32, destination: u32, input: Option<Channel>, allowed: &mut Channels) {
        let nearer = self.mesh.nearer(router, destination);
        let links = match nearer & u128::from(self.model.first_links()) {
            _ if self.model == TurnModel::OddEven => {
                self.odd_even(router, destination, input, nearer)
            }
            0 => nearer,
            first => first,
        };
        ones(links).for_each(|link| allowed.allow_link(link));
    }
}
