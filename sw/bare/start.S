/* Calls main, and halts the node with what it returns. */
    .section .text.start, "ax"
    .global _start
_start:
    la sp, __stack_top
    /* Memory is zero at power-on, but a reset leaves it as it was. */
    la t0, __bss_start
    la t1, __bss_end
    j 2f
1:  sw zero, 0(t0)
    addi t0, t0, 4
2:  bltu t0, t1, 1b
    call main
    li t0, 0xF0000000
    sw a0, 4(t0)
