// Gives each node's share of the machine's packed ports a scope of its own, for cocotbext-axi.

`default_nettype none

module stream_ports #(
  parameter integer NODES = 8
) (
  input wire clock,
  input wire reset
);

  wire [NODES*32-1:0] s_data, m_data;
  wire [NODES*24-1:0] m_user;
  wire [NODES*16-1:0] s_dest, s_user, m_id;
  wire [NODES-1:0] s_valid, s_ready, s_last, dropped, m_valid, m_ready, m_last;

  ocube_machine machine (
    .clock(clock),
    .reset(reset),
    .s_axis_tdata(s_data),
    .s_axis_tvalid(s_valid),
    .s_axis_tready(s_ready),
    .s_axis_tlast(s_last),
    .s_axis_tdest(s_dest),
    .s_axis_tuser(s_user),
    .s_axis_dropped(dropped),
    .m_axis_tdata(m_data),
    .m_axis_tvalid(m_valid),
    .m_axis_tready(m_ready),
    .m_axis_tlast(m_last),
    .m_axis_tid(m_id),
    .m_axis_tuser(m_user)
  );

  genvar i;
  generate
    for (i = 0; i < NODES; i = i + 1) begin : node
      reg [31:0] s_axis_tdata = 0;
      reg [15:0] s_axis_tdest = 0, s_axis_tuser = 0;
      reg s_axis_tvalid = 0, s_axis_tlast = 0, m_axis_tready = 0;
      wire s_axis_tready = s_ready[i];
      wire [31:0] m_axis_tdata = m_data[i*32 +: 32];
      wire [23:0] m_axis_tuser = m_user[i*24 +: 24];
      wire [15:0] m_axis_tid = m_id[i*16 +: 16];
      wire m_axis_tvalid = m_valid[i];
      wire m_axis_tlast = m_last[i];

      assign s_data[i*32 +: 32] = s_axis_tdata;
      assign s_dest[i*16 +: 16] = s_axis_tdest;
      assign s_user[i*16 +: 16] = s_axis_tuser;
      assign s_valid[i] = s_axis_tvalid;
      assign s_last[i] = s_axis_tlast;
      assign m_ready[i] = m_axis_tready;

      integer drops = 0;
      always @(posedge clock) drops <= drops + dropped[i];
    end
  endgenerate

endmodule

`default_nettype wire
