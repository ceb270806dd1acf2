network:
  topology: cube
  nodes: 16
  routing: ordered
  switching: store-forward
  clock: 25 MHz
  link_width: 1
  packet_bits: 256
  queue: 4
  input_buffer: 2
  ram_width: 32
  source_queue: 0
  virtual_channels: auto
  classes: 2
node:
  kind: hosted
  speedup: 10
traffic:
  pattern: objects
objects:
  per_node: 50
  capacity: auto
  references:
    mean: 12
    sd: 10
  executable: 0.4
  finish: 0.12
  create: 0.1
  communicate: 0.3
  pass: 0.15
  migration: random
  move: 0.2
  locate: homes
  homes: 1
  table: 256
  locality: 0
  data_words: 0
  queue: 4
  slice:
    mean: 167 us
    sd: 80 us
  touches: 5
collector:
  enabled: true
  pause: 2 ms
  response: interrupt
  share: 0.5
  check: true
  omit: none
run:
  warmup: 0 ns
  collections: 20
  seed: 1
