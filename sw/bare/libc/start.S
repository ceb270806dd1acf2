/* The words by which the simulator knows a program of this library, and its first instructions. */
    .equ DEVICES, 0xF0000000
    .equ HALT, 0x04
    .equ INTERRUPT_MASK, 0x14
    .equ STACK_LIMIT, 0x7C
    .equ LOWER_WAKE_UP, 0x88
    .equ WAKE_UP, 128
    .equ EXTERNAL_INTERRUPT, 0x800

    .section .text.header, "ax"
    /* An illegal instruction, for a call through a null pointer. */
    .word 0
    .ascii "ocC1"
    .word __ocube_boot
    .word __ocube_library_end

    .global _start
    .type _start, @function
_start:
    .cfi_sections .debug_frame
    .cfi_startproc
    .cfi_undefined ra
    csrr t1, mhartid
    bnez t1, .Lother_core
    la t0, __ocube_boot
    lw sp, 8(t0)
    la tp, __tls_base
    call __ocube_start

    /* It sleeps, and keeps off the bus, until core 0 has filled in its entry of __ocube_stacks. */
.Lother_core:
    li t0, DEVICES
    li t2, WAKE_UP
    sw t2, INTERRUPT_MASK(t0)
    li t2, EXTERNAL_INTERRUPT
    csrw mie, t2
1:  wfi
    csrr t2, mip
    beqz t2, 1b
    csrw mie, zero
    sw zero, INTERRUPT_MASK(t0)
    sw zero, LOWER_WAKE_UP(t0)
    la t2, __ocube_stacks
    slli t1, t1, 3
    add t1, t1, t2
    lw tp, 0(t1)
    bnez tp, 3f
2:  sw zero, HALT(t0)
    j 2b
3:  andi sp, tp, -16
    lw t2, 4(t1)
    sw t2, STACK_LIMIT(t0)
    call __ocube_start_other_core
    .cfi_endproc
    .size _start, . - _start
