# What it costs to find objects that never stop moving.
title: Finding objects
base: objects
set: {objects.per_node: 25, run.collections: 4}
series:
  one home: {objects.homes: 1}
  four homes: {objects.homes: 4}
  broadcast: {objects.locate: broadcast}
vary:
  network.nodes: {from: 16, to: 1024, times: 4}
plots:
  - {y: [location_hops, cycle_us]}
