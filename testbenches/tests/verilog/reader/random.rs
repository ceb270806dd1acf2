//! Random designs, on the lanes and under Icarus.

use super::designs::{INPUT_WORDS, RandomDesign};
use super::harness::{Harness, folder_of, request};
use ocube_engine::{InstructionSet, Lanes, RESET_EDGES};
use ocube_gen::yosys;
use ocube_netlist::yosys::{STUB, script};
use ocube_testbenches::Folder;
use proptest::prelude::*;

const CYCLES: usize = 60;
const RESET_IN: usize = 30;

/// The instances that get inputs: of one group, of another, and of another block.
const WATCHED: [u32; 3] = [0, 77, 519];

/// For each cycle, the input of each watched instance.
type Stimuli = Vec<[[u32; INPUT_WORDS]; WATCHED.len()]>;

fn hexadecimal(words: &[u32]) -> String {
    words
        .iter()
        .rev()
        .map(|word| format!("{word:08x}"))
        .collect()
}

/// `y` just before each edge, in each watched instance.
fn under_icarus(design: &RandomDesign, stimuli: &Stimuli) -> (Folder, Vec<String>) {
    let (inputs, outputs) = (32 * INPUT_WORDS, design.output_bits().next_multiple_of(32));
    let instances = String::from_iter((0..WATCHED.len()).map(|it| {
        let bits = design.output_bits();
        format!("reg [{inputs}-1:0] a{it} = 0; wire [{bits}-1:0] y{it}; wire [{outputs}-1:0] z{it} = y{it};\n\
                 top top{it}(clock, reset, a{it}, y{it});\n")
    }));
    let cycles = String::from_iter(stimuli.iter().enumerate().map(|(cycle, inputs)| {
        let each = inputs.iter().enumerate();
        let driven = String::from_iter(
            each.map(|(it, words)| format!("a{it} = 'h{}; ", hexadecimal(words))),
        );
        let reset = u8::from(cycle == RESET_IN);
        format!("reset = {reset}; {driven}#1 $display(\"y %h\\ny %h\\ny %h\", z0, z1, z2); tick;\n")
    }));
    let bench = format!(
        "module bench; reg clock = 0, reset = 1;\n{instances}\
         task tick; begin #1 clock = 1; #1 clock = 0; end endtask\n\
         initial begin repeat ({RESET_EDGES}) tick;\n{cycles}end endmodule\n"
    );
    let folder = folder_of(&[
        ("top.v", &design.text),
        ("image.hex", &design.image),
        ("bench.v", &bench),
    ]);
    folder.run(&["iverilog", "-g2005", "-o", "bench.vvp", "bench.v", "top.v"]);
    let printed = folder.run(&["vvp", "bench.vvp"]);
    let lines = printed.lines().filter_map(|line| line.strip_prefix("y "));
    (folder, lines.map(String::from).collect())
}

/// The declaration of the first value in which two spellings of `y` differ.
fn first_difference(design: &RandomDesign, ours: &str, theirs: &str) -> String {
    let bits = |text: &str| {
        let digits = text.chars().rev().map(|digit| digit.to_digit(16));
        Vec::from_iter(
            digits.flat_map(|digit| (0..4).map(move |bit| digit.map(|it| it >> bit & 1))),
        )
    };
    let (ours, theirs, mut low) = (bits(ours), bits(theirs), 0);
    let (name, width) = (design.values.iter())
        .find(|(_, width)| {
            low += *width as usize;
            ours[..low] != theirs[..low]
        })
        .expect("they differ");
    let mentions = design
        .text
        .lines()
        .filter(|line| line.contains(&format!(" {name} ")));
    let [ours, theirs] = [ours, theirs].map(|bits| {
        let own = bits[low - *width as usize..low].iter().rev();
        String::from_iter(own.map(|bit| bit.map_or("x".into(), |it| it.to_string())))
    });
    format!(
        "{ours} is {theirs} in Icarus: {}",
        Vec::from_iter(mentions).join("\n")
    )
}

proptest! {
    #![proptest_config(ocube_testbenches::seeded(6))]

    #[test]
    fn random_verilog_agrees_with_icarus_in_every_cycle(seed in any::<u64>().no_shrink()) {
        let mut design = RandomDesign::new(seed);
        let stimuli: Stimuli = (0..CYCLES).map(|_| WATCHED.map(|_| design.stimulus())).collect();
        let (folder, expected) = under_icarus(&design, &stimuli);
        prop_assert_eq!(expected.len(), CYCLES * WATCHED.len());
        let imported = yosys::read(&request(&folder, &["top.v"])).unwrap();
        let harness = Harness::new(imported, WATCHED[2] + 1);
        let sets = InstructionSet::offered();
        let (set, lanes) = (sets[seed as usize / 2 % sets.len()], [Lanes::Few, Lanes::Many][seed as usize % 2]);
let mut lanes = lanes.start(&harness.design, set, 1);
        for (cycle, (inputs, expected)) in stimuli.iter().zip(expected.chunks(WATCHED.len())).enumerate() {
            WATCHED.iter().zip(inputs).for_each(|(&it, words)| harness.drive(&mut *lanes, it, words));
            if cycle == RESET_IN {
                // It clears the harness's samples too.
                lanes.reset().unwrap();
                continue;
            }
            lanes.clock().unwrap();
            for (&instance, theirs) in WATCHED.iter().zip(expected) {
                let ours = hexadecimal(&harness.sampled(&*lanes, instance));
                prop_assert!(ours == *theirs, "in cycle {}: {}", cycle, first_difference(&design, &ours, theirs));
            }
        }
    }
}

#[test]
fn random_designs_have_every_cell_that_verilog_gives() {
    let cells = "not neg and or xor xnor add sub mul div mod pow lt le gt ge eq ne eqx nex logic_not \
        logic_and logic_or reduce_and reduce_or reduce_xor reduce_bool shl shr sshl sshr shiftx \
        mux pmux dff adff aldff dffsr memrd memwr_v2 meminit_v2";
    let mut missing = Vec::from_iter(cells.split_whitespace());
    for seed in 0..2 {
        let design = RandomDesign::new(seed);
        let text = format!(
            "{}module {STUB}; (* keep *) top top(); endmodule",
            design.text
        );
        let folder = folder_of(&[("top.v", &text), ("image.hex", &design.image)]);
        let netlist = folder.run(&[
            "yosys",
            "-q",
            "-p",
            &(script(false) + "; write_json"),
            "top.v",
        ]);
        missing.retain(|cell| !netlist.contains(&format!("\"type\": \"${cell}\"")));
    }
    assert_eq!(missing, [""; 0]);
}
