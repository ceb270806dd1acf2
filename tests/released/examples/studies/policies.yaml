# What each way of moving objects does for teams that start scattered, or all on one node.
title: Teams under each policy
base: objects
set: {traffic.pattern: simula, traffic.file: ../simula/teams.sim}
series:
  none: {objects.migration: none}
  locality: {objects.migration: locality}
  balance: {objects.migration: balance}
  both: {objects.migration: locality+balance}
  both, from one node: {objects.migration: locality+balance, objects.placement: local}
vary:
  network.nodes: {from: 16, to: 1024, times: 4}
plots:
  - {y: [run_time_us, mean_hops, migrations]}
