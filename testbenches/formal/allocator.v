// An allocator grants only what was asked for, at most once in a row and in a column, and something
// whenever anything is asked for. A MAXIMAL one leaves no request whose row and column are both free.
// Nothing is assumed.
module allocator_proof (
  input  wire clock,
  input  wire reset,
  output wire claim,
  output wire invariant,
  output wire witness
);
  `ALLOCATOR allocator (.clock, .reset);

  // A row after a row.
  (* tap = "allocator.requests_<WORDS>" *) wire [`ROWS*`COLUMNS-1:0] requests;
  (* tap = "allocator.grants_<WORDS>" *) wire [`ROWS*`COLUMNS-1:0] grants;

  reg [`COLUMNS-1:0] row, taken, wanted_by_losers;
  reg is_exclusive;
  integer r;
  always @* begin
    {taken, wanted_by_losers} = 0;
    is_exclusive = 1;
    for (r = 0; r < `ROWS; r = r + 1) begin
      row = grants[r*`COLUMNS +: `COLUMNS];
      is_exclusive = is_exclusive && (row & (row - 1)) == 0 && (row & taken) == 0;
      taken = taken | row;
      if (row == 0) wanted_by_losers = wanted_by_losers | requests[r*`COLUMNS +: `COLUMNS];
    end
  end

  wire is_maximal = (wanted_by_losers & ~taken) == 0;
  assign claim = is_exclusive && (grants & ~requests) == 0 && |grants == |requests
    && (is_maximal || !`MAXIMAL);
  // The claim holds whatever the priorities are.
  assign invariant = 1;
  assign witness = &taken && requests != grants;
endmodule
