//! Only a part's own folder and the lists of parts know which router or node a machine has.

use crate::source::{self, Source};

/// The lists of parts and presets, which include the released enums, and the import from BookSim.
const LISTS: [&str; 7] = [
    "hw/src/network.rs",
    "hw/src/router_part.rs",
    "sim/src/experiment.rs",
    "sim/src/parts/built_in.rs",
    "src/parts/list.rs",
    "src/parts/pairing.rs",
    "src/import/",
];

/// The ways to name each part, and the places that may.
const PARTS: [(&[&str], &[&str]); 5] = [
    (
        &["Switching::Circuit", "Priority::", "\"circuit\"", "CIRCUIT"],
        // The output-queued router shares the released key `network.switching`.
        &["hw/src/routers/circuit/", "hw/src/keys.rs", "hw/src/lib.rs"],
    ),
    (
        &["NodeKind::Port", "\"port\" =>", "== \"port\"", "PORT.name"],
        &[],
    ),
    (
        &[
            "NodeKind::Generator",
            "Traffic::Generated",
            "\"generator\"",
            "GENERATOR",
        ],
        &["hw/src/nodes/generator/", "sim/src/nodes/generator/"],
    ),
    (&["\"hosted\"", "HOSTED"], &["sim/src/nodes/objects/"]),
    (
        &[
            "NodeKind::Processor",
            "\"processor\" =>",
            "== \"processor\"",
            "PROCESSOR",
        ],
        &["hw/src/nodes/processor/", "sim/src/nodes/program/"],
    ),
];

fn offences(source: &Source) -> Vec<String> {
    let foreign = (PARTS.iter()).filter(|(_, own)| !source.is_in(own) && !source.is_in(&LISTS));
    let names = foreign
        .flat_map(|(names, _)| *names)
        .filter(|it| source.has(it));
    names
        .map(|name| format!("{}: {name}", source.path))
        .collect()
}

#[test]
fn no_other_code_asks_which_router_or_node_it_has() {
    let sources = ["config/src", "hw/src", "sim/src", "src"]
        .into_iter()
        .flat_map(source::read);
    assert_eq!(
        Vec::from_iter(sources.flat_map(|it| offences(&it))),
        [""; 0]
    );
}

#[test]
fn such_a_question_is_found() {
    let count = |path, text| offences(&Source::new(path, text)).len();
    let question = "if network.switching == Switching::Circuit {}";
    assert_eq!(count("src/report/cure.rs", question), 1);
    assert_eq!(count("hw/src/routers/circuit/keys.rs", question), 0);
    assert_eq!(
        count("hw/src/routers/circuit/keys.rs", "kind == \"hosted\""),
        1
    );
}
