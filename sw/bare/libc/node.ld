/* Code and constants come first, so that one bound guards them all. The heap grows up from the
   program's arguments and files, and the stack grows down toward it from the end of memory. */
ENTRY(_start)

/* These take the place of picolibc's own. */
EXTERN(_start memcpy memset sbrk abort __retarget_lock_acquire_recursive)

PHDRS {
    code PT_LOAD FLAGS(5);
    data PT_LOAD FLAGS(6);
    tls PT_TLS;
}

SECTIONS {
    .text 0 : {
        KEEP(*(.text.header))
        *libocube.a:*(.text .text.*)
        *libc.a:*(.text .text.*)
        *libgcc.a:*(.text .text.*)
        __ocube_library_end = .;
        *(.text .text.*)
    } :code

    .rodata : {
        *(.rodata .rodata.* .srodata .srodata.* .data.rel.ro .data.rel.ro.*)
        . = ALIGN(8);
        __preinit_array_start = .;
        KEEP(*(.preinit_array))
        __preinit_array_end = .;
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(.init_array))
        __init_array_end = .;
        __fini_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
        KEEP(*(.fini_array))
        __fini_array_end = .;
        . = ALIGN(16);
        __ocube_code_end = .;
    } :code

    .data : { *(.data .data.* .sdata .sdata.*) } :data

    /* `errno` is thread-local. Core 0's storage is these sections themselves, and the other cores of
       a cluster get copies. */
    .tdata : ALIGN(16) { __tls_base = .; LONG(0) *(.tdata .tdata.*) } :data :tls
    .tbss (NOLOAD) : { *(.tbss .tbss.* .tcommon) } :data :tls
    __ocube_tls_alignment = MAX(16, MAX(ALIGNOF(.tdata), ALIGNOF(.tbss)));
    __ocube_tls_bytes = ADDR(.tbss) + SIZEOF(.tbss) - ADDR(.tdata);

    .bss (NOLOAD) : {
        /* The linker gives .tbss no room of its own. */
        . += ALIGNOF(.tbss) + SIZEOF(.tbss);
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(16);
        __ocube_data_end = .;
    } :data

    /DISCARD/ : { *(.eh_frame .note .note.*) }
}
