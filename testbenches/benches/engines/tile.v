// A small processor as a node: a register file that is read within the cycle, a program in ROM, and
// a data RAM. Its program builds a histogram of random numbers, so that branches and addresses
// differ from node to node, and sends about one number in 16 to the next node.

module tile (
  input  wire        clock,
  input  wire        reset,
  input  wire [15:0] address,
  input  wire [16:0] nodes,
  output reg  [31:0] m_axis_tdata,
  output reg         m_axis_tvalid,
  input  wire        m_axis_tready,
  output wire [15:0] m_axis_tdest,
  input  wire [31:0] s_axis_tdata,
  input  wire        s_axis_tvalid,
  output reg  [31:0] checksum
);

  localparam [3:0] SELF = 0, ADDI = 1, ANDI = 2, XOR = 3, LEFT = 4, RIGHT = 5;
  localparam [3:0] LOAD = 6, STORE = 7, BRANCH = 8, SEND = 9;
  localparam [1:0] FETCH = 0, EXECUTE = 1, WRITE_BACK = 2;

  // An operation, its target, its source and an immediate. Register 0 stays zero.
  reg [19:0] rom [0:31];
  initial begin
    rom[0]  = {SELF,   4'd1, 4'd0, 8'd0};
    rom[1]  = {ADDI,   4'd1, 4'd1, 8'd1};
    rom[2]  = {LEFT,   4'd2, 4'd1, 8'd13};  // xorshift
    rom[3]  = {XOR,    4'd1, 4'd2, 8'd0};
    rom[4]  = {RIGHT,  4'd2, 4'd1, 8'd17};
    rom[5]  = {XOR,    4'd1, 4'd2, 8'd0};
    rom[6]  = {LEFT,   4'd2, 4'd1, 8'd5};
    rom[7]  = {XOR,    4'd1, 4'd2, 8'd0};
    rom[8]  = {LOAD,   4'd3, 4'd1, 8'd0};   // count it
    rom[9]  = {ADDI,   4'd3, 4'd3, 8'd1};
    rom[10] = {STORE,  4'd3, 4'd1, 8'd0};
    rom[11] = {ANDI,   4'd2, 4'd1, 8'd15};
    rom[12] = {BRANCH, 4'd0, 4'd2, 8'd2};   // unless zero
    rom[13] = {SEND,   4'd0, 4'd3, 8'd0};
    rom[14] = {BRANCH, 4'd0, 4'd1, 8'd2};
  end

  reg [31:0] registers [0:15];
  reg [31:0] ram [0:1023];
  reg [1:0] state;
  reg [4:0] pc;
  reg [19:0] instruction;
  reg [31:0] result, loaded;

  wire [3:0] operation = instruction[19:16];
  wire [7:0] immediate = instruction[7:0];
  wire [31:0] target = registers[instruction[15:12]];
  wire [31:0] source = registers[instruction[11:8]];

  assign m_axis_tdest = address + 17'd1 == nodes ? 16'd0 : address + 16'd1;

  always @(posedge clock) begin
    if (m_axis_tready) m_axis_tvalid <= 1'b0;
    if (s_axis_tvalid) checksum <= checksum + s_axis_tdata;
    case (state)
      FETCH: if (!m_axis_tvalid) {instruction, pc, state} <= {rom[pc], pc + 5'd1, EXECUTE};
      EXECUTE: begin
        state <= operation < STORE ? WRITE_BACK : FETCH;
        case (operation)
          SELF:    result <= {16'd0, address};
          ADDI:    result <= source + {24'd0, immediate};
          ANDI:    result <= source & {24'd0, immediate};
          XOR:     result <= source ^ target;
          LEFT:    result <= source << immediate[4:0];
          RIGHT:   result <= source >> immediate[4:0];
          LOAD:    loaded <= ram[source[9:0]];
          STORE:   ram[source[9:0]] <= target;
          BRANCH:  if (source != 32'd0) pc <= immediate[4:0];
          default: {m_axis_tvalid, m_axis_tdata} <= {1'b1, source};
        endcase
      end
      default: begin
        registers[instruction[15:12]] <= operation == LOAD ? loaded : result;
        state <= FETCH;
      end
    endcase
    if (reset) {state, pc, m_axis_tvalid, checksum} <= 40'd0;
  end

endmodule
