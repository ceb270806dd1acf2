//! Writes random Verilog that has every operator, kind of register and shape of memory, and never
//! an unknown value.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub const INPUT_WORDS: usize = 4;

/// Those on either side of a word's end are the likeliest to go wrong.
const WIDTHS: [u32; 14] = [1, 2, 3, 5, 8, 13, 31, 32, 33, 40, 63, 64, 65, 100];
const UNARY: [&str; 10] = ["~", "-", "+", "!", "&", "|", "^", "~&", "~|", "~^"];
const BINARY: [&str; 17] = [
    "&", "|", "^", "~^", "+", "-", "*", "<", "<=", ">", ">=", "==", "!=", "===", "!==", "&&", "||",
];
const SHIFTS: [&str; 4] = ["<<", ">>", "<<<", ">>>"];

pub struct RandomDesign {
    pub text: String,
    /// What `$readmemh` loads from `image.hex`.
    pub image: String,
    /// The name and the width of each value in `y`, lowest first.
    pub values: Vec<(String, u32)>,
    random: Xoshiro256PlusPlus,
    /// Statements that may read any value, and so are written last.
    updates: Vec<(String, u32)>,
}

impl RandomDesign {
    pub fn new(seed: u64) -> Self {
        let mut design = Self {
            text: String::new(),
            image: "// A comment\n1 2 3\n@5\nc0ffee 7_f\n".into(),
            values: Vec::new(),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            updates: Vec::new(),
        };
        design.registers();
        design.operators();
        design.selections();
        design.memories();
        for (template, width) in std::mem::take(&mut design.updates) {
            let statement = design.filled(&template, width);
            design.text += &format!("{statement}\n");
        }
        let names = Vec::from_iter(design.values.iter().rev().map(|it| it.0.as_str())).join(", ");
        design.text = format!(
            "module top(input clock, input reset, input [{}:0] a, output [{}:0] y);\ninteger i;\n{}\
             assign y = {{{names}}};\nendmodule\n",
            32 * INPUT_WORDS - 1,
            design.output_bits() - 1,
            design.text,
        );
        design
    }

    pub fn output_bits(&self) -> u32 {
        self.values.iter().map(|it| it.1).sum()
    }

    /// Words that are often equal, small or all ones, so that comparisons go both ways.
    pub fn stimulus(&mut self) -> [u32; INPUT_WORDS] {
        let common = self.random.random();
        std::array::from_fn(|_| match self.random.random_range(0..8) {
            0 => 0,
            1 => u32::MAX,
            2 => self.random.random_range(0..4),
            3 => common,
            _ => self.random.random(),
        })
    }

    fn width(&mut self, most: u32) -> u32 {
        let narrow_enough = WIDTHS.partition_point(|&width| width <= most);
        *WIDTHS[..narrow_enough].choose(&mut self.random).unwrap()
    }

    fn constant(&mut self, width: u32) -> String {
        format!(
            "{width}'h{:x}",
            self.random.random::<u128>() >> (128 - width)
        )
    }

    /// Some bits of the input and of earlier values.
    fn bits(&mut self, mut width: u32) -> String {
        let mut parts = Vec::new();
        while width > 0 {
            let input = ("a".to_string(), 32 * INPUT_WORDS as u32);
            let earlier = self.values.choose(&mut self.random).cloned();
            let (name, whole) = earlier
                .filter(|_| self.random.random_bool(0.4))
                .unwrap_or(input);
            let taken = width.min(whole);
            let low = self.random.random_range(0..=whole - taken);
            parts.push(format!("{name}[{low} +: {taken}]"));
            width -= taken;
        }
        format!("{{{}}}", parts.join(", "))
    }

    /// Replaces `@B` by a bit, `@V` by `width` bits, `@K` by such a constant, and `@3` by three bits.
    fn filled(&mut self, template: &str, width: u32) -> String {
        let mut parts = template.split('@');
        let mut text = parts.next().unwrap().to_string();
        for part in parts {
            text += &match part.as_bytes()[0] {
                b'B' => self.bits(1) + &part[1..],
                b'V' => self.bits(width) + &part[1..],
                b'K' => self.constant(width) + &part[1..],
                digit @ b'1'..=b'9' => self.bits((digit - b'0').into()) + &part[1..],
                _ => format!("@{part}"),
            };
        }
        text
    }

    /// Declares a value by `template`, in which `#` is its name and `%R` its range.
    fn declare(&mut self, template: &str, width: u32) -> String {
        let name = format!("v{}", self.values.len());
        let template = (template.replace('#', &name)).replace("%R", &format!("[{}:0]", width - 1));
        let line = self.filled(&template, width);
        self.text += &format!("{line}\n");
        self.values.push((name.clone(), width));
        name
    }

    fn operand(&mut self, most_bits: u32) -> String {
        let width = self.width(most_bits);
        let bits = match self.random.random_ratio(1, 8) {
            true => self.constant(width),
            false => self.bits(width),
        };
        match self.random.random_ratio(2, 3) {
            true => format!("$signed({bits})"),
            false => bits,
        }
    }

    fn result(&mut self, expression: String, most_bits: u32) {
        let width = self.width(most_bits);
        self.declare(&format!("wire %R # = {expression};"), width);
    }

    fn operators(&mut self) {
        for operator in UNARY {
            let a = self.operand(100);
            self.result(format!("{operator}{a}"), 100);
        }
        for operator in BINARY {
            let most = if operator == "*" { 40 } else { 100 };
            let (a, b) = (self.operand(most), self.operand(most));
            self.result(format!("{a} {operator} {b}"), most);
        }
        for operator in SHIFTS {
            let (a, near, far) = (self.operand(100), self.operand(8), self.operand(64));
            self.result(format!("{a} {operator} {near}"), 100);
            self.result(format!("{a} {operator} {far}"), 33);
        }
        for operator in ["/", "%"] {
            let (a, width) = (self.operand(40), self.width(33));
            let divisor = self.declare(
                "wire %R #_drawn = @V; wire %R # = #_drawn ? #_drawn : 1;",
                width,
            );
            let sign = ["$signed", "$unsigned"].choose(&mut self.random).unwrap();
            self.result(format!("{a} {operator} {sign}({divisor})"), 40);
        }
        let (base, width) = (self.operand(8), self.width(13));
        self.declare(&format!("wire %R # = {base} ** @3;"), width);
        self.declare("wire %R # = $signed({@2, 1'b1}) ** $signed(@3);", 8);
        let (a, b) = (self.operand(100), self.operand(100));
        self.result(format!("@3 ? {a} : {b}"), 100);
    }

    fn selections(&mut self) {
        let width = self.width(65);
        let many = String::from_iter((0..40).map(|label| format!("{label}: # = @K; ")));
        let templates = [
            "reg %R #; always @* case (@3) 0: # = @V; 1, 5: # = @V; 6: # = @K; default: # = @V; endcase",
            "reg %R #; always @* begin # = @V; casez (@3) 3'b1??: # = @V; 3'b?1?: # = @V; endcase end",
            "reg %R #; always @* (* parallel_case *) case (1'b1) @B: # = @V; @B: # = @V; default: # = @V; endcase",
            &format!("reg %R #; always @* case (@6) {many}default: # = @V; endcase"),
            &format!("wire %R # = a[@6 +: {width}];"),
            &format!(
                "wire signed [5:0] #_from = @6; wire [100:-32] #_all = {{@5, a}}; wire %R # = #_all[#_from +: {width}];"
            ),
            &format!("wire [0:127] #_up = a; wire %R # = #_up[@6 +: {width}];"),
        ];
        for template in templates {
            self.declare(template, width);
        }
        self.declare("reg %R #; always @* begin # = @V; #[@5 +: 9] = @9; end", 40);
        // Loops of words that are none of bits. Icarus leaves bits of those unknown, so it iterates.
        for step in [
            "#_p | #_q & {#[38:0], #_p[7]}",
            "#_p + {#[37:0], #_q[1:0]}",
            "#_q[0] ? {#_q[1], #[39:1]} : #_p",
        ] {
            let template = format!(
                "wire %R #_p = @V, #_q = @V;\n`ifdef SYNTHESIS\nwire %R #; assign # = {step};\n`else\n\
                 function %R #_settled(input %R #_p, input %R #_q); reg %R #; \
                 begin # = 0; repeat (40) # = {step}; #_settled = #; end endfunction\n\
                 wire %R # = #_settled(#_p, #_q);\n`endif"
            );
            self.declare(&template, 40);
        }
    }

    fn registers(&mut self) {
        // Asynchronous ports take inputs and registers, which have no glitches.
        self.text += "reg set = 0, clear = 0;\n\
            always @(posedge clock) {set, clear} <= {a[2:0] == 1, a[2:0] == 2};\n";
        let templates = [
            "always @(posedge clock) # <= @V;",
            "always @(posedge clock) if (@B) # <= # + @V;",
            "always @(posedge clock) if (reset) # <= @K; else if (@B) # <= @V;",
            "always @(posedge clock or posedge reset) if (reset) # <= @K; else # <= # ^ @V;",
            "always @(posedge clock or negedge a[40]) if (!a[40]) # <= @K; else if (@B) # <= @V;",
            "always @(posedge clock or posedge set or posedge clear) \
             if (clear) # <= 0; else if (set) # <= ~0; else # <= @V;",
            "reg %R #_held = @K; always @(posedge clock) if (!set) #_held <= # + 1;\n\
             always @(posedge clock or posedge set) if (set) # <= #_held; else # <= @V;",
            "always @(posedge clock) begin #[0] <= @B; if (@B) # <= @V; end",
        ];
        for template in templates {
            let width = self.width(65);
            let name = self.declare("reg %R # = @K;", width);
            let range = format!("[{}:0]", width - 1);
            self.updates
                .push((template.replace('#', &name).replace("%R", &range), width));
        }
    }

    fn memories(&mut self) {
        let writes = [
            "",
            "if (@B) M[%A] <= @V;",
            "if (@B) M[%A] <= @V; if (@B) M[%A] <= @V; if (@B) M[%A][0] <= @B;",
            "if (@B) begin if (@B) M[M_at][7:0] <= @8; if (@B) M[M_at][%T -: 8] <= @8; end",
            "case (@2) 0: M[M_at] <= @V; 1: M[M_at][4:1] <= @4; 2: M[%A] <= M[%A] + 1; endcase",
            "M[%A][@3] <= @B;",
        ];
        for (index, write) in writes.into_iter().enumerate() {
            let width = *[8, 13, 32, 40, 72].choose(&mut self.random).unwrap();
            let (first, words) = *[(0, 8), (0, 11), (4, 8), (3, 9)]
                .choose(&mut self.random)
                .unwrap();
            let (name, last) = (format!("m{index}"), first + words - 1);
            let spelt = |template: &str| {
                (template
                    .replace('M', &name)
                    .replace("%A", &format!("@3 + 4'd{}", last - 7)))
                .replace("%T", &(width - 1).to_string())
            };
            let contents = match self.random.random_range(0..3) {
                _ if write.is_empty() && width >= 32 => {
                    format!("M[i] = 0; $readmemh(\"image.hex\", M, {first}, {last})")
                }
                0 => "M[i] = 0".into(),
                _ => "M[i] = @K * i".into(),
            };
            let declaration = spelt(&format!(
                "reg [%T:0] M [{first}:{last}]; wire [3:0] M_at = %A;\n\
                 initial begin for (i = {first}; i <= {last}; i = i + 1) {contents}; end\n"
            ));
            let declaration = self.filled(&declaration, width);
            self.text += &declaration;
            let reads = [
                "wire %R # = M[%A];",
                "wire %R #_link = M[%A]; wire %R # = M[#_link[2:0] + 4'd%F];",
                "wire %R # = @B ? M[%A] : @B ? @V : M[M_at];",
                "reg %R # = @K; always @(posedge clock) if (@B) # <= M[M_at];",
                "reg %R # = 0; always @(posedge clock) if (reset) # <= @K; else if (@B) # <= M[%A];",
                "reg [3:0] #_at = %F; always @(posedge clock) #_at <= M_at; wire %R # = M[#_at];",
            ];
            let count = self.random.random_range(1..=3);
            for read in Vec::from_iter(reads.sample(&mut self.random, count)) {
                self.declare(&spelt(read).replace("%F", &first.to_string()), width);
            }
            self.updates.push((
                spelt(&format!("always @(posedge clock) begin {write} end")),
                width,
            ));
        }
    }
}
