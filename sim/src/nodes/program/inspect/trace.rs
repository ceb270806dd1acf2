//! Writes a line for each instruction that a core completes.

use crate::nodes::program::cpus::Cpus;
use crate::nodes::program::instruction::{Access, Instruction};
use crate::nodes::program::symbols::Symbols;
use ocube_engine::Engine;
use ocube_hw::Machine;
use ocube_netlist::SignalId;
use rrs_lib::instruction_string_outputter::InstructionStringOutputter;
use std::io::{self, Write};

pub struct InstructionTrace<'a> {
    cpus: Cpus<'a>,
    symbols: Symbols<'a>,
    has_retired: SignalId,
    /// By node.
    begun: Vec<Option<Begun>>,
}

struct Begun {
    pc: u32,
    instruction: Instruction,
    access: Option<Access>,
}

impl<'a> InstructionTrace<'a> {
    pub const HEADING: &'static str = "cycle\tnode\tpc\tfunction\tinstruction\taddress\tresult\n";

    /// `None` unless the nodes are processors.
    pub fn new(machine: &'a Machine) -> Option<Self> {
        let cpus = Cpus::of(machine)?;
        Some(Self {
            cpus,
            symbols: Symbols::of(&cpus.processor.file),
            has_retired: cpus.signal("core.control.has_retired"),
            begun: (0..cpus.count).map(|_| None).collect(),
        })
    }

    /// Call this in every cycle that is to be traced. An instruction shows in the cycle after its last.
    pub fn observe(
        &mut self,
        cycle: u64,
        engine: &dyn Engine,
        file: &mut impl Write,
    ) -> io::Result<()> {
        let cpus = self.cpus;
        for node in (0..cpus.count).filter(|&node| cpus.is_decoding(engine, node)) {
            let next = Begun {
                pc: cpus.pc(engine, node),
                instruction: cpus.instruction(engine, node),
                access: cpus.access(engine, node),
            };
            let ended = self.begun[node as usize].replace(next);
            let Some(Begun {
                pc,
                instruction,
                access,
            }) = ended.filter(|_| engine.read(self.has_retired, node) == 1)
            else {
                continue;
            };
            let function = self.symbols.name_at(pc).unwrap_or_default().escape_debug();
            let text = rrs_lib::process_instruction(
                &mut InstructionStringOutputter { insn_pc: pc },
                instruction.0,
            );
            let own = instruction
                .as_privileged()
                .or_else(|| instruction.as_shared());
            let (text, core) = (own.or(text).unwrap_or_default(), cpus.naming().number(node));
            let result = instruction.target().or(instruction.stored_register());
            let [address, result] = [
                access.map(|it| it.bytes.start),
                result.map(|it| cpus.register(engine, node, it)),
            ]
            .map(|value| value.map_or(String::new(), |it| format!("{it:#010x}")));
            writeln!(
                file,
                "{cycle}\t{core}\t{pc:#010x}\t{function}\t{text}\t{address}\t{result}"
            )?;
        }
        Ok(())
    }
}
