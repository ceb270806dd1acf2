# Delay against load for three networks. The README shows its first plot.
title: 64 nodes under uniform traffic
set:
  network: {switching: cut-through, link_width: 8, clock: 200 MHz, queue: 8}
  traffic: {pattern: uniform, message_bits: 256}
  run: {warmup: 10000 cycles, measure: 40000 cycles}
series:
  cube: {network.topology: cube}
  torus:
    network.topology: torus
    vary: {traffic.load: {from: 0.1, to: 0.9, step: 0.05}}
  mesh:
    network.topology: mesh
    vary: {traffic.load: {from: 0.1, to: 0.5, step: 0.05}}
vary:
  traffic.load: {from: 0.1, to: 1.8, step: 0.1}
seeds: 3
