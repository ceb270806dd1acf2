//! The counters of a node's events.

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
                ocube_hw::construct! {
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
