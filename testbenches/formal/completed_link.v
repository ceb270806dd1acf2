// A completed link is never taken. It keeps its owner for as long as that circuit holds the input
// by which it came, and has no other owner before it is unreserved. The neighbours and the
// processor may do anything at all.

module completed_link_proof (
  input  wire clock,
  input  wire reset,
  output wire claim,
  output wire invariant,
  output wire witness
);

  localparam N = `PORTS;
  localparam L = `LINKS;

  `PLANE plane (.clock, .reset);
  (* tap = "plane.path_<PORTS>.incoming_open" *) wire [N-1:0] holding;
  (* tap = "plane.outlet_<LINKS>.is_completed" *) wire [L-1:0] completed;
  (* tap = "plane.outlet_<LINKS>.tenure_unreserved" *) wire [L-1:0] unreserved;
  (* tap = "plane.outlet_<LINKS>.tenure_revoke" *) wire [L-1:0] revoked;
  (* tap = "plane.outlet_<LINKS>.tenure_owner" *) wire [L*N-1:0] owners;

  // The news that a circuit has let go takes a cycle to cross the router.
  reg [N-1:0] held = 0;
  reg [L-1:0] was_completed = 0;
  reg [L*N-1:0] last_owners = 0;
  always @(posedge clock) begin
    held <= holding;
    was_completed <= reset ? 0 : completed;
    last_owners <= owners;
  end

  wire [L-1:0] is_sound;

  for (genvar l = 0; l < L; l = l + 1) begin : link
    wire [N-1:0] owner = owners[l*N +: N];
    reg is_needed = 0;
    always @(posedge clock) is_needed <= |(owner & held);

    wire is_kept = completed[l] && owner == last_owners[l*N +: N];
    wire is_let_go = !is_needed && owner == 0 && (completed[l] || unreserved[l]);
    assign is_sound[l] = !was_completed[l] || is_kept || is_let_go;
  end

  assign claim = &is_sound;
  `include "plane_invariant.v"
  // One circuit is complete while another loses its link to a third.
  assign witness = completed != 0 && revoked != 0;

endmodule
