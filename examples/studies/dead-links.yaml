# What dead links cost 64 nodes. Each seed draws other links, which leave the network connected.
title: Saturation with dead links
set:
  network: {link_width: 32}
  traffic: {pattern: uniform, message_bits: 256}
  run: {warmup: 3000 cycles, measure: 10000 cycles}
series:
  6-cube, ordered: {network.nodes: 64}
  6-cube, escape: {network.nodes: 64, network.routing: escape}
  8 x 8 mesh, ordered: {network.topology: mesh, network.shape: [8, 8]}
  8 x 8 mesh, escape: {network.topology: mesh, network.shape: [8, 8], network.routing: escape}
vary:
  faults.random_links: [0, 1, 2, 4, 8]
seeds: 3
saturation: true
plots:
  - {x: faults.random_links, y: saturation_load}
