# The tutorial's study: which network carries the camera's task graph, and how much more?
title: The camera on 16 nodes
base: ../pipeline.yaml
series:
  mesh:
  narrow mesh: {network.link_width: 16}
  ring: {network: {topology: ring, chord: 0}}
  tree: {network.topology: tree}
vary:
  traffic.scale: {from: 0.5, to: 3, step: 0.25}
seeds: 3
