title: Two small networks
set:
  network: {nodes: 4, link_width: 8}
  traffic: {pattern: uniform, message_bits: 256}
  run: {warmup: 500 cycles, measure: 4000 cycles}
series:
  cube: {network.topology: cube}
  ring: {network.topology: ring}
vary:
  traffic.load: [0.1, 0.3]
