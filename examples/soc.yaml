# Four nodes with 128-bit AXI4-Stream ports, on which messages arrive whole and in order.
network:
  topology: mesh
  nodes: 4
  router: input-queued
  virtual_channels: 1
  look_ahead: true
  speculation: true
  link_width: 128
  clock: 200 MHz
ports:
  data_bits: 128
  longest_message: 512
traffic:
  pattern: uniform
  message_bits: {mean: 1024, sd: 256}
  load: 0.3
run:
  warmup: 1000 cycles
  measure: 10000 cycles
