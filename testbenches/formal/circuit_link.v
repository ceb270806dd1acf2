// Credits never let an S-cube's outlet overrun the inlet at the far end of its link.
//
// The circuits, the allocator and the other class may do anything at all.

module circuit_link_proof (
  input  wire clock,
  input  wire reset,
  input  wire wants_pop,
  output wire claim,
  output wire invariant,
  output wire witness
);

  localparam CAPACITY = 4;

  wire hold, on_wire, credit, valid;
  // The contract: only a valid phit is popped.
  wire pop = wants_pop && valid;

  `OUTLET outlet (.clock, .reset, .tx_hold(hold), .tx_valid(on_wire), .tx_credit(credit));
  `INLET inlet (
    .clock, .reset, .hold, .valid(on_wire), .credit, .flow_valid(valid), .flow_pop(pop)
  );

  reg [3:0] held = 0;
  always @(posedge clock) held <= reset ? 0 : held + on_wire - pop;
  assign claim = held + on_wire <= CAPACITY && valid == (held > 0);

  (* tap = "outlet.credits" *) wire [2:0] credits;
  (* tap = "inlet.phits.pushed" *) wire [2:0] pushed;
  (* tap = "inlet.phits.popped" *) wire [2:0] popped;
  wire [2:0] queued = pushed - popped;
  assign invariant = credits + on_wire + held + credit == CAPACITY && held == queued;

  assign witness = held == CAPACITY;

endmodule
