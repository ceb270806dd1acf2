//! The six CSR instructions, and the cycle counter.

use crate::encoding::*;
use crate::node::{Node, RV32IM};
use ocube_testbenches::Folder;

/// Each register with the bits that can be written, and those that are always set.
const REGISTERS: [(i32, u32, u32); 9] = [
    (MSTATUS, 0x88, 0x1800),
    (MISA, 0, 0),
    (MIE, 0x800, 0),
    (MTVEC, !3, 0),
    (MSCRATCH, !0, 0),
    (MEPC, !3, 0),
    (MCAUSE, 0x8000_000f, 0),
    (MTVAL, !0, 0),
    (MIP, 0, 0),
];

#[test]
fn each_instruction_gives_the_old_value_and_changes_only_its_own_register() {
    // Between them, these have each pair of an old and a new bit in each place.
    let pairs = [(0, 0), (0, !0), (!0, 0), (!0, !0)];
    let pairs = pairs.map(|(old, new): (u32, u32)| (old ^ 0x1234_5678, new ^ 0x9e37_79b9));
    let read_all = (REGISTERS.iter().zip(3..)).map(|(&(csr, ..), rd)| op("csrrs", rd, 0, csr));
    let read_all: Vec<_> = read_all.collect();
    for kind in Kind::all().filter(|kind| kind.format == Format::Csr) {
        for (number, writable, fixed) in REGISTERS {
            for (old, given) in pairs {
                let (source, operand) = match kind.name.ends_with('i') {
                    true => (given & 31, given & 31),
                    false => (1, given),
                };
                let new = match &kind.name[..5] {
                    "csrrw" => operand,
                    "csrrs" => old | operand,
                    _ => old & !operand,
                };
                let program = [
                    &set_csr(number, old)[..],
                    &set_register(1, given),
                    &[kind.encode(2, source, 0, number)],
                    &read_all,
                ];
                let node = Node::after(&RV32IM, &program, &[]);
                let case = format_args!("{} of {operand:#x} to {number:#x}", kind.name);
                assert_eq!(node.register(2), old & writable | fixed, "{case}");
                for ((other, writable, fixed), rd) in REGISTERS.into_iter().zip(3..) {
                    let written = if other == number { new } else { 0 };
                    assert_eq!(node.register(rd), written & writable | fixed, "{case}");
                }
            }
        }
    }
}

#[test]
fn the_counter_counts_every_cycle_from_reset() {
    let division = Kind::named("div").encode(5, 0, 0, 0);
    let program = [
        op("csrrs", 1, 0, CYCLE),
        division,
        op("lw", 5, 0, 0),
        op("csrrs", 2, 0, MCYCLE),
    ];
    let mut node = Node::new(&RV32IM);
    node.load(0, &program);
    for _ in 0..2 {
        // An instruction reads the counter in its last cycle.
        let first = node.steps(2) - 1;
        let second = first + node.steps(3);
        assert_eq!([node.register(1), node.register(2)], [first, second]);
        node.engine.reset().unwrap();
    }
}

#[test]
fn the_counters_upper_half_and_the_hart_number_read_as_zero() {
    for number in [CYCLEH, MCYCLEH, MHARTID] {
        let filled = [MTVEC, MSCRATCH, MEPC, MTVAL].map(|other| set_csr(other, !0));
        let program = [&filled.concat()[..], &[op("csrrs", 31, 0, number)]];
        assert_eq!(Node::after(&RV32IM, &program, &[]).register(31), 0);
    }
}

/// No engine can set a register, and counting that far takes too long, so Icarus is used.
#[test]
fn the_counter_carries_into_its_upper_half() {
    let folder = Folder::of_design(RV32IM.design(), "ocube");
    let [lower, upper] = [CYCLE, CYCLEH].map(|number| op("csrrs", 1, 0, number));
    let bench = format!(
        "module bench;
           reg clock = 0;
           reg [31:0] instruction;
           wire [31:0] value;
           ocube_control_registers control (
             .clock(clock), .reset(1'b0), .instruction(instruction), .reads(1'b1), .value(value));
           initial begin
             #1 control.cycle = -3;
             repeat (4) begin
               #1 clock = 1;
               #1 clock = 0;
               instruction = {upper};
               #1 $write(\"%0h:\", value);
               instruction = {lower};
               #1 $write(\"%0h \", value);
             end
           end
         endmodule"
    );
    std::fs::write(folder.path().join("bench.v"), bench).unwrap();
    folder.run(&["iverilog", "bench.v", "ocube_control_registers.v"]);
    let counts = folder.run(&["vvp", "a.out"]);
    assert_eq!(counts, "0:fffffffe 0:ffffffff 1:0 1:1 ");
}
