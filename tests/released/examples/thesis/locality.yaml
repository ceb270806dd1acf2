# Figures 4-7 and 4-8.
title: Locality, on 64 nodes
series: {NCUBE: ncube, ECUBE: ecube, SCUBE: scube, TREE: tree, RING: ring, ARRAY: array}
vary:
  traffic.alpha: [3, 5, 8, 12, 16, 20, 24]
seeds: 3
