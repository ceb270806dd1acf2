//! A bench of all the boards, each with a clock of its own, joined by noisy cables.

use super::split::Split;
use ocube_gen::{File, GENERATED};

/// The boards leave reset this far apart, unless the user says otherwise.
const STAGGER_US: usize = 700;

pub fn files(split: &Split, bit_error_rate: f64, prefix: &str) -> [File; 2] {
    let boards = 0..split.boards.len();
    let settings = boards.clone().flat_map(|board| {
        [
            (
                format!("MHZ_{board}"),
                split.boards[board].megahertz().to_string(),
            ),
            (
                format!("START_US_{board}"),
                (board * STAGGER_US).to_string(),
            ),
        ]
    });
    let settings =
        Vec::from_iter(settings.chain([("BIT_ERROR_RATE".into(), bit_error_rate.to_string())]));
    let ways = split
        .cables
        .iter()
        .enumerate()
        .flat_map(|(cable, sides)| sides.map(|side| (cable, side.board)));
    let way = |(cable, from): (usize, usize)| {
        let text =
            include_str!("wires.v.in").replace("@NAME@", &format!("cable_{cable}_from_{from}"));
        text.replace("@FROM@", &from.to_string())
            .replace("@HALF@", &(split.cable(from).hold_cycles / 2).to_string())
    };
    let cable = split.cable(0);
    let values = [
        ("@GENERATED@", GENERATED.into()),
        ("@PREFIX@", prefix.into()),
        (
            "@PARAMETERS@",
            settings
                .iter()
                .map(|(name, value)| format!("  parameter real {name} = {value};\n"))
                .collect(),
        ),
        (
            "@VARIABLES@",
            settings
                .iter()
                .map(|(name, value)| format!("{name} = {value}\n"))
                .collect(),
        ),
        (
            "@NAMES@",
            Vec::from_iter(settings.iter().map(|it| &*it.0)).join(" "),
        ),
        (
            "@FOLDERS@",
            Vec::from_iter(boards.clone().map(|board| format!("-y ../board_{board}"))).join(" "),
        ),
        ("@WIRES@", split.wires().to_string()),
        (
            "@CELL_CYCLES@",
            (split.format.cable_phits(cable) * cable.hold_cycles).to_string(),
        ),
        (
            "@CLOCKS@",
            boards
                .clone()
                .map(|it| include_str!("clock.v.in").replace("@N@", &it.to_string()))
                .collect(),
        ),
        ("@CABLES@", ways.map(way).collect()),
        (
            "@BOARDS@",
            boards.map(|board| instance(split, board, prefix)).collect(),
        ),
    ];
    let templates = [
        (
            format!("tb/{prefix}_boards_tb.v"),
            include_str!("bench.v.in"),
        ),
        ("tb/Makefile".into(), include_str!("bench.mk.in")),
    ];
    templates.map(|(path, template)| File {
        path: path.into(),
        text: (values.iter()).fold(template.into(), |text, (name, value): &(_, String)| {
            text.replace(name, value)
        }),
    })
}

fn instance(split: &Split, board: usize, prefix: &str) -> String {
    let pins = split.sides(board).map(|(cable, _)| {
        let far = split.cables[cable].iter().map(|side| side.board).sum::<usize>() - board;
        let [sent, heard] = [board, far].map(|from| format!("cable_{cable}_from_{from}"));
        format!(
            "    .cable_{cable}_out({sent}),\n    .cable_{cable}_out_strobe({sent}_strobe),\n    \
             .cable_{cable}_in({heard} ^ {heard}_errors),\n    .cable_{cable}_in_strobe({heard}_strobe),\n"
        )
    });
    format!(
        "  {prefix}_{board}_board board_{board} (\n    .clock(clock_{board}),\n{}    .uart_rx(is_started_{board})\n  );\n\n",
        String::from_iter(pins)
    )
}
