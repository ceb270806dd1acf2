# Uniform traffic on the router and the topology that slotted_ring.rs adds.
network: {router: slotted, topology: one-way-ring, nodes: 8, clock: 100 MHz}
traffic: {pattern: uniform, message_bits: 32, load: 0.1}
run: {warmup: 1000 cycles, measure: 10000 cycles}
