/* Types, and the operations that reduce them. */
#include "internal.h"

enum { FIRST_OWN = MPI_MAXLOC + 1, MOST_OWN = 32, FORM_BITS = 15, DERIVED = 7 << 4, LONGEST_TYPE = 1 << 23 };

static struct own_operation {
    MPI_User_function *function;
    bool commutes;
} own_operations[MOST_OWN];

static struct own_operation *own_operation(MPI_Op op) {
    REQUIRE((unsigned)(op - FIRST_OWN) < MOST_OWN && own_operations[op - FIRST_OWN].function,
            "named an operation that does not exist", 0, 0);
    return &own_operations[op - FIRST_OWN];
}

bool __mpi_commutes(MPI_Op op) { return op < FIRST_OWN || own_operation(op)->commutes; }

int MPI_Op_create(MPI_User_function *function, int commutes, MPI_Op *op) {
    require_core_0();
    int place = 0;
    while (place < MOST_OWN && own_operations[place].function) place++;
    REQUIRE(place < MOST_OWN, "made more than %d operations", MOST_OWN, 0);
    own_operations[place] = (struct own_operation){function, commutes};
    *op = FIRST_OWN + place;
    return MPI_SUCCESS;
}

int MPI_Op_free(MPI_Op *op) {
    require_core_0();
    own_operation(*op)->function = NULL;
    *op = MPI_OP_NULL;
    return MPI_SUCCESS;
}

#define EACH(T, result)                                            \
    for (uint32_t index = 0; index < bytes / sizeof(T); index++) { \
        T a = ((const T *)in)[index], b = ((T *)in_out)[index];    \
        ((T *)in_out)[index] = (result);                           \
    }                                                              \
    return true

#define ORDERED(T)                       \
    case MPI_MAX: EACH(T, a > b ? a : b); \
    case MPI_MIN: EACH(T, a < b ? a : b)

#define ARITHMETIC(T)            \
    ORDERED(T);                  \
    case MPI_SUM: EACH(T, a + b); \
    case MPI_PROD: EACH(T, a * b)

#define REAL(T) switch (op) { ARITHMETIC(T); } return false

#define UNSIGNED(T)                       \
    switch (op) {                         \
        ARITHMETIC(T);                    \
        case MPI_LAND: EACH(T, a && b);   \
        case MPI_LOR: EACH(T, a || b);    \
        case MPI_LXOR: EACH(T, !a != !b); \
        case MPI_BAND: EACH(T, a & b);    \
        case MPI_BOR: EACH(T, a | b);     \
        case MPI_BXOR: EACH(T, a ^ b);    \
    }                                     \
    return false

/* Only the order of signed numbers differs from that of unsigned ones. */
#define SIGNED(T) switch (op) { ORDERED(T); } __attribute__((fallthrough))

#define LOCATED(T)                                                                                 \
    {                                                                                              \
        typedef struct { T value; int place; } pair;                                               \
        switch (op) {                                                                              \
            case MPI_MAXLOC: EACH(pair, (a.value == b.value ? a.place < b.place : a.value > b.value) ? a : b); \
            case MPI_MINLOC: EACH(pair, (a.value == b.value ? a.place < b.place : a.value < b.value) ? a : b); \
        }                                                                                          \
        return false;                                                                              \
    }

/* Returns whether the operation suits the type. */
static bool apply(const void *in, void *in_out, uint32_t bytes, MPI_Datatype type, MPI_Op op) {
    switch (type & FORM_BITS) {
        case __MPI_I8: SIGNED(int8_t);
        case __MPI_U8: UNSIGNED(uint8_t);
        case __MPI_I16: SIGNED(int16_t);
        case __MPI_U16: UNSIGNED(uint16_t);
        case __MPI_I32: SIGNED(int32_t);
        case __MPI_U32: UNSIGNED(uint32_t);
        case __MPI_I64: SIGNED(int64_t);
        case __MPI_U64: UNSIGNED(uint64_t);
        case __MPI_F32: REAL(float);
        case __MPI_F64: REAL(double);
        case __MPI_F128: REAL(long double);
        case __MPI_F32_INT: LOCATED(float)
        case __MPI_F64_INT: LOCATED(double)
        case __MPI_I32_INT: LOCATED(int32_t)
        case __MPI_I16_INT: LOCATED(int16_t)
        default: return false;
    }
}

int MPI_Reduce_local(const void *in, void *in_out, int count, MPI_Datatype type, MPI_Op op) {
    uint32_t bytes = bytes_of(count, type);
    if (op > MPI_OP_NULL && op < FIRST_OWN) {
        REQUIRE(apply(in, in_out, bytes, type, op), "named an operation that its type does not have", 0, 0);
        return MPI_SUCCESS;
    }
    MPI_User_function *function = own_operation(op)->function;
    if (count) function((void *)in, in_out, &count, &type);
    return MPI_SUCCESS;
}

int MPI_Type_size(MPI_Datatype type, int *bytes) {
    /* Two of the pairs have padding, which counts in the extent alone. */
    bool is_padded = (type & FORM_BITS) == __MPI_F64_INT || (type & FORM_BITS) == __MPI_I16_INT;
    *bytes = is_padded ? extent_of(type) / 4 * 3 : extent_of(type);
    return MPI_SUCCESS;
}

int MPI_Type_contiguous(int count, MPI_Datatype element, MPI_Datatype *type) {
    uint32_t bytes = bytes_of(count, element);
    REQUIRE(bytes > 0 && bytes <= LONGEST_TYPE, "made a type of %d bytes, but one has 1 to %d", bytes, LONGEST_TYPE);
    *type = bytes << 7 | DERIVED | (element & FORM_BITS);
    return MPI_SUCCESS;
}

int MPI_Type_commit(MPI_Datatype *type) {
    extent_of(*type);
    return MPI_SUCCESS;
}

int MPI_Type_free(MPI_Datatype *type) {
    *type = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}
