//! Shorthands for blocks whose parts are lists of names.

/// A block with the fields that are given values, and with defaults in those that follow `..`.
#[macro_export]
macro_rules! construct {
    ($($field:ident: $value:expr,)* ..$($plain:ident),+ $(,)?) => {
        Self { $($field: $value,)* $($plain: Default::default(),)+ }
    };
}

/// An enum of codes, and a block with an output for each code and for each group of them.
/// A block's `update` cannot name a code in any other way. It needs `ocube_netlist::prelude::*`.
#[macro_export]
macro_rules! codes {
    (
        $(#[$about:meta])*
        $name:ident, decoded by $decoder:ident from $bits:tt bits;
        $($(#[$meaning:meta])* $variant:ident = $code:tt => $output:ident,)+
        ;
        $($group:ident = $($member:ident)|+,)*
    ) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$meaning])* $variant = $code,)+
        }

        #[derive(LogicBlock)]
        pub struct $decoder {
            pub code: Signal<In, Bits<$bits>>,
            $(pub $output: Signal<Out, Bit>,)+
            $(pub $group: Signal<Out, Bit>,)*
            origin: Origin,
        }

        impl Default for $decoder {
            fn default() -> Self {
                $crate::construct! {
                    origin: Origin::of::<Self>("Tells which code it is given, and of which groups."),
                    ..code, $($output,)+ $($group,)*
                }
            }
        }

        impl Logic for $decoder {
            #[hdl_gen]
            fn update(&mut self) {
                $(self.$output.next = self.code.val() == $code;)+
                $(self.$group.next = $(self.$member.val())||+;)*
            }
        }
    };
}
