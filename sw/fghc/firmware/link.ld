/* The image is the bytes from layout::FIRMWARE, and must end before layout::CODE. */
OUTPUT_FORMAT(binary)
ENTRY(_start)

SECTIONS {
    .text 0x400 : { KEEP(*(.text.start)) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
    ASSERT(. <= 0x4000, "the firmware overlaps the bytecode")
    /DISCARD/ : { *(.eh_frame .comment) }
}
