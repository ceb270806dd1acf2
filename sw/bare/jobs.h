/* Time-shares parallel jobs, each of which runs on every node. docs/scheduling.md has more.
   Each node must have one core. */
#ifndef OCUBE_JOBS_H
#define OCUBE_JOBS_H

#include "messages.h"

#define OCUBE_MOST_JOBS 4

/* It is given its own index. */
typedef void (*ocube_job)(int index);

typedef enum {
    OCUBE_GANG,      /* all nodes run the same job at the same time */
    OCUBE_STAGGERED, /* their phases are spread evenly over one round of the jobs */
} ocube_slicing;

/* Runs the jobs in turn, for `slice` cycles each, until all have returned on every node.
   Every node must call it alike. A job that waits keeps the processor until its slice ends. */
void ocube_run_jobs(const ocube_job jobs[], int count, ocube_slicing slicing, int slice);

#endif
