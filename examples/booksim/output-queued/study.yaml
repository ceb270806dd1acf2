# The mesh of ../mesh.cfg with output-queued routers, beside BookSim's own results.
# docs/booksim-output-queued.md says how those were measured.
#     ocube sweep examples/booksim/output-queued/study.yaml -o booksim
title: An 8 x 8 mesh in ocube and BookSim 2
base:
  network:
    topology: mesh
    shape: [8, 8]
    switching: wormhole
    clock: 1 GHz
    link_width: 32
    queue_words: 8
    virtual_channels: 2
  traffic: {pattern: uniform, message_bits: 256}
  run: {warmup: 2000 cycles, measure: 10000 cycles, seed: 0}
series:
  ocube: {}
vary:
  traffic.load: [0.02, 0.1, 0.15, 0.2, 0.25, 0.28, 0.3, 0.32, 0.34, 0.35]
seeds: 3
outside:
  BookSim: booksim.csv
  BookSim, slower and deeper: booksim-adjusted.csv
plots:
  - {x: traffic.load, y: message_delay_cycles, title: "8 x 8 mesh, uniform traffic, 10-flit packets"}
