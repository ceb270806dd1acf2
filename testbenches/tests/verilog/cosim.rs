//! The lane engine and Verilator, clocked together under traffic.

use crate::networks::test_every_network;
use crate::support::{Folder, machine, small_machine};
use ocube_engine::{Cosim, Engine, EngineKind, Error};
use ocube_hw::Machine;
use ocube_hw::Routing::{Adaptive, Ordered};
use ocube_netlist::Place;
use ocube_sim::{Experiment, Normal, Observer, Outcome, Pace, Pattern, Report, Synthetic, Traffic};

/// Enough load to fill queues, whatever the width of the links.
fn run(
    machine: &Machine,
    engine: &mut dyn Engine,
    observer: &mut dyn Observer,
) -> Result<Report, ocube_sim::Error> {
    let frame = ocube_testbenches::packet_cycles(machine.network()) as u32;
    let around = |mean: u32| Normal {
        mean: mean.into(),
        sd: f64::from(mean) / 3.0,
    };
    let mut experiment = Experiment::new(
        25e6,
        1,
        Traffic::Synthetic(Synthetic {
            pattern: Pattern::Uniform,
            message_bits: around(768),
            pace: Pace::Interval(around(2 * frame)),
            warmup: 0,
            measure: (40 * frame).into(),
        }),
    );
    experiment.reply_bits = (machine.network().classes == 2).then_some(48);
    ocube_sim::run(machine, &experiment, engine, observer)
}

/// Counts the cycles that are clocked rather than skipped.
struct Edges(u64);

impl Observer for Edges {
    fn observe(&mut self, _cycle: u64, _engine: &dyn Engine) -> std::io::Result<()> {
        self.0 += 1;
        Ok(())
    }
}

fn finds_no_difference(machine: &Machine) {
    let design = machine.design();
    let mut cosim = Cosim::start(design, None).unwrap();
    let mut edges = Edges(0);
    let report = run(machine, &mut cosim, &mut edges).unwrap();
    assert_eq!(report.outcome, Outcome::Ok);
    assert!(report.messages.delivered >= u64::from(machine.network().nodes));

    let outputs = design.kinds().map(|(id, kind)| {
        let is_output = |signal: &ocube_netlist::SignalId| matches!(signal.place, Place::Output(_));
        design.signals(id).filter(is_output).count() as u64 * u64::from(kind.count)
    });
    assert_eq!(cosim.comparisons(), (edges.0 + 1) * outputs.sum::<u64>());

    let mut verilator = EngineKind::Verilator.start(design).unwrap();
    assert_eq!(run(machine, &mut *verilator, &mut ()).unwrap(), report);
}

macro_rules! no_difference {
    ($($name:ident: $machine:expr,)*) => {$(
        #[test]
        fn $name() {
            finds_no_difference(&$machine);
        }
    )*};
}

no_difference! {
    one_node: machine(1, Ordered, 1, 4),
    two_nodes_with_the_narrowest_links_and_shortest_queues: machine(2, Adaptive, 1, 1),
    three_nodes_with_the_widest_links_and_shortest_queues: small_machine(),
    five_nodes_with_the_narrowest_links_and_longest_queues: machine(5, Ordered, 1, 16),
    sixteen_nodes_with_the_widest_links_and_longest_queues: machine(16, Adaptive, 32, 16),
    sixty_four_nodes: machine(64, Ordered, 1, 4),
}

test_every_network!(no_difference_on, finds_no_difference);

/// Finds the first cycle, and in it the first node, in which a message's last word is on offer.
struct FirstEnd<'a>(&'a Machine, Option<(u64, u32)>);

impl Observer for FirstEnd<'_> {
    fn observe(&mut self, cycle: u64, engine: &dyn Engine) -> std::io::Result<()> {
        let last = self.0.stream_port(0).m_last;
        let node = (0..self.0.network().nodes).find(|&node| engine.read(last, node) == 1);
        self.1 = self.1.or(node.map(|node| (cycle, node)));
        Ok(())
    }
}

#[test]
fn a_planted_fault_is_named_with_its_cycle_and_signal() {
    let machine = small_machine();
    let mut first_end = FirstEnd(&machine, None);
    let mut lanes = EngineKind::Lanes.start(machine.design()).unwrap();
    run(&machine, &mut *lanes, &mut first_end).unwrap();
    let (cycle, node) = first_end.1.unwrap();

    let folder = Folder::of(&machine);
    folder.plant(&machine, "m_axis_tlast", 1, "1'b0");
    let mut cosim = Cosim::start(machine.design(), Some(folder.path())).unwrap();
    assert_eq!(
        run(&machine, &mut cosim, &mut ()).unwrap_err().to_string(),
        format!(
            "in cycle {cycle}, `node_{node}.m_axis_tlast` is 0x1 in lanes but 0x0 in Verilator"
        )
    );
}

#[test]
fn a_folder_that_is_not_this_machine_s_is_refused() {
    let machine = small_machine();
    let refusal = |folder: &std::path::Path| match Cosim::start(machine.design(), Some(folder)) {
        Err(Error::Verilog(error)) if error.is_bad_input() => error.to_string(),
        other => panic!("not refused: {:?}", other.err()),
    };
    let other = Folder::of(&crate::support::machine(3, Ordered, 32, 2));
    assert!(refusal(other.path()).contains("generated for another machine"));
    assert!(refusal(&other.path().join("tb")).contains("no file here"));
    assert!(refusal(&other.path().join("absent")).contains("absent"));

    let rewired = Folder::of(&machine);
    rewired.edit("ocube_machine.v", |top| top.replace("(reset)", "(1'b0)"));
    assert!(refusal(rewired.path()).contains("has been edited"));
}
