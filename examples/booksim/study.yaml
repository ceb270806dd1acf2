# Configurations of this folder as `ocube import` makes them, beside BookSim's own results.
# docs/booksim.md says how those were measured.
#     ocube sweep examples/booksim/study.yaml -o booksim
title: Three topologies in ocube and BookSim 2
base:
  network: {router: input-queued, clock: 1 GHz, interleave: true, allocator: islip}
  traffic: {arrivals: bernoulli}
  run: {warmup: 2000 cycles, measure: 6000 cycles, seed: 0}
series:
  mesh:
    network: {topology: mesh, shape: [8, 8], virtual_channels: 2}
    traffic: {pattern: uniform, include_sender: true, message_bits: 320}
    run: {measure: 10000 cycles}
    vary: {traffic.load: [0.032, 0.112, 0.192, 0.256, 0.288]}
  torus:
    network: {topology: torus, shape: [6, 6], routing: minimal, link_latency: 2 cycles}
    traffic: {pattern: uniform, include_sender: true, message_bits: 96}
    vary: {traffic.load: [0.069, 0.241, 0.414, 0.552, 0.621]}
  fat-tree:
    network:
      topology: fat-tree
      nodes: 27
      branching: 3
      routing: minimal
      look_ahead: true
      allocator: separable-output-first
    traffic: {pattern: uniform, include_sender: true, message_bits: 32}
    vary: {traffic.load: [0.071, 0.248, 0.426, 0.568, 0.639]}
seeds: 3
outside:
  mesh in BookSim: measured/mesh.csv
  torus in BookSim: measured/torus.csv
  fat-tree in BookSim: measured/fat-tree.csv
plots:
  - {x: traffic.load, y: message_delay_cycles}
