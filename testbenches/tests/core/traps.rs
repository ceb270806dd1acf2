//! Exceptions: what each reports, and the ways out of one.

use crate::encoding::cause::*;
use crate::encoding::*;
use crate::node::{HALT, HANDLER, MEMORY, Node, REST_OF_HANDLER, RV32I, RV32IM, Trap, machine};
use ocube_hw::Processor;

/// Words that trap when register 1 holds the given value, with their `mcause` and `mtval`.
/// Those that have a result would put it in register 2.
fn faults() -> Vec<(u32, u32, u32, u32)> {
    let load = |name, offset| op(name, 2, 1, offset);
    let store = |name, offset| op_without_result(name, 1, 1, offset);
    vec![
        (op("jal", 2, 0, 6), 0, MISALIGNED_JUMP, 0),
        (op("jalr", 2, 1, 1), 0x101, MISALIGNED_JUMP, 0),
        (op_without_result("beq", 1, 1, -2), 0, MISALIGNED_JUMP, 0),
        (0, 0, ILLEGAL, 0),
        (op("csrrw", 2, 1, CYCLE), 7, ILLEGAL, 0),
        (op("csrrw", 2, 1, MTVEC | 0x400), 7, ILLEGAL, 0),
        (bare("ebreak"), 0, BREAKPOINT, 0),
        (load("lh", 1), 0x100, MISALIGNED_LOAD, 0x101),
        (load("lw", -2), 0x100, MISALIGNED_LOAD, 0xfe),
        (load("lw", 1), MEMORY, MISALIGNED_LOAD, MEMORY + 1),
        (load("lbu", 0), MEMORY, LOAD_FAULT, MEMORY),
        (load("lw", -4), 0, LOAD_FAULT, 0xffff_fffc),
        (store("sh", 3), 0x100, MISALIGNED_STORE, 0x103),
        (store("sw", 2), 0x100, MISALIGNED_STORE, 0x102),
        (store("sb", 0x100), MEMORY, STORE_FAULT, MEMORY + 0x100),
        (store("sw", 0x100), 1 << 31, STORE_FAULT, 0x8000_0100),
        (store("sb", 1), HALT, STORE_FAULT, HALT + 1),
        (bare("ecall"), 0, ENVIRONMENT_CALL, 0),
    ]
}

#[test]
fn each_exception_reports_its_cause_place_and_value_and_has_no_effect() {
    for (word, operand, cause, value) in faults() {
        let (handler, stale) = (set_csr(MTVEC, HANDLER), set_csr(MTVAL, u32::MAX));
        let setup = [&handler[..], &stale, &set_register(1, operand)];
        let mut node = Node::after(&RV32IM, &setup, &[word]);
        let pc = node.pc();
        let trap = node.step_into_handler();
        assert_eq!(trap, Trap { cause, pc, value }, "{word:#010x}");
        let effects = [node.register(2), node.word(0x100), node.signal("halted")];
        assert_eq!(effects, [0; 3], "{word:#010x}");
    }
}

#[test]
fn a_jump_out_of_memory_links_and_then_faults_at_its_target() {
    for pc in [MEMORY, 1 << 31, HALT, 0xffff_fffc] {
        let setup = [&set_csr(MTVEC, HANDLER)[..], &set_register(1, pc)];
        let mut node = Node::after(&RV32IM, &setup, &[op("jalr", 2, 1, 0)]);
        let link = node.pc() + 4;
        node.step();
        let (cause, value) = (FETCH_FAULT, 0);
        assert_eq!(node.step_into_handler(), Trap { cause, pc, value });
        assert_eq!(node.register(2), link);
    }
}

#[test]
fn a_branch_that_is_not_taken_may_have_a_misaligned_target() {
    let mut node = Node::after(&RV32IM, &[], &[op_without_result("bne", 0, 0, 6)]);
    node.step();
    assert_eq!((node.pc(), node.is_stopped()), (4, false));
}

#[test]
fn a_trap_with_no_handler_stops_the_node_until_a_reset() {
    for (word, operand, cause, value) in faults() {
        let rest = [word, op("addi", 2, 0, 1)];
        let mut node = Node::after(&RV32IM, &[&set_register(1, operand)], &rest);
        let pc = node.pc();
        node.clock(50);
        assert_eq!([node.signal("stopped"), node.signal("halted")], [1, 0]);
        assert_eq!(node.last_trap(), Trap { cause, pc, value });
        assert_eq!(node.register(2), 0);
        node.engine.reset().unwrap();
        node.steps(2);
        assert_eq!((node.pc(), node.signal("stopped")), (4, 0));
    }
}

#[test]
fn nothing_runs_after_a_halt() {
    let setup = [&set_csr(MTVEC, HANDLER)[..], &set_word(HALT, 9)];
    let mut node = Node::after(&RV32IM, &setup, &[op("addi", 2, 0, 1)]);
    node.clock(50);
    let outputs = ["stopped", "halted", "status"].map(|path| node.signal(path));
    assert_eq!((outputs, node.register(2)), ([1, 1, 9], 0));
}

#[test]
fn a_trap_saves_the_interrupt_enable_and_mret_restores_it() {
    for (before, within, after) in [(0x00, 0x1800, 0x1880), (0x08, 0x1880, 0x1888)] {
        let setup = [&set_csr(MTVEC, HANDLER)[..], &set_csr(MSTATUS, before)];
        let rest = [bare("ecall"), op("csrrs", 2, 0, MSTATUS)];
        let mut node = Node::after(&RV32IM, &setup, &rest);
        let resumption = node.pc() + 4;
        let handler = [
            op("csrrs", 1, 0, MSTATUS),
            op("addi", 28, 28, 4),
            op("csrrw", 0, 28, MEPC),
            bare("mret"),
        ];
        node.load(REST_OF_HANDLER, &handler);
        node.step_into_handler();
        node.steps(handler.len());
        assert_eq!(node.pc(), resumption);
        node.step();
        assert_eq!([node.register(1), node.register(2)], [within, after]);
    }
}

#[test]
fn rv32i_traps_on_every_multiplication_and_division() {
    for kind in Kind::all().filter(|kind| kind.format == Format::Multiply) {
        let setup = [&set_csr(MTVEC, HANDLER)[..], &set_register(2, 77)];
        let mut node = Node::after(&RV32I, &setup, &[kind.encode(2, 31, 31, 0)]);
        let (cause, pc, value) = (ILLEGAL, node.pc(), 0);
        assert_eq!(node.step_into_handler(), Trap { cause, pc, value });
        assert_eq!(node.register(2), 77);
    }
}

#[test]
fn a_large_memory_runs_from_its_entry_to_its_last_word() {
    let (memory, entry) = (1 << 21, 0x10_0ff8);
    let mut processor = Processor::new(memory);
    processor.entry = entry;
    let machine = machine(processor);
    let mut node = Node::new(&machine);
    let leap = (memory - 4 - (entry + 8)).cast_signed();
    node.load(entry, &[NOP, op("auipc", 1, 0, 0), op("jal", 2, 0, leap)]);
    node.load(memory - 4, &[op("jal", 3, 0, 4)]);
    node.steps(6);
    let links = [1, 2, 3].map(|number| node.register(number));
    assert_eq!(links, [entry + 4, entry + 12, memory]);
    let (cause, pc, value) = (FETCH_FAULT, memory, 0);
    assert_eq!(node.last_trap(), Trap { cause, pc, value });
}
