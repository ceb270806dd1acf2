//! One processor, run an instruction at a time.

use crate::encoding::{MCAUSE, MEPC, MTVAL, op};
use ocube_engine::{Engine, EngineKind};
use ocube_hw::{Machine, NodeKind, Processor};
use ocube_netlist::{RamId, SignalId};
use ocube_testbenches::network;
use std::sync::LazyLock;

pub const MEMORY: u32 = 4096;
pub const HANDLER: u32 = 0x800;
pub const HALT: u32 = 0xf000_0004;

pub static RV32IM: LazyLock<Machine> = LazyLock::new(|| machine(Processor::new(MEMORY)));
pub static RV32I: LazyLock<Machine> = LazyLock::new(|| {
    let mut processor = Processor::new(MEMORY);
    processor.multiplies = false;
    machine(processor)
});

pub fn machine(processor: Processor) -> Machine {
    let network = network(|it| (it.nodes, it.node) = (1, NodeKind::Processor(processor)));
    network.build().unwrap()
}

/// The values of `core.stage` between instructions.
const DECODE: u32 = 1;
const STOPPED: u32 = 4;

/// Longer than any instruction that waits for nothing.
const PATIENCE: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trap {
    pub cause: u32,
    pub pc: u32,
    pub value: u32,
}

pub struct Node<'a> {
    machine: &'a Machine,
    pub engine: Box<dyn Engine>,
    stage: SignalId,
    memory: RamId,
    registers: RamId,
}

impl<'a> Node<'a> {
    pub fn on(machine: &'a Machine, engine: Box<dyn Engine>) -> Self {
        let (design, cpu) = (machine.design(), machine.node_port(0).unwrap().valid.kind);
        Self {
            machine,
            engine,
            stage: design.signal(cpu, "core.stage").unwrap(),
            memory: design.ram(cpu, "memory").unwrap(),
            registers: design.ram(cpu, "core.first").unwrap(),
        }
    }

    /// At power-on.
    pub fn new(machine: &'a Machine) -> Self {
        Self::on(machine, EngineKind::Lanes.start(machine.design()).unwrap())
    }

    /// It has run the straight code `setup`, and is about to begin `rest`, which follows that.
    pub fn after(machine: &'a Machine, setup: &[&[u32]], rest: &[u32]) -> Self {
        let (mut node, setup) = (Self::new(machine), setup.concat());
        node.load(0, &[&setup, rest].concat());
        node.steps(1 + setup.len());
        assert_eq!(node.pc(), 4 * setup.len() as u32);
        node
    }

    pub fn load(&mut self, address: u32, words: &[u32]) {
        for (&word, index) in words.iter().zip(address / 4..) {
            self.engine.write_ram(self.memory, 0, index, word);
        }
    }

    pub fn word(&self, address: u32) -> u32 {
        self.engine.read_ram(self.memory, 0, address / 4)
    }

    pub fn register(&self, number: u32) -> u32 {
        self.engine.read_ram(self.registers, 0, number)
    }

    pub fn signal(&self, path: &str) -> u32 {
        let cpu = self.machine.node_port(0).unwrap().valid.kind;
        let signal = self.machine.design().signal(cpu, path).expect(path);
        self.engine.read(signal, 0)
    }

    pub fn pc(&self) -> u32 {
        self.signal("core.pc")
    }

    pub fn is_stopped(&self) -> bool {
        self.engine.read(self.stage, 0) == STOPPED
    }

    pub fn clock(&mut self, cycles: u32) {
        (0..cycles).for_each(|_| self.engine.clock().unwrap());
    }

    /// Runs until the next instruction has been fetched, or the core stops, and counts the cycles.
    /// `None` if the core is still waiting.
    pub fn try_step(&mut self) -> Option<u32> {
        (1..PATIENCE).find(|_| {
            self.clock(1);
            matches!(self.engine.read(self.stage, 0), DECODE | STOPPED)
        })
    }

    pub fn step(&mut self) -> u32 {
        self.try_step().expect("the instruction should end")
    }

    pub fn steps(&mut self, count: usize) -> u32 {
        (0..count).map(|_| self.step()).sum()
    }

    /// The last trap, from the registers in which a simulator finds it.
    pub fn last_trap(&self) -> Trap {
        let cause = self.signal("core.control.mcause");
        Trap {
            cause: cause >> 4 << 31 | cause & 15,
            pc: self.signal("core.control.mepc") << 2,
            value: self.signal("core.control.mtval"),
        }
    }

    /// Expects a trap, and gives what a handler reads of it into registers 27 to 29.
    #[track_caller]
    pub fn step_into_handler(&mut self) -> Trap {
        let reads = [(27, MCAUSE), (28, MEPC), (29, MTVAL)];
        self.load(HANDLER, &reads.map(|(rd, csr)| op("csrrs", rd, 0, csr)));
        self.step();
        assert_eq!(self.pc(), HANDLER);
        self.steps(reads.len());
        let [cause, pc, value] = reads.map(|(rd, _)| self.register(rd));
        Trap { cause, pc, value }
    }
}

/// Where a handler goes on after [`Node::step_into_handler`].
pub const REST_OF_HANDLER: u32 = HANDLER + 12;
