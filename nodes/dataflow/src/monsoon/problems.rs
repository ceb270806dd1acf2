//! Says why a Monsoon node has failed, and which reads wait, by the lines of the program.

use super::graph::Program;
use super::hardware::{Fault, KIND, Layout};

use crate::figures::Gauge;
use crate::keys::{FRAMES, TOKENS};
use crate::memory::{Inspection, Request};
use ocube_engine::Engine;
use ocube_hw::{Error, Machine};
use ocube_netlist::RamId;
use ocube_sim::keys::MEMORY;
use ocube_sim::{Ending, Outcome};

pub struct Problems<'a> {
    program: &'a Program,
    layout: &'a Layout,
    pub memory: Inspection,
    pub heap: RamId,
    /// The pipeline's fault, and the tag and the result in its last stage.
    last_stage: [Gauge; 3],
}

impl<'a> Problems<'a> {
    pub fn new(machine: &Machine, program: &'a Program, layout: &'a Layout) -> Result<Self, Error> {
        let gauge = |path| Gauge::new(machine, KIND, &format!("pipeline.{path}"));
        Ok(Self {
            program,
            layout,
            memory: Inspection::new(machine, KIND)?,
            heap: machine.ram(KIND, "heap")?,
            last_stage: [gauge("fault")?, gauge("tag_2")?, gauge("alu.word")?],
        })
    }

    fn destination(&self, continuation: u32) -> u32 {
        continuation % (1 << self.layout.code.destination_bits())
    }

    /// The instruction whose reply goes to a continuation.
    fn asker(&self, continuation: u32) -> usize {
        let mut instructions = self.layout.code.instructions.iter();
        let asks = instructions.position(|it| {
            it.opcode.has_reply() && it.destinations[0] == self.destination(continuation)
        });
        asks.unwrap_or_default()
    }

    fn request(&self, request: Request) -> String {
        let address = request.cell * self.layout.nodes + request.node;
        format!(
            "the `{}` of address {address} at {},",
            request.operation.name(),
            self.program.line(self.asker(request.continuation))
        )
    }

    pub fn failure(&self, engine: &dyn Engine, node: u32) -> Ending {
        if let Some(ending) = self.memory.failure(engine, node, |it| self.request(it)) {
            return ending;
        }
        let [code, tag, result] = self.last_stage.map(|it| it.of(engine, node));
        let instruction = self.destination(tag) as usize >> 1;
        let fault = |what: String| {
            Ending::new(
                Outcome::Fault,
                format!("{}, {what}", self.program.line(instruction)),
            )
        };
        let exhausted = |what: String, key: &str, or: &str| {
            Ending::new(Outcome::Exhausted, format!("{what}; raise `{key}`{or}"))
        };
        let tokens = |what| {
            format!(
                "node {node} has {} tokens {what}, and room for no more",
                self.layout.tokens
            )
        };
        let fewer = ", or lower a loop's bound";
        match Fault::ALL.into_iter().find(|&it| it as u32 == code) {
            Some(Fault::ZeroDivisor) => fault("divides by zero".into()),
            Some(Fault::BadAddress) => {
                let address = result
                    .wrapping_add(self.layout.code.instructions[instruction].destinations[1])
                    as i32;
                fault(format!(
                    "uses the address {address}, which is outside the heap"
                ))
            }
            Some(Fault::NegativeSize) => fault(format!("asks for {} words", result as i32)),
            Some(Fault::HeapFull) => {
                let (line, words) = (self.program.line(instruction), self.layout.heap_words);
                exhausted(
                    format!(
                        "{line}, asks for {result} words, and too few are left of the {words} that node {node} can allocate"
                    ),
                    MEMORY.path,
                    "",
                )
            }
            Some(Fault::StackFull) => exhausted(tokens("on its stack"), TOKENS.path, fewer),
            Some(Fault::ArrivalsFull) => exhausted(tokens("from the network"), TOKENS.path, fewer),
            Some(_) => fault(self.program.predicate(instruction, result)),
            None => {
                let line = self
                    .program
                    .line(self.asker(self.memory.in_hand(engine, node).continuation));
                exhausted(
                    format!(
                        "{line}, finds all {} frames of node {node} in use",
                        self.layout.frames
                    ),
                    FRAMES.path,
                    ", or lower a loop's bound, or look for recursion that does not end",
                )
            }
        }
    }

    pub fn waiting_reads(&self, engine: &dyn Engine) -> Option<String> {
        self.memory.waiting_reads(
            engine,
            |node, cell| engine.read_ram(self.heap, node, cell),
            |it| self.destination(it.continuation),
            |it| self.request(it).trim_end_matches(',').into(),
        )
    }
}
