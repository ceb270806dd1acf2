# The machine that axi_bridges.py tests. Its tests choose the router and the widths.
network:
  topology: cube
  nodes: 4
  link_width: 32
node:
  kind: axi
axi:
  managers: [0, 1, 2]
  map:
    near: 0x0000_0000, 64 KiB, 0
    far: 0x8001_0000, 64 KiB, 3
    broken: 0x4000_0000, 4 KiB, 2
