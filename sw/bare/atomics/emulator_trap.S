/* Gives each illegal instruction to emulator.c, with all the registers. */
    .equ FRAME, 128
    .equ ILLEGAL_INSTRUCTION, 2

    .macro each_register access
    .irp number, 1,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    \access x\number, 4 * \number(sp)
    .endr
    .endm

    .text
    .global __ocube_emulator_trap
    .type __ocube_emulator_trap, @function
    /* This takes the place of the one in messages/trap.S. */
    .global __ocube_pass_fault
__ocube_pass_fault:
__ocube_emulator_trap:
    .cfi_sections .debug_frame
    .cfi_startproc
    .cfi_undefined ra
    csrw mscratch, t0
    csrr t0, mcause
    bltz t0, .Lrecur
    addi t0, t0, -ILLEGAL_INSTRUCTION
    bnez t0, .Lfault
    csrr t0, mscratch
    addi sp, sp, -FRAME
    each_register sw
    sw zero, 0(sp)
    addi t0, sp, FRAME
    sw t0, 8(sp)
    mv a0, sp
    csrr a1, mepc
    call __ocube_emulate_atomic
    beqz a0, .Lillegal
    csrr t0, mepc
    addi t0, t0, 4
    csrw mepc, t0
    each_register lw
    lw sp, 8(sp)
    mret

.Lillegal:
    each_register lw
    addi sp, sp, FRAME
.Lfault:
    csrw mie, zero
    /* The trap recurs without a handler, and so the simulator explains it. */
.Lrecur:
    csrr t0, mscratch
    csrw mtvec, zero
    mret
    .cfi_endproc
    .size __ocube_emulator_trap, . - __ocube_emulator_trap
