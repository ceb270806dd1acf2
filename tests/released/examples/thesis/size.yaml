# Figures A-1 to A-25, which include Figures 4-11 to 4-17.
title: Network size
series:
  NCUBE: ncube
  ECUBE: ecube
  SCUBE: scube
  TREE: tree
  RING: ring
  ARRAY:
    base: array
    vary: {network.nodes: [9, 16, 25, 36, 49, 64, 81, 100]}
vary:
  traffic: [{alpha: 3}, {alpha: 5}, {alpha: 8}, {alpha: 12}, {pattern: uniform}]
  network.nodes: [8, 16, 32, 48, 64, 80, 96]
seeds: 3
plots:
  - x: network.nodes
    y: [message_delay_us, processor_active_pct, packet_delay_us, distance_1_delay_us, port_active_pct]
