//! The top module: a generate loop over the instances of each kind, and the wires between them.

mod instances;
mod table;

use super::library::{CONTROLS, Library};
use super::names::Namespace;
use super::ports::Port;
use super::text::{Text, doc, range};
use super::{FINGERPRINT, File, port_name};
use instances::Instances;
use ocube_netlist::ir::Side;
use ocube_netlist::{Design, Driver, Kind, KindId};
use xxhash_rust::xxh3::Xxh3;

/// What the top module calls the ports of one kind.
struct Nets {
    /// A packed port, for each input that is external.
    inputs: Vec<Option<String>>,
    /// A packed port, or for an internal output an array of wires.
    outputs: Vec<String>,
}

pub(super) struct Top<'a> {
    design: &'a Design,
    library: &'a Library<'a>,
    name: String,
    nets: Vec<Nets>,
    ports: Vec<Port>,
    namespace: Namespace,
}

impl<'a> Top<'a> {
    pub fn new(design: &'a Design, library: &'a Library<'a>, name: String) -> Self {
        let mut namespace = Namespace::reserving(&[CONTROLS, &["i", &name]].concat());
        let mut ports = Vec::from_iter(CONTROLS.iter().map(|name| Port::control(name)));
        let mut nets = Vec::new();
        for (id, kind) in design.kinds() {
            let module = &kind.module;
            let prefixed = |name: &str| port_name(design, id, name);
            let mut net = |name: &str| namespace.claim(&prefixed(name));
            let inputs: Vec<_> = (module.inputs.iter().zip(&kind.drivers))
                .map(|(input, driver)| matches!(driver, Driver::External).then(|| net(&input.name)))
                .collect();
            let outputs = Vec::from_iter(module.outputs.iter().map(|output| net(&output.name)));
            ports.extend(module.ports.iter().filter_map(|port| {
                let (direction, name, width) = match port.side {
                    Side::Input(at) => (
                        Port::INPUT,
                        inputs[at].as_ref()?,
                        module.inputs[at].declared_width,
                    ),
                    Side::Output(at) if kind.internal_outputs[at] => return None,
                    Side::Output(at) => (
                        Port::OUTPUT,
                        &outputs[at],
                        module.outputs[at].declared_width,
                    ),
                };
                let mut packed = Port::new(direction, width, name, port);
                packed.range = format!("[{}:0] ", u64::from(kind.count) * u64::from(width) - 1);
                if let Some(interface) = &mut packed.interface {
                    interface.name = prefixed(&interface.name);
                }
                Some(packed)
            }));
            nets.push(Nets { inputs, outputs });
        }
        Self {
            design,
            library,
            name,
            nets,
            ports,
            namespace,
        }
    }

    /// The header carries a hash of the whole design, `blocks` included.
    pub fn file(&self, blocks: &[File]) -> File {
        let mut namespace = self.namespace.clone();
        let loops: Vec<_> = (self.design.kinds())
            .map(|(id, _)| Instances::new(self, id, &mut namespace))
            .collect();
        let sink = namespace.claim("unused");
        let body = |text: &mut Text| {
            for (id, kind) in self.design.kinds() {
                self.declare_wires(text, id, kind, &loops);
            }
            for instances in &loops {
                instances.declare_tables(text);
            }
            if !loops.is_empty() {
                text.gap();
                text.line("genvar i;");
            }
            for instances in &loops {
                instances.write(text);
            }
            let needed = (self.design.kinds())
                .map(|(_, kind)| self.library.block(&kind.module).controls.len())
                .max();
            let idle = CONTROLS[needed.unwrap_or_default()..].iter();
            text.sink(&sink, idle.map(|&name| name.into()).collect());
        };

        let mut about = self.about();
        let mut hash = Xxh3::new();
        for file in (blocks.iter()).chain([&Text::module(&self.name, &about, &self.ports, body)]) {
            hash.update(file.text.as_bytes());
        }
        about.extend([
            String::new(),
            format!("{FINGERPRINT} {:016x}", hash.digest()),
        ]);
        Text::module(&self.name, &about, &self.ports, body)
    }

    pub fn instance_paths(&self, kind: KindId) -> Vec<String> {
        let mut namespace = self.namespace.clone();
        // The earlier kinds claim their names first.
        let loops = (0..=kind.0).map(|id| Instances::new(self, KindId(id), &mut namespace));
        Vec::from_iter(loops)[kind.0].paths()
    }

    pub fn template(&self) -> File {
        let mut text = Text::generated();
        text.line("// Copy what follows into the module that is to hold the machine.");
        for line in self.about() {
            text.line(format!("// {line}"));
        }
        text.gap();
        for port in &self.ports[CONTROLS.len()..] {
            let direction = match port.kind {
                Port::INPUT => "to",
                _ => "from",
            };
            let declaration = format!("wire {}{};", port.range, port.name);
            text.line(format!("{declaration:40}  // {direction} the machine"));
        }
        let pins = (self.ports.iter()).map(|port| (port.name.as_str(), doc(&port.name)));
        text.instance(&self.name, "machine", pins.collect());
        text.into_file(format!("{}.veo", self.name))
    }

    fn about(&self) -> Vec<String> {
        let kinds = self.design.kinds().map(|(_, kind)| {
            let module = &self.library.block(&kind.module).name;
            format!("The machine has {} of {module}.", kind.count)
        });
        let ports = [
            "Instance i has bits [i*W +: W] of a port that is W bits wide for each instance.",
            "The reset is synchronous and active high. Every output comes from a register.",
        ];
        kinds.chain(ports.map(String::from)).collect()
    }

    /// The arrays that carry a kind's outputs to other instances. Where some instance has no
    /// driver, one more element supplies its zero.
    fn declare_wires(&self, text: &mut Text, id: KindId, kind: &Kind, loops: &[Instances]) {
        for (output, name) in self.nets[id.0].outputs.iter().enumerate() {
            if kind.internal_outputs[output] {
                let width = kind.module.output_width(output);
                let spare = loops.iter().any(|it| it.needs_zero.contains(&(id, output)));
                let last = kind.count - u32::from(!spare);
                text.line(format!("wire {}{name} [0:{last}];", range(width)));
                if spare {
                    text.line(format!("assign {name}[{last}] = {width}'d0;  // no driver"));
                }
            }
        }
    }
}
