// An S-cube's crossbar never joins two inputs to one link, or one input to two outputs, and a link
// carries its owner's phits. The processor's output is shared, and takes one input's word at a time.
// The neighbours and the processor may do anything at all.

module circuit_crossbar_proof (
  input  wire clock,
  input  wire reset,
  output wire claim,
  output wire invariant,
  output wire witness
);

  localparam N = `PORTS;
  localparam L = `LINKS;
  localparam W = `LINK_WIDTH;

  wire [31:0] delivered;
  `PLANE plane (.clock, .reset, .m_axis_tdata(delivered));
  (* tap = "plane.path_<PORTS>.outgoing_phit" *) wire [N*W-1:0] path_phit;
  (* tap = "plane.path_<PORTS>.outgoing_valid" *) wire [N-1:0] path_valid;
  (* tap = "plane.path_<PORTS>.outgoing_pop" *) wire [N-1:0] path_pop;
  (* tap = "plane.path_<PORTS>.claim_delivering" *) wire [N-1:0] delivering;
  (* tap = "plane.path_<PORTS>.beat_word" *) wire [N*32-1:0] beat_word;
  (* tap = "plane.path_<PORTS>.beat_valid" *) wire [N-1:0] beat_valid;
  (* tap = "plane.path_<PORTS>.beat_taken" *) wire [N-1:0] beat_taken;
  (* tap = "plane.outlet_<LINKS>.flow_phit" *) wire [L*32-1:0] outlet_phit;
  (* tap = "plane.outlet_<LINKS>.flow_pop" *) wire [L-1:0] outlet_pop;
  (* tap = "plane.outlet_<LINKS>.tenure_owner" *) wire [L*N-1:0] owners;

  function at_most_one(input [N-1:0] mask);
    at_most_one = (mask & (mask - 1)) == 0;
  endfunction

  wire [L-1:0] link_is_sound;
  for (genvar l = 0; l < L; l = l + 1) begin : link
    wire [N-1:0] owner = owners[l*N +: N];
    wire [N-1:0] carries;
    for (genvar p = 0; p < N; p = p + 1)
      assign carries[p] = path_valid[p] && outlet_phit[l*32 +: W] == path_phit[p*W +: W];
    assign link_is_sound[l] = at_most_one(owner) && (!outlet_pop[l] || |(owner & carries));
  end

  wire [N-1:0] input_is_sound;
  for (genvar p = 0; p < N; p = p + 1) begin : port
    wire [L-1:0] owned;
    for (genvar l = 0; l < L; l = l + 1) assign owned[l] = owners[l*N + p];

    reg was_taken = 0;
    reg [31:0] word = 0;
    always @(posedge clock) {was_taken, word} <= {beat_taken[p] && !reset, beat_word[p*32 +: 32]};

    assign input_is_sound[p] = at_most_one({delivering[p], owned})
        && path_pop[p] == |(owned & outlet_pop)
        && (!beat_taken[p] || beat_valid[p]) && (!was_taken || delivered == word);
  end

  assign claim = &link_is_sound && &input_is_sound && at_most_one(beat_taken);
  `include "plane_invariant.v"
  assign witness = outlet_pop != 0 && !at_most_one(beat_valid);

endmodule
