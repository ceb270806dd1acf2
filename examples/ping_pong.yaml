# Opposite corners of a cube bounce a word. `pinger` is the node that ping_pong.rs adds.
network: {nodes: 16, link_width: 32, packet_bits: 32, clock: 100 MHz}
node: {kind: pinger, partner: 15, round_trips: 20}
