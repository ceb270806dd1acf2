# Figures 4-9 and 4-10.
title: Link rate, on 64 nodes with α = 8
series: {NCUBE: ncube, ECUBE: ecube, SCUBE: scube, TREE: tree, RING: ring, ARRAY: array}
vary:
  network.link_rate: [1 Mbit/s, 5 Mbit/s, 10 Mbit/s, 15 Mbit/s, 20 Mbit/s, 25 Mbit/s, 30 Mbit/s, 35 Mbit/s, 40 Mbit/s, 50 Mbit/s]
seeds: 3
