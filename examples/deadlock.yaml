# Adaptive routing with small buffers and heavy traffic: the queues fill in a cycle and the run
# ends with exit status 3. The cure is `--set network.routing=ordered`.
#
#   ocube sim examples/deadlock.yaml
network:
  nodes: 32
  routing: adaptive
  queue: 1
  input_buffer: 1
traffic:
  pattern: uniform
  message_bits: 2048
  interval: 1 us
