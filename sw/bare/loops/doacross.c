/* A post goes straight to the node that will need it, so a wait sends nothing. */
#include "schedules.h"

static void check(const ocube_loop *loop, int from, int to, int own) {
    REQUIRE(__ocube_context->open_loop == loop || __ocube_loop_of_core == loop,
            "posted or awaited outside its loop", 0, 0);
    REQUIRE(loop->schedule == OCUBE_STATIC || loop->schedule == OCUBE_CYCLIC,
            "posted or awaited in a loop that is neither static nor cyclic", 0, 0);
    REQUIRE(from < to, "made iteration %d depend on iteration %d, which is not earlier", to, from);
    REQUIRE(loop->first <= own && own < loop->end,
            "posted or awaited for iteration %d, which is not in its range", own, 0);
}

void ocube_loop_post(const ocube_loop *loop, int from, int to, int64_t value) {
    check(loop, from, to, from);
    if (to >= loop->count) return;
    if (has_other_cores()) {
        __ocube_post_to_core(loop, from, to, value);
        return;
    }
    struct payload post = {&__ocube_context->posts, __ocube_context->epoch, from, to, value};
    __ocube_send(__ocube_owner(loop, to), &post);
}

static bool is_same_post(const struct payload *candidate, const struct payload *wanted) {
    return candidate->second == wanted->second && candidate->first == wanted->first &&
           candidate->epoch == wanted->epoch;
}

int64_t ocube_loop_await(const ocube_loop *loop, int from, int to) {
    check(loop, from, to, to);
    if (from < 0) return 0;
    struct payload post = {&__ocube_context->posts, __ocube_context->epoch, from, to, 0};
    struct note note = {"waits in iteration %d for a post from iteration %d", {to, from}, NULL};
    if (has_other_cores()) __ocube_await_from_core(&post, is_same_post, &note);
    else __ocube_take(&post, is_same_post, &note);
    return post.value;
}
