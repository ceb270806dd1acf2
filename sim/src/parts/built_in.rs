//! The nodes and traffic that `ocube` lists, each made of what its own folder gives.

use super::{NodePart, TrafficPart};
use crate::nodes::axi;
use crate::nodes::objects::{self, config::defaults, config::keys as object_keys};
use crate::nodes::program::attachment::Attach;
use crate::nodes::program::{self, executable};
use crate::nodes::verilog;
use crate::traffic::synthetic::keys as synthetic;
use crate::traffic::{batch, collective, finite, listed, netrace, noxim, schedule, tasks};
use crate::{Monitored, MonitoredCores, Traffic, keys};
use ocube_config::{Key, Result, Settings};
use ocube_hw::axi::keys as bridge;
use ocube_hw::built_in::generator;
use ocube_hw::{NodeKind, soc};
use std::sync::Arc;

pub use defaults::require_collector;
pub use executable::{CFLAGS, FILES, STDIN, is_c};
pub use object_keys::DISK_EVERY;
pub use objects::config::deaths::{heartbeat, survives_deaths};
pub use program::keys::with_debug_ports;
pub use synthetic::{MAX_LOAD, open_loop};
pub use verilog::keys::is_mixed;

pub static PORT: NodePart = NodePart {
    has_passive_ports: true,
    ..NodePart::new("port", soc::keys::KEYS, |_| Ok(NodeKind::Port))
};

pub static GENERATOR: NodePart = NodePart {
    fits_boards: true,
    ..NodePart::new("generator", generator::KEYS, |settings| {
        Ok(NodeKind::Generator(generator::read(settings)))
    })
};

pub static HOSTED: NodePart = NodePart {
    settle: defaults::settle_hosted,
    verilog_note: "Hosted runtimes are not hardware: where each would be, the top module has ports.\n",
    ..NodePart::new("hosted", &[&object_keys::SPEEDUP], PORT.make)
};

/// Its firmware has the network and the traffic built in, so it is planned as a port until then.
pub static PROCESSOR: NodePart = NodePart {
    settle: program::keys::settle,
    install: Some(|settings, plan, run| {
        program::keys::install(
            settings,
            plan,
            run.traffic.objects(),
            run.seed,
            run.clock_hz,
        )
    }),
    fits_boards: true,
    ..NodePart::new("processor", &[&keys::MEMORY], PORT.make)
};

impl NodePart {
    /// A processor with a coprocessor, which runs `traffic.pattern: program` and so needs no traffic
    /// of its own. `make` reads `keys`, which must include [`MEMORY`](crate::keys::MEMORY).
    pub const fn with_coprocessor(
        name: &'static str,
        keys: &'static [&'static Key],
        make: fn(&Settings) -> Result<Arc<dyn Monitored>>,
    ) -> Self {
        Self {
            name,
            keys,
            settle: PORT.settle,
            attach: Some(Attach::Coprocessor(make)),
            ..PROCESSOR
        }
    }

    /// Likewise a processor of several cores. Traffic that brings their
    /// [firmware](MonitoredCores::firmware) is made by [`TrafficPart::as_firmware`].
    pub const fn with_cores(
        name: &'static str,
        keys: &'static [&'static Key],
        make: fn(&Settings) -> Result<Arc<dyn MonitoredCores>>,
    ) -> Self {
        Self {
            name,
            keys,
            settle: PORT.settle,
            attach: Some(Attach::Cores(make)),
            ..PROCESSOR
        }
    }
}

impl TrafficPart {
    /// Runs the [firmware](MonitoredCores::firmware) of its nodes until every core has halted.
    /// `keys` must include [`LIMIT`](crate::keys::LIMIT).
    pub const fn as_firmware(name: &'static str, keys: &'static [&'static Key]) -> Self {
        Self::new(name, keys, PROGRAM.make)
    }
}

/// Its memories and processors depend on the number of nodes, so it too is planned as a port at first.
pub static VERILOG: NodePart = NodePart {
    settle: verilog::keys::settle,
    install: Some(|settings, plan, _| verilog::keys::install(settings, plan)),
    fits_boards: true,
    ..NodePart::new("verilog", verilog::keys::OF_NODE, PORT.make)
};

pub static AXI: NodePart = NodePart::new("axi", bridge::KEYS, |settings| {
    bridge::read(settings).map(NodeKind::custom)
})
.with_defaults(bridge::settle);

pub static DRAWN: [TrafficPart; 12] = [
    drawn("locality", synthetic::LOCALITY_KEYS),
    drawn("uniform", synthetic::UNIFORM_KEYS),
    drawn("transpose", synthetic::KEYS),
    drawn("bit-complement", synthetic::KEYS),
    drawn("bit-reverse", synthetic::KEYS),
    drawn("shuffle", synthetic::KEYS),
    drawn("tornado", synthetic::KEYS),
    drawn("neighbor", synthetic::KEYS),
    drawn("hotspot", synthetic::HOTSPOT_KEYS),
    drawn("random-permutation", synthetic::PERMUTATION_KEYS),
    drawn("map", synthetic::MAP_KEYS),
    drawn("matrix", synthetic::MATRIX_KEYS),
];

const fn drawn(name: &'static str, keys: &'static [&'static Key]) -> TrafficPart {
    TrafficPart {
        settle: synthetic::settle,
        heading: synthetic::heading,
        ..TrafficPart::new(name, keys, |settings, plan, clock_hz| {
            synthetic::read(settings, plan, clock_hz).map(Traffic::Synthetic)
        })
    }
}

pub static TRACE: TrafficPart = TrafficPart {
    sections: |_, report| finite::sections(report),
    ..TrafficPart::new("trace", listed::keys::KEYS, |settings, plan, clock_hz| {
        let path =
            keys::file(settings, "which CSV or netrace file should be replayed?")?.to_owned();
        if netrace::is_netrace(&path) {
            return Ok(Traffic::Trace(path));
        }
        let listing = listed::keys::read(settings, &path, plan.network(), clock_hz)?;
        Ok(Traffic::Listed(Arc::new(listing)))
    })
};

pub static NOXIM: TrafficPart =
    TrafficPart::new("noxim", noxim::keys::KEYS, |settings, plan, clock_hz| {
        noxim::keys::read(settings, plan, clock_hz).map(Traffic::built_in)
    })
    .with_defaults(noxim::keys::settle);

pub static BATCH: TrafficPart = TrafficPart {
    heading: batch::keys::heading,
    sections: TRACE.sections,
    ..TrafficPart::new("batch", batch::keys::KEYS, |settings, plan, _| {
        batch::keys::read(settings, plan).map(Traffic::built_in)
    })
};

pub static COLLECTIVE: TrafficPart = TrafficPart {
    settle: collective::keys::settle,
    heading: collective::keys::heading,
    sections: TRACE.sections,
    figures: collective::keys::FIGURES,
    ..TrafficPart::new("collective", collective::keys::KEYS, |settings, plan, _| {
        collective::keys::read(settings, plan).map(Traffic::built_in)
    })
};

pub static SCHEDULE: TrafficPart = TrafficPart {
    heading: schedule::keys::heading,
    sections: TRACE.sections,
    figures: schedule::keys::FIGURES,
    ..TrafficPart::new(
        "schedule",
        schedule::keys::KEYS,
        |settings, plan, clock_hz| {
            schedule::keys::read(settings, plan, clock_hz).map(Traffic::built_in)
        },
    )
};

pub static TASKS: TrafficPart = TrafficPart {
    heading: tasks::keys::heading,
    sections: |_, report| vec![tasks::section::placement(report)],
    when_saturated: |run| match run.traffic {
        Traffic::Tasks(tasks) => tasks::section::when_saturated(run.settings, tasks, run.report),
        _ => Vec::new(),
    },
    ..TrafficPart::new("tasks", tasks::keys::KEYS, |settings, plan, clock_hz| {
        let tasks = tasks::keys::read(settings, plan.network(), clock_hz)?;
        Ok(Traffic::Tasks(Arc::new(tasks)))
    })
};

pub static OBJECTS: TrafficPart = TrafficPart {
    nodes: &[HOSTED.name, PROCESSOR.name],
    warning: objects::config::warning,
    sections: objects::section::sections,
    cure: |run| objects::cure::cure(run.plan, run.traffic.objects()?, run.report),
    ..TrafficPart::new(
        "objects",
        object_keys::OF_MODEL,
        |settings, plan, clock_hz| {
            objects::config::objects(settings, plan.network(), clock_hz).map(Traffic::Objects)
        },
    )
};

pub static SIMULA: TrafficPart = TrafficPart {
    name: "simula",
    keys: object_keys::OF_SIMULA,
    borrows_file: true,
    ..OBJECTS
};

pub static PROGRAM: TrafficPart = TrafficPart {
    nodes: &[PROCESSOR.name],
    borrows_file: true,
    settle: executable::settle,
    sections: |settings, report| vec![program::time_split::section(settings, report)],
    ..TrafficPart::new(
        "program",
        &[
            &keys::FILE,
            &keys::ARGUMENTS,
            &FILES,
            &STDIN,
            &CFLAGS,
            &keys::LIMIT,
        ],
        |settings, _, clock_hz| {
            Ok(match program::keys::program(settings, clock_hz)? {
                program::Program {
                    limit,
                    attachment: None,
                } => Traffic::Program { limit },
                program => Traffic::built_in(program),
            })
        },
    )
};

pub static FROM_VERILOG: TrafficPart = TrafficPart {
    nodes: &[VERILOG.name],
    heading: verilog::keys::heading,
    sections: |_, report| verilog::section::sections(report),
    cure: |run| match run.traffic {
        Traffic::Verilog(limits) => verilog::section::cure(limits, run.report),
        _ => None,
    },
    ..TrafficPart::new(
        "verilog",
        verilog::keys::OF_TRAFFIC,
        |settings, plan, clock_hz| {
            verilog::keys::read(settings, plan, clock_hz).map(Traffic::Verilog)
        },
    )
};

pub static TRANSACTIONS: TrafficPart =
    TrafficPart::new("transactions", axi::keys::KEYS, |settings, _, _| {
        axi::keys::read(settings).map(Traffic::custom)
    })
    .on(&[AXI.name])
    .with_figures(axi::FIGURES);

pub static SELF_TEST: TrafficPart = TrafficPart {
    nodes: &[GENERATOR.name],
    is_self_test: true,
    ..TrafficPart::new("self-test", &[], |_, _, _| Ok(Traffic::Generated))
};
