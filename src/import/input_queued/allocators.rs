//! The allocators, and the speed-up of the crossbar that they fill.

use crate::import::Assignments;
use crate::import::parameters::Parameters;
use crate::import::syntax::call;
use ocube_config::{Result, one_of};

const MAX_ITERATIONS: u32 = 8;
const MAX_SPEEDUP: u32 = 4;

/// BookSim's name, ours, and whether they are the same mechanism.
const ALLOCATORS: &[(&str, &str, bool)] = &[
    ("separable_input_first", "separable-input-first", true),
    ("separable_output_first", "separable-output-first", true),
    ("islip", "islip", true),
    ("wavefront", "wavefront", true),
    ("rr_wavefront", "wavefront", false),
    ("max_size", "wavefront", false),
    ("pim", "islip", false),
    ("select", "islip", false),
    ("loa", "separable-input-first", false),
    ("piggyback", "separable-input-first", false),
];

pub fn translate(booksim: &mut Parameters, machine: &mut Assignments, channels: u32) -> Result<()> {
    let (switch, of_switch) = allocator(booksim, "sw_allocator")?;
    let (channel, of_channel) = allocator(booksim, "vc_allocator")?;
    let iterations = of_switch.or(of_channel).unwrap_or(1);
    if of_channel.is_some_and(|it| it != iterations) {
        let how = format!("it has the switch allocator's iterations, which are {iterations}");
        booksim.differs("vc_allocator", how);
    }
    machine.set("network.allocator", switch);
    if channel != switch {
        machine.set("network.channel_allocator", channel);
    }
    machine.set("network.allocator_iterations", iterations);
    machine.set("network.input_speedup", speedup(booksim, channels)?);
    Ok(())
}

/// Our name, and the iterations of one that has them.
fn allocator(booksim: &mut Parameters, key: &'static str) -> Result<(&'static str, Option<u32>)> {
    let word = booksim.word(key);
    let (name, argument) = call(&word);
    let Some(&(_, ours, is_same)) = ALLOCATORS.iter().find(|it| it.0 == name) else {
        return Err(booksim.refuse(key, one_of(ALLOCATORS.iter().map(|it| it.0))));
    };
    if !is_same {
        booksim.differs(key, format!("the machine has `{ours}`"));
    }
    if name.starts_with("separable") {
        const ROUND_ROBIN: &str = "every arbiter is round-robin";
        match argument {
            "" => booksim.expect_defaults("arb_type", ROUND_ROBIN),
            "round_robin" => {}
            _ => booksim.differs(key, ROUND_ROBIN),
        }
    }
    let iterations = match (ours, argument.parse()) {
        ("islip", _) if argument.is_empty() => {
            booksim.nearest("alloc_iters", 1..=MAX_ITERATIONS)?
        }
        ("islip", Ok(iterations @ 1..=MAX_ITERATIONS)) => iterations,
        ("islip", _) => {
            let expected = format!("like `{name}(2)`, with 1 to {MAX_ITERATIONS} iterations");
            return Err(booksim.refuse(key, expected));
        }
        _ => return Ok((ours, None)),
    };
    Ok((ours, Some(iterations)))
}

/// A router that runs faster than its links becomes one with more crossbar inputs.
fn speedup(booksim: &mut Parameters, channels: u32) -> Result<u32> {
    booksim.expect_defaults("output_speedup", "an output takes one flit in a cycle");
    let input = booksim.whole("input_speedup", 1..=u32::MAX)?;
    let internal = booksim.number("internal_speedup", u16::MAX.into())?;
    let error = |it: &u32| (f64::from(*it) - f64::from(input) * internal).abs();
    let possible = (1..=MAX_SPEEDUP).filter(|&it| channels.is_multiple_of(it));
    let ours = possible
        .min_by(|a, b| error(a).total_cmp(&error(b)))
        .unwrap_or(1);
    if internal != 1.0 {
        let how = format!("routers run at the links' clock, with an input speed-up of {ours}");
        booksim.differs("internal_speedup", how);
    } else if ours != input {
        let how = format!(
            "the machine has {ours}, since it must divide the channels and be at most {MAX_SPEEDUP}"
        );
        booksim.differs("input_speedup", how);
    }
    Ok(ours)
}
