# How many threads a *T core needs in order to keep busy, as the network gets slower.
title: Utilisation of *T against threads and latency
base: star-t
set:
  network.router: input-queued
  network.buffer_flits: 64
  traffic.file: ../star-t/latency.c
series:
  1 thread: {traffic.arguments: 1 2000}
  2 threads: {traffic.arguments: 2 2000}
  4 threads: {traffic.arguments: 4 2000}
  8 threads: {traffic.arguments: 8 2000}
  16 threads: {traffic.arguments: 16 2000}
vary:
  network.link_latency: [1 cycles, 2 cycles, 4 cycles, 8 cycles, 16 cycles, 32 cycles, 64 cycles, 128 cycles, 256 cycles]
plots:
  - {y: [computing_pct, reply_wait_cycles]}
