# Four chiplets, each a 4 x 4 mesh, in a square. Routers that face each other across a gap are
# joined by a link of 4 cycles and 32 wires, which carries a flit of 128 bits every 4 cycles.
#
#   ocube check examples/chiplets.yaml
#   ocube sim examples/chiplets.yaml
#   ocube sim examples/chiplets.yaml --set traffic.load=0.2
#
# Look at the latency: a hop takes 5 cycles within a chiplet, and 13 between two. Then look at the
# ideal load and its bottleneck. Half of all packets cross between west and east, on 8 links each
# way, so the network fills at a load of about 1/8, where one 8 x 8 mesh would take 1/2. Change the
# widths in chiplets.csv to move that limit. The table is dimension order, which loads those links
# evenly. `--set network.routing=minimal` needs no table, but crowds some of them.
network:
  router: input-queued
  topology: graph
  edges_file: chiplets.csv
  routing: table
  routing_file: chiplet-routes.csv
  link_width: 128
  clock: 1 GHz
traffic:
  pattern: uniform
  load: 0.06
  message_bits: 128
run:
  warmup: 1000 cycles
  measure: 3000 cycles
