# A routing of your own, from a table: packets go one way round a ring, and change to virtual
# channel 1 at a dateline. Remove the table's last row, and `check` prints the cycle that is left.
#
#   ocube check examples/dateline.yaml
#   ocube sim examples/dateline.yaml
network:
  router: input-queued
  topology: ring
  nodes: 8
  chord: 0
  routing: table
  routing_file: dateline.csv
  virtual_channels: 6     # three for each of the table's two, enough to fill a link
  clock: 1 GHz
traffic:
  pattern: uniform
  load: 0.1
  message_bits: 32
run:
  warmup: 500 cycles
  measure: 2000 cycles
