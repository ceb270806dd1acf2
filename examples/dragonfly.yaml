# A balanced dragonfly of 1,056 terminals: 33 groups of 8 routers, each with 4 terminals and 4
# global links. The buffers cover the credit loop of a global link. UGAL has one channel for each
# stage of its path, which packets of one flit can fill only with look-ahead and speculation.
network:
  topology: dragonfly
  concentration: 4
  routing: ugal
  ugal_threshold: 30
  virtual_channels: 3
  buffer_flits: 256
  look_ahead: true
  speculation: true
  clock: 1 GHz
  link_latency: 10 cycles
  global_latency: 100 cycles
traffic:
  pattern: uniform
  message_bits: 32
  load: 0.3
run:
  warmup: 1000 cycles
  measure: 2000 cycles
