// Answers each request with its square, as a reply. It has no `done`, so it serves for ever.
module squarer (
  input wire clock, reset,
  input wire [15:0] address,
  input wire [31:0] S_AXIS_TDATA,
  input wire [15:0] S_AXIS_TID,
  input wire S_AXIS_TVALID,
  output wire S_AXIS_TREADY,
  output wire [31:0] m_reply_tdata,
  output wire [15:0] m_reply_tdest,
  output wire m_reply_tvalid,
  input wire m_reply_tready,
  output reg [7:0] served
);
  assign m_reply_tdata = S_AXIS_TDATA[7:0] * S_AXIS_TDATA[7:0] + 1000 * address;
  assign {m_reply_tdest, m_reply_tvalid, S_AXIS_TREADY} = {S_AXIS_TID, S_AXIS_TVALID, m_reply_tready};
  always @(posedge clock) served <= reset ? 8'd0 : served + (S_AXIS_TVALID && S_AXIS_TREADY);
endmodule
