network: {topology: mesh, switching: wormhole, link_width: 32}
node: {kind: verilog, sources: tile.v}
