# A network on a chip: word-wide links, wormhole switching, and open-loop load. It carries this
# load, and saturates with `--set traffic.load=0.9`.
#
#   ocube sim examples/wormhole-mesh.yaml --fst mesh.fst && gtkwave mesh.gtkw
network:
  topology: mesh
  shape: [4, 4]
  switching: wormhole
  queue_words: 8
  clock: 100 MHz
  link_width: 32
traffic:
  pattern: uniform
  message_bits: 256
  load: 0.2
run:
  warmup: 1000 cycles
  measure: 10000 cycles
