//! Turns the source's names into identifiers that are legal and distinct.

use std::collections::HashSet;

/// Verilog and SystemVerilog, since tools read `.v` files as either, and a few words that Icarus
/// and Verilator reserve besides.
const KEYWORDS: &str = "\
    accept_on alias always always_comb always_ff always_latch and assert assign assume automatic \
    before begin bind bins binsof bit bool break buf bufif0 bufif1 byte case casex casez cell \
    chandle checker class clocking cmos config const constraint context continue cover covergroup \
    coverpoint cross deassign default defparam design disable dist do edge else end endcase \
    endchecker endclass endclocking endconfig endfunction endgenerate endgroup endinterface \
    endmodule endpackage endprimitive endprogram endproperty endsequence endspecify endtable \
    endtask enum event eventually expect export extends extern final first_match for force \
    foreach forever fork forkjoin function generate genvar global highz0 highz1 if iff ifnone \
    ignore_bins illegal_bins implements implies import incdir include initial inout input inside \
    instance int integer interconnect interface intersect join join_any join_none large let \
    liblist library local localparam logic longint macromodule mailbox matches medium modport \
    module nand negedge nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or \
    output package packed parameter pmos posedge primitive priority process program property \
    protected pull0 pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc \
    randcase randomize randsequence rcmos real realtime ref reg reject_on release repeat restrict \
    return rnmos rpmos rtran rtranif0 rtranif1 s_always s_eventually s_nexttime s_until \
    s_until_with scalared semaphore sequence shortint shortreal showcancelled signed small soft \
    solve specify specparam static std string strong strong0 strong1 struct super supply0 supply1 \
    sync_accept_on sync_reject_on table tagged task this throughout time timeprecision timeunit \
    tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef union unique unique0 \
    unsigned until until_with untyped use uwire var vectored virtual void wait wait_order wand \
    weak weak0 weak1 while wildcard wire with within wone wor wreal xnor xor";

/// A user's name as Verilog must spell it.
pub(super) fn escaped(name: &str) -> String {
    match is_identifier(name) {
        true => name.into(),
        false => format!("\\{name} "),
    }
}

pub(crate) fn is_identifier(name: &str) -> bool {
    legal(name) == name
}

fn legal(wanted: &str) -> String {
    let mut name = wanted.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if name.chars().next().is_none_or(|first| first.is_numeric()) {
        name.insert(0, '_');
    }
    if KEYWORDS.split(' ').any(|keyword| keyword == name) {
        name.push('_');
    }
    name
}

/// `WaitingForCredit` as `WAITING_FOR_CREDIT`.
pub(super) fn upper_snake_case(name: &str) -> String {
    let mut upper = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !upper.is_empty() {
            upper.push('_');
        }
        upper.extend(letter.to_uppercase());
    }
    upper
}

/// The identifiers of one scope.
#[derive(Clone, Default)]
pub(super) struct Namespace {
    taken: HashSet<String>,
}

impl Namespace {
    pub fn reserving(names: &[&str]) -> Self {
        Self {
            taken: names.iter().map(|&name| name.into()).collect(),
        }
    }

    /// The free identifier nearest to `wanted`.
    pub fn claim(&mut self, wanted: &str) -> String {
        let stem = legal(wanted);
        let (mut name, mut rivals) = (stem.clone(), 1);
        while !self.taken.insert(name.clone()) {
            rivals += 1;
            name = format!("{}_{rivals}", stem.trim_end_matches('_'));
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claimed_names_are_legal_and_distinct() {
        let mut names = Namespace::reserving(&["clock"]);
        let claimed =
            ["clock", "clock_2", "logic", "logic_", "2 größe", ""].map(|n| names.claim(n));
        assert_eq!(
            claimed,
            ["clock_2", "clock_2_2", "logic_", "logic_2", "_2_gr__e", "_"]
        );
    }
}
