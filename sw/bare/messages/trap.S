/* The trap handler. It runs on the stack that it interrupts, and keeps `mepc` there too, since
   other jobs may run before __ocube_interrupt returns. */
    .equ FRAME, 80

    .macro each_temporary access
    .set offset, 4
    .irp register, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
    \access \register, offset(sp)
    .set offset, offset + 4
    .endr
    .endm

    .text
    .global __ocube_trap
    .type __ocube_trap, @function
__ocube_trap:
    .cfi_sections .debug_frame
    .cfi_startproc
    .cfi_undefined ra
    csrw mscratch, t0
    csrr t0, mcause
    bgez t0, .Lfault
    csrr t0, mscratch
    addi sp, sp, -FRAME
    each_temporary sw
    csrr t0, mepc
    sw t0, 0(sp)
    call __ocube_interrupt
    lw t0, 0(sp)
    csrw mepc, t0
    each_temporary lw
    addi sp, sp, FRAME
    mret

    /* The fault recurs without a handler, and so the simulator explains it. */
.Lfault:
    csrr t0, mscratch
    csrw mie, zero
    csrw mtvec, zero
    mret
    .cfi_endproc
    .size __ocube_trap, . - __ocube_trap
