# Four nodes for two iCE40 boards, which two cables of 10 wires join. Each board has its own clock.
#
#   ocube gen examples/halves.yaml --boards hx8k,hx8k -o halves
#   make -C halves/tb MHZ_1=16 BIT_ERROR_RATE=1e-4
#   make -C halves/board_0
network:
  nodes: 4
  link_width: 4
  reliable: true
node:
  kind: generator
generator:
  messages: 8
