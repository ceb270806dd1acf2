//! A node of your own: hardware that bounces a word off a partner, and a driver that times it.
//!
//!     cargo run --release --example ping_pong -- sim examples/ping_pong.yaml

use ocube::hw::cells::{StreamReceiver, StreamSender, constant};
use ocube::hw::{self, Node, NodeKind, Site, Socket, Streams, require};
use ocube::netlist::SignalId;
use ocube::netlist::prelude::*;
use ocube::sim::{
    self, Controls, Driver, Ending, Report, Running, Setup, Source, Traffic, Workload,
};
use ocube::{Figure, Key, Kind, NodePart, Parts, TrafficPart};
use std::process::ExitCode;

/// A node's partner has its address, with these bits inverted.
static PARTNER: Key = Key::new("node.partner", Kind::Whole).or("1");
static ROUND_TRIPS: Key = Key::new("node.round_trips", Kind::Whole).or("10");

const ROUND_TRIP: Figure = Figure::new("round_trip_cycles", "Round trip", "cycles");

static PINGER: NodePart = NodePart::new("pinger", &[&PARTNER, &ROUND_TRIPS], |settings| {
    Ok(NodeKind::custom(Pinger {
        partner: settings.count(&PARTNER),
        round_trips: settings.within(&ROUND_TRIPS, 1..=1_000_000)?,
    }))
})
.with_figures(&[ROUND_TRIP]);

static PING_PONG: TrafficPart = TrafficPart::new("ping-pong", &[], |settings, _, _| {
    Ok(Traffic::custom(PingPong {
        round_trips: settings.count(&ROUND_TRIPS),
    }))
})
.on(&["pinger"]);

fn parts() -> Parts {
    Parts::built_in().with(PINGER).with(PING_PONG)
}

fn main() -> ExitCode {
    ocube::command::main(&parts())
}

#[derive(Clone, Copy, Debug)]
struct Pinger {
    partner: u32,
    round_trips: u32,
}

impl Node for Pinger {
    fn validate(&self, site: &Site) -> Result<(), hw::Error> {
        let nodes = site.fabric.nodes();
        let is_paired = self.partner > 0 && (0..nodes).all(|node| node ^ self.partner < nodes);
        require(
            is_paired,
            PARTNER.path,
            self.partner,
            "a mask that pairs all the nodes",
        )
    }

    fn build(&self, socket: &mut Socket) -> Result<(), hw::Error> {
        let pinger = *self;
        let kind = socket.add_nodes("pinger", move || Bouncer::new(pinger))?;
        socket.join_streams(kind, 0, Streams::AXIS)
    }
}

/// The lower node of each pair serves. The word counts the times that it must still be sent back.
#[derive(LogicBlock)]
struct Bouncer {
    pub clock: Signal<In, ClockReset>,
    pub address: Signal<In, Bits<16>>,
    pub m_axis: StreamSender,
    pub s_axis: StreamReceiver,
    /// For the driver. A register that reaches no output would be optimised away.
    pub words_received: Signal<Out, Bits<32>>,
    started: Register<Bit>,
    sending: Register<Bit>,
    destination: Register<Bits<16>>,
    word: Register<Bits<32>>,
    received: Register<Bits<32>>,
    partner: Constant<Bits<16>>,
    first_word: Constant<Bits<32>>,
}
inputs!(Bouncer: clock, address, m_axis, s_axis);

impl Bouncer {
    fn new(pinger: Pinger) -> Self {
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            m_axis: StreamSender::default(),
            s_axis: StreamReceiver::default(),
            words_received: Signal::default(),
            started: Register::default(),
            sending: Register::default(),
            destination: Register::default(),
            word: Register::default(),
            received: Register::default(),
            partner: constant(pinger.partner),
            first_word: constant(2 * pinger.round_trips - 1),
        }
    }
}

impl Logic for Bouncer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, started, sending, destination, word, received);
        self.words_received.next = self.received.q.val();
        self.m_axis.tvalid.next = self.sending.q.val();
        self.m_axis.tdata.next = self.word.q.val();
        self.m_axis.tdest.next = self.destination.q.val();
        self.m_axis.tlast.next = true;
        self.m_axis.tuser.next = 0.into();
        // A pair has only one word, so none arrives while this node sends.
        self.s_axis.tready.next = true;

        if self.m_axis.tready.val() {
            self.sending.d.next = false;
        }
        if self.s_axis.tvalid.val() {
            self.received.d.next = self.received.q.val() + 1;
            self.sending.d.next = self.s_axis.tdata.val().any();
            self.word.d.next = self.s_axis.tdata.val() - 1;
        }
        self.started.d.next = true;
        self.destination.d.next = self.address.val() ^ self.partner.val();
        if !self.started.q.val() {
            self.sending.d.next = self.address.val() < (self.address.val() ^ self.partner.val());
            self.word.d.next = self.first_word.val();
        }
    }
}

#[derive(Debug)]
struct PingPong {
    round_trips: u32,
}

impl Workload for PingPong {
    fn start<'a>(&'a self, setup: Setup<'a>) -> Result<Running<'a>, sim::Error> {
        Ok(Running::Driver(Box::new(Stopwatch {
            game: self,
            received: setup.machine.probe("pinger", "words_received")?,
            nodes: setup.machine.network().nodes,
            finished: 0,
            cycle: 0,
        })))
    }
}

/// The host's side: it reads the nodes' counters, and ends the run.
struct Stopwatch<'a> {
    game: &'a PingPong,
    received: SignalId,
    nodes: u32,
    /// The nodes below this have received all their words.
    finished: u32,
    cycle: u64,
}

impl Source for Stopwatch<'_> {
    fn next_due(&self) -> Option<u64> {
        (self.finished < self.nodes).then_some(self.cycle)
    }

    fn unfinished(&self) -> Option<String> {
        (self.finished < self.nodes).then(|| format!("node {} is still playing", self.finished))
    }

    fn add_to(&self, report: &mut Report) {
        if self.finished == self.nodes {
            let slowest = self.cycle as f64 / f64::from(self.game.round_trips);
            report.figures.insert(ROUND_TRIP.key.into(), slowest);
        }
    }
}

impl Driver for Stopwatch<'_> {
    fn act(&mut self, controls: Controls) -> Result<Option<Ending>, sim::Error> {
        self.cycle = controls.cycle;
        let has_all = |node| controls.engine.read(self.received, node) == self.game.round_trips;
        while self.finished < self.nodes && has_all(self.finished) {
            self.finished += 1;
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ocube::engine::EngineKind;
    use ocube::sim::Outcome;
    use ocube::{Config, Result};
    use std::num::NonZeroUsize;
    use std::process::Command;

    fn machine(assignment: &str) -> Result<Config> {
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/ping_pong.yaml");
        parts().file(file)?.set(assignment)?.finish()
    }

    /// Under dimension-order routing on a cube, no two pairs share a link. So a round trip takes two
    /// zero-load latencies, and a cycle at each end.
    #[test]
    fn a_round_trip_takes_twice_the_latency_of_an_empty_network() -> Result<()> {
        for partner in [1, 6, 15] {
            let config = machine(&format!("node.partner={partner}"))?;
            let report = config.simulate()?;
            assert_eq!(
                (report.outcome, report.messages.delivered),
                (Outcome::Ok, 16 * 20)
            );

            let ports = "network: {nodes: 16, link_width: 32, packet_bits: 32}";
            let mut stepper = Parts::built_in().text(ports)?.finish()?.stepper()?;
            // Ports are not ready in the first cycle.
            stepper.advance(1)?;
            stepper.offer(0, partner, 32)?;
            stepper.advance(200)?;
            let delivery = stepper.take()[0];
            let latency = (delivery.arrived - delivery.created) as f64;
            let excess = report.figures["round_trip_cycles"] - 2.0 * (latency + 1.0);
            assert!((0.0..0.5).contains(&excess), "{excess} with {partner}");
        }
        Ok(())
    }

    #[test]
    fn wrong_keys_and_short_limits_are_reported() -> Result<()> {
        let refusal = machine("node.partner=16").err().unwrap();
        assert_eq!(refusal.title(), "`node.partner` cannot be `16`");
        let report = machine("run.limit=100 cycles")?.simulate()?;
        assert_eq!(
            (report.outcome, report.figures.len()),
            (Outcome::Unfinished, 0)
        );
        Ok(())
    }

    #[test]
    fn its_netlist_means_what_its_rust_does_and_its_verilog_lints_clean() -> Result<()> {
        let config = machine("node.round_trips=2")?;
        let reference = config.simulate_on(EngineKind::RustHdl, NonZeroUsize::MIN, &mut ())?;
        assert_eq!(config.simulate()?, reference);
        let (sources, folder) = (config.generate("ping")?, tempfile::tempdir().unwrap());
        assert!(
            sources.warnings[0]
                .title()
                .starts_with("no bench is written")
        );
        sources.write(&folder)?;
        let mut lint = Command::new("verilator");
        lint.args(["--lint-only", "-Wall", "-f", "ping_machine.f"]);
        assert!(lint.current_dir(&folder).status().unwrap().success());
        Ok(())
    }
}
