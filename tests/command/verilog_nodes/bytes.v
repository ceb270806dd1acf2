// Sends the next node five beats of bytes that are all 1, less `address` bytes of the last, and adds
// up the bytes that it receives. With HOLE, its second beat is not full.
module bytes #(parameter BYTES = 8, HOLE = 0) (
  input wire clock, reset,
  input wire [1:0] address,
  output wire [8*BYTES-1:0] m_axis_tdata,
  output wire [BYTES-1:0] m_axis_tkeep,
  output wire m_axis_tvalid, m_axis_tlast,
  input wire m_axis_tready,
  output wire [1:0] m_axis_tdest,
  input wire [8*BYTES-1:0] s_axis_tdata,
  input wire [BYTES-1:0] s_axis_tkeep,
  input wire s_axis_tvalid, s_axis_tlast,
  output reg done,
  output reg [15:0] sum
);
  reg [2:0] beat;
  reg [15:0] next_sum;
  integer lane;
  assign {m_axis_tdata, m_axis_tvalid, m_axis_tlast} = {{BYTES{8'd1}}, beat < 5, beat == 4};
  assign m_axis_tkeep = HOLE && beat == 1 ? 1 : {BYTES{1'b1}} >> (m_axis_tlast ? address : 0);
  assign m_axis_tdest = address + 1;

  always @* begin
    next_sum = sum;
    for (lane = 0; lane < BYTES; lane = lane + 1)
      if (s_axis_tkeep[lane]) next_sum = next_sum + s_axis_tdata[8*lane +: 8];
  end

  always @(posedge clock) begin
    if (m_axis_tvalid && m_axis_tready) beat <= beat + 1;
    if (s_axis_tvalid) {sum, done} <= {next_sum, s_axis_tlast};
    if (reset) {beat, sum, done} <= 0;
  end
endmodule
