//! Shorthands for blocks whose parts are lists of names.

/// A block with the fields that are given values, and with defaults in those that follow `..`.
macro_rules! construct {
    ($($field:ident: $value:expr,)* ..$($plain:ident),+ $(,)?) => {
        Self { $($field: $value,)* $($plain: Default::default(),)+ }
    };
}

/// An enum of codes, and a block with an output for each code and for each group of them.
/// A block's `update` cannot name an enum's value in any other way.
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
                construct! {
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

/// A block that counts each of its events in 16 bits, with the interfaces of those and of the
/// counts. Only a [`Tally`](crate::figures::Tally) reads them, so synthesis drops them.
macro_rules! counters {
    ($($event:ident),+ $(,)?) => {
        pub const COUNTERS: &[&str] = &[$(stringify!($event)),+];

        #[derive(Default, LogicInterface)]
        pub struct Events {
            $(pub $event: Signal<In, Bit>,)+
        }

        #[derive(Default, LogicInterface, Documented)]
        pub struct Counts {
            $(
                /// For a simulator: a count of events, which wraps.
                pub $event: Signal<Out, Bits<16>>,
            )+
        }

        #[derive(LogicBlock)]
        pub struct Counters {
            pub clock: Signal<In, ClockReset>,
            pub event: Events,
            pub count: Counts,
            $($event: Register<Bits<16>>,)+
            origin: Origin,
        }

        impl Default for Counters {
            fn default() -> Self {
                construct! {
                    origin: Origin::of::<Self>("For a simulator: counts events."),
                    ..clock, event, count, $($event,)+
                }
            }
        }

        impl Logic for Counters {
            #[hdl_gen]
            fn update(&mut self) {
                $(
                    self.$event.clock.next = self.clock.val();
                    self.$event.d.next = self.$event.q.val();
                    if self.event.$event.val() {
                        self.$event.d.next = self.$event.q.val() + 1;
                    }
                    self.count.$event.next = self.$event.q.val();
                )+
            }
        }
    };
}
