/* Barriers, sums and one-value messages, for the programs of loops.h and jobs.h.
   In a job, they involve only the same job on the other nodes. docs/scheduling.md has more.
   In a cluster, every core calls the barriers and sums, and only core 0 the rest.

   A program that uses any of the three headers gives up class 1 and the interrupt handler. */
#ifndef OCUBE_MESSAGES_H
#define OCUBE_MESSAGES_H

#include "ocube.h"

/* A barrier: returns once every node has called it. */
void ocube_sync(void);

/* Barriers that give every node the sum of all their values. */
int64_t ocube_sum(int64_t value);
double ocube_sum_double(double value);

/* Does not wait for the receiver. An adaptive network may reorder two values. */
void ocube_send_value(int node, int64_t value);

/* Waits for a value from any node, and stores that node in `source` unless that is null. */
int64_t ocube_receive_value(int *source);

#endif
