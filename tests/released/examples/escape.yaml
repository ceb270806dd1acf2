# Adaptive routing that cannot deadlock, since a packet can always turn to an ordered channel.
# It carries a transpose that saturates with `--set network.routing=ordered`.
#
#   ocube check examples/escape.yaml
#   ocube sim examples/escape.yaml
network:
  topology: mesh
  shape: [4, 4]
  routing: escape
traffic:
  pattern: transpose
  load: 0.45
