/* Runs RV32A's instructions on a processor, where they are illegal. That is atomic, since a
   processor has one core and a trap turns its interrupts off. */
#include "../libc/node.h"

enum { ATOMIC_WORD = 0x202f, OPCODE_AND_WIDTH = 0x707f, SP = 2 };
enum { ADD, SWAP, LR, SC, XOR, OR = 8, AND = 12, MIN = 16, MAX = 20, MINU = 24, MAXU = 28 };

extern const uint32_t __ocube_library_end[];
void __ocube_emulator_trap(void);

/* Stores are not watched, so `sc.w` compares the word instead. The stack pointer tells it apart
   from the `sc.w` of a job that has come between. */
static struct reservation {
    uint32_t *word, value, stack_pointer;
} reservation;

/* The handler of loops and jobs passes faults on, so it can take this one's place. */
__attribute__((constructor(101))) static void install(void) {
    uint32_t handler;
    __asm__ volatile("csrr %0, mtvec" : "=r"(handler));
    if (!handler && !ocube_is_cluster()) __asm__ volatile("csrw mtvec, %0" :: "r"(__ocube_emulator_trap));
}

/* False if the instruction is not of RV32A. */
bool __ocube_emulate_atomic(uint32_t registers[32], const uint32_t *pc) {
    /* A call through a null pointer comes here too, and the guard forbids loads from there. */
    if (pc < __ocube_library_end || (*pc & OPCODE_AND_WIDTH) != ATOMIC_WORD) return false;
    uint32_t *word = (uint32_t *)registers[*pc >> 15 & 31];
    uint32_t operand = registers[*pc >> 20 & 31], result = *word;
    switch (*pc >> 27) {
    case ADD: *word += operand; break;
    case SWAP: *word = operand; break;
    case XOR: *word ^= operand; break;
    case OR: *word |= operand; break;
    case AND: *word &= operand; break;
    case MIN: *word = (int32_t)operand < (int32_t)result ? operand : result; break;
    case MAX: *word = (int32_t)operand > (int32_t)result ? operand : result; break;
    case MINU: *word = operand < result ? operand : result; break;
    case MAXU: *word = operand > result ? operand : result; break;
    case LR: reservation = (struct reservation){word, result, registers[SP]}; break;
    case SC:
        result = reservation.word != word || reservation.value != result ||
                 reservation.stack_pointer != registers[SP];
        if (!result) *word = operand;
        reservation.word = NULL;
        break;
    default: return false;
    }
    registers[*pc >> 7 & 31] = result;
    return true;
}
