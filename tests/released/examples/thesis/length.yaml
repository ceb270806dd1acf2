# Figures A-26 and A-27: messages of 3 to 8 packets.
title: Message length, on 64 nodes with α = 8
series: {NCUBE: ncube, ECUBE: ecube, SCUBE: scube, TREE: tree, RING: ring, ARRAY: array}
vary:
  traffic.message_bits.mean: {from: 768, to: 2048, step: 256}
seeds: 3
