# The camera of pipeline.tasks on a 4 x 4 mesh, with heavy talkers near each other. It carries
# these bandwidths, and saturates with `--set traffic.scale=2`.
#
#   ocube sim examples/pipeline.yaml
network:
  topology: mesh
  nodes: 16
  switching: wormhole
  clock: 100 MHz
  link_width: 32
traffic:
  pattern: tasks
  file: pipeline.tasks
  placement: cluster
  message_bits: 256
run:
  warmup: 100 us
  measure: 1 ms
