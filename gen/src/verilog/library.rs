//! The distinct blocks of a design, with the Verilog names by which they are seen from outside.

use super::names::Namespace;
use super::{File, INSTANCE, TOP, block, wrapper};
use ocube_netlist::ir::{Module, Port, Side};
use ocube_netlist::{Design, Kind};
use std::collections::HashMap;

/// Each list of names runs parallel to the module's list.
pub(crate) struct Block<'a> {
    pub module: &'a Module,
    pub name: String,
    /// Those of `clock` and `reset` that the block needs.
    pub controls: &'static [&'static str],
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub registers: Vec<String>,
    pub rams: Vec<String>,
    pub ram_data: Vec<String>,
    pub children: Vec<String>,
    pub(super) namespace: Namespace,
}

pub(super) const CONTROLS: &[&str] = &["clock", "reset"];

impl<'a> Block<'a> {
    /// Lint objects to a signal that has the name of one of its module's `instances`.
    fn new(module: &'a Module, name: String, instances: &[&str]) -> Self {
        let own = module.foreign.as_ref().map(|_| INSTANCE);
        let mut names = Namespace::reserving(&[CONTROLS, instances, own.as_slice()].concat());
        Self {
            module,
            name,
            controls: &CONTROLS[..controls_needed(module)],
            inputs: (module.inputs.iter().map(|it| names.claim(&it.name))).collect(),
            outputs: (module.outputs.iter().map(|it| names.claim(&it.name))).collect(),
            registers: (module.registers.iter().map(|it| names.claim(&it.name))).collect(),
            rams: (module.rams.iter().map(|it| names.claim(&it.name))).collect(),
            children: (module.children.iter().map(|it| names.claim(&it.name))).collect(),
            ram_data: (module.rams.iter())
                .map(|ram| names.claim(&format!("{}_read_data", ram.name)))
                .collect(),
            namespace: names,
        }
    }

    /// The design's name and the Verilog's for each register, read register and RAM of its own.
    pub fn state(&self) -> impl Iterator<Item = (String, &String)> {
        let registers = self.module.registers.iter().map(|it| it.name.clone());
        let rams = self.module.rams.iter().map(|ram| ram.name.clone());
        let ram_data = rams.clone().map(|name| name + ".read_data");
        let all = (registers.zip(&self.registers))
            .chain(ram_data.zip(&self.ram_data))
            .chain(rams.zip(&self.rams));
        all.filter(|_| self.module.foreign.is_none())
    }

    /// The name and the width of each port that has any bits, in the order of the source.
    pub fn ports(&self) -> impl Iterator<Item = (&str, u32, &'a Port)> {
        let ports = self.module.ports.iter().map(|port| match port.side {
            Side::Input(index) => (&*self.inputs[index], self.module.inputs[index].width, port),
            Side::Output(index) => (&*self.outputs[index], self.module.output_width(index), port),
        });
        ports.filter(|&(_, width, _)| width > 0)
    }
}

/// What the top module calls the block within the generate loop that has the kind's name.
pub(super) fn instance_name(kind: &Kind) -> &str {
    match kind.module.name == kind.name {
        true => "block",
        false => &kind.module.name,
    }
}

/// A RAM needs the clock, and a register the reset as well.
fn controls_needed(module: &Module) -> usize {
    let own = match module.registers.is_empty() && module.foreign.is_none() {
        true => usize::from(!module.rams.is_empty()),
        false => CONTROLS.len(),
    };
    (module.children.iter())
        .map(|child| controls_needed(&child.module))
        .fold(own, usize::max)
}

pub(crate) struct Library<'a> {
    /// Children come before their parents.
    blocks: Vec<Block<'a>>,
    positions: HashMap<&'a Module, usize>,
}

impl<'a> Library<'a> {
    pub fn new(design: &'a Design, prefix: &str) -> Self {
        let (mut modules, mut positions) = (Vec::new(), HashMap::new());
        for (_, kind) in design.kinds() {
            gather(&kind.module, &mut modules, &mut positions);
        }
        let top = format!("{prefix}{TOP}");
        let mut names = Namespace::reserving(&[&top, &format!("{top}_tb")]);
        let stems: Vec<_> = (modules.iter())
            .map(|module| stem(design, &modules, module))
            .collect();
        let blocks = modules.iter().enumerate().map(|(position, module)| {
            let stem = &stems[position];
            let namesakes = |among: &[String]| among.iter().filter(|&it| it == stem).count();
            let suffix = match namesakes(&stems) {
                1 => String::new(),
                _ => format!("_{}", namesakes(&stems[..position])),
            };
            let name = names.claim(&format!("{prefix}_{stem}{suffix}"));
            let children = (modules.iter().flat_map(|parent| &parent.children))
                .filter(|child| positions[&*child.module] == position)
                .map(|child| child.name.as_str());
            let kinds = (design.kinds().map(|(_, kind)| kind))
                .filter(|kind| positions[&*kind.module] == position)
                .map(instance_name);
            Block::new(module, name, &children.chain(kinds).collect::<Vec<_>>())
        });
        Self {
            blocks: blocks.collect(),
            positions,
        }
    }

    pub fn block(&self, module: &Module) -> &Block<'a> {
        &self.blocks[self.positions[module]]
    }

    pub fn files(&self) -> Vec<File> {
        self.files_where(|_| true)
    }

    /// Those of `whole` and the blocks within it.
    pub fn files_of(&self, whole: &Module) -> Vec<File> {
        self.files_where(|module| contains(whole, module))
    }

    /// A user's sources come first, so that no directive of ours is in force in them.
    fn files_where(&self, is_wanted: impl Fn(&Module) -> bool) -> Vec<File> {
        let (mut sources, mut own) = (Vec::new(), Vec::new());
        for block in self.blocks.iter().filter(|block| is_wanted(block.module)) {
            let Some(wrapping) = &block.module.foreign else {
                own.push(block::file(self, block));
                continue;
            };
            own.push(wrapper::file(block, wrapping));
            for file in File::of_sources(&wrapping.imported.sources) {
                if !sources.contains(&file) {
                    sources.push(file);
                }
            }
        }
        [sources, own].concat()
    }
}

/// The block's name, after its kind's where that tells it from a namesake.
fn stem(design: &Design, modules: &[&Module], module: &Module) -> String {
    let users = |module: &Module| -> Vec<&str> {
        (design.kinds().map(|(_, kind)| kind))
            .filter(|kind| contains(&kind.module, module))
            .map(|kind| kind.name.as_str())
            .collect()
    };
    let own = users(module);
    let mut namesakes = modules.iter().filter(|other| other.name == module.name);
    match own[..] {
        [kind] if namesakes.any(|other| users(other) != own) => format!("{kind}_{}", module.name),
        _ => module.name.clone(),
    }
}

fn contains(whole: &Module, part: &Module) -> bool {
    whole == part || (whole.children.iter()).any(|child| contains(&child.module, part))
}

fn gather<'a>(
    module: &'a Module,
    modules: &mut Vec<&'a Module>,
    positions: &mut HashMap<&'a Module, usize>,
) {
    if !positions.contains_key(module) {
        for child in &module.children {
            gather(&child.module, modules, positions);
        }
        positions.insert(module, modules.len());
        modules.push(module);
    }
}
