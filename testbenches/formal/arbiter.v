// The arbiter has one owner at a time, and an input that keeps asking waits for each rival at most
// once. The solver picks the input and the rival. Nothing is assumed.

module arbiter_proof (
  input  wire clock,
  input  wire reset,
  input  wire room,
  input  wire finish,
  output wire claim,
  output wire invariant,
  output wire witness
);

  localparam [`INPUTS-1:0] CANDIDATES = `CANDIDATES;

  wire grant;
  `ARBITER arbiter (.clock, .reset, .room, .finish, .grant);
  (* tap = "arbiter.requests_<WORDS>" *) wire [`INPUTS-1:0] requests;
  (* tap = "arbiter.owner_<WORDS>" *) wire [`INPUTS-1:0] owner;
  (* tap = "arbiter.favoured_<WORDS>" *) wire [`INPUTS-1:0] favoured;

  // Masks of one input each.
  (* anyconst *) reg [$clog2(`INPUTS)-1:0] waiter_index, rival_index;
  wire [`INPUTS-1:0] waiter = 1 << waiter_index & CANDIDATES;
  wire [`INPUTS-1:0] rival = 1 << rival_index & CANDIDATES;

  // An owner shows in the cycle after its grant, so these are all of the last cycle.
  reg [`INPUTS-1:0] asked = 0, kept = 0;
  reg granted = 0, was_passed = 0;

  wire still_waits = |(asked & waiter) && !(granted && owner == waiter);
  wire is_passed_now = still_waits && granted && owner == rival;
  wire is_passed = is_passed_now || (still_waits && was_passed);

  always @(posedge clock) begin
    asked <= requests & CANDIDATES;
    kept <= finish ? 0 : owner;
    granted <= grant;
    was_passed <= is_passed;
    if (reset) {asked, kept, granted, was_passed} <= 0;
  end

  wire is_exclusive = (owner & (owner - 1)) == 0 && (granted ? |(owner & asked) : owner == kept);
  wire is_prompt = grant == (room && |(requests & CANDIDATES) && (owner == 0 || finish));
  wire is_fair = !(was_passed && is_passed_now);
  assign claim = is_exclusive && is_prompt && is_fair;

  // The favoured inputs are all those above some point. They go first, and lower before higher.
  wire [`INPUTS-1:0] early = favoured & CANDIDATES;
  wire [`INPUTS-1:0] above_first_early = early ^ -early;
  wire waiter_goes_first =
      |(early & waiter) == |(early & rival) ? waiter_index < rival_index : |(early & waiter);
  assign invariant = (above_first_early & CANDIDATES & ~early) == 0
      && (!is_passed || waiter_goes_first);

  assign witness = was_passed && granted && owner == waiter && waiter[`INPUTS-1];

endmodule
