// Powers up a board's netlist, and prints what a receiver at 115,200 baud hears and what the LEDs
// then show. A key is pressed after the first line, so there should be a second.

`timescale 1ns / 1ps

module uart_bench;

  localparam real BIT = 1e9 / 115200;

  reg clock = 1'b0;
  reg uart_rx = 1'b1;
  wire uart_tx;
  wire [1:0] led;
  reg [7:0] character;

  ocube_board board (.clock(clock), .uart_rx(uart_rx), .uart_tx(uart_tx), .led(led));

  always #(1e3 / 12 / 2) clock = !clock;

  task hear(input integer most);
    begin
      character = 0;
      while (character != "\n" && most > 0) begin
        wait (uart_tx === 1'b0) #(BIT / 2);
        repeat (8) #BIT character = {uart_tx, character[7:1]};
        #BIT if (uart_tx !== 1'b1) $fatal(1, "there is no stop bit");
        $write("%c", character);
        most = most - 1;
      end
    end
  endtask

  initial begin
    hear(100);
    $write("LEDs %b, then ", led);
    uart_rx = 1'b0;
    #BIT uart_rx = 1'b1;
    hear(5);
    $display;
    $finish;
  end

  initial #20_000_000 $fatal(1, "the line has not come");

endmodule
