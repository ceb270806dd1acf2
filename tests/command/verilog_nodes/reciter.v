// Prints the text in its memory, up to a zero.
module reciter (
  input wire clock, reset,
  output wire [7:0] console_data,
  output wire console_valid,
`ifdef HASTY
`define READY 1'b1
`else
`define READY console_ready
  input wire console_ready,
`endif
  output wire done
);
  reg [7:0] text [0:15];
  reg [3:0] place;
  initial $readmemh("default.hex", text);
  assign console_data = text[place];
  assign console_valid = !done;
  assign done = console_data == 0;
  always @(posedge clock) place <= reset ? 4'd0 : place + (console_valid && `READY);
endmodule
