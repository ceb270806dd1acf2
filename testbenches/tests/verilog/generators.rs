//! Machines of generators pass when they are sound, and name each fault that is planted in them.

use crate::bench::{make, verdict};
use crate::support::Folder;
use ocube_engine::EngineKind;
use ocube_hw::{Collector, Generator, Machine, Network, NodeKind, Processor};
use ocube_sim::{Observer, SelfTest, self_test};
use ocube_testbenches::networks::networks;
use ocube_testbenches::{all_engines, network, scube, seeded, short_or_long};
use proptest::prelude::*;

pub fn with_generators(mut network: Network, messages: u32, words: u32) -> Machine {
    network.node = NodeKind::Generator(Generator::new(messages, words));
    network.build().unwrap()
}

fn small(messages: u32, words: u32) -> Machine {
    let network = network(|it| {
        (it.nodes, it.link_width, it.packet_bits) = (2, 32, 128);
        it.collector = Some(Collector::new(10));
    });
    with_generators(network, messages, words)
}

pub fn on_lanes(machine: &Machine, observer: &mut dyn Observer) -> SelfTest {
    let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
    self_test(machine, engine.as_mut(), observer).unwrap()
}

proptest! {
    #![proptest_config(seeded(short_or_long(24, 48)))]

    #[test]
    fn random_networks_that_cannot_deadlock_pass_with_the_right_counts(
        mut network in networks(),
        messages in 1..30u32,
        words in 1..12u32,
        pause in proptest::option::of(0..3000u32),
    ) {
        network.collector = pause.map(Collector::new);
        prop_assume!(network.plan().is_ok_and(|plan| plan.is_safe_by_design()));
        let (nodes, senders) = (network.nodes, network.nodes * network.classes);
        let result = on_lanes(&with_generators(network, messages, words), &mut ());
        let sent: u32 = (0..messages).map(|message| message % words + 1).sum();
        let (counts, rest) = result.console.split_once(", collections ").unwrap();
        let (messages, sent) = (senders * messages, senders * sent);
        prop_assert_eq!(counts, format!("nodes {nodes}, messages {messages}, words {sent}"));
        let collections = rest.strip_suffix(": PASS").map(|count| count.parse::<u32>().unwrap());
        prop_assert_eq!(collections.map(|count| count > 0), Some(pause.is_some()), "{}", rest);
        prop_assert!(result.passed);
    }
}

#[test]
fn every_engine_gives_the_same_line_in_the_same_cycle() {
    let machine = small(9, 6);
    let expected = on_lanes(&machine, &mut ());
    assert!(expected.passed, "{expected:?}");
    for (name, mut engine) in all_engines(machine.design()) {
        let result = self_test(&machine, engine.as_mut(), &mut ()).unwrap();
        assert_eq!(result, expected, "{name}");
    }
}

#[test]
fn an_s_cube_passes_while_its_sources_interleave() {
    struct Interleavings(Machine, Option<u32>, u32);
    impl Observer for Interleavings {
        fn observe(&mut self, _: u64, engine: &dyn ocube_engine::Engine) -> std::io::Result<()> {
            let (port, read) = (self.0.stream_port(0), |signal| engine.read(signal, 0));
            if read(port.m_valid) & read(port.m_ready) == 1 {
                let source = read(port.m_source);
                self.2 += u32::from(self.1.is_some_and(|unfinished| unfinished != source));
                self.1 = (read(port.m_last) == 0).then_some(source);
            }
            Ok(())
        }
    }
    let machine = with_generators(scube(|it| it.nodes = 4), 120, 15);
    let mut seen = Interleavings(machine.clone(), None, 0);
    assert!(on_lanes(&machine, &mut seen).passed);
    assert!(seen.2 > 0);
}

#[test]
fn both_simulators_print_the_console_and_pass() {
    let machine = small(9, 6);
    let (folder, line) = (Folder::of(&machine), on_lanes(&machine, &mut ()).console);
    folder.run(&["verilator", "--lint-only", "-Wall", "-f", "ocube_machine.f"]);
    let (counts, _) = line.split_once("collections").unwrap();
    let verdicts = ["icarus", "verilator"].map(|simulator| {
        let log = make(&folder, simulator);
        assert!(
            log.as_ref().is_ok_and(|log| log.contains(counts)),
            "{log:?}"
        );
        verdict(log)
    });
    assert_eq!(verdicts[0], verdicts[1]);
}

#[test]
fn the_bench_gives_up_on_a_program_that_never_halts() {
    const JUMP_TO_ITSELF: u32 = 0x6f;
    let mut processor = Processor::new(4096);
    processor.image = [JUMP_TO_ITSELF].into();
    let network = network(|it| (it.nodes, it.node) = (1, NodeKind::Processor(processor)));
    let folder = Folder::of(&network.build().unwrap());
    let log = folder.try_run(&["make", "-C", "tb", "icarus", "CYCLES=300"]);
    assert!(log.unwrap_err().contains("has not finished in 300 cycles"));
}

#[track_caller]
fn assert_fails(folder: &Folder, reason: &str) {
    let log = make(folder, "icarus").unwrap_err();
    assert!(log.contains(&format!(": FAIL, {reason}\n")), "{log}");
}

/// The serial number of each node's word with this index.
fn serial(index: usize) -> u16 {
    (0..index).fold(0xace1, |it, _| (it >> 1) ^ ((it & 1) * 0xb400))
}

/// What changes a word's serial number by `change`, and leaves its seal whole.
fn resealed(change: u16) -> u32 {
    u32::from(change.rotate_left(5)) << 16 | u32::from(change)
}

#[test]
fn each_fault_in_a_router_is_named() {
    let is = |word: &str, index| format!("{word}[15:0] == {}", serial(index));
    let lost = format!("sound && !({})", is("m_axis_tdata", 2));
    let repeated = format!("sound || {}", is("m_axis_tdata", 0));
    // The third message is the words 3 to 5. Only the order changes, and only the sum in the other.
    let (either, swap) = ([3, 4].map(|it| is("sound", it)), serial(3) ^ serial(4));
    let swapped = format!("sound ^ ({} ? {} : 0)", either.join(" || "), resealed(swap));
    let copy = resealed(serial(0) ^ serial(1));
    let replaced = format!("sound ^ ({} ? 32'd{copy} : 0)", is("sound", 1));
    for ((messages, words), output, width, faulty, reason) in [
        ((4, 1), "m_axis_tvalid", 1, &*lost, "stuck"),
        ((1, 1), "m_axis_tvalid", 1, &*repeated, "extra word"),
        ((4, 3), "m_axis_tdata", 32, &*swapped, "wrong word"),
        ((4, 1), "m_axis_tdata", 32, &*replaced, "wrong word"),
        (
            (4, 3),
            "m_axis_tdata",
            32,
            "sound | 32'h80000000",
            "wrong word",
        ),
        ((4, 3), "m_axis_tlast", 1, "1'b1", "wrong word"),
        ((4, 3), "m_axis_tid", 1, "1'b0", "wrong word"),
        ((4, 3), "m_axis_tuser", 16, "sound | 16'h4000", "wrong word"),
        ((4, 3), "s_axis_dropped", 1, "1'b1", "wrong word"),
        ((4, 3), "tx_0_valid", 1, "1'b0", "stuck"),
    ] {
        let machine = small(messages, words);
        let folder = Folder::of(&machine);
        folder.plant(&machine, output, width, faulty);
        assert_fails(&folder, reason);
    }
}

#[test]
fn misdelivery_and_faults_of_the_signal_tree_are_named() {
    for (module, sound, faulty, reason) in [
        ("producer", "port_tdest = ", "port_tdest = ~", "wrong word"),
        ("gc_controller", "root_done ?", "1'b1 ?", "early sweep"),
        ("gc_controller", "root_done ?", "1'b0 ?", "stuck"),
    ] {
        let folder = Folder::of(&small(4, 3));
        folder.edit(&format!("ocube_{module}.v"), |text| {
            text.replace(sound, faulty)
        });
        assert_fails(&folder, reason);
    }
}
