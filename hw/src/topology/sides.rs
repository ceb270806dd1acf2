//! Numbers routers by their coordinates, the first of which changes fastest.

use crate::Error;
use crate::error::require;

/// The routers along each dimension.
#[derive(Clone, Debug)]
pub(crate) struct Sides(pub Vec<u32>);

impl Sides {
    /// No port of a router has room for more.
    const MOST: usize = 16;

    pub(super) fn new(sides: &[u32], routers: u32) -> Result<Self, Error> {
        let shown = format!("{sides:?}");
        let most = format!("at most {} numbers", Self::MOST);
        require(sides.len() <= Self::MOST, "shape", &shown, most)?;
        let product = (sides.iter()).try_fold(1u32, |product, &side| product.checked_mul(side));
        let expected = format!("numbers whose product is the {routers} routers");
        require(product == Some(routers), "shape", &shown, expected)?;
        Ok(Self(sides.into()))
    }

    pub fn routers(&self) -> u32 {
        self.0.iter().product()
    }

    pub fn coordinates(&self, mut router: u32) -> impl Iterator<Item = u32> {
        self.0.iter().map(move |side| {
            let coordinate = router % side;
            router /= side;
            coordinate
        })
    }

    pub fn coordinate(&self, router: u32, dimension: usize) -> u32 {
        router / self.stride(dimension) % self.0[dimension]
    }

    /// The router that differs from `router` only in having this coordinate.
    pub fn moved(&self, router: u32, dimension: usize, coordinate: u32) -> u32 {
        let stride = self.stride(dimension);
        router - self.coordinate(router, dimension) * stride + coordinate * stride
    }

    /// Each dimension in which two routers differ, with the coordinate of each.
    pub fn differences(&self, from: u32, to: u32) -> impl Iterator<Item = (usize, u32, u32)> {
        let pairs = self.coordinates(from).zip(self.coordinates(to)).enumerate();
        pairs.filter_map(|(dimension, (a, b))| (a != b).then_some((dimension, a, b)))
    }

    fn stride(&self, dimension: usize) -> u32 {
        self.0[..dimension].iter().product()
    }
}
