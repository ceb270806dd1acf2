// Sends a message of 1 + k % BEATS beats to the node k further on, for each k below ROUNDS, and adds
// up what it receives. Both ends stall at random. Each word of a beat is its sender's number + 1.
module talker #(parameter WORDS = 1, BEATS = 11, ROUNDS = 12) (
  input wire clock, reset,
  input wire [15:0] address,
  input wire [16:0] nodes,
  output wire [32*WORDS-1:0] m_axis_tdata,
  output reg m_axis_tvalid,
  input wire m_axis_tready,
  output wire m_axis_tlast,
  output reg [15:0] m_axis_tdest,
  input wire [32*WORDS-1:0] s_axis_tdata,
  input wire s_axis_tvalid, s_axis_tlast,
  output wire s_axis_tready,
`ifndef BLIND
  input wire [15:0] s_axis_tid,
  input wire [23:0] s_axis_tuser,
`endif
  output wire done,
  output reg [7:0] messages,
  output reg [32*WORDS-1:0] sum
);
  reg [7:0] round, beat, length;
  reg [15:0] noise;
  wire [31:0] word = address + 1;
  assign m_axis_tdata = {WORDS{word}};
  assign m_axis_tlast = beat == length;
  assign s_axis_tready = noise[3];
  assign done = round == ROUNDS && messages == ROUNDS;

  always @(posedge clock) begin
    noise <= {noise[14:0], noise[15] ^ noise[13] ^ noise[12] ^ noise[10]};
    if (!m_axis_tvalid) m_axis_tvalid <= noise[0] && round != ROUNDS;
    else if (m_axis_tready && !m_axis_tlast) {m_axis_tvalid, beat} <= {noise[1], beat + 8'd1};
    else if (m_axis_tready) begin
      {m_axis_tvalid, beat, round} <= {9'd0, round + 8'd1};
      length <= length == BEATS - 1 ? 0 : length + 1;
      m_axis_tdest <= m_axis_tdest + 1 == nodes ? 0 : m_axis_tdest + 1;
    end
    if (s_axis_tvalid && s_axis_tready) begin
      sum <= sum + s_axis_tdata;
      messages <= messages + s_axis_tlast;
    end
    if (reset) begin
      {m_axis_tvalid, round, beat, length, messages, sum} <= 0;
      {m_axis_tdest, noise} <= {address, address[7:0], 8'ha5};
    end
  end
endmodule
