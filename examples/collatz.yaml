# Four copies of an accelerator on a mesh. They find that, of the numbers up to 64, 54 takes the
# most Collatz steps: 112.
network:
  topology: mesh
  nodes: 4
  link_width: 8
  packet_bits: 32
  clock: 12 MHz
node:
  kind: verilog
  sources: collatz.v
  parameters: {EACH: 16}
