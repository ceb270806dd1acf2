//! Write access to a block's inputs, which rust-hdl's visitor does not give.

use crate::primitives::ClockReset;
use rust_hdl::prelude::*;

/// An input that can be set from a word.
pub trait Pin: Atom {
    fn set(&mut self, value: u32);
}

impl Pin for Signal<In, Bit> {
    fn set(&mut self, value: u32) {
        self.next = value != 0;
    }
}

impl<const N: usize> Pin for Signal<In, Bits<N>> {
    fn set(&mut self, value: u32) {
        self.next = value.to_bits();
    }
}

impl<const N: usize> Pin for Signal<In, Signed<N>> {
    fn set(&mut self, value: u32) {
        self.next = signed_cast(value.to_bits());
    }
}

/// Bit 0 is the clock and bit 1 the reset.
impl Pin for Signal<In, ClockReset> {
    fn set(&mut self, value: u32) {
        self.next = ClockReset {
            high: value & 1 != 0,
            reset: value & 2 != 0,
        };
    }
}

/// A top block, or a part of one, whose inputs an engine can drive. Implement it with
/// [`inputs!`](crate::inputs).
pub trait Inputs {
    #[doc(hidden)]
    fn for_each_pin(&mut self, visit: &mut dyn FnMut(&mut dyn Pin));
}

impl<T: Synth> Inputs for Signal<In, T>
where
    Self: Pin,
{
    fn for_each_pin(&mut self, visit: &mut dyn FnMut(&mut dyn Pin)) {
        visit(self);
    }
}

impl<T: Inputs> Inputs for Vec<T> {
    fn for_each_pin(&mut self, visit: &mut dyn FnMut(&mut dyn Pin)) {
        self.iter_mut().for_each(|item| item.for_each_pin(visit));
    }
}

/// Lists the input fields of a top block or an interface: `inputs!(Counter: clock, enable);`.
#[macro_export]
macro_rules! inputs {
    ($block:ty: $($field:ident),+ $(,)?) => {
        impl $crate::Inputs for $block {
            fn for_each_pin(&mut self, visit: &mut dyn FnMut(&mut dyn $crate::Pin)) {
                $($crate::Inputs::for_each_pin(&mut self.$field, visit);)+
            }
        }
    };
}
