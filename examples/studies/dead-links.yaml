# What dead links cost 16 nodes. Each seed draws other links, which leave the network connected.
# It makes 48 searches for saturation, which take several minutes.
title: Saturation with dead links
set:
  network: {nodes: 16, link_width: 32}
  traffic: {pattern: uniform, message_bits: 256}
  run: {warmup: 3000 cycles, measure: 10000 cycles}
series:
  cube, ordered: {}
  cube, escape: {network.routing: escape}
  mesh, ordered: {network.topology: mesh}
  mesh, escape: {network.topology: mesh, network.routing: escape}
vary:
  faults.random_links: [0, 1, 2, 4]
seeds: 3
saturation: true
plots:
  - {x: faults.random_links, y: saturation_load}
