# Four nodes in a ring, with one virtual channel. Packets stretch all the way round, and
# both commands end with exit status 3. The cure is `--set network.virtual_channels=2`.
#
#   ocube check examples/ring-deadlock.yaml
#   ocube sim examples/ring-deadlock.yaml
network:
  topology: ring
  nodes: 4
  virtual_channels: 1
  switching: wormhole
  queue_words: 2
traffic:
  pattern: uniform
  message_bits: 512
  interval: 1 us
