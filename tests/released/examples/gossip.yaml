# Loads that never change, so that the report's `objects.gossip` shows how fast estimates converge.
network: {nodes: 256}
traffic: {pattern: objects}
objects:
  per_node: 16
  executable: 0.5
  finish: 0
  create: 0
  communicate: 0
  migration: balance
  gossip: {reports: 64, margin: 1024}
collector: {enabled: false}
run: {measure: 16 ms}
