# What noise costs reliable links. Two nodes send to each other without pause, so the link is the limit.
# A cell of a short packet is less often hit, but more of it is framing.
title: Throughput of a reliable link
set:
  network: {nodes: 2, link_width: 32, reliable: true, input_buffer: 8}
  traffic: {pattern: uniform, message_bits: 1024, load: 1}
  run: {warmup: 2000 cycles, measure: 50000 cycles}
vary:
  network.packet_bits: [64, 256, 1024]
  faults.bit_error_rate: [1e-6, 1e-5, 3e-5, 1e-4, 3e-4, 6e-4, 1e-3]
plots:
  - {x: faults.bit_error_rate, y: throughput}
