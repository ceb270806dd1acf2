// Node 2 commits the offence OFFENCE. In cycle c, `cycle` is c.
module offender #(parameter OFFENCE = "none") (
  input wire clock, reset,
  input wire [1:0] address,
  output reg [31:0] m_axis_tdata,
  output reg m_axis_tvalid, m_axis_tlast,
  input wire m_axis_tready,
  output reg [19:0] m_axis_tdest,
  input wire s_axis_tvalid,
  output reg s_axis_tready, done, failed,
  output reg [31:0] first_stall
);
  reg [31:0] cycle;
  reg was_stalled;

  always @(posedge clock) begin
    if (cycle < 100 || OFFENCE != "sleeps") cycle <= cycle + 1;
    was_stalled <= m_axis_tvalid && !m_axis_tready;
    if (m_axis_tvalid && !m_axis_tready && first_stall == 0) first_stall <= cycle;
    if (reset) {cycle, was_stalled, first_stall} <= 0;
  end

  always @* begin
    {m_axis_tdata, m_axis_tvalid, m_axis_tdest, failed} = 0;
    {m_axis_tlast, s_axis_tready, done} = 3'b111;
    if (address == 2) begin
      done = cycle > 200;
      if (OFFENCE == "withdraws") m_axis_tvalid = !was_stalled;
      if (OFFENCE == "changes") {m_axis_tvalid, m_axis_tdata} = {1'b1, cycle};
      if (OFFENCE == "swerves") {m_axis_tvalid, m_axis_tlast, m_axis_tdest} = {cycle == 5 || cycle == 9, 20'd0, cycle[3]};
      if (OFFENCE == "strays") {m_axis_tvalid, m_axis_tdest} = {cycle == 7, 20'd65537};
      if (OFFENCE == "trails") {m_axis_tvalid, m_axis_tlast} = {cycle == 7, 1'b0};
      if (OFFENCE == "fails") failed = cycle == 33;
      if (OFFENCE == "pulses") done = cycle == 0;
      if (OFFENCE == "ignores") {s_axis_tready, done} = 0;
      if (OFFENCE == "leaves") s_axis_tready = 0;
    end else begin
      done = cycle > 50;
      {m_axis_tvalid, m_axis_tdest} = {address == 1 && cycle == 3, 20'd2};
    end
  end
endmodule
