//! The keys of Verilog nodes, and the steps by which they become a plan.

use super::module::{self, Module};
use super::{Limits, memories};
use crate::keys::ARGUMENTS;
use crate::keys::{CLASSES, COLLECTOR, FILE, LIMIT, MEMORY, NODE_KIND};
use crate::nodes::program;
use crate::nodes::program::executable::{self, CFLAGS, FILES, STDIN};
use crate::{MAX_CYCLES, clock};
use ocube_config::{Diagnostic, Key, Kind, Result, Settings};
use ocube_hw::adapter::keys::{LONGEST_MESSAGE, WHOLE_MESSAGES, delivery};
use ocube_hw::{NodeKind, NodeList, Plan, Shared, VerilogNodes};
use std::sync::Arc;

static SOURCES: Key = Key::new("node.sources", Kind::Files);
static TOP: Key = Key::new("node.top", Kind::Text);
static PARAMETERS: Key = Key::new("node.parameters", Kind::NamedTexts);
static DEFINES: Key = Key::new("node.defines", Kind::NamedTexts);
static MEMORIES: Key = Key::new("node.memories", Kind::NamedPaths);
static CORES: Key = Key::new("node.processors", Kind::Nodes);
static STALL_LIMIT: Key = Key::new("run.stall_limit", Kind::Time).or("1000000 cycles");

pub static OF_NODE: &[&Key] = &[
    &MEMORY,
    &SOURCES,
    &TOP,
    &PARAMETERS,
    &DEFINES,
    &MEMORIES,
    &CORES,
    &WHOLE_MESSAGES,
    &LONGEST_MESSAGE,
];
pub static OF_TRAFFIC: &[&Key] = &[
    &FILE,
    &ARGUMENTS,
    &FILES,
    &STDIN,
    &CFLAGS,
    &LIMIT,
    &STALL_LIMIT,
];

/// Reads the module, since its ports decide what the network must have.
pub fn settle(settings: &mut Settings) -> Result<()> {
    if !settings.is_set(&SOURCES) {
        return Err(
            Diagnostic::bad_input("`node.kind: verilog` needs `node.sources`").at(
                settings.place(&NODE_KIND),
                "which files hold the node's module?",
            ),
        );
    }
    let keys = module::Keys {
        sources: &SOURCES,
        top: &TOP,
        parameters: &PARAMETERS,
        defines: &DEFINES,
    };
    let module = module::read(settings, keys)?;
    if let Some(port) = module.pinout.first_among(&["m_reply", "s_reply"]) {
        settings.imply(&CLASSES, 2)?;
        if settings.count(&CLASSES) < 2 {
            return Err(settings.refuse(
                &CLASSES,
                &format!("2, since the module has the port `{port}`"),
            ));
        }
    }
    if module.pinout.first_among(&["gc_"]).is_some() {
        settings.imply(&COLLECTOR, true)?;
    }
    if !settings.is_set(&CORES) {
        for key in [&MEMORY, &FILE] {
            if settings.is_users(key) {
                let title = format!("`{}` has no effect without `node.processors`", key.path);
                settings
                    .warn([Diagnostic::bad_input(title)
                        .at(settings.place(key), "it is for processors")]);
            }
            settings.forget(key);
        }
    }
    settings.keep(module);
    Ok(())
}

/// Reads what depends on the number of nodes, and keeps the nodes for [`install`].
pub fn read(settings: &mut Settings, plan: &Plan, clock_hz: f64) -> Result<Limits> {
    let Module { imported, pinout } = settings
        .kept::<Module>()
        .expect("it has been settled")
        .clone();
    let nodes = plan.network().nodes;
    let mut cores = crate::keys::nodes(settings, &CORES, plan.network())?.unwrap_or_default();
    cores.sort_unstable();
    let tiles = NodeList::of(nodes, |node| cores.binary_search(&node).is_err());
    if tiles.count() == 0 {
        return Err(settings.refuse(&CORES, "fewer than all of the nodes"));
    }
    if !cores.is_empty() && !settings.is_set(&FILE) {
        return Err(
            Diagnostic::bad_input("`node.processors` needs `traffic.file`").at(
                settings.place(&CORES),
                "which C or ELF file should these nodes run?",
            ),
        );
    }
    let processor = (!cores.is_empty()).then(|| {
        executable::settle(settings)?;
        program::keys::loaded(settings, plan, clock_hz)
    });

    let (mut files, mut preloads) = (Vec::new(), Vec::new());
    for entry in settings.named(&MEMORIES) {
        preloads.push(memories::load(entry, &imported, &tiles, &mut files)?);
    }
    settings.note_files(files);
    settings.warn(pinout.cut_ports(nodes));
    let nodes = Arc::new(VerilogNodes {
        module: imported,
        pinout,
        delivery: delivery(settings),
        tiles,
        preloads,
        processor: processor.transpose()?,
    });
    settings.keep(nodes.clone());
    let notes = nodes.notes(install(settings, plan)?.contract());
    settings.warn(notes.iter().map(Diagnostic::bad_input));
    let stall = clock::cycles(settings, &STALL_LIMIT, MAX_CYCLES, clock_hz)?.round() as u64;
    if stall == 0 {
        return Err(settings.refuse(&STALL_LIMIT, "at least one cycle"));
    }
    Ok(Limits {
        run: clock::limit(settings, clock_hz)?,
        stall,
    })
}

pub fn install(settings: &Settings, plan: &Plan) -> Result<Plan> {
    let nodes = settings
        .kept::<Arc<VerilogNodes>>()
        .expect("they have been read");
    let mut network = plan.network().clone();
    network.node = NodeKind::Verilog(Shared(nodes.clone()));
    network.plan().map_err(|error| {
        let ocube_hw::Error::Parameter { name, expected, .. } = &error else {
            return Diagnostic::bad_input(error);
        };
        match settings.keys().key(name).filter(|key| settings.is_set(key)) {
            Some(key) => settings.refuse(key, expected),
            None => Diagnostic::bad_input(error),
        }
    })
}

/// The module's name, for a report's heading.
pub fn heading(settings: &Settings) -> String {
    let module = settings.kept::<Module>();
    module.map_or_else(String::new, |it| {
        format!(" from `{}`", it.imported.sources.top)
    })
}

/// Whether some nodes are processors and the others Verilog modules.
pub fn is_mixed(settings: &Settings) -> bool {
    settings.is_set(&CORES) && settings.has_effect(&CORES)
}
