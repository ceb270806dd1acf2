// Which number up to nodes * EACH takes the most Collatz steps to reach 1? Each node tries its own
// numbers, adds the best that the previous node knows, and tells the next. The last has the answer.
module collatz #(parameter EACH = 16) (
  input  wire        clock, reset,
  input  wire [15:0] address, nodes,
  output wire [31:0] m_axis_tdata,
  output reg         m_axis_tvalid,
  input  wire        m_axis_tready,
  output wire [15:0] m_axis_tdest,
  input  wire [31:0] s_axis_tdata,
  input  wire        s_axis_tvalid,
  output wire        s_axis_tready,
  output reg         done, failed,
  output reg  [21:0] number,  // the best so far,
  output reg  [9:0]  steps    // and its steps
);
  reg [21:0] start;
  reg [31:0] value;
  reg [9:0]  count, left;
  reg        merged;
  wire [21:0] first = address * EACH + 1;
  wire [33:0] next = value[0] ? value * 3 + 1 : value >> 1;

  assign m_axis_tdata = {steps, number};
  assign m_axis_tdest = address + 1;
  assign s_axis_tready = left == 0;

  always @(posedge clock)
    if (reset) begin
      {m_axis_tvalid, done, failed, merged, number, steps, count} <= 0;
      start <= first; value <= first; left <= EACH;
    end else if (left != 0 && value != 1) begin
      value <= next[31:0]; count <= count + 1; failed <= next[33:32] != 0;  // overflow
    end else if (left != 0) begin
      if (count > steps) {steps, number} <= {count, start};
      start <= start + 1; value <= start + 1; count <= 0; left <= left - 1;
    end else if (!merged && (s_axis_tvalid || address == 0)) begin
      if (address != 0 && s_axis_tdata[31:22] >= steps) {steps, number} <= s_axis_tdata;
      merged <= 1; m_axis_tvalid <= m_axis_tdest != nodes;
    end else if (merged && (m_axis_tready || !m_axis_tvalid)) begin
      m_axis_tvalid <= 0; done <= 1;
    end
endmodule
