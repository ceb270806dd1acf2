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

/* The compiler may call these even in a program that does not. Each goes a byte at a time. */
    .text
    .weak memset, memcpy, memmove, memcmp
memset:
    add t0, a0, a2
    j 2f
1:  addi t0, t0, -1
    sb a1, 0(t0)
2:  bne t0, a0, 1b
    ret

memcpy:
memmove:
    /* From the end if the target lies above the source, and else from the start. */
    addi t0, a2, -1
    li t1, -1
    bgtu a0, a1, 2f
    li t0, 0
    li t1, 1
    j 2f
1:  add t2, a1, t0
    lbu t3, 0(t2)
    add t2, a0, t0
    sb t3, 0(t2)
    add t0, t0, t1
2:  bltu t0, a2, 1b
    ret

memcmp:
    li t0, 0
    add a2, a0, a2
    j 2f
1:  lbu t0, 0(a0)
    lbu t1, 0(a1)
    sub t0, t0, t1
    bnez t0, 3f
    addi a0, a0, 1
    addi a1, a1, 1
2:  bne a0, a2, 1b
3:  mv a0, t0
    ret
