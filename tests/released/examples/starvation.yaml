# An S-cube whose nodes all send to node 1. The thesis's rule lets the longer path win, so some
# senders get nothing through. The cure is `--set network.priority=age`.
#
#   ocube sim examples/starvation.yaml
network:
  nodes: 8
  routing: adaptive
  switching: circuit
traffic:
  pattern: hotspot
  hotspot: {nodes: [1], share: 1}
  interval: 1 us
