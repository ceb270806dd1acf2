# The thesis's NCUBE at a quarter of its size, with traffic that stays close to home.
#
#   ocube sim examples/adaptive-cube.yaml
network:
  nodes: 16
  routing: adaptive
traffic:
  pattern: locality
  alpha: 3
