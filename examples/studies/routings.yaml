# The comparison of routings in Dally and Towles's textbook. Dimension order is best under uniform
# traffic and worst under transpose, and Valiant's does equally well under any pattern.
title: Routing on an 8 x 8 mesh
set:
  network: {router: input-queued, topology: mesh, clock: 1 GHz, look_ahead: true}
  traffic: {message_bits: 128}
  run: {warmup: 1000 cycles, measure: 3000 cycles}
series:
  dimension order: {network.routing: ordered}
  O1TURN: {network.routing: o1turn}
  ROMM: {network.routing: romm}
  Valiant: {network.routing: valiant}
  UGAL: {network.routing: ugal}
  odd-even: {network.routing: odd-even}
  minimal adaptive: {network.routing: escape}
vary:
  traffic.pattern: [uniform, transpose, tornado]
  traffic.load: {from: 0.02, to: 0.42, step: 0.04}
plots:
  - {x: traffic.load, y: [message_delay_cycles, throughput]}
