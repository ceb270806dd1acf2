#include "internal.h"

struct __mpi_group __mpi_empty_group = {.rank = MPI_UNDEFINED};

static MPI_Group valid(MPI_Group group) {
    REQUIRE(group, "used `MPI_GROUP_NULL`", 0, 0);
    return group;
}

MPI_Group __mpi_new_group(int most) {
    require_core_0();
    MPI_Group group = __ocube_allocate(sizeof *group + most * sizeof *group->nodes);
    *group = (struct __mpi_group){1, 0, MPI_UNDEFINED, (uint16_t *)(group + 1)};
    return group;
}

void __mpi_add_member(MPI_Group group, int node) {
    if (node == (int)OCUBE_NODE) group->rank = group->size;
    group->nodes[group->size++] = node;
}

static int give(MPI_Group group, MPI_Group *made) {
    *made = group->size ? group : MPI_GROUP_EMPTY;
    if (!group->size) free(group);
    return MPI_SUCCESS;
}

static int rank_in(MPI_Group group, int node) {
    if (!group->nodes) return node < group->size ? node : MPI_UNDEFINED;
    for (int rank = 0; rank < group->size; rank++) {
        if (group->nodes[rank] == node) return rank;
    }
    return MPI_UNDEFINED;
}

/* Adds those members of `source` that are in `other`, or those that are not. */
static MPI_Group add_filtered(MPI_Group group, MPI_Group source, MPI_Group other, bool are_in) {
    for (int rank = 0; rank < valid(source)->size; rank++) {
        int node = node_of(source, rank);
        if ((rank_in(valid(other), node) != MPI_UNDEFINED) == are_in) __mpi_add_member(group, node);
    }
    return group;
}

static void add_rank(MPI_Group chosen, MPI_Group group, int rank) {
    require_rank(group, rank);
    REQUIRE(rank_in(chosen, node_of(group, rank)) == MPI_UNDEFINED, "named rank %d twice", rank, 0);
    __mpi_add_member(chosen, node_of(group, rank));
}

static int all_but(MPI_Group group, MPI_Group *made) {
    MPI_Group excluded = *made;
    MPI_Group_difference(group, excluded, made);
    return MPI_Group_free(&excluded);
}

int MPI_Group_size(MPI_Group group, int *size) {
    *size = valid(group)->size;
    return MPI_SUCCESS;
}

int MPI_Group_rank(MPI_Group group, int *rank) {
    *rank = valid(group)->rank;
    return MPI_SUCCESS;
}

int MPI_Group_translate_ranks(MPI_Group from, int count, const int *ranks, MPI_Group to, int *translated) {
    for (int index = 0; index < count; index++) {
        int rank = ranks[index];
        if (rank != MPI_PROC_NULL) require_rank(valid(from), rank);
        translated[index] = rank == MPI_PROC_NULL ? rank : rank_in(valid(to), node_of(from, rank));
    }
    return MPI_SUCCESS;
}

int MPI_Group_compare(MPI_Group first, MPI_Group second, int *result) {
    *result = valid(first)->size == valid(second)->size ? MPI_IDENT : MPI_UNEQUAL;
    for (int rank = 0; rank < first->size && *result != MPI_UNEQUAL; rank++) {
        int other = rank_in(second, node_of(first, rank));
        if (other != rank) *result = other == MPI_UNDEFINED ? MPI_UNEQUAL : MPI_SIMILAR;
    }
    return MPI_SUCCESS;
}

int MPI_Group_incl(MPI_Group group, int count, const int *ranks, MPI_Group *made) {
    MPI_Group chosen = __mpi_new_group(valid(group)->size);
    for (int index = 0; index < count; index++) add_rank(chosen, group, ranks[index]);
    return give(chosen, made);
}

int MPI_Group_range_incl(MPI_Group group, int count, int ranges[][3], MPI_Group *made) {
    MPI_Group chosen = __mpi_new_group(valid(group)->size);
    for (int index = 0; index < count; index++) {
        int last = ranges[index][1], stride = ranges[index][2];
        for (int rank = ranges[index][0]; stride > 0 ? rank <= last : rank >= last; rank += stride) {
            add_rank(chosen, group, rank);
        }
    }
    return give(chosen, made);
}

int MPI_Group_excl(MPI_Group group, int count, const int *ranks, MPI_Group *made) {
    MPI_Group_incl(group, count, ranks, made);
    return all_but(group, made);
}

int MPI_Group_range_excl(MPI_Group group, int count, int ranges[][3], MPI_Group *made) {
    MPI_Group_range_incl(group, count, ranges, made);
    return all_but(group, made);
}

int MPI_Group_union(MPI_Group first, MPI_Group second, MPI_Group *made) {
    MPI_Group group = __mpi_new_group(valid(first)->size + valid(second)->size);
    add_filtered(group, first, MPI_GROUP_EMPTY, false);
    return give(add_filtered(group, second, first, false), made);
}

int MPI_Group_intersection(MPI_Group first, MPI_Group second, MPI_Group *made) {
    return give(add_filtered(__mpi_new_group(valid(first)->size), first, second, true), made);
}

int MPI_Group_difference(MPI_Group first, MPI_Group second, MPI_Group *made) {
    return give(add_filtered(__mpi_new_group(valid(first)->size), first, second, false), made);
}

int MPI_Group_free(MPI_Group *group) {
    require_core_0();
    if (valid(*group)->references && !--(*group)->references) free(*group);
    *group = MPI_GROUP_NULL;
    return MPI_SUCCESS;
}
