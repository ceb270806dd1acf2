//! The flits that BookSim's packets have, and the load that they make.

use super::Assignments;
use super::parameters::Parameters;
use super::syntax::wholes;
use ocube_config::Result;
use ocube_sim::built_in::MAX_LOAD;

/// `key` gives a packet `flits`, and BookSim divides a rate of flits by `counted_flits`.
pub fn translate(
    booksim: &mut Parameters,
    machine: &mut Assignments,
    key: &str,
    flits: f64,
    counted_flits: f64,
) -> Result<()> {
    let rate = booksim.number("injection_rate", MAX_LOAD)?;
    let load = match booksim.flag("injection_rate_uses_flits")? {
        true => rate * flits / counted_flits,
        false => rate * flits,
    };
    // So that 0.1 times 3 is 0.3.
    let load = (load * 1e12).round() / 1e12;
    if load == 0.0 || load > MAX_LOAD {
        let expected =
            format!("more than 0 and, with this `{key}`, at most {MAX_LOAD} flits a cycle");
        return Err(booksim.refuse("injection_rate", expected));
    }
    machine.set("traffic.load", load);
    Ok(())
}

/// The mean, where there are several.
pub fn packet_size(booksim: &mut Parameters) -> Result<f64> {
    let sizes = wholes(&booksim.word("packet_size")).filter(|sizes| !sizes.contains(&0));
    let sizes = sizes.ok_or_else(|| booksim.refuse("packet_size", "1 or more flits"))?;
    let rates = wholes(&booksim.word("packet_size_rate")).unwrap_or_default();
    let weights: Vec<_> = weights(&rates, sizes.len()).map(f64::from).collect();
    let total: f64 = weights.iter().sum();
    if total == 0.0 {
        return Err(booksim.refuse("packet_size_rate", "whole numbers, not all 0"));
    }
    if sizes.len() > 1 {
        booksim.differs("packet_size", "every packet has the mean length");
    }
    let weighted = (sizes.iter().zip(weights)).map(|(&size, weight)| f64::from(size) * weight);
    Ok(weighted.sum::<f64>() / total)
}

/// The last rate stands for all that are left out.
pub fn weights(rates: &[u32], count: usize) -> impl Iterator<Item = u32> {
    let all = rates.iter().chain(rates.last().into_iter().cycle());
    all.copied().take(count)
}

/// The packets of `use_read_write`: first the requests, and then the replies.
pub struct Transactions {
    /// Of a read, and of a write.
    pub flits: [[f64; 2]; 2],
    pub means: [f64; 2],
}

impl Transactions {
    pub fn read(booksim: &mut Parameters) -> Result<Self> {
        let writes = booksim.number("write_fraction", 1.0)?;
        let mut size = |key| booksim.whole(key, 1..=u16::MAX.into()).map(f64::from);
        let flits = [
            [size("read_request_size")?, size("write_request_size")?],
            [size("read_reply_size")?, size("write_reply_size")?],
        ];
        let means = flits.map(|[read, write]| read + (write - read) * writes);
        Ok(Self { flits, means })
    }

    /// What BookSim counts for a request, in a rate of flits.
    pub fn counted_flits(&self) -> f64 {
        (self.flits.as_flattened().iter().sum::<f64>() / 2.0).floor()
    }
}
