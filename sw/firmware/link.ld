/* The simulator puts the settings at __boot, and the tables go above them. */
ENTRY(_start)

SECTIONS {
    .text 0 : { KEEP(*(.text.start)) *(.text .text.*) }
    .data : { *(.rodata .rodata.* .srodata .srodata.* .data .data.* .sdata .sdata.*) }
    .bss (NOLOAD) : {
        *(.bss .bss.* .sbss .sbss.*)
        . = ALIGN(16) + 12K;
        __boot = .;
    }
    /DISCARD/ : { *(.eh_frame .comment) }
}
