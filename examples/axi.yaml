# AXI4 managers and subordinates on a 4 x 4 mesh. See docs/axi.md.
network:
  router: input-queued
  topology: mesh
  nodes: 16
  link_width: 64
  clock: 500 MHz
node:
  kind: axi
axi:
  data_bits: 64
  managers: [0, 3, 12, 15]
  map:
    # name: base, size, node
    rom: 0x0000_0000, 64 KiB, 5
    devices: 0x1000_0000, 1 MiB, 6
    dram0: 0x8000_0000, 1 GiB, 9
    dram1: 0xC000_0000, 1 GiB, 10
traffic:
  transactions:
    count: 200
    beats: 16
