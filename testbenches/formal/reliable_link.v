// Words and credits cross a reliable link once each, and words in order, whichever cells are rejected.
//
// Two ends with 32 wires and one channel send cells of two words, which take four cycles. The CRCs are
// cut out, so each end may reject any cell. The claims are about what `a` sends, and `b` sends anything.
// An end never looks at a word, so numbered words stand for all, and one `watched` number for each.
module reliable_link_proof (
  input  wire clock,
  input  wire reset,
  input  wire wants_to_give,
  input  wire wants_to_free,
  output wire claim,
    output wire [10:0] invariant,
  output wire anchor,
  output wire witness
);
  localparam WINDOW = 8, PAYLOAD = 2, BACKLOG = 2 * PAYLOAD, STOPPING_BEATS = 8;

  wire [31:0] forth, back, word;
  (* anyconst *) reg [5:0] watched;
  wire stop, releases, credits, a_is_down, b_is_down;

  // As the wires show it. A router gives few words after `stop`, and frees only places that it has.
  reg [5:0] given = 0, released = 0, freed = 0, returned = 0;
  reg [3:0] late = 0;
  wire [5:0] owed = freed - returned;
  wire gives = wants_to_give && late < STOPPING_BEATS;
  wire frees = wants_to_free && owed < `BUFFER;
  always @(posedge clock) begin
    {given, released} <= reset ? 0 : {given + gives, released + releases};
    {freed, returned} <= reset ? 0 : {freed + frees, returned + credits};
    late <= reset || !stop ? 0 : late + gives;
  end

  ocube_link_end a (
    .clock, .reset, .lag(8'd1), .line_out_0(forth), .line_in_0(back), .down(a_is_down),
    .rx_0_valid(gives), .rx_word_0({26'd0, given}), .rx_stop_0(stop), .tx_0_credit(frees)
  );
  ocube_link_end b (
    .clock, .reset, .lag(8'd1), .line_out_0(back), .line_in_0(forth), .down(b_is_down),
    .tx_0_valid(releases), .tx_word_0(word), .rx_0_credit(credits)
  );

  (* tap = "a.transmitter.beat" *) wire [1:0] beat;
  (* tap = "a.transmitter.start" *) wire [4:0] start;
  (* tap = "a.transmitter.limit" *) wire [1:0] limit;
  (* tap = "a.transmitter.count" *) wire [1:0] count;
  (* tap = "a.transmitter.control" *) wire [12:0] control;
  (* tap = "a.transmitter.window.oldest" *) wire [3:0] oldest;
  (* tap = "a.transmitter.window.present" *) wire [3:0] present;
  (* tap = "a.transmitter.window.fresh" *) wire [3:0] fresh;
  (* tap = "a.transmitter.credits.pending_0" *) wire [$clog2(`BUFFER + 1)-1:0] pending;
  (* tap = "a.transmitter.buffer.written" *) wire [4:0] written;
  (* tap = "a.transmitter.buffer.assigned" *) wire [4:0] assigned;
  (* tap = "a.transmitter.buffer.beats.word_0[<PLACES>]" *) wire [32*`PLACES-1:0] kept;
  (* tap = "a.transmitter.buffer.beats.word_0_read_data" *) wire [31:0] first_word;
  (* tap = "a.transmitter.table_.word_0[<CELLS>]" *) wire [32*`CELLS-1:0] starts;
  (* tap = "a.transmitter.table_.word_1[<CELLS>]" *) wire [32*`CELLS-1:0] controls;
  (* tap = "a.transmitter.table_.word_1_read_data" *) wire [31:0] replayed_control;
  (* tap = "a.transmitter.is_silent" *) wire a_is_silent;
  (* tap = "a.health.waited" *) wire a_listens;
  (* tap = "a.receiver.beat" *) wire [1:0] a_hears;
  (* tap = "a.receiver.has_ended" *) wire a_has_ended;
  (* tap = "a.receiver.gathered" *) wire [31:0] answer;
  (* tap = "b.transmitter.beat" *) wire [1:0] b_beat;
  (* tap = "b.transmitter.is_silent" *) wire b_is_silent;
  (* tap = "b.health.waited" *) wire b_listens;
  (* tap = "b.receiver.beat" *) wire [1:0] b_hears;
  (* tap = "b.receiver.has_ended" *) wire b_has_ended;
  (* tap = "b.receiver.gathered" *) wire [31:0] arrived;
  (* tap = "b.receiver.expected" *) wire [3:0] expected;
  (* tap = "b.releaser.half" *) wire half;
  (* tap = "b.releaser.staged.word_0[<STAGED>]" *) wire [32*`STAGED-1:0] staged;
  (* tap = "b.releaser.left" *) wire [1:0] left;
  (* tap = "b.releaser.due_0" *) wire [1:0] due;

  // The words and credits that went before each cell, by its age. The cell of age 0 is yet to be sent.
  reg [8*(WINDOW+1)-1:0] words_before = 0, credits_before = 0;
  wire [5:0] sent = words_before[5:0], granted = credits_before[5:0];
  always @(posedge clock)
    if (reset) {words_before, credits_before} <= 0;
    else if (beat == PAYLOAD && present == fresh && control[12:9] != 0) begin
      words_before <= {words_before, 2'd0, 6'(sent + control[10:9])};
      credits_before <= {credits_before, 2'd0, 6'(granted + control[12:11])};
    end
  wire [3:0] in_window = fresh - oldest, in_flight = fresh - expected;
  wire [3:0] replay_age = fresh - present, arrived_age = fresh - arrived[3:0];
  wire [3:0] answer_age = fresh - answer[7:4];
  wire [5:0] accepted = words_before[{in_flight, 3'd0} +: 6];
  wire [5:0] waiting = given - sent, unaccepted = given - accepted, ahead = watched - accepted;
  wire [63:0] payload = half ? staged[127:64] : staged[63:0];

  // The invariant speaks of the first cycle of a cell, when the cell before has just arrived.
  wire [WINDOW:1] cell_is_whole;
  for (genvar age = 1; age <= WINDOW; age = age + 1) begin : unaccepted_cell
    wire [5:0] first = words_before[8*age +: 6], first_credit = credits_before[8*age +: 6];
    wire [5:0] words = words_before[8*(age-1) +: 6] - first;
    wire [5:0] its_credits = credits_before[8*(age-1) +: 6] - first_credit;
    wire [3:0] contents = {its_credits[1:0], words[1:0]};
    wire [WINDOW-1:0] is_listed;
    for (genvar row = 0; row < WINDOW; row = row + 1)
      assign is_listed[row] = fresh[2:0] == (row + age) % WINDOW
        && starts[32*row +: 5] == first[4:0] && controls[32*row+9 +: 4] == contents;
    wire is_first = words > 0 && watched == first, is_second = words > 1 && watched == 6'(first + 1);
    assign cell_is_whole[age] = age > in_flight || words <= PAYLOAD && its_credits <= PAYLOAD
      && 6'(sent - first) <= PAYLOAD * age && 6'(granted - first_credit) <= PAYLOAD * age
      && |is_listed
      && (replay_age != age || start == first[4:0] && limit == words[1:0]
        && replayed_control[12:9] == contents && (!is_first || first_word[5:0] == watched))
      && (arrived_age != age || arrived[12:9] == 0 || arrived[12:9] == contents
        && (!is_first || payload[5:0] == watched) && (!is_second || payload[37:32] == watched));
  end

  wire [`PLACES-1:0] holds_watched;
  for (genvar place = 0; place < `PLACES; place = place + 1)
    assign holds_watched[place] = watched[4:0] == place && kept[32*place +: 6] == watched;
  wire word_is_kept = ahead >= unaccepted || |holds_watched;
  wire numbers_are_near = in_window <= WINDOW && in_flight <= in_window && replay_age <= WINDOW
    && arrived_age <= WINDOW && (arrived_age != 0 || arrived[12:9] == 0)
    && in_flight <= answer_age && answer_age <= in_window;
  wire new_cell_is_ready = present != fresh || start == assigned && limit <= waiting && limit <= PAYLOAD
    && (limit == 0 || in_window < WINDOW && (watched != sent || first_word[5:0] == watched));
  wire totals_agree = written == given[4:0] && assigned == sent[4:0]
    && waiting <= (stop ? BACKLOG + 2 + late : BACKLOG + 1) && 6'(released + releases) == accepted
    && 6'(freed - pending) == granted && pending <= `BUFFER
    && 6'(returned + credits) == credits_before[{in_flight, 3'd0} +: 6];
    wire is_at_rest = count == 0 && left == 0 && due == 0;

  reg [1:0] phase = 0;
  always @(posedge clock) phase <= reset ? 0 : phase + 1;
  wire keeps_time = beat == phase && b_beat == phase && a_listens == b_listens && (a_listens || beat == 0)
    && a_hears == b_hears && b_hears == 2'(beat - b_listens) && a_has_ended == b_has_ended
    && (beat == 1 || !b_has_ended) && !a_is_silent && !b_is_silent && late <= STOPPING_BEATS;

  wire is_in_order = !releases || released != given && (released != watched || word[5:0] == watched);
  wire is_within_credit = owed <= `BUFFER && (!credits || owed != 0);
  wire is_idle = beat == 0 && in_window == 0 && written == assigned && pending == 0 && !releases && !credits;
  wire nothing_is_lost = !is_idle || released == given && owed == 0;

  reg has_replayed = 0;
  always @(posedge clock) has_replayed <= !reset && (has_replayed || present != fresh);

  wire has_failed = a_is_down || b_is_down;
  assign claim = has_failed || is_in_order && is_within_credit && nothing_is_lost;
  assign anchor = phase == 0;
  assign invariant = {11{has_failed || !anchor}} | {cell_is_whole, word_is_kept, totals_agree,
    keeps_time && numbers_are_near && new_cell_is_ready && is_at_rest};
  assign witness = has_replayed && is_idle && released > PAYLOAD && returned > PAYLOAD;
endmodule
