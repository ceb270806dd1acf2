# Two collections on a machine so small that its log can be read from end to end. To see why a
# rule is there, leave it out: `--set collector.omit=dirty --set run.collections=20` frees a live
# object, and the error gives its history.
#
#   ocube sim examples/collection.yaml --gc-log gc.log && less gc.log
network:
  nodes: 4
  link_width: 8
traffic:
  pattern: objects
objects:
  per_node: 12
  slice: {mean: 20 us, sd: 8 us}
collector:
  pause: 200 us
run:
  collections: 2
