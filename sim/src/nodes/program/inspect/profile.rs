//! Counts every cycle of every core toward the function that spends it, and toward that one's callers.

use crate::nodes::program::cpus::Cpus;
use crate::nodes::program::instruction::Instruction;
use crate::nodes::program::symbols::Symbols;
use ocube_engine::Engine;
use ocube_hw::Machine;
use rustc_hash::FxHashMap;

/// The figures are sums over the nodes.
#[derive(Clone, Default)]
pub struct FunctionTime {
    /// Empty for code before the first symbol.
    pub name: String,
    /// In its own instructions, and then with those of what it calls.
    pub own_cycles: u64,
    pub total_cycles: u64,
    pub instructions: u64,
    pub calls: u64,
}

pub struct Profiler<'a> {
    cpus: Cpus<'a>,
    symbols: Symbols<'a>,
    cores: Vec<Core>,
    /// A tree of the chains of calls, with no function twice in one chain. Its root is no function.
    chains: Vec<Chain>,
    /// By a chain and the function that is to extend it.
    extensions: FxHashMap<(usize, usize), usize>,
    /// As the symbols' functions, and then one for code that has none.
    functions: Vec<FunctionTime>,
}

struct Chain {
    callers: usize,
    function: usize,
    cycles: u64,
}

#[derive(Clone, Default)]
struct Core {
    /// The instruction that it is in, with its address and its function.
    current: Option<(Instruction, u32, usize)>,
    /// The chain that ends in that function, and that of its callers.
    chain: usize,
    callers: usize,
    /// Each call's return address, with the callers to go back to.
    stack: Vec<(u32, usize)>,
}

impl<'a> Profiler<'a> {
    /// `None` unless the nodes are processors.
    pub fn new(machine: &'a Machine) -> Option<Self> {
        let cpus = Cpus::of(machine)?;
        let symbols = Symbols::of(&cpus.processor.file);
        let function = |name: &str| FunctionTime {
            name: name.into(),
            ..FunctionTime::default()
        };
        let names = symbols.functions.iter().map(|it| it.1).chain([""]);
        let root = Chain {
            callers: 0,
            function: usize::MAX,
            cycles: 0,
        };
        Some(Self {
            cpus,
            cores: vec![Core::default(); cpus.count as usize],
            chains: vec![root],
            extensions: FxHashMap::default(),
            functions: names.map(function).collect(),
            symbols,
        })
    }

    /// Call this in every cycle.
    pub fn observe(&mut self, engine: &dyn Engine) {
        for node in 0..self.cpus.count {
            if self.cpus.is_decoding(engine, node) {
                self.begin_instruction(engine, node);
            }
            let core = &self.cores[node as usize];
            if let Some((.., function)) = core
                .current
                .filter(|_| !self.cpus.has_stopped(engine, node))
            {
                self.functions[function].own_cycles += 1;
                self.chains[core.chain].cycles += 1;
            }
        }
    }

    fn begin_instruction(&mut self, engine: &dyn Engine, node: u32) {
        let pc = self.cpus.pc(engine, node);
        let function = (self.symbols.function_at(pc)).unwrap_or(self.functions.len() - 1);
        self.functions[function].instructions += 1;
        let core = &mut self.cores[node as usize];
        let callers = core.callers;
        let previous = core
            .current
            .replace((self.cpus.instruction(engine, node), pc, function));
        match previous {
            // A stack that is deeper than memory allows is of calls that never return.
            Some((it, address, _))
                if it.is_call() && core.stack.len() < self.cpus.bytes as usize / 4 =>
            {
                core.stack.push((address.wrapping_add(4), callers));
                core.callers = core.chain;
                self.functions[function].calls += 1;
            }
            Some((it, ..)) if it.is_return() => {
                // `longjmp` leaves calls behind, which go with the next return that passes them.
                if let Some(depth) = core.stack.iter().rposition(|it| it.0 == pc) {
                    core.callers = core.stack[depth].1;
                    core.stack.truncate(depth);
                }
            }
            _ => {}
        }
        if core.callers != callers || previous.is_none_or(|it| it.2 != function) {
            let callers = core.callers;
            self.cores[node as usize].chain = self.extend(callers, function);
        }
    }

    fn extend(&mut self, callers: usize, function: usize) -> usize {
        *self
            .extensions
            .entry((callers, function))
            .or_insert_with(|| {
                if members(&self.chains, callers).any(|it| it == function) {
                    return callers;
                }
                self.chains.push(Chain {
                    callers,
                    function,
                    cycles: 0,
                });
                self.chains.len() - 1
            })
    }

    /// Those that ran, the costliest first.
    pub fn functions(&self) -> Vec<FunctionTime> {
        let mut functions = self.functions.clone();
        for (index, chain) in self.chains.iter().enumerate() {
            members(&self.chains, index).for_each(|it| functions[it].total_cycles += chain.cycles);
        }
        functions.retain(|it| it.instructions > 0);
        functions.sort_by_key(|it| std::cmp::Reverse(it.own_cycles));
        functions
    }
}

fn members(chains: &[Chain], chain: usize) -> impl Iterator<Item = usize> {
    let upward = std::iter::successors(Some(chain), |&it| Some(chains[it].callers));
    upward
        .take_while(|&it| it != 0)
        .map(|it| chains[it].function)
}
