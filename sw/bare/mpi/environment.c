#include "internal.h"
#include <stdio.h>
#include <unistd.h>

_Thread_local enum phase __mpi_phase;

/* A cluster is one process. Its other cores end here, so that a program for processors runs unchanged. */
static void end_other_cores(void) {
    if (ocube_core() == 0) return;
    __ocube_warn("cores other than 0 ended in `MPI_Init`, since each cluster is one MPI process", "",
                 "; to use them, call MPI only where `ocube_core()` is 0");
    _exit(0);
}

int MPI_Init(int *argc, char ***argv) {
    (void)argc, (void)argv;
    end_other_cores();
    REQUIRE(__mpi_phase == BEFORE_INIT, "called `MPI_Init` twice", 0, 0);
    __mpi_phase = RUNNING;
    __mpi_open_communicators();
    __mpi_open_protocol();
    return MPI_SUCCESS;
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    *provided = required < MPI_THREAD_FUNNELED ? required : MPI_THREAD_FUNNELED;
    return MPI_Init(argc, argv);
}

int MPI_Initialized(int *flag) {
    *flag = __mpi_phase != BEFORE_INIT;
    return MPI_SUCCESS;
}

/* No node may halt while another still needs it to grant a message, or to empty its ring. */
int MPI_Finalize(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    __mpi_close_protocol();
    __mpi_phase = FINALIZED;
    return MPI_SUCCESS;
}

static __attribute__((destructor)) void require_finalize(void) {
    if (__mpi_phase == RUNNING) __ocube_warn("a rank ended without calling `MPI_Finalize`", "", "");
}

int MPI_Finalized(int *flag) {
    *flag = __mpi_phase == FINALIZED;
    return MPI_SUCCESS;
}

int MPI_Abort(MPI_Comm comm, int code) {
    (void)comm;
    __ocube_fail("aborted the run with code %d", code, 0, 0);
}

int MPI_Get_version(int *version, int *subversion) {
    *version = MPI_VERSION;
    *subversion = MPI_SUBVERSION;
    return MPI_SUCCESS;
}

int MPI_Get_processor_name(char *name, int *length) {
    gethostname(name, MPI_MAX_PROCESSOR_NAME);
    *length = strlen(name);
    return MPI_SUCCESS;
}

int MPI_Error_string(int code, char *text, int *length) {
    *length = sprintf(text, code == MPI_SUCCESS ? "No MPI error" : "MPI error %d", code);
    return MPI_SUCCESS;
}

/* A division takes about 700 cycles, which would show in what a program times. */
double MPI_Wtick(void) {
    static _Thread_local double tick;
    static _Thread_local bool is_known;
    if (!is_known) tick = 1 / (double)__ocube_boot.clock_hz;
    is_known = true;
    return tick;
}

double MPI_Wtime(void) {
    double tick = MPI_Wtick();
    return __ocube_cycles() * tick;
}
