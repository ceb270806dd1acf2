//! What cannot be simulated is refused with its file and line.

use super::harness::{folder_of, read, request};
use ocube_gen::Error;
use ocube_gen::yosys::{self, Parameter};

const HEAD: &str =
    "module top(input clock, input [3:0] a, output [3:0] y);\nreg [3:0] r;\nassign y = r;\n";

#[test]
fn what_is_not_logic_on_one_clock_is_refused_at_its_line() {
    let cases = [
        (
            "always @(posedge a[0]) r <= a;",
            "`r` has a second clock, `a`",
        ),
        (
            "always @(negedge clock) r <= a;",
            "the falling edge of `clock`",
        ),
        (
            "wire gated = clock & a[0]; always @(posedge gated) r <= a;",
            "a second clock, `gated`",
        ),
        (
            "reg [3:0] m [0:7]; always @(posedge a[3]) m[a] <= a; always @* r = m[a];",
            "`m` has a second clock",
        ),
        (
            "always @(posedge clock) r <= a ^ clock;",
            "the clock is read as data",
        ),
        ("always @* if (a[0]) r = a;", "`r` is a latch"),
        (
            "wire p, q; assign p = q & a[0], q = p | a[1]; always @* r = q;",
            "combinational loop through `",
        ),
        (
            "wire [3:0] p = p + a; always @* r = p;",
            "combinational loop through `p`",
        ),
        (
            "reg [3:0] m [0:15]; always @(posedge clock) m[a] <= a; wire [3:0] p = m[p]; always @* r = p;",
            "loop through the address of `m`",
        ),
        (
            "wire p = a[0] ? a[1] : 1'bz; always @* r = p;",
            "is tri-state",
        ),
        (
            "wire p = a[0] & a[1]; assign p = a[2] | a[3]; always @* r = p;",
            "has two drivers",
        ),
        (
            "wire p; absent #(1) inner(a, p); always @* r = p;",
            "the module `absent` is missing",
        ),
        (
            "reg m [0:1<<25]; always @(posedge clock) begin m[a] <= 1; r <= m[a]; end",
            "the limit is 16777216",
        ),
        (
            "always @* r = a +;",
            "Yosys cannot read the design: syntax error",
        ),
        ("always_comb if (a[0]) r = a;", "`r` is a latch"),
        (
            "inner #(.W(2)) inner(.i(a)); endmodule module inner(input i);",
            "parameter `W`",
        ),
        (
            "inner inner(.j(a)); endmodule module inner(input i);",
            "`inner` has no port `j`",
        ),
        (
            "always @(posedge clock) if (a) $fatal(1);",
            "Yosys does not take `$fatal` here",
        ),
        (
            "reg m [0:1]; initial $readmemh(\"gone.hex\", m);",
            "there is no file `gone.hex`",
        ),
    ];
    for (body, expected) in cases {
        let Err(Error::Source(remark)) = read(&format!("{HEAD}{body}\nendmodule\n")) else {
            panic!("`{body}` is not refused");
        };
        assert!(remark.message.contains(expected), "{body}: {remark}");
        let (file, line) = remark.place.expect(body);
        assert!(
            file.ends_with("top.v") && file.is_absolute() && line == 4,
            "{body}: {file:?}:{line}"
        );
    }
}

#[test]
fn a_fault_deep_in_the_hierarchy_is_blamed_on_its_own_file() {
    let folder = folder_of(&[
        (
            "top.v",
            "module top(input clock, input a, output y);\nmiddle m(a, y);\nendmodule",
        ),
        (
            "rtl/the rest.v",
            "module middle(input a, output y); inner i(a, y); endmodule\n\
            module inner(input a, output reg y);\n\nalways @(posedge a) y <= !y;\nendmodule",
        ),
    ]);
    let error = yosys::read(&request(&folder, &["top.v", "rtl/the rest.v"])).unwrap_err();
    assert!(
        error
            .to_string()
            .ends_with("rtl/the rest.v:4: `m.i.y` has a second clock, `a`"),
        "{error}"
    );
}

#[test]
fn a_wrong_top_parameter_or_clock_is_named() {
    let folder = folder_of(&[(
        "top.v",
        "module top #(parameter N = 1) (input clk, output reg y);\n\
        always @(posedge clk) y <= !y;\nlocalparam L = 3;\nendmodule",
    )]);
    let refusal = |top: &str, parameter: &str| {
        let mut request = request(&folder, &["top.v"]);
        (request.top, request.parameters) =
            (top.into(), vec![(parameter.into(), Parameter::of("2"))]);
        let error = yosys::read(&request).unwrap_err();
        assert!(error.is_bad_input());
        error.to_string()
    };
    assert_eq!(refusal("tip", "N"), "the sources have no module `tip`");
    for parameter in ["M", "L"] {
        assert!(
            refusal("top", parameter)
                .ends_with(&format!(":1: `top` has no parameter `{parameter}`"))
        );
    }
    let mut text = request(&folder, &["top.v"]);
    text.parameters = vec![("N".into(), Parameter::of("four"))];
    let error = yosys::read(&text).unwrap_err().to_string();
    assert!(error.ends_with(":1: the parameter `N` is a number, but is given \"four\""));
    assert_eq!(
        refusal("top; shell", "N"),
        "`top; shell` is not a plain Verilog name"
    );
    assert!(
        refusal("top", "N")
            .ends_with(":2: `y` is clocked by `clk`, but the top module has no input `clock`")
    );
}
