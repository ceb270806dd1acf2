// The memory unit against a model of its cells, under any requests and any delays.
//
// The model says how many replies each request must cause, and whether it must fail. One read or
// take, chosen freely, has the continuation 1: it must be answered once, by just the request that
// the model names, and with that cell's value. `CELLS is 1 or 2, and the unit has `PLACES
// places for deferred reads, at most 3.

`default_nettype none

module memory_unit_proof (
  input  wire       clock,
  input  wire       offers,
  input  wire [2:0] new_operation,
  input  wire       new_cell,
  input  wire [1:0] new_value,
  input  wire       marks,
  input  wire       memory_is_free,
  input  wire       reply_ready,
  output wire       claim,
  // Low once the marked take has been answered from behind another, in a place that was used before.
  output wire       is_not_witness
);

  localparam [2:0] LOAD = 1, STORE = 2, CLEAR = 3, READ = 4, WRITE = 5, TAKE = 6, PUT = 7;
  

  reg request = 0, chosen = 0, is_marked = 0, has_marked = 0;
  reg [2:0] operation = LOAD;
  reg [1:0] value = 0;
  wire done, reply_valid, has_failed, read, write;
  wire [31:0] reply_continuation, reply_value, write_data;
  wire [3:0] address;

  reg [1:0] words [0:1];
  reg [1:0] read_data = 0;
  reg memory_done = 0;

  ocube_memory_unit unit (
    .clock(clock), .reset(1'b0), .request(request), .operation({1'b0, operation}),
    .address({3'd0, chosen}), .continuation({31'd0, is_marked}), .value({30'd0, value}),
    .done(done), .defers(), .reply_valid(reply_valid), .reply_ready(reply_ready),
    .reply_continuation(reply_continuation), .reply_value(reply_value),
    .memory_read(read), .memory_write(write), .memory_address(address), .memory_write_data(write_data),
    .memory_done(memory_done), .memory_read_data({30'd0, read_data}), .has_failed(has_failed)
  );

  // The model, which changes as a request ends.
  reg [1:0] is_full = 0, has_takers = 0;
  reg [1:0] held [0:1];
  reg [1:0] waiters [0:1];
  // The marked one, while it waits: its cell, and the takers before it.
  reg is_waiting = 0, awaited = 0, was_behind = 0, has_recycled = 0;
  reg [1:0] ahead = 0;
  // What the present request has caused so far.
  reg [2:0] replies = 0;
  reg has_answered = 0;

  initial begin
    {words[0], words[1], held[0], held[1], waiters[0], waiters[1]} = 0;
  end

  wire gets = operation == READ || operation == TAKE;
  wire fills = operation == WRITE || operation == PUT;
  wire [1:0] count = waiters[chosen];
  wire must_wait = gets && !is_full[chosen];
  wire must_fail = fills ? is_full[chosen]
    : must_wait ? (count != 0 && has_takers[chosen] != (operation == TAKE)) || waiters[0] + waiters[1] == `PLACES
    : operation != LOAD && count != 0;
  wire [2:0] woken = !fills ? 0 : has_takers[chosen] ? count != 0 : count;
  wire [2:0] replies_due = must_wait ? 0 : woken + 1;
  wire wakes_marked = fills && is_waiting && awaited == chosen && (!has_takers[chosen] || ahead == 0);
  wire answer_is_due = wakes_marked || (is_marked && !must_wait);

  wire replying = reply_valid && reply_ready;
  wire answering = replying && reply_continuation[0];
  // A load of an awaited cell gives no value of the program's.
  wire has_value = operation != LOAD && operation != CLEAR || is_full[chosen];
  wire [1:0] due_value = fills || operation == STORE ? value : held[chosen];

  assign claim = (!has_failed || (request && must_fail))
    && (!reply_valid || (request && replies < replies_due && (!has_value || reply_value[1:0] == due_value)))
    && (!answering || (answer_is_due && !has_answered))
    && (!done || (request && !must_fail && replies + replying == replies_due && (has_answered || answering) == answer_is_due));
  assign is_not_witness = !(answering && wakes_marked && was_behind && has_recycled && has_takers[chosen]);

  always @(posedge clock) begin
    memory_done <= (read || write) && memory_is_free && !memory_done;
    if (read && memory_is_free && !memory_done) read_data <= words[address[0]];
    if (write && memory_is_free && !memory_done) words[address[0]] <= write_data[1:0];

    replies <= replies + replying;
    has_answered <= has_answered || answering;
    if (done) begin
      {request, replies, has_answered} <= 0;
      if (must_wait) begin
        waiters[chosen] <= count + 1;
        has_takers[chosen] <= operation == TAKE;
        if (is_marked) {is_waiting, awaited, ahead, was_behind} <= {1'b1, chosen, count, count != 0};
      end else if (fills) begin
        waiters[chosen] <= count - woken;
        held[chosen] <= value;
        is_full[chosen] <= count == 0 || !has_takers[chosen];
        if (count != 0 && !has_marked) has_recycled <= 1;
        if (wakes_marked) is_waiting <= 0;
        else if (is_waiting && awaited == chosen) ahead <= ahead - 1;
      end else if (operation == STORE) held[chosen] <= value;
      else if (operation == TAKE || operation == CLEAR) is_full[chosen] <= 0;
    end else if (!request && offers && new_operation != 0) begin
      {request, operation, chosen, value} <= {1'b1, new_operation, new_cell && `CELLS > 1, new_value};
      is_marked <= marks && !has_marked && (new_operation == READ || new_operation == TAKE);
      if (marks && (new_operation == READ || new_operation == TAKE)) has_marked <= 1;
    end
  end

endmodule

`default_nettype wire
