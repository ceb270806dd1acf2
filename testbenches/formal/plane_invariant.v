// What induction needs to know of an S-cube's `plane`, whose L links have these `owners`.

(* tap = "plane.path_<PORTS>.outgoing_open" *) wire [N-1:0] path_open;
(* tap = "plane.path_<PORTS>.claim_seeking" *) wire [N-1:0] path_seeking;
(* tap = "plane.path_<PORTS>.is_busy" *) wire [N-1:0] path_busy;
(* tap = "plane.outlet_<LINKS>.tx_hold" *) wire [L-1:0] outlet_hold;
(* tap = "plane.outlet_<LINKS>.tenure_reserved" *) wire [L-1:0] outlet_reserved;
(* tap = "plane.outlet_<LINKS>.is_completed" *) wire [L-1:0] outlet_completed;

wire [L-1:0] agrees;

for (genvar l = 0; l < L; l = l + 1) begin : outlet
  wire [N-1:0] owner = owners[l*N +: N];
  // An owner is a circuit that has stopped seeking, or one that has just let go.
  assign agrees[l] = (owner & (path_seeking | (path_busy & ~path_open))) == 0
      && (owner & (owner - 1)) == 0 && outlet_hold[l] == (owner != 0)
      && (!outlet_hold[l] || outlet_reserved[l] || outlet_completed[l]);
end

assign invariant = &agrees;
