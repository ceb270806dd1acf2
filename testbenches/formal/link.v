// Credits never let a link overrun the buffer of any of its channels.
//
// The switch at the near end may do anything at all, and the one at the far end pops when it likes.

module link_proof (
  input  wire                 clock,
  input  wire                 reset,
  input  wire [`CHANNELS-1:0] wants_pop,
  output wire                 claim,
  output wire                 invariant,
  output wire                 witness
);

  localparam CREDIT_WORDS = `BY_WORD ? 1 : `FRAME_WORDS;
  localparam PLACES = `CREDITS * CREDIT_WORDS;
  // A packet's credit goes back LEAD words before its last.
  localparam CAPACITY = PLACES + `LEAD;
  localparam ADDRESS_BITS = $clog2(CAPACITY + 1);
  localparam POSITION_BITS = $clog2(`FRAME_WORDS);
  localparam CREDIT_BITS = $clog2(`CREDITS + 1);
  localparam PHIT_BITS = $clog2(32 / `LINK_WIDTH);

  wire [`CHANNELS-1:0] offered, starts, leaves, on_wire, write;
  wire [`LINK_WIDTH-1:0] wires;

  // No count depends on the data, so the words are left unconnected, which makes them arbitrary.
`ifdef SHARED
  wire [1:0] continues;
  (* tap = "sender.previous" *) wire [1:0] previous;
  `SENDER sender (
    .clock, .reset, .tx_data(wires),
    .offer_0_valid(offered[0]), .offer_0_continues(continues[0]), .offer_0_start(starts[0]),
    .offer_0_pop(leaves[0]), .tx_valid_0(on_wire[0]),
    .offer_1_valid(offered[1]), .offer_1_continues(continues[1]), .offer_1_start(starts[1]),
    .offer_1_pop(leaves[1]), .tx_valid_1(on_wire[1])
  );
  `RECEIVER receiver (
    .clock, .reset, .rx_data(wires),
    .rx_valid_0(on_wire[0]), .write_0(write[0]), .rx_valid_1(on_wire[1]), .write_1(write[1])
  );
`else
  wire [0:0] continues;
  wire [0:0] previous = 1;
  `SENDER sender (
    .clock, .reset, .tx_data(wires),
    .offer_0_valid(offered), .offer_0_start(starts), .offer_0_pop(leaves), .tx_valid_0(on_wire)
  );
  `RECEIVER receiver (.clock, .reset, .rx_data(wires), .rx_valid_0(on_wire), .write_0(write));
`endif

`ifdef WHOLE_WORDS
  wire phits_sent = 0, phits_seen = 0;
`else
  (* tap = "sender.phit" *) wire [PHIT_BITS-1:0] phits_sent;
  (* tap = "receiver.phit" *) wire [PHIT_BITS-1:0] phits_received;
  wire [PHIT_BITS-1:0] phits_seen = phits_received + (on_wire != 0);
`endif
  (* tap = "channel[<CHANNELS>].queue.credits" *) wire [`CHANNELS*CREDIT_BITS-1:0] all_credits;
  (* tap = "channel[<CHANNELS>].queue.fifo.position" *) wire [`CHANNELS*POSITION_BITS-1:0] sents;
  (* tap = "channel[<CHANNELS>].buffer.fifo.position" *) wire [`CHANNELS*POSITION_BITS-1:0] pops;
  (* tap = "channel[<CHANNELS>].buffer.fifo.tail" *) wire [`CHANNELS*ADDRESS_BITS-1:0] tails;
  (* tap = "channel[<CHANNELS>].buffer.fifo.fetched" *) wire [`CHANNELS*ADDRESS_BITS-1:0] fetches;
`ifdef STORES
  (* tap = "channel[<CHANNELS>].buffer.written" *) wire [`CHANNELS*POSITION_BITS-1:0] uncommitted;
`else
  wire [`CHANNELS*POSITION_BITS-1:0] uncommitted = 0;
`endif

  wire [`CHANNELS-1:0] fits, adds_up, is_full;

  for (genvar c = 0; c < `CHANNELS; c = c + 1) begin : channel
    wire credit, valid;
    // The contract: only a valid head is popped.
    wire pop = wants_pop[c] && valid;

    `QUEUE queue (
      .clock, .reset, .credit, .offer_valid(offered[c]), .offer_continues(continues[c]),
      .offer_start(starts[c]), .offer_pop(leaves[c])
    );
    `BUFFER buffer (.clock, .reset, .credit, .write(write[c]), .head_valid(valid), .head_pop(pop));

    reg [ADDRESS_BITS:0] held = 0;
    always @(posedge clock) held <= reset ? 0 : held + write[c] - pop;
    assign fits[c] = held + write[c] <= CAPACITY;
    assign is_full[c] = held == CAPACITY;

    wire [CREDIT_BITS-1:0] credits = all_credits[c*CREDIT_BITS +: CREDIT_BITS];
    wire [POSITION_BITS-1:0] sent = sents[c*POSITION_BITS +: POSITION_BITS];
    wire [POSITION_BITS-1:0] popped = pops[c*POSITION_BITS +: POSITION_BITS];
    wire [POSITION_BITS-1:0] written = uncommitted[c*POSITION_BITS +: POSITION_BITS];
    wire [ADDRESS_BITS-1:0] unfetched =
        tails[c*ADDRESS_BITS +: ADDRESS_BITS] - fetches[c*ADDRESS_BITS +: ADDRESS_BITS];
    wire is_leaving = phits_sent != 0 && previous[c];
    wire is_landing = phits_sent == 0 && on_wire[c];
    // The words that a spent credit has paid for and that have not yet left the queue.
    wire [POSITION_BITS:0] unsent =
        `BY_WORD ? is_leaving : is_leaving || sent != 0 ? `FRAME_WORDS - sent : 0;
    // Each place in the buffer is in exactly one of these states.
    wire [ADDRESS_BITS+3:0] places = credits * CREDIT_WORDS + unsent + is_landing + write[c] + held
        + (`BY_WORD ? 0 : popped) + credit * CREDIT_WORDS;
    wire is_credited = !`BY_WORD && popped >= `FRAME_WORDS - `LEAD;
    assign adds_up[c] = places == PLACES + (is_credited ? `FRAME_WORDS : 0)
        && held == unfetched + valid + written
        && sent < `FRAME_WORDS && popped < `FRAME_WORDS && written < `FRAME_WORDS;
  end

  assign claim = &fits;
  assign invariant = &adds_up && phits_seen == phits_sent && (on_wire & ~previous) == 0
      && (previous & (previous - 1)) == 0 && (phits_sent == 0 || previous != 0);
  assign witness = &is_full;

endmodule
