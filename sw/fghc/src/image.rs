//! Lays out a cluster's memory, and fills the start of it.

use crate::generate::{Code, Origin, Role, words};
use crate::syntax::{Indicator, LONGEST_NAME};
use crate::{Program, parser};
use ocube_config::quoted;
use ocube_config::text::bytes;
use ocube_fghc_machine::layout::{
    CODE, FIRMWARE, LARGEST_BLOCK, MOST_ARGUMENTS, MOST_CORES, PAGE_BYTES, RECORD_BATCH, boot,
    private, record, shared,
};
use ocube_fghc_machine::{code, term};
use std::ops::Range;

/// `make firmware` builds it from `firmware/` and `machine/`.
const INTERPRETER: &[u8] = include_bytes!("../image/interpreter.bin");

/// Room for 128 parts of a term.
const LEAST_WALK_BYTES: u64 = 1536;

#[derive(Clone, Debug)]
pub struct Options {
    pub cores: u32,
    pub memory_bytes: u32,
    /// Of both semispaces together. `None` is three quarters of the memory left, and records get the rest.
    pub heap_bytes: Option<u32>,
    pub mrb: bool,
    pub cache_commands: bool,
    pub block_words: u32,
    /// For `main`: integers, or else atoms.
    pub arguments: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Image {
    /// Memory from address 0. The rest must be zero.
    pub words: Vec<u32>,
    pub entry: u32,
    /// Ranges of bytes that cover the memory in use, in order:
    /// "shared", "firmware", "bytecode", "cores", "goals" and "heap".
    pub regions: Vec<(&'static str, Range<u32>)>,
    /// The program's, with the call of `main`.
    pub(crate) code: Code,
    /// Whether `fghc.heap` was given.
    pub(crate) has_fixed_heap: bool,
}

impl Program {
    pub fn image(&self, options: &Options) -> Result<Image, String> {
        let Options {
            cores, block_words, ..
        } = *options;
        if !(1..=MOST_CORES).contains(&cores) {
            return Err(format!(
                "Flat GHC runs on 1 to {MOST_CORES} cores, not {cores}"
            ));
        } else if !block_words.is_power_of_two() || block_words > LARGEST_BLOCK / 4 {
            return Err(format!(
                "Flat GHC needs blocks of 1, 2, 4, 8 or 16 words, not {block_words}"
            ));
        } else if options.memory_bytes > term::BLACK {
            return Err(format!(
                "Flat GHC can address {}; lower `node.memory`",
                bytes(term::BLACK.into())
            ));
        }
        let mut code = self.code.clone();
        let start = call_main(&mut code, &options.arguments)?;
        let plan = Plan::new(&code, options)?;

        let mut words = vec![0; FIRMWARE as usize / 4];
        words.extend(self::words(INTERPRETER));
        words.resize(CODE as usize / 4, 0);
        words.extend(&code.words);
        for (address, word) in [
            (boot::FIRST_CORE, plan.cores + private::STACK_BYTES),
            (boot::CORE_BYTES, plan.core_bytes),
            (boot::CORES, cores),
            (boot::START, start),
            (boot::MRB, options.mrb.into()),
            (boot::CACHE_COMMANDS, options.cache_commands.into()),
            (boot::BLOCK_BYTES, 4 * block_words),
            (
                boot::WALK_BYTES,
                plan.core_bytes - private::STACK_BYTES - private::WALK,
            ),
            (boot::HEAP, plan.heap),
            (boot::SEMISPACE_BYTES, plan.semispace_bytes),
            (boot::HEAP_RESERVE, plan.heap_reserve),
            (boot::RECORDS, plan.records),
            (boot::RECORD_BYTES, plan.record_bytes),
            (
                boot::RECORD_COUNT,
                (plan.heap - plan.records) / plan.record_bytes,
            ),
            (boot::RECORD_RESERVE, plan.record_reserve),
            (shared::SEMISPACE, plan.heap),
            (shared::NEXT_PAGE, plan.heap),
            (shared::NEXT_RECORD, plan.records),
            (shared::IDLE, (1 << cores) - 2),
        ] {
            words[address as usize / 4] = word;
        }
        let regions = vec![
            ("shared", 0..FIRMWARE),
            ("firmware", FIRMWARE..CODE),
            ("bytecode", CODE..plan.cores),
            ("cores", plan.cores..plan.records),
            ("goals", plan.records..plan.heap),
            ("heap", plan.heap..plan.heap + 2 * plan.semispace_bytes),
        ];
        Ok(Image {
            words,
            entry: FIRMWARE,
            regions,
            code,
            has_fixed_heap: options.heap_bytes.is_some(),
        })
    }
}

/// Adds a clause that calls `main`, and returns the address of a call of that clause.
fn call_main(code: &mut Code, arguments: &[String]) -> Result<u32, String> {
    let main = Indicator("main".into(), arguments.len());
    let Some(predicate) = code.predicates.get(&main).cloned() else {
        let mains = code.predicates.keys().filter(|it| it.0 == "main");
        let counts = Vec::from_iter(mains.map(|it| it.1.to_string())).join(" or ");
        let noun = if counts == "1" {
            "argument"
        } else {
            "arguments"
        };
        return Err(format!(
            "`main` takes {counts} {noun}, but the run gives it {}",
            arguments.len()
        ));
    };
    let terms = arguments.iter().map(|text| argument(code, text));
    let terms = terms.collect::<Result<Vec<_>, _>>()?;
    let clause = code.word(0);
    for (register, term) in (0..).zip(terms) {
        code.emit(code::PUT_CONSTANT, [register, 0, 0]);
        code.word(term);
    }
    let call = code.emit(code::EXECUTE, [arguments.len() as u32, 0, 0]);
    code.word(predicate.entry);
    let origin = Origin {
        span: predicate.head,
        within: main.clone(),
        role: Role::Call(main),
    };
    code.origins.insert(call, origin);
    let start = code.emit(code::EXECUTE, [0; 3]);
    code.word(clause);
    Ok(start)
}

fn argument(code: &mut Code, text: &str) -> Result<u32, String> {
    let refuse = |why: String| format!("`main` cannot take {}: {why}", quoted(text));
    if text
        .trim_start_matches(['-', '+', '.'])
        .starts_with(|it: char| it.is_ascii_digit())
    {
        let why = || {
            refuse(format!(
                "its arguments are atoms and integers, and {}",
                parser::integer_range()
            ))
        };
        parser::integer(text).map(term::integer).ok_or_else(why)
    } else if text.len() > LONGEST_NAME {
        Err(refuse(format!("an atom may have {LONGEST_NAME} bytes")))
    } else {
        Ok(code.atom(text))
    }
}

/// The addresses of the regions after the bytecode, and their measures.
struct Plan {
    cores: u32,
    core_bytes: u32,
    records: u32,
    record_bytes: u32,
    record_reserve: u32,
    heap: u32,
    semispace_bytes: u32,
    heap_reserve: u32,
}

impl Plan {
    fn new(code: &Code, options: &Options) -> Result<Self, String> {
        let (count, memory) = (u64::from(options.cores), u64::from(options.memory_bytes));
        let (page, block) = (u64::from(PAGE_BYTES), u64::from(LARGEST_BLOCK));
        let cores = u64::from(code.here()).next_multiple_of(block);
        let walk_bytes = (memory / 16 / count).max(LEAST_WALK_BYTES);
        let core_bytes =
            (u64::from(private::STACK_BYTES + private::WALK) + walk_bytes).next_multiple_of(block);
        let records = cores + count * core_bytes;

        // Records fill whole blocks, so that one can be purged without harm to its neighbours.
        let record_bytes = (record::ARGUMENTS + 4 * code.needs.arguments)
            .next_multiple_of(4 * options.block_words);
        let record_reserve = options.cores * code.needs.records.next_multiple_of(RECORD_BATCH);
        let least_records =
            u64::from(record_bytes) * u64::from(record_reserve + 4 * RECORD_BATCH) + page;
        // A page is left once the next cell does not fit in it.
        let pages = 1 + code.needs.heap_words / (PAGE_BYTES / 4 - MOST_ARGUMENTS);
        let heap_reserve = count * u64::from(pages) * page;
        let least_heap = 2 * (heap_reserve + 2 * page);

        let left = memory.saturating_sub(records);
        let heap_bytes = match options.heap_bytes.map(u64::from) {
            Some(given) if given < least_heap => {
                let (given, least) = (bytes(given), bytes(least_heap));
                return Err(format!(
                    "`fghc.heap` is {given}, but with `node.cores` at {count} this program needs {least}"
                ));
            }
            Some(given) => given,
            None => left
                .saturating_sub(least_records.max(left / 4))
                .max(least_heap),
        };
        let semispace_bytes = heap_bytes / 2 / page * page;
        let needed = records + least_records + 2 * semispace_bytes;
        if needed > memory {
            let (memory, needed) = (bytes(memory), bytes(needed));
            let heap = options.heap_bytes.map_or("", |_| " and that `fghc.heap`");
            return Err(format!(
                "`node.memory` is {memory}, but with `node.cores` at {count}{heap} this program needs {needed} to start"
            ));
        }
        Ok(Self {
            cores: cores as u32,
            core_bytes: core_bytes as u32,
            records: records as u32,
            record_bytes,
            record_reserve,
            heap: (memory / page * page - 2 * semispace_bytes) as u32,
            semispace_bytes: semispace_bytes as u32,
            heap_reserve: heap_reserve as u32,
        })
    }
}
