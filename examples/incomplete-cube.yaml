# A size that is no power of two, under traffic with no locality. Ordered routing cannot deadlock.
#
#   ocube sim examples/incomplete-cube.yaml
network:
  nodes: 48
  routing: ordered
traffic:
  pattern: uniform
run:
  warmup: 1 ms
  measure: 3 ms
