# A 4-cube whose wires invert one bit in 10,000, and which loses a link in mid-run. Every message arrives.
#
#   ocube check examples/noisy.yaml
#   ocube sim examples/noisy.yaml
network:
  nodes: 16
  link_width: 16
traffic:
  pattern: uniform
  load: 0.3
run:
  warmup: 2000 cycles
  measure: 10000 cycles
faults:
  bit_error_rate: 1e-4
  links: [{between: [0, 1], at: 5000 cycles}]
