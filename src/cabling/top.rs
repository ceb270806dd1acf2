//! The top module of one board: its part of the machine, and an end for each of its cables.

use super::levels::{Level, Source};
use super::split::{Side, Split};
use ocube_gen::port_name;
use ocube_netlist::{Kind, Part, Terminal};
use std::collections::{BTreeMap, BTreeSet};

const CONSOLE: [&str; 5] = ["data", "valid", "ready", "finished", "failed"];

pub struct Top<'a> {
    pub split: &'a Split<'a>,
    pub board: usize,
    pub part: &'a Part,
    /// The module and the kind of a cable's end.
    pub end: (&'a str, &'a Kind),
}

fn range(bits: u32) -> String {
    if bits > 1 {
        format!("[{}:0] ", bits - 1)
    } else {
        String::new()
    }
}

fn instance(module: &str, name: &str, pins: impl IntoIterator<Item = (String, String)>) -> String {
    let pins = Vec::from_iter(
        pins.into_iter()
            .map(|(port, wire)| format!("    .{port}({wire})")),
    );
    format!("  {module} {name} (\n{}\n  );\n", pins.join(",\n"))
}

impl Top<'_> {
    pub fn text(&self) -> String {
        let (split, data) = (self.split, range(self.split.wires()));
        let ports = split.sides(self.board).map(|(cable, _)| {
            format!(
                "  output wire {data:6}cable_{cable}_out,\n  output wire       cable_{cable}_out_strobe,\n  \
                 input  wire {data:6}cable_{cable}_in,\n  input  wire       cable_{cable}_in_strobe,\n"
            )
        });
        let cables = split.sides(self.board).enumerate();
        let values = [
            ("@NUMBER@", self.board.to_string()),
            ("@LAST_BOARD@", (split.boards.len() - 1).to_string()),
            (
                "@LAST_CABLE@",
                (split.sides(self.board).count() - 1).to_string(),
            ),
            ("@CABLE_PORTS@", ports.collect()),
            ("@WIRES@", self.declarations()),
            (
                "@CABLES@",
                cables
                    .map(|(index, (cable, side))| self.cable(index, cable, side))
                    .collect(),
            ),
            ("@MACHINE@", self.machine()),
        ];
        (values.iter()).fold(
            include_str!("board.v.in").into(),
            |text: String, (name, value)| text.replace(name, value),
        )
    }

    fn kind(&self, terminal: Terminal) -> &Kind {
        self.split.machine.design().kind(terminal.kind)
    }

    /// A wire has the name of its driver, on every board that it crosses.
    fn wire(&self, output: Terminal) -> String {
        let kind = self.kind(output);
        format!(
            "{}_{}_{}",
            kind.name, output.instance, kind.flat.outputs[output.port].name
        )
    }

    fn is_here(&self, terminal: Terminal) -> bool {
        self.part
            .kinds
            .contains_key(&(terminal.kind, terminal.instance))
    }

    fn cut_wires(&self) -> impl Iterator<Item = [Terminal; 2]> {
        let wires = self.split.machine.design().wires().into_iter();
        wires.filter(|&[from, to]| self.is_here(from) != self.is_here(to))
    }

    fn arriving(&self, cable: usize) -> &[Level] {
        let [a, b] = self.split.cables[cable].map(|side| side.board);
        self.split.levels.on(cable, a + b - self.board)
    }

    fn declared_bits(&self, output: Terminal) -> u32 {
        self.kind(output).flat.outputs[output.port].declared_width
    }

    fn declarations(&self) -> String {
        let levels = self
            .split
            .sides(self.board)
            .flat_map(|(cable, _)| self.arriving(cable));
        let relayed = levels.filter_map(|level| match level.source {
            Source::Output(output) => Some(output),
            Source::Ready(_) => None,
        });
        let outputs = self.cut_wires().map(|[from, _]| from).chain(relayed);
        let lines = outputs.map(|it| {
            format!(
                "  wire {}{};\n",
                range(self.declared_bits(it)),
                self.wire(it)
            )
        });
        BTreeSet::from_iter(lines).into_iter().collect()
    }

    /// A level's bits, and how many more its wire has.
    fn level(&self, level: &Level) -> (String, u32) {
        match level.source {
            Source::Ready(board) => (format!("ready[{board}]"), 0),
            Source::Output(output) => (self.wire(output), self.declared_bits(output) - level.bits),
        }
    }

    /// `index` is its place among this board's cables.
    fn cable(&self, index: usize, cable: usize, side: Side) -> String {
        let (words, name) = (self.split.levels.words(), format!("cable_{cable}"));
        let router = self.split.machine.graph().name(side.router);
        let mut text = format!(
            "  // Cable {cable}, for {router}.\n  wire {}{name}_sent, {name}_heard;\n",
            range(32 * words)
        );
        let (mut sent, mut spare) = (Vec::new(), 32 * words);
        for level in self.split.levels.on(cable, self.board) {
            sent.push(match self.level(level) {
                (wire, 0) => wire,
                (wire, _) => format!("{wire}[{}:0]", level.bits - 1),
            });
            spare -= level.bits;
        }
        sent.extend((spare > 0).then(|| format!("{spare}'d0")));
        sent.reverse();
        text += &format!(
            "  assign {name}_sent = {{\n    {}\n  }};\n",
            sent.join(",\n    ")
        );
        let mut low = 0;
        for level in self.arriving(cable) {
            let bits = format!("{name}_heard[{low} +: {}]", level.bits);
            text += &match self.level(level) {
                (wire, 0) => format!("  assign {wire} = {bits};\n"),
                (wire, above) => format!("  assign {wire} = {{{above}'d0, {bits}}};\n"),
            };
            low += level.bits;
        }

        let own = [
            ("clock", "clock".into()),
            ("reset", "cable_reset".into()),
            ("enable", "!machine_reset".into()),
            ("up", format!("up[{index}]")),
            ("down", format!("down[{index}]")),
            ("line_out_0", format!("{name}_out")),
            ("strobe_out", format!("{name}_out_strobe")),
            ("line_in_0", format!("{name}_in")),
            ("strobe_in", format!("{name}_in_strobe")),
        ];
        let mut pins = Vec::from_iter(own.map(|(port, wire)| (port.into(), wire)));
        for (word, (port, wires)) in
            (0..words).flat_map(|word| [("in", "sent"), ("out", "heard")].map(|it| (word, it)))
        {
            pins.push((
                format!("levels_{port}_{word}"),
                format!("{name}_{wires}[{} +: 32]", 32 * word),
            ));
        }
        pins.extend(self.router_pins(side, &pins));
        text + &instance(self.end.0, &name, pins) + "\n"
    }

    /// The ports of a cable's end that `taken` lacks. Those that its router does not use are tied off.
    fn router_pins(&self, side: Side, taken: &[(String, String)]) -> Vec<(String, String)> {
        let is_replaced = |it: Terminal| (it.kind, it.instance) == (self.split.ends.kind, side.end);
        let mut joined = BTreeMap::new();
        for [from, to] in self.cut_wires() {
            joined.extend(is_replaced(from).then(|| {
                (
                    &self.kind(from).flat.outputs[from.port].name,
                    self.wire(from),
                )
            }));
            joined.extend(
                is_replaced(to)
                    .then(|| (&self.kind(to).flat.inputs[to.port].name, self.wire(from))),
            );
        }
        let module = &self.end.1.module;
        let inputs = module
            .inputs
            .iter()
            .filter(|it| it.width > 0)
            .map(|it| (&it.name, format!("{}'d0", it.width)));
        let ports = inputs.chain(module.outputs.iter().map(|it| (&it.name, String::new())));
        let ports = ports.filter(|(port, _)| taken.iter().all(|it| it.0 != **port));
        ports
            .map(|(port, unused)| (port.clone(), joined.remove(port).unwrap_or(unused)))
            .collect()
    }

    fn machine(&self) -> String {
        let mut pins = BTreeMap::new();
        for [from, to] in self.cut_wires() {
            let (own, port) = match self.is_here(from) {
                true => (from, &self.kind(from).flat.outputs[from.port].name),
                false => (to, &self.kind(to).flat.inputs[to.port].name),
            };
            let kind = self.part.kinds[&(own.kind, own.instance)];
            pins.insert(port_name(&self.part.design, kind, port), self.wire(from));
        }
        let mut text = String::new();
        if self.board == 0 {
            pins.extend(CONSOLE.map(|wire| (format!("console_{wire}"), format!("console_{wire}"))));
        } else {
            text += "  // The console is on board 0.\n  assign {console_data, console_valid, console_finished, console_failed} = 11'd0;\n\n";
        }
        let controls = [("clock", "clock"), ("reset", "machine_reset")]
            .map(|(port, wire)| (port.into(), wire.into()));
        text + &instance(
            "@PREFIX@_machine",
            "machine",
            controls.into_iter().chain(pins),
        )
    }
}
