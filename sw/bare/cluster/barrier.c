#include "cores.h"

void ocube_sync_cores(void) {
    static OWN_BLOCK struct barrier barrier;
    if (!has_other_cores()) return;
    __ocube_gather(&barrier);
    if (ocube_core() == 0) __ocube_dismiss(&barrier);
}
