//! Runs a harness from `formal/` on the generated Verilog of a machine, in Yosys.
//!
//! A harness has three outputs. `claim` is what it proves, `invariant` is what induction needs
//! besides, and `witness` marks a busy state, which shows that the assumptions leave room to work.
//! A block's unconnected inputs are arbitrary in every cycle, and so is `reset`.
//!
//! Yosys has no hierarchical names, so a wire marked `(* tap = "queue.credits" *)` is joined to
//! that signal here. `<PORTS>` in a tap stands for each index below the macro `PORTS`, lowest
//! first.

use ocube_hw::Machine;
use ocube_testbenches::Folder;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const HARNESSES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/formal");

/// The invariants are written so that a short induction is enough.
const LONGEST_INDUCTION: u32 = 3;

pub struct Proof {
    harness: &'static str,
    folder: Folder,
    router: String,
    macros: BTreeMap<&'static str, String>,
    /// Commands that take parts out of the design before it is flattened.
    cuts: String,
}

impl Proof {
    pub fn new(harness: &'static str, machine: &Machine) -> Self {
        let node = machine.design().kind(machine.plan().fabric().router_kind());
        Self {
            harness,
            folder: Folder::of(machine),
            router: format!("{}_{}", ocube_gen::DEFAULT_PREFIX, node.module.name),
            macros: BTreeMap::new(),
            cuts: String::new(),
        }
    }

    pub fn define(mut self, name: &'static str, value: impl ToString) -> Self {
        self.macros.insert(name, value.to_string());
        self
    }

    /// Makes `name` the module of the router's instance at `path`.
    pub fn block(self, name: &'static str, path: &str) -> Self {
        let module = self.module_at(path);
        self.define(name, module)
    }

    /// For a harness of the top module: what the routers drove becomes arbitrary, which saves
    /// most of Yosys's time.
    pub fn without_routers(self) -> Self {
        let router = self.router.clone();
        self.without(&router)
    }

    /// What the instances of `module` drove becomes arbitrary.
    pub fn without(mut self, module: &str) -> Self {
        self.cuts = format!("delete t:{module}; hierarchy;");
        self
    }

    /// Replaces text in the module of the router's instance at `path`.
    pub fn with_fault(self, path: &str, sound: &str, faulty: &str) -> Self {
        let module = self.module_at(path);
        self.with_fault_in(&module, sound, faulty)
    }

    pub fn with_fault_in(self, module: &str, sound: &str, faulty: &str) -> Self {
        let file = format!("{module}.v");
        self.folder.edit(&file, |text| text.replace(sound, faulty));
        self
    }

    /// The claim holds in every cycle.
    #[track_caller]
    pub fn holds(self) -> Self {
        let log = self.solve(&format!(
            "-tempinduct -maxsteps {LONGEST_INDUCTION} -prove claim 1 -prove invariant 1"
        ));
        assert!(log.contains("Induction step proven: SUCCESS!"), "{log}");
        self
    }

    /// The claim holds in every cycle, by an induction from each cycle in which the output `anchor`
    /// is high to the next. The invariant has `lemmas` bits, which are too hard to prove together.
    #[track_caller]
    pub fn holds_from_anchor_to_anchor(self, period: u32, lemmas: u32) {
        let known = [
            ("anchor", 1),
            ("claim", 1),
            ("invariant", (1 << lemmas) - 1),
        ];
        let all = |flag: &str| {
            known
                .map(|(name, value)| format!("{flag} {name} {value}"))
                .join(" ")
        };
        let mut problems = format!(
            "-seq 1 {}; setattr -unset init; techmap; opt -keepdc -fast",
            all("-prove")
        );
        let goals = (0..lemmas).map(|bit| format!("invariant[{bit}]"));
        for goal in goals.chain(["claim".into()]) {
            let (cycles, start) = (period + 1, all("-set-at 1"));
            problems += &format!("; tee -q -a verdict sat -seq {cycles} {start} -prove {goal} 1");
        }
        let log = self.solve(&problems);
        let proved = log.matches("no model found: SUCCESS!").count();
        assert_eq!(proved, lemmas as usize + 2, "{log}");
    }

    #[track_caller]
    pub fn holds_for(self, cycles: u32) -> Self {
        let log = self.solve(&format!("-seq {cycles} -prove claim 1"));
        assert!(log.contains("no model found: SUCCESS!"), "{log}");
        self
    }

    #[track_caller]
    pub fn reaches_witness_within(self, cycles: u32) -> Self {
        self.refute("witness 0", cycles);
        self
    }

    /// The claim itself, and not just the invariant, is broken by a trace from the reset state.
    #[track_caller]
    pub fn fails_within(self, cycles: u32) {
        self.refute("claim 1", cycles);
    }

    /// Some trace from the reset state makes `output` low. ABC looks much further than `sat` can.
    #[track_caller]
    pub fn falls_within(self, output: &str, cycles: u32) {
        self.run_yosys(&format!(
            "add -assert {output}; delete -output; opt_clean; techmap; dffunmap; aigmap; \
             setundef -anyseq; opt_clean; write_aiger -zinit gates.aig"
        ));
        let search = format!("read gates.aig; strash; scleanup; bmc3 -F {cycles}");
        let log = self.folder.run(&["yosys-abc", "-c", &search]);
        assert!(log.contains("was asserted in frame"), "{log}");
    }

    #[track_caller]
    fn refute(&self, statement: &str, cycles: u32) {
        // One problem for the whole trace is much quicker than one for each length of it.
        let log = self.solve(&format!("-seq {cycles} -prove {statement}"));
        assert!(log.contains("model found: FAIL!"), "{log}");
    }

    /// What `sat` prints. Its verdict is there alone, for Yosys exits with 0 whatever it finds.
    #[track_caller]
    fn solve(&self, problem: &str) -> String {
        self.run_yosys(&format!("tee -q -o verdict sat -show-outputs {problem}"));
        fs::read_to_string(self.folder.path().join("verdict")).unwrap()
    }

    /// Runs `commands` on the flattened harness.
    #[track_caller]
    fn run_yosys(&self, commands: &str) {
        let harness = self.harness;
        let source = read_harness(&format!("{harness}.v"));
        fs::write(self.folder.path().join("harness.sv"), &source).unwrap();
        let macros: String = (self.macros.iter())
            .map(|(name, value)| format!(" -D{name}={value}"))
            .collect();
        let (taps, cuts) = (self.taps(&source), &self.cuts);
        // With `-defer`, Yosys elaborates only the modules that the harness uses.
        let script = format!(
            "read_verilog -defer *.v; read_verilog -sv -formal{macros} harness.sv; \
             hierarchy -check -top {harness}_proof; {cuts} \
             proc; flatten; memory_collect; memory_map; \
             {taps} setundef -undriven -anyseq; opt -keepdc -fast; wreduce -keepdc; opt_clean; \
             check -assert; {commands}"
        );
        // A warning, such as a port of another width, would mean that the harness has gone stale.
        self.folder.run(&["yosys", "-q", "-e", ".", "-p", &script]);
    }

    /// The commands that join the taps, but for those under an `ifdef` that does not apply.
    fn taps(&self, source: &str) -> String {
        let mut applies = true;
        let live = source.lines().filter(|line| {
            applies = match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["`ifdef", name] => self.macros.contains_key(name),
                ["`else"] => !applies,
                ["`endif"] => true,
                _ => applies,
            };
            applies
        });
        live.filter_map(|line| self.tap(line)).collect()
    }

    /// The command that joins the tap declared in a line, if there is one.
    fn tap(&self, line: &str) -> Option<String> {
        let (path, declaration) = line.split_once("(* tap = \"")?.1.split_once('"')?;
        let wire = declaration.trim_end_matches(';').rsplit(' ').next()?;
        let signals = match path.split(['<', '>']).collect::<Vec<_>>()[..] {
            [before, count, after] => (0..self.macros[count].parse::<u32>().unwrap())
                .rev()
                .map(|index| format!("{before}{index}{after}"))
                .collect(),
            _ => vec![path.to_owned()],
        };
        let signals = signals.join(",");
        Some(format!("connect -nounset -set {wire} {signals}; "))
    }

    fn module_at(&self, path: &str) -> String {
        path.split('.').fold(self.router.clone(), |parent, name| {
            let text = fs::read_to_string(self.folder.path().join(format!("{parent}.v"))).unwrap();
            let opening = format!(" {name} (");
            let module = text.lines().find_map(|line| line.strip_suffix(&opening));
            let module = module.unwrap_or_else(|| panic!("{parent} has no `{name}`"));
            module.trim().into()
        })
    }
}

/// The text of a harness, with what it includes, so that the taps of both are found.
fn read_harness(file: &str) -> String {
    let text = fs::read_to_string(Path::new(HARNESSES).join(file)).unwrap();
    let expand = |line: &str| match line.trim().strip_prefix("`include ") {
        Some(included) => read_harness(included.trim_matches('"')),
        None => format!("{line}\n"),
    };
    text.lines().map(expand).collect()
}
