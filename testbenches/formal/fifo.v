// The FIFO keeps order and data, and neither loses nor invents a word.
//
// The solver picks any one word as it is written. It must be at the head, unchanged, once exactly
// the words before it have been popped.

module fifo_proof (
  input  wire        clock,
  input  wire        reset,
  input  wire        wants_write,
  input  wire        wants_commit,
  input  wire        wants_pop,
  input  wire [7:0]  wanted_offset,
  input  wire [31:0] data,
  input  wire        picks,
  output wire        claim,
  output wire        invariant,
  output wire        witness
);

  localparam ADDRESS_BITS = $clog2(`RAM_WORDS);
  localparam POSITION_BITS = $clog2(`FRAME_WORDS);
  localparam COMMITTED_WORDS = `BY_PACKET ? `FRAME_WORDS : 1;

  wire [31:0] head;
  wire valid, first, last;

  reg [ADDRESS_BITS:0] held = 0;  // committed, and not popped
  reg [POSITION_BITS-1:0] popped_of_packet = 0;
  reg is_due = 0;
  reg is_picked = 0;
  reg [ADDRESS_BITS:0] ahead = 0;  // of the picked word
  reg [31:0] picked = 0;

  // The contract: the writer stays within its packet and does not overfill the FIFO, and the
  // reader pops only a valid head. A primed packet's first word comes before its commit.
  wire has_room = held + COMMITTED_WORDS <= `CAPACITY;
  wire [POSITION_BITS-1:0] offset = wanted_offset < COMMITTED_WORDS ? wanted_offset : 0;
  wire commit = wants_commit && has_room;
  wire write = wants_write && has_room && !(`PRIMED && commit && offset == 0);
  wire pop = wants_pop && valid;

  if (`BY_PACKET) begin : block
    `FIFO fifo (
      .clock, .reset, .write, .write_offset(offset), .write_data(data), .commit, .head_pop(pop),
      .head_word(head), .head_valid(valid), .head_first(first), .head_last(last)
    );
  end else begin : block
    `FIFO fifo (
      .clock, .reset, .write, .write_data(data), .commit, .head_pop(pop),
      .head_word(head), .head_valid(valid), .head_first(first), .head_last(last)
    );
  end

  always @(posedge clock) begin
    held <= held + (commit ? COMMITTED_WORDS : 0) - pop;
    is_due <= held > pop || (`PRIMED && commit);
    if (pop) popped_of_packet <= popped_of_packet == `FRAME_WORDS - 1 ? 0 : popped_of_packet + 1;
    ahead <= ahead - pop;
    if (pop && ahead == 0) is_picked <= 0;
    // Until its commit, the picked word may be written again.
    if (write && (is_picked ? ahead == held + offset : picks)) begin
      is_picked <= 1;
      ahead <= held + offset - pop;
      picked <= data;
    end
    if (reset) {held, popped_of_packet, is_due, is_picked} <= 0;
  end

  wire is_shown = is_picked && ahead == 0 && valid;
  assign claim = (!is_shown || head == picked)
      && (!valid || held > 0) && (!is_due || valid)
      && first == (popped_of_packet == 0) && last == (popped_of_packet == `FRAME_WORDS - 1);

  (* tap = "block.fifo.tail" *) wire [ADDRESS_BITS-1:0] tail;
  (* tap = "block.fifo.fetched" *) wire [ADDRESS_BITS-1:0] fetched;
  (* tap = "block.fifo.position" *) wire [POSITION_BITS-1:0] position;
  (* tap = "block.fifo.words[<RAM_WORDS>]" *) wire [32*`RAM_WORDS-1:0] words;
  wire [ADDRESS_BITS-1:0] unfetched = tail - fetched;
  wire [ADDRESS_BITS-1:0] address = fetched - valid + ahead;
  assign invariant = held == unfetched + valid && held <= `CAPACITY
      && position == popped_of_packet && position < `FRAME_WORDS
      && (!is_picked || ahead < held || (has_room && ahead < held + COMMITTED_WORDS))
      && (!is_picked || is_shown || words[{address, 5'd0} +: 32] == picked);

  assign witness = is_shown && picked != 0 && held == `CAPACITY;

endmodule
