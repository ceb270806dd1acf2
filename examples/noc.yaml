# A network on chip as papers assume it: an 8 x 8 mesh of virtual-channel routers, 3 cycles a hop,
# under uniform traffic of 0.3 flits for each node and cycle.
network:
  router: input-queued
  topology: mesh
  shape: [8, 8]
  clock: 1 GHz
  link_width: 128
  virtual_channels: 4
  buffer_flits: 8
  look_ahead: true
  speculation: true
traffic:
  pattern: uniform
  message_bits: 512
  load: 0.3
run:
  warmup: 1000 cycles
  measure: 5000 cycles
