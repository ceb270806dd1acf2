network:
  topology: cube
  nodes: 64
  routing: adaptive
  switching: circuit
  priority: length
  link_rate: 20 Mbit/s
  link_width: 1
  source_queue: 4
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
