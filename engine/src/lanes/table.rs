//! Truth tables of three inputs, numbered as x86's `vpternlog` numbers them.

/// The table of each input itself.
pub(super) const INPUTS: [u8; 3] = [0xf0, 0xcc, 0xaa];

/// The table of a gate whose inputs have the tables `a`, `b` and `c`.
pub(super) fn compose(table: u8, [a, b, c]: [u8; 3]) -> u8 {
    let row = |index: u8| 0u8.wrapping_sub(table >> index & 1);
    let choose = |condition: u8, then: u8, otherwise: u8| condition & then | !condition & otherwise;
    let pair = |index: u8| choose(c, row(index + 1), row(index));
    choose(a, choose(b, pair(6), pair(4)), choose(b, pair(2), pair(0)))
}

pub(super) fn depends_on(table: u8, input: usize) -> bool {
    (table ^ table >> (4 >> input)) & !INPUTS[input] != 0
}

/// What a gate of each table costs.
pub(super) type Costs = [u8; 256];
