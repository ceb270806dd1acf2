/* The compiler's own header. Including it also links the emulator of RV32A, which processors lack. */
#include_next <stdatomic.h>

#ifdef __riscv_atomic
__asm__(".globl __ocube_emulate_atomic");
#endif
