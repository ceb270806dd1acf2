# Tables 3-4 and 3-5.
title: The collector, with 25 objects on each node
base: objects
set: {objects.per_node: 25, run.collections: 2}
series:
  polling: {collector.response: polling}
  interrupts: {collector.response: interrupt}
vary:
  network.nodes: {from: 1, to: 64, times: 2}
seeds: 8
