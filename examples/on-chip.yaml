# A network for one FPGA: word-wide links, short packets, and times in cycles of a given clock.
#
#   ocube sim examples/on-chip.yaml --fst on-chip.fst && gtkwave on-chip.gtkw
network:
  nodes: 8
  clock: 100 MHz
  link_width: 32
  packet_bits: 128
  queue: 2
traffic:
  pattern: uniform
  message_bits: {mean: 256, sd: 64}
  interval: {mean: 40 cycles, sd: 10 cycles}
run:
  warmup: 1000 cycles
  measure: 10000 cycles
