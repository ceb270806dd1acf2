# Configurations of this folder as `ocube import` makes them, beside BookSim's own results.
# docs/booksim.md says how those were measured.
#     ocube sweep examples/booksim/routings.yaml -o booksim
title: Three routings in ocube and BookSim 2
base:
  network: {router: input-queued, clock: 1 GHz, interleave: true, allocator: islip}
  traffic: {arrivals: bernoulli}
  run: {warmup: 2000 cycles, measure: 6000 cycles, seed: 0}
series:
  mesh-xy-yx:
    network:
      topology: mesh
      shape: [4, 4]
      routing: o1turn
      buffer_flits: 4
      look_ahead: true
      speculation: true
      allocator: separable-input-first
    traffic: {pattern: transpose, message_bits: 64}
    vary: {traffic.load: [0.062, 0.217, 0.372, 0.496, 0.558]}
  mesh-romm:
    network: {topology: mesh, shape: [6, 6], routing: romm, allocator: wavefront}
    traffic: {pattern: uniform, include_sender: true, message_bits: 128}
    vary: {traffic.load: [0.044, 0.154, 0.264, 0.352, 0.396]}
  mesh-valiant:
    network:
      topology: mesh
      shape: [5, 5]
      routing: valiant
      virtual_channels: 8
      buffer_flits: 4
      credit_cycles: 1
      wait_for_tail_credit: true
    traffic: {pattern: tornado, message_bits: 128}
    vary: {traffic.load: [0.029, 0.101, 0.174, 0.232, 0.261]}
seeds: 3
outside:
  mesh-xy-yx in BookSim: measured/mesh-xy-yx.csv
  mesh-romm in BookSim: measured/mesh-romm.csv
  mesh-valiant in BookSim: measured/mesh-valiant.csv
plots:
  - {x: traffic.load, y: message_delay_cycles}
