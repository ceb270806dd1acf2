// Each place in a virtual channel's buffer is always a credit, a flit or a credit on its way, or in
// use. So no buffer overflows.
//
// A whole router of three ports and two channels sends from port 0, over a link of two cycles, to its
// own port 1. Its other ports, and all headers and data, may do anything at all.
module flit_link_proof (
  input  wire clock,
  input  wire reset,
  output wire claim,
  output wire invariant,
  output wire witness
);
  localparam COUNT_BITS = $clog2(`DEPTH + 1);
  localparam SLOT_BITS = $clog2(`DEPTH);

  wire [1:0] sent, arrives, freed, credited;

  ocube_router router (
    .clock, .reset,
    .tx_0_valid(sent[0]), .tx_0_credit(credited[0]), .rx_1_valid(arrives[0]), .rx_1_credit(freed[0]),
    .tx_3_valid(sent[1]), .tx_3_credit(credited[1]), .rx_4_valid(arrives[1]), .rx_4_credit(freed[1])
  );
  ocube_link link (
    .clock, .reset,
    .rx_0_valid(sent[0]), .rx_0_credit(credited[0]), .tx_0_valid(arrives[0]), .tx_0_credit(freed[0]),
    .rx_1_valid(sent[1]), .rx_1_credit(credited[1]), .tx_1_valid(arrives[1]), .tx_1_credit(freed[1])
  );

  (* tap = "router.output_0.channel_<CHANNELS>.credits" *) wire [2*COUNT_BITS-1:0] credits;
  (* tap = "router.outlet_0.crossing" *) wire [1:0] crossing;
  (* tap = "router.output_0.credit_delay.stage_0" *) wire [1:0] uncounted;
  (* tap = "router.input_1.queue_<CHANNELS>.occupied" *) wire [1:0] occupied;
  (* tap = "router.input_1.queue_<CHANNELS>.written" *) wire [2*SLOT_BITS-1:0] written;
  (* tap = "router.input_1.queue_<CHANNELS>.fetched" *) wire [2*SLOT_BITS-1:0] fetched;
  // The output channel of each packet that can leave by port 0.
  (* tap = "router.input_1.channel_<CHANNELS>.channel" *) wire [3:0] passing;
  (* tap = "router.input_2.channel_<CHANNELS>.channel" *) wire [3:0] entering;

  wire [1:0] fits, is_conserved, is_orderly, is_full;
  for (genvar c = 0; c < 2; c = c + 1) begin : channel
    // As the wires show it: the flits that have come, and for which no credit has gone back.
    reg [COUNT_BITS:0] held = 0;
    always @(posedge clock) held <= reset ? 0 : held + arrives[c] - freed[c];

    wire [SLOT_BITS-1:0] behind = written[c*SLOT_BITS +: SLOT_BITS] - fetched[c*SLOT_BITS +: SLOT_BITS];
    wire [COUNT_BITS+2:0] places = credits[c*COUNT_BITS +: COUNT_BITS] + crossing[c] + sent[c]
      + arrives[c] + held + credited[c] + uncounted[c];
    assign fits[c] = held + arrives[c] <= `DEPTH;
    assign is_conserved[c] = places == `DEPTH && held == occupied[c] + behind + freed[c];
    assign is_orderly[c] = (occupied[c] || behind == 0)
      && !(&passing[2*c +: 2]) && !(&entering[2*c +: 2]);
    assign is_full[c] = held == `DEPTH && !freed[c];
  end

  assign claim = &fits && (&is_conserved || `ONLY_OVERFLOW);
  assign invariant = &is_orderly;
  assign witness = is_full[0];
endmodule
