# Bursts of messages on a mesh. `bursts` is the traffic that bursts.rs adds.
network: {topology: mesh, shape: [4, 4], link_width: 32, clock: 100 MHz}
traffic: {pattern: bursts, burst_load: 0.05, burst_messages: 4}
run: {warmup: 2000 cycles, measure: 100000 cycles}
