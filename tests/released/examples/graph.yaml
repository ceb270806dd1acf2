# A network of your own, from a list of edges. Its routing tables are generated free of deadlock.
#
#   ocube check examples/graph.yaml --dot graph.dot && dot -Tsvg graph.dot -o graph.svg
#   ocube sim examples/graph.yaml --follow 100
network:
  topology: graph
  edges_file: petersen.csv
traffic:
  pattern: uniform
  interval: {mean: 100 us, sd: 30 us}
