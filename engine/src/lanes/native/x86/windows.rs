//! Points spare registers at the parts of a block that some straight code is about to use.
//!
//! Code that runs once in each cycle and outgrows the first cache is as slow as it is long. An
//! x86-64 operand within 128 bytes of a register is three bytes shorter than one further off.

/// Those that a register reaches.
pub(super) const WINDOW_BYTES: usize = 256;

/// Moving a register takes seven bytes, and so pays from this many uses.
const WORTH_A_MOVE: usize = 3;

/// The operands that are looked at in choosing a register.
const LOOKAHEAD: usize = 96;

#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub register: usize,
    /// The register must first be pointed at the operand's window.
    pub moves: bool,
}

/// For each operand, which is an offset in bytes: one of so many `registers`, if any reaches it.
pub(super) fn plan(operands: &[usize], registers: usize) -> Vec<Option<Reach>> {
    let windows = Vec::from_iter(operands.iter().map(|it| it / WINDOW_BYTES));
    let mut held = vec![None; registers];
    let reach = |(place, &window): (usize, &usize)| {
        if let Some(register) = held.iter().position(|&it| it == Some(window)) {
            return Some(Reach {
                register,
                moves: false,
            });
        }
        let ahead = &windows[place..windows.len().min(place + LOOKAHEAD)];
        let uses = |window| ahead.iter().filter(|&&it| Some(it) == window).count();
        let gain = uses(Some(window)).checked_sub(WORTH_A_MOVE)?;
        let losses = held.iter().map(|&it| uses(it)).zip(0..);
        let (_, register) = losses.min().filter(|it| it.0 <= gain)?;
        held[register] = Some(window);
        Some(Reach {
            register,
            moves: true,
        })
    };
    windows.iter().enumerate().map(reach).collect()
}
