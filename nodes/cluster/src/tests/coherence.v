// Three caches and a DMA engine make arbitrary requests, other than purges, to two blocks that
// share the one way of a column. A block is one word, of which only the lowest bit is used.
//
// The script joins each wire that is marked `tap` to that signal of the design.

module coherence_proof (
  input wire clock,
  input wire [3:0] asks,
  input wire [19:0] requests,
  output wire claim,
  output wire invariant,
  output wire is_not_witness
);
  localparam DMA = 3;
  localparam LOAD = 0, STORE = 1, AMO = 2, SC = 3, LR = 4, DIRECT_WRITE = 5, READ_INVALIDATE = 6;
  localparam IDLE = 0, GRANT = 1, ANNOUNCE = 2, SNOOP = 3, REPLY = 4, WAIT = 5, DATA = 6, DONE = 7;
  localparam LOOKING = 1, REQUESTING = 2, ON_BUS = 3;
  localparam READ = 1, READ_EXCLUSIVE = 2, INVALIDATE = 3, CLAIM = 4, WRITE_BACK = 5, PEEK = 6, INJECT = 7;
  localparam [0:0] WATCHED = `WATCHED;

  wire [3:0] done, is_active, stores, operand, is_wrong, has_stored, stored, is_waiting, held_block, is_direct;
  wire [127:0] word, address;
  wire [2:0] begins, reserves, is_conditional, modifies;
  wire [5:0] cache_command;
  wire [31:0] grant;

  // The last value stored to the watched word, before this cycle's `done` and after it.
  reg last = 0;
  wire latest = has_stored ? |stored : last;
  always @(posedge clock) last <= latest;

  genvar i;
  generate
    for (i = 0; i < 4; i = i + 1) begin : master
      reg is_pending = 0;
      // The kind, the operand and the block.
      reg [4:0] held = 0;
      // A DMA engine forgets its buffer between requests, as it does between messages.
      wire starts = asks[i] && (!is_pending || (done[i] && i != DMA));
      wire [4:0] request = starts ? requests[5*i +: 5] & (i == DMA ? 5'b00111 : 5'b11111) : held;
      wire [2:0] kind = request[4:2], ended = held[4:2];
      assign is_waiting[i] = is_pending && !done[i];
      assign is_active[i] = starts || is_waiting[i];
      assign held_block[i] = held[0];
      assign is_direct[i] = ended == DIRECT_WRITE;
      always @(posedge clock) {is_pending, held} <= {is_active[i], request};

      assign address[32*i +: 32] = request[0] << (i == DMA ? 1 : 3);
      assign operand[i] = request[1];
      assign stores[i] = kind == STORE || kind == AMO || kind == SC || kind == DIRECT_WRITE;
      if (i != DMA) begin
        assign begins[i] = starts;
        assign modifies[i] = kind == AMO;
        assign is_conditional[i] = kind == SC;
        assign reserves[i] = kind == LR;
        assign cache_command[2*i +: 2] = {kind == DIRECT_WRITE, kind == READ_INVALIDATE};
      end

      wire old = word[32*i];
      wire is_watched = done[i] && held[0] == WATCHED;
      wire only_stores = ended == STORE || ended == DIRECT_WRITE || ended == SC;
      assign is_wrong[i] = is_watched && !only_stores && old != last;
      assign has_stored[i] = is_watched && (ended == SC ? !old : only_stores || ended == AMO);
      assign stored[i] = has_stored[i] && (held[1] ^ (ended == AMO && old));
    end
  endgenerate

  ocube_machine machine (
    .clock(clock),
    .reset(1'b0),
    .begins(begins),
    .address(address[95:0]),
    .stores(stores[2:0]),
    .reserves(reserves),
    .is_conditional(is_conditional),
    .cache_command(cache_command),
    .operand({31'd0, operand[2], 31'd0, operand[1], 31'd0, operand[0]}),
    .modifies(modifies),
    .done(done[2:0]),
    .word(word[95:0]),
    .hub_is_set(!is_active[DMA]),
    .hub_would_read(is_active[DMA] && !stores[DMA]),
    .hub_would_write(is_active[DMA] && stores[DMA]),
    .hub_address(address[127:96]),
    .hub_operand({31'd0, operand[DMA]}),
    .hub_done(done[DMA]),
    .hub_word(word[127:96]),
    .hub_grant(grant)
  );

  (* tap = "sequencer.phase" *) wire [2:0] phase;
  (* tap = "sequencer.command" *) wire [3:0] command;
  (* tap = "sequencer.address[1]" *) wire bus_block;
  (* tap = "sequencer.is_announced" *) wire is_announced;
  (* tap = "sequencer.is_done" *) wire is_done;
  (* tap = "sequencer.has_data" *) wire has_data;
  (* tap = "sequencer.data[0]" *) wire data;
  (* tap = "sequencer.is_shared" *) wire is_shared;
  (* tap = "sequencer.memory[0][0]" *) wire memory_0;
  (* tap = "sequencer.memory[2][0]" *) wire memory_1;
  (* tap = "sequencer.memory_read_data[0]" *) wire memory_word;
  (* tap = "sequencer.burst.was_reading" *) wire memory_was_read;
  (* tap = "dma_master_0.is_buffered" *) wire is_buffered;
  (* tap = "dma_master_0.block[1]" *) wire buffered_block;
  (* tap = "dma_master_0.buffer[0][0]" *) wire buffered_word;
  wire [2:0] is_valid, blocks, is_exclusive, is_dirty, is_sound, is_stale, holders, commanders;

  generate
    for (i = 0; i < 3; i = i + 1) begin : cache
      // A tag is the block above dirty, exclusive and valid.
      (* tap = "data.arrays.tags_0[0][3:0]" *) wire [3:0] tag;
      (* tap = "data.arrays.tags_0_read_data[3:0]" *) wire [3:0] tag_read;
      (* tap = "data.arrays.snoop_tags_0_read_data[3:0]" *) wire [3:0] tag_snooped;
      (* tap = "data.arrays.words_0[0][0]" *) wire copy;
      (* tap = "data.arrays.words_0_read_data[0]" *) wire copy_read;
      (* tap = "data.step" *) wire [1:0] step;
      (* tap = "data.way" *) wire way;
      (* tap = "data.address[1]" *) wire block;
      (* tap = "data.is_fresh" *) wire is_fresh;
      (* tap = "data.has_claimed" *) wire has_claimed;
      (* tap = "data.sweeper.has_swept" *) wire has_swept;
      (* tap = "data.snooper.is_deferring" *) wire is_deferring;
      (* tap = "data.snooper.is_comparing" *) wire is_comparing;
      (* tap = "data.snooper.is_holding" *) wire is_holding;
      (* tap = "data.burst.was_reading" *) wire was_read;
      (* tap = "data.reservation.guard[5]" *) wire is_guarding;
      (* tap = "data.reservation.block[1]" *) wire reserved_block;
      (* tap = "request" *) wire request;
      (* tap = "command" *) wire [3:0] given_command;
      (* tap = "has_word" *) wire has_word;
      (* tap = "word[1:0]" *) wire [1:0] given_word;

      assign {blocks[i], is_dirty[i], is_exclusive[i], is_valid[i]} = tag;
      assign holders[i] = is_holding;
      assign commanders[i] = given_command != 0;
      // A direct write has its own copy zeroed two cycles before it ends.
      wire is_zeroed = has_claimed && step != IDLE;
      assign is_stale[i] = tag[0] && tag[3] == WATCHED && copy != latest && !is_zeroed;

      wire is_master = step == ON_BUS;
      wire has_bus_block = tag[0] && tag[3] == bus_block;
      wire is_snooped = phase > ANNOUNCE && command != WRITE_BACK && !is_master && has_swept;
      wire [3:0] own_command = commanders[i] ? given_command : command;
      wire own_block = commanders[i] ? given_word[1] : bus_block;
      wire is_miss = !tag[0] || (phase <= ANNOUNCE && tag[3] != block && !tag[2]);
      wire is_chosen_well = own_command == WRITE_BACK ? tag[0] && tag[2] && tag[3] == own_block
        : own_block == block && (own_command == INVALIDATE ? tag[0] && tag[3] == block
        : own_command == CLAIM ? is_direct[i] && (is_miss || (tag[0] && tag[3] == block))
        : (own_command == READ || own_command == READ_EXCLUSIVE) && is_miss);
      assign is_sound[i] = (tag[0] || tag[2:0] == 0)
        && (has_swept || (!tag[0] && step <= LOOKING && !is_fresh))
        && (step != IDLE) == is_waiting[i]
        && (step == IDLE || block == held_block[i])
        && request == (step == REQUESTING)
        && is_master == (grant[i+1] && (phase > GRANT || commanders[i]))
        && (!grant[i+1] || step >= REQUESTING)
        && (!commanders[i] || (is_master && phase == GRANT))
        && (!is_master || (way && is_chosen_well && (phase > ANNOUNCE || tag_read == tag)))
        && (!is_zeroed || (is_direct[i] && step == LOOKING && tag == {block, 3'b111} && phase <= GRANT + is_fresh))
        && (!is_zeroed || is_fresh || !commanders)
        && (!(is_fresh && (step == LOOKING || step == REQUESTING)) || (tag_read == tag && copy_read == copy))
        && (!(is_comparing || is_holding) || tag_snooped == tag)
        && (!(is_comparing || is_deferring) || (is_snooped && phase == SNOOP))
        && !(is_comparing && is_deferring)
        && (!is_guarding || (tag[1] && tag[3] == reserved_block && step <= LOOKING))
        && (!is_deferring || (has_bus_block && tag[1]))
        && (is_snooped && phase > SNOOP ? is_holding == has_bus_block : !is_holding)
        && (!(is_snooped && phase == SNOOP && has_bus_block) || is_comparing || is_deferring)
        && (is_master && command == WRITE_BACK && phase == DATA ? was_read != has_word
          : was_read == (is_holding && phase == REPLY && command != INVALIDATE && command != CLAIM)
            && has_word == (is_holding && phase == DATA && command != CLAIM))
        && (!was_read || copy_read == copy)
        && (has_word ? given_word == copy : commanders[i] || given_word == 0);
    end
  endgenerate

  function is_coherent(input [2:0] copies, input [2:0] writable, input [2:0] owners);
    is_coherent = (writable == 0 || (copies == writable && (writable & (writable - 1)) == 0))
      && (owners & (owners - 1)) == 0;
  endfunction

  wire [2:0] copies = is_valid & (WATCHED ? blocks : ~blocks), others = is_valid & ~copies;
  assign claim = is_coherent(copies, copies & is_exclusive, copies & is_dirty)
    && is_coherent(others, others & is_exclusive, others & is_dirty)
    && !is_wrong;

  // This makes the induction short. ABC finds the rest.
  wire is_dma_on_bus = grant[0] && phase > GRANT;
  wire is_for_dma = command == PEEK || command == INJECT;
  assign invariant = &is_sound
    && !is_stale
    && ((copies & is_dirty) || (WATCHED ? memory_1 : memory_0) == latest)
    && (grant[3:0] & (grant[3:0] - 1)) == 0
    && (phase == IDLE) == (grant[3:0] == 0)
    && is_announced == (phase == ANNOUNCE)
    && is_done == (phase == DONE)
    && has_data == (phase == DONE && command != INVALIDATE)
    && (phase <= GRANT || is_for_dma == grant[0])
    && (!grant[0] || is_waiting[DMA])
    && (!is_dma_on_bus || (bus_block == held_block[DMA] && (command == INJECT) == stores[DMA]))
    && (!is_buffered || (is_waiting[DMA] ? !stores[DMA] && !grant[0] && buffered_block == held_block[DMA] : done[DMA]))
    && (!(is_buffered && buffered_block == WATCHED && is_waiting[DMA]) || (buffered_word == latest && phase <= GRANT))
    && (command != WRITE_BACK || phase <= ANNOUNCE || phase >= DATA)
    && (command != INVALIDATE || phase <= REPLY || phase == DONE)
    && (phase <= REPLY || command == WRITE_BACK || is_shared == |holders)
    && (phase != WAIT || (!holders && command != CLAIM && command != INJECT))
    && memory_was_read == (phase == DATA && command != WRITE_BACK && (command == CLAIM || !holders))
    && (!memory_was_read || command == CLAIM || (command != INJECT && memory_word == (bus_block ? memory_1 : memory_0)))
    && (!has_data || bus_block != WATCHED || command == CLAIM || data == (command == INJECT ? operand[DMA] : latest));

  // The claim would be empty if this could not happen.
  assign is_not_witness = !(copies == 3'b111 && is_dirty && last);
endmodule
