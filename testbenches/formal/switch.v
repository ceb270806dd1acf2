// The packet switch never joins two inputs to one output, or one input to two outputs. An output
// carries its owner's words, and keeps that owner to the end of the packet.

module switch_proof (
  input  wire clock,
  input  wire reset,
  output wire claim,
  output wire invariant,
  output wire witness
);

  localparam N = `PORTS;

  `SWITCH switch (.clock, .reset);
  (* tap = "switch.head_<PORTS>_word" *) wire [N*32-1:0] head_word;
  (* tap = "switch.head_<PORTS>_valid" *) wire [N-1:0] head_valid;
  (* tap = "switch.head_<PORTS>_last" *) wire [N-1:0] head_last;
  (* tap = "switch.head_<PORTS>_pop" *) wire [N-1:0] head_pop;
  (* tap = "switch.choice_<PORTS>" *) wire [N*N-1:0] choices;
  (* tap = "switch.feed_<PORTS>_word" *) wire [N*32-1:0] feed_word;
  (* tap = "switch.feed_<PORTS>_write" *) wire [N-1:0] feed_write;
  (* tap = "switch.feed_<PORTS>_last" *) wire [N-1:0] feed_last;
  (* tap = "switch.arbiter_<PORTS>.owner_0" *) wire [N*N-1:0] owners;
  (* tap = "switch.arbiter_<PORTS>.leader_0" *) wire [N*N-1:0] leaders;

  // On the widest links, an output without an owner may take the first word of its next one.
  wire [N*N-1:0] sources;
  for (genvar p = 0; p < N; p = p + 1)
    assign sources[p*N +: N] = `PROMPT && owners[p*N +: N] == 0 && feed_write[p]
        ? leaders[p*N +: N] : owners[p*N +: N];

  function at_most_one(input [N-1:0] mask);
    at_most_one = (mask & (mask - 1)) == 0;
  endfunction

  wire [N-1:0] output_is_sound, input_is_sound, turns_back, chooses_one;

  for (genvar p = 0; p < N; p = p + 1) begin : port
    assign chooses_one[p] = at_most_one(choices[p*N +: N]);

    wire [N-1:0] owner = sources[p*N +: N];
    wire is_starting = owner != owners[p*N +: N];
    wire [N-1:0] owned, carries;
    for (genvar q = 0; q < N; q = q + 1) begin : other
      assign owned[q] = sources[q*N + p];
      assign carries[q] = head_valid[q] && feed_last[p] == (head_last[q] && !is_starting)
          && feed_word[p*32 +: 32] == head_word[q*32 +: 32];
    end

    reg [N-1:0] unfinished = 0;
    always @(posedge clock) unfinished <= reset || (feed_write[p] && feed_last[p]) ? 0 : owner;

    assign output_is_sound[p] = at_most_one(owner) && (!feed_write[p] || |(owner & carries))
        && (unfinished == 0 || owners[p*N +: N] == unfinished);
    assign input_is_sound[p] = at_most_one(owned) && head_pop[p] == |(owned & feed_write);
    assign turns_back[p] = owners[p*N + p];
  end

  // The contract: a head chooses at most one output. The solver of newer Yosys takes no `assume`.
  reg was_kept = 1;
  wire is_kept = was_kept && &chooses_one;
  always @(posedge clock) was_kept <= is_kept;

  assign claim = !is_kept || (&output_is_sound && &input_is_sound);
  // No path leads back to the link by which a packet came. The last port is the processor's.
  assign invariant = turns_back[N-2:0] == 0;
  assign witness = is_kept && &feed_write;

endmodule
