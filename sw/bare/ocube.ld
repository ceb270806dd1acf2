/* A bare program, from address 0. Link with -Wl,--defsym=STACK_SIZE=N for another stack. */
ENTRY(_start)

PHDRS {
    code PT_LOAD FLAGS(5);
    data PT_LOAD FLAGS(6);
}

SECTIONS {
    .text 0 : { KEEP(*(.text.start)) *(.text .text.*) } :code
    .data : { *(.rodata .rodata.* .srodata .srodata.* .data .data.* .sdata .sdata.*) } :data
    .bss (NOLOAD) : ALIGN(4) {
        __bss_start = .;
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(16);
        __bss_end = .;
        . += DEFINED(STACK_SIZE) ? STACK_SIZE : 8K;
        __stack_top = .;
    } :data
}
