//! A block that cannot be hardware is refused, and the message names the signal.

use ocube_netlist::Design;
use ocube_netlist::prelude::*;

/// The message for a block with this `update`.
macro_rules! refusal {
    ($($update:tt)*) => {{
        #[derive(Default, LogicBlock)]
        struct Faulty {
            a: Signal<In, Bits<8>>,
            x: Signal<Out, Bits<8>>,
            y: Signal<Local, Bits<8>>,
        }
        inputs!(Faulty: a);

        impl Logic for Faulty {
            $($update)*
        }
        Design::default().add_kind("top", 1, Faulty::default).unwrap_err().to_string()
    }};
}

#[test]
fn a_loop_lists_its_signals() {
    let message = refusal! {
        #[hdl_gen]
        fn update(&mut self) {
            self.x.next = self.y.val() + 1;
            self.y.next = self.x.val() ^ self.a.val();
        }
    };
    assert!(message.starts_with("combinational loop: "), "{message}");
    assert!(message.contains("top.y"), "{message}");
}

#[test]
fn a_latch_is_named() {
    let message = refusal! {
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = self.a.val();
            if self.a.val().any() {
                self.x.next = self.y.val();
            }
        }
    };
    assert_eq!(
        message,
        "`top.x` would be a latch: assign it on every path, or give it a default first"
    );
}

#[test]
fn an_undriven_signal_is_named() {
    let message = refusal! {
        #[hdl_gen]
        fn update(&mut self) {
            self.x.next = self.y.val();
        }
    };
    assert_eq!(message, "`top.y` is never driven");
}

#[test]
fn a_value_too_wide_for_a_lane_is_unsupported() {
    let message = refusal! {
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = self.a.val();
            self.x.next = bit_cast::<8, 40>(bit_cast::<40, 8>(self.y.val()));
        }
    };
    assert_eq!(
        message,
        "cannot lower `top.x`: a value has 40 bits; values have 1 to 32"
    );
}

#[test]
fn a_loop_variable_cannot_hide_a_signal() {
    let message = refusal! {
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = 0.into();
            for a in 0..2 {
                self.x.next = self.a.val().replace_bit(a, true);
            }
        }
    };
    assert_eq!(
        message,
        "cannot lower `top.a`: a loop variable has the same name; rename one"
    );
}

#[test]
fn an_output_must_come_from_a_register() {
    let message = refusal! {
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = self.a.val();
            self.x.next = self.y.val() + 1;
        }
    };
    assert!(
        message.starts_with("output `top.x` must come straight from a register"),
        "{message}"
    );
}

#[derive(Default, LogicBlock)]
struct Opaque {
    tick: Signal<In, Bit>,
    library: DFF<Bits<4>>,
}
inputs!(Opaque: tick);

impl Logic for Opaque {
    #[hdl_gen]
    fn update(&mut self) {
        self.library.d.next = self.library.q.val() + 1;
    }
}

#[test]
fn a_block_of_verilog_text_is_unsupported() {
    let message = Design::default()
        .add_kind("top", 1, Opaque::default)
        .unwrap_err()
        .to_string();
    assert!(
        message.starts_with("cannot lower `top.library"),
        "{message}"
    );
}
