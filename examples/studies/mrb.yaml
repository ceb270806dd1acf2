# ICOT TR-394's study: what freeing by one bit does to the bus traffic of a parser's heap.
title: Bus traffic of the heap, with and without the MRB
base: cluster
set:
  
  traffic.file: ../fghc/bup.ghc
series:
  MRB on, 4-word blocks: {fghc.mrb: true}
  MRB off, 4-word blocks: {fghc.mrb: false}
  MRB on, 1-word blocks: {fghc.mrb: true, node.block_words: 1, node.cache_columns: 16384}
  MRB off, 1-word blocks: {fghc.mrb: false, node.block_words: 1, node.cache_columns: 16384}
vary:
  node.cores: [1, 2, 4, 8, 12, 16]
plots:
  - {y: [range_bus_cycles, range_swap_ins, range_invalidations, range_transfers, storage_words]}
