network:
  topology: tree
  nodes: 64
  branching: 4
  routing: ordered
  switching: store-forward
  link_rate: 20 Mbit/s
  link_width: 1
  packet_bits: 256
  queue: 4
  input_buffer: 2
  ram_width: 32
  source_queue: 0
  virtual_channels: auto
  classes: 1
node:
  kind: port
traffic:
  pattern: locality
  alpha: 8
  message_bits:
    mean: 768
    sd: 256
  interval:
    mean: 30 us
    sd: 15 us
collector:
  enabled: false
run:
  warmup: 2 ms
  measure: 8 ms
  seed: 1
