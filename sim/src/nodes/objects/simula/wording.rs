//! A program's faults, in words.

use crate::Outcome;
use ocube_runtime::Limits;
use ocube_runtime::simula::{Fault, MOST_DECIMALS, steward};
use ocube_simula::Symbols;

pub(super) fn outcome(fault: Fault) -> Outcome {
    match fault {
        Fault::TooBig | Fault::LongLine(..) => Outcome::Exhausted,
        _ => Outcome::Fault,
    }
}

pub(super) fn fault(fault: Fault, symbols: &Symbols, limits: &Limits) -> String {
    let class = |number: u16| &symbols.classes[usize::from(number)];
    match fault {
        Fault::CallOnNone => "a call on NONE".into(),
        Fault::Bounds(index, low, high) => {
            format!("the index {index} is out of the bounds {low}:{high}")
        }
        Fault::Dimensions(has, given) => {
            format!("the array's dimensions are {has}, but its subscripts are {given}")
        }
        Fault::DivisionByZero => "division by zero".into(),
        Fault::Qua(is, wanted) => format!(
            "QUA failed: an object of `{}` is not in `{}`",
            class(is).name,
            class(wanted).name
        ),
        Fault::Unmatched(number, attribute) => format!(
            "`{}` has no match for the virtual procedure `{}`",
            class(number).name,
            class(number).attributes[usize::from(attribute)]
        ),
        Fault::Lost(id) if steward::is_one(id) => format!(
            "the processor of node {} died while `NEW` was making an object there",
            id.home()
        ),
        Fault::Lost(id) => format!("a call on object {id}, which was lost when a processor died"),
        Fault::Domain => "a root or a power that has no real value".into(),
        Fault::Overflow => "a real that is too large for an integer".into(),
        Fault::TooBig => format!(
            "an object's stack and arrays would outgrow the {} bytes that a node's memory allows, \
             or hold more than {} references",
            4 * limits.largest_object(),
            u16::MAX
        ),
        Fault::OtherBounds => {
            "the arrays' bounds differ, and only one that is declared without bounds takes new ones"
                .into()
        }
        Fault::LongLine(bytes, most) => {
            format!("a line of {bytes} bytes, where the nodes' memory allows {most}")
        }
        Fault::Decimals(count) => {
            format!("`OutFix` takes 0 to {MOST_DECIMALS} decimals, not {count}")
        }
    }
}
