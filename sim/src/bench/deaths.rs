//! The bench's part for a signal tree whose agents have watchdogs.

use ocube_hw::{Death, Machine};

/// Its declarations and processes, and its lines for the machine's instance.
pub(super) fn parts(machine: &Machine) -> [String; 2] {
    let (nodes, faults) = (machine.network().nodes, &machine.network().faults);
    let pins = |pins: &[(&str, &str)]| {
        pins.iter()
            .map(|(port, wire)| format!("    .{port}({wire}),\n"))
            .collect()
    };
    if machine.watchdog_wires().is_none() {
        return Default::default();
    } else if machine.node_port(0).is_none() {
        // The bench stands in for hosted runtimes, and its answers to the tree never stop.
        let (low, high) = ("{NODES{1'b0}}", "{NODES{1'b1}}");
        let ties = [
            ("gc_kill", low),
            ("gc_heartbeat", high),
            ("gc_excuse", low),
            ("gc_halted", ""),
            ("gc_silent", ""),
        ];
        return [String::new(), pins(&ties)];
    }
    let kill = |Death { node, at }: &Death| {
        format!("    if (age + 1 > 64'd{at}) gc_kill[{node}] = 1'b1;\n")
    };
    let body = include_str!("deaths.v.in")
        .replace("@NODES@", &nodes.to_string())
        .replace("@REACTION@", &faults.manager_delay.to_string())
        .replace(
            "@KILLS@",
            &String::from_iter(faults.deaths().iter().map(kill)),
        );
    let wires = [
        ("gc_kill", "gc_kill"),
        ("gc_silent", "gc_silent"),
        ("gc_excuse", "gc_excuse"),
        ("cpu_recovery", "{PROCESSORS{recovery}}"),
        ("cpu_acknowledged", "cpu_acknowledged"),
    ];
    [body, pins(&wires)]
}
