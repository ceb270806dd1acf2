//! Reads a run's counts from memory, and explains what went wrong.

use crate::generate::{Origin, Role};
use crate::show::{Terms, structure};
use crate::{Image, Program, parser};
use ocube_config::text::bytes;
use ocube_config::{Diagnostic, Status};
use ocube_fghc_machine::Fault;
use ocube_fghc_machine::layout::{MOST_WAITS, PAGE_BYTES, boot, private, record, shared};

/// A perpetual suspension is shown at so many places in the source.
const MOST_SHOWN: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// A goal or a unification has failed, or an operation has no result.
    Failure,
    PerpetualSuspension,
    OutOfMemory,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// Its title names the goal, the file and the line, and rendering it adds the source and a remedy.
    pub problem: Option<(Trouble, Diagnostic)>,
    /// The heap was too small for so many cores, which distorts the figures.
    pub warning: Option<String>,
    /// Whether the run came to its end, with or without a problem.
    pub is_finished: bool,
    /// Commitments to the program's own clauses.
    pub reductions: u64,
    pub suspensions: u64,
    pub steals: u64,
    /// Heap words that came from a page, and not from a free list.
    pub storage_words: u64,
    pub freed_words: u64,
    pub collections: u64,
    pub copied_words: u64,
}

impl Image {
    /// `read_word` takes a byte address, and must see through the caches. The run may have been cut short.
    pub fn outcome(&self, program: &Program, read_word: &dyn Fn(u32) -> u32) -> Outcome {
        let heap =
            self.boot(boot::HEAP)..self.boot(boot::HEAP) + 2 * self.boot(boot::SEMISPACE_BYTES);
        let end = heap.end;
        let read = &|address| {
            if address < end {
                read_word(address & !3)
            } else {
                0
            }
        };
        let run = Run {
            image: self,
            program,
            read,
            terms: Terms {
                code: &self.code,
                read,
                heap,
            },
        };
        let total = |offset| {
            self.cores()
                .map(|core| u64::from(read(core + offset)))
                .sum()
        };
        let is_finished = read(shared::CONTROL) & shared::STOP != 0;
        let problem = match self.cores().find(|&core| core == read(shared::FAILED_CORE)) {
            Some(core) => Some(run.fault(core)),
            None if is_finished => run
                .perpetual_suspension()
                .map(|it| (Trouble::PerpetualSuspension, it)),
            None => None,
        };
        let collections = read(shared::COLLECTIONS).into();
        let copied_words =
            u64::from(read(shared::COPIED_WORDS)) | u64::from(read(shared::COPIED_WORDS + 4)) << 32;
        Outcome {
            warning: (self.thrashing(collections, copied_words)).filter(|_| problem.is_none()),
            problem,
            is_finished,
            reductions: total(private::REDUCTIONS),
            suspensions: total(private::SUSPENSIONS),
            steals: total(private::STEALS),
            storage_words: total(private::STORAGE_WORDS),
            freed_words: total(private::FREED_WORDS),
            collections,
            copied_words,
        }
    }

    /// Each core takes a fresh page after a collection, however little of it the core will use.
    fn thrashing(&self, collections: u64, copied_words: u64) -> Option<String> {
        let live = (4 * copied_words).checked_div(collections)?;
        let pages = u64::from(self.usable_heap()).saturating_sub(live) / u64::from(PAGE_BYTES);
        let cores = self.boot(boot::CORES);
        (collections > 1 && pages < cores.into()).then(|| {
            format!(
                "a collection left about {pages} free pages for {cores} cores, so the next came before the heap was full: raise {}",
                self.heap_keys()
            )
        })
    }

    fn usable_heap(&self) -> u32 {
        self.boot(boot::SEMISPACE_BYTES) - self.boot(boot::HEAP_RESERVE)
    }

    fn heap_keys(&self) -> &'static str {
        match self.has_fixed_heap {
            true => "`fghc.heap`, and `node.memory` if need be",
            false => "`node.memory`",
        }
    }

    fn boot(&self, parameter: u32) -> u32 {
        self.words[parameter as usize / 4]
    }

    /// The address of each one's private words.
    fn cores(&self) -> impl Iterator<Item = u32> {
        (0..self.boot(boot::CORES))
            .map(|number| self.boot(boot::FIRST_CORE) + number * self.boot(boot::CORE_BYTES))
    }
}

struct Run<'a> {
    image: &'a Image,
    program: &'a Program,
    read: &'a dyn Fn(u32) -> u32,
    terms: Terms<'a>,
}

impl Run<'_> {
    /// `arguments` is the address of the first.
    fn goal(&self, origin: &Origin, arguments: u32) -> String {
        let argument = |index: usize| self.terms.show((self.read)(arguments + 4 * index as u32));
        let written = || {
            let text = self.program.source.part(origin.span.clone());
            ocube_config::quoted(&Vec::from_iter(text.text().split_whitespace()).join(" "))
        };
        match &origin.role {
            Role::Call(callee) => {
                format!(
                    "`{}`",
                    structure(
                        &callee.0,
                        &Vec::from_iter((0..callee.1).map(argument)),
                        ", "
                    )
                )
            }
            Role::Assignment(names) => {
                let values = names
                    .iter()
                    .zip(1..)
                    .map(|(name, index)| format!("{name} = {}", argument(index)));
                format!("{} with {}", written(), Vec::from_iter(values).join(", "))
            }
            Role::Operation => written(),
        }
    }

    fn at(&self, origin: &Origin, title: String, label: &str) -> Diagnostic {
        let place = self.program.source.part(origin.span.clone());
        let line = match place.source.file.as_deref().and_then(|it| it.file_name()) {
            Some(file) => format!("{}:{}", file.display(), place.line()),
            None => format!("line {}", place.line()),
        };
        Diagnostic::new(
            Status::Misbehaved,
            format!("{title}, in {} at {line}", origin.within),
        )
        .at(&place, label)
    }

    fn fault(&self, core: u32) -> (Trouble, Diagnostic) {
        let word = |offset| (self.read)(core + offset);
        let origin = self.image.code.origins.get(&word(private::FAULT_PLACE));
        let (fault, origin) = match (Fault::from_word(word(private::FAULT)), origin) {
            (Some(fault @ (Fault::HeapFull | Fault::RecordsFull)), _) => {
                return (
                    Trouble::OutOfMemory,
                    self.out_of_memory(fault, word(private::FAULT_LEFT)),
                );
            }
            (Some(fault), Some(origin)) => (fault, origin),
            _ => {
                let title = "the interpreter's memory has been overwritten";
                return (Trouble::Failure, Diagnostic::new(Status::Misbehaved, title));
            }
        };
        let goal = self.goal(origin, core + private::REGISTERS);
        let [left, right] =
            [private::FAULT_LEFT, private::FAULT_RIGHT].map(|it| self.terms.show(word(it)));
        let (title, label) = match (fault, &origin.role) {
            (Fault::NoClause, Role::Call(callee)) => (
                format!("the goal {goal} fails"),
                format!("no clause of {callee} accepts these arguments"),
            ),
            (Fault::NoClause, _) => (
                format!("the goal {goal} fails"),
                "arithmetic needs integers".into(),
            ),
            (Fault::Mismatch, _) => (
                format!("{goal} fails because `{left}` is not `{right}`"),
                "a variable is bound only once; to test a value, use a guard".into(),
            ),
            (Fault::Overflow, _) => (
                format!("{goal} overflows with operands {left} and {right}"),
                parser::integer_range(),
            ),
            (Fault::DivisionByZero, _) => (
                format!("{goal} divides {left} by zero"),
                "the divisor is 0".into(),
            ),
            (Fault::Cyclic, _) => (
                format!("{goal} meets a cyclic term"),
                format!("`{left}` contains itself"),
            ),
            (Fault::TooDeep, _) => (
                format!("{goal} meets a term that is cyclic or too deep"),
                "unless it contains itself, raise `node.memory`".into(),
            ),
            _ => (
                format!("the goal {goal} waits for more than {MOST_WAITS} variables"),
                "let fewer clauses test different variables".into(),
            ),
        };
        (Trouble::Failure, self.at(origin, title, &label))
    }

    fn out_of_memory(&self, fault: Fault, live: u32) -> Diagnostic {
        let usable = self.image.usable_heap();
        let title = match fault {
            Fault::HeapFull => format!(
                "the heap is full, with {} of live terms in a semispace of {}, of which they may take {}: raise {}",
                bytes(live.into()),
                bytes(self.image.boot(boot::SEMISPACE_BYTES).into()),
                bytes((usable - usable / 8 - PAGE_BYTES).into()),
                self.image.heap_keys(),
            ),
            _ => format!(
                "there is no room for more goals, with {live} records in use: raise `node.memory`"
            ),
        };
        let help = match fault {
            Fault::HeapFull => "a producer that never waits can run far ahead of its consumer",
            _ => {
                "look for a recursion that never ends; goals get the memory that `fghc.heap` leaves"
            }
        };
        Diagnostic::new(Status::Misbehaved, title).help(help)
    }

    /// Once every core is idle, each goal that still has a record is waiting.
    fn perpetual_suspension(&self) -> Option<Diagnostic> {
        let end = (self.read)(shared::NEXT_RECORD).min(self.image.boot(boot::HEAP));
        let records = (self.image.boot(boot::RECORDS)..end)
            .step_by(self.image.boot(boot::RECORD_BYTES) as usize);
        let goal = |record| {
            Some((
                self.image
                    .code
                    .origins
                    .get(&(self.read)(record + record::KIND))?,
                record,
            ))
        };
        let mut goals = Vec::from_iter(records.filter_map(goal));
        let count = goals.len();
        // A `print` that waits is seldom the cause.
        let is_print = |origin: &Origin| matches!(&origin.role, Role::Call(it) if it.0 == "print");
        goals.sort_by_key(|(origin, _)| (is_print(origin), origin.span.start));
        goals.dedup_by_key(|(origin, _)| origin.span.start);

        let mut shown = goals
            .iter()
            .take(MOST_SHOWN)
            .map(|&(origin, record)| (origin, self.goal(origin, record + record::ARGUMENTS)));
        let (origin, first) = shown.next()?;
        let title = match count {
            1 => format!("perpetual suspension of {first}"),
            _ => format!("perpetual suspension of {count} goals, among them {first}"),
        };
        let mut problem = self.at(
            origin,
            title,
            "this waits for a variable that no goal can bind",
        );
        for (origin, goal) in shown {
            let line = self.program.source.part(origin.span.clone()).line();
            problem = problem.note(format!("{goal} also waits, at line {line}"));
        }
        Some(problem.help("a head never binds a variable, so give a result in the body, as in `p(X) :- X = done.`"))
    }
}
