# The same two computations in each language, on the same network. That is the network of the dataflow
# nodes, but with packets of 128 bits, which is the least that Simula's runtime takes.
title: Languages compared
base:
  network: {topology: cube, clock: 25 MHz, link_width: 32, switching: cut-through, packet_bits: 128, source_queue: 2, classes: 2}
series:
  Simula matrix: {node.kind: processor, traffic.pattern: simula, traffic.file: matrix.sim}
  MPI matrix: {node.kind: processor, traffic.pattern: program, traffic.file: matrix-mpi.c}
  "*T matrix": {node.kind: star-t, traffic.pattern: program, traffic.file: matrix-star-t.c}
  Id matrix: {node.kind: monsoon, traffic.pattern: id, traffic.file: matrix.id}
  Simula wavefront: {node.kind: processor, traffic.pattern: simula, traffic.file: wavefront.sim}
  MPI wavefront: {node.kind: processor, traffic.pattern: program, traffic.file: wavefront-mpi.c}
  "*T wavefront": {node.kind: star-t, traffic.pattern: program, traffic.file: wavefront-star-t.c}
  Id wavefront: {node.kind: monsoon, traffic.pattern: id, traffic.file: wavefront.id}
vary:
  network.nodes: [1, 8]
plots:
  - {y: run_time_us}
