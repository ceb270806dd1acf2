//! The mapping to wormhole routers with output queues, whose packets have two flits of header.

mod network;
mod paths;
mod traffic;

use super::Assignments;
use super::parameters::Parameters;
use ocube_config::Result;

pub fn translate(booksim: &mut Parameters, machine: &mut Assignments) -> Result<()> {
    let shape = network::translate(booksim, machine)?;
    traffic::translate(booksim, machine, shape)
}
