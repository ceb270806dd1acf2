//! `ocube run --gdb`, under the real GDB.

use super::with_source;
use crate::sandbox::{Run, Sandbox};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

const SQUARES: &str = r#"int total;
int square(int x) { return x * x; }
int main(void) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int mine = square(rank + 10);
    MPI_Reduce(&mine, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%d\n", total);
    MPI_Finalize();
}"#;

/// Runs `it.c`, and `client` with the address at which that listens.
fn serve<T>(sandbox: &Sandbox, options: &str, client: impl FnOnce(&str) -> T) -> (T, Run) {
    let mut command = sandbox.command(&format!("run it.c --gdb 0 {options}"));
    let mut server = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut errors, mut stderr) = (BufReader::new(server.stderr.take().unwrap()), String::new());
    errors.read_line(&mut stderr).unwrap();
    let address = stderr
        .split(['\'', ' '])
        .find(|it| it.starts_with("127.0.0.1:"));
    let result = client(address.expect(&stderr));
    stderr.clear();
    errors.read_to_string(&mut stderr).unwrap();
    let output = server.wait_with_output().unwrap();
    let (status, stdout) = (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
    );
    (
        result,
        Run {
            status,
            stdout,
            stderr,
        },
    )
}

/// Semicolons separate the commands. Gives GDB's run, and ocube's.
fn debug(sandbox: &Sandbox, options: &str, commands: &str) -> (Run, Run) {
    serve(sandbox, options, |address| {
        let commands = format!("target remote {address}; {commands}");
        let commands = commands.split("; ").flat_map(|it| ["-ex", it]);
        Run::of(
            Command::new("gdb-multiarch")
                .args(["-nx", "-batch"])
                .args(commands),
        )
    })
}

#[test]
fn gdb_stops_on_node_3_reads_a_variable_there_and_changes_one() {
    let commands = "break square thread 4; continue; print x; backtrace; info threads; delete; finish; next; \
        print mine; print square(5); set var mine = 1000; thread 1; watch total; continue; delete; continue";
    let (gdb, run) = debug(&with_source(SQUARES), "", commands);
    gdb.prints(&[
        "Thread 4 hit Breakpoint 1, square (x=13)",
        "$1 = 13",
        "in main () at",
        "* 4 Thread 1.4 (node 3)",
        "Value returned is $2 = 169",
        "$3 = 169 $4 = 25",
        "Old value = 0 New value = 1365",
        "exited normally",
    ]);
    assert_eq!(run.succeeds().stdout, "1365\n");
}

#[test]
fn every_node_stops_at_a_breakpoint_that_all_reach_in_one_cycle() {
    let commands = format!("hbreak square{}", "; continue".repeat(5));
    let (gdb, run) = debug(&with_source(SQUARES), "", &commands);
    gdb.prints(&["(x=10)", "(x=11)", "(x=12)", "(x=13)", "exited normally"]);
    assert_eq!(run.succeeds().stdout, "534\n");
}

#[test]
fn a_run_that_gdb_only_watches_is_the_same_in_every_cycle() {
    let sandbox = with_source(SQUARES);
    let (gdb, run) = debug(
        &sandbox,
        "--report watched.json",
        "break main; continue; info registers; detach",
    );
    gdb.prints(&["hit Breakpoint 1"]);
    run.succeeds();
    sandbox
        .run("run it.c --set traffic.cflags=-O0 --report r.json")
        .succeeds();
    assert_eq!(sandbox.read("watched.json"), sandbox.read("r.json"));
}

#[test]
fn gdb_can_look_at_a_trap_and_at_a_deadlock_and_can_kill() {
    let sandbox =
        with_source("int main(void) { int node = OCUBE_NODE; if (node == 2) *(int *)0 = 1; }");
    let (gdb, run) = debug(&sandbox, "", "continue; print node; continue");
    gdb.prints(&[
        "Thread 3 received signal SIGSEGV",
        "$1 = 2",
        "exited with code 03",
    ]);
    run.fails(3, &["null pointer"]);

    let sandbox = with_source("int main(void) { int node = OCUBE_NODE; while (node == 1) {} }");
    let (gdb, run) = debug(&sandbox, "", "continue; print node");
    gdb.prints(&["Thread 2 received signal SIGINT", "$1 = 1"]);
    run.fails(3, &["GDB can still look", "node 1 loops for ever"]);
    let (gdb, run) = debug(&sandbox, "", "kill");
    gdb.prints(&["killed"]);
    run.fails(1, &["the debugger has ended the run"]);
}

#[test]
fn an_interrupt_stops_a_run_and_a_client_that_is_no_debugger_does_not() {
    let sandbox = with_source("int main(void) { for (volatile int turn = 0;; turn++) {} }");
    let (reply, run) = serve(&sandbox, "--set run.limit=60s", |address| {
        let mut socket = TcpStream::connect(address).unwrap();
        socket.write_all(b"$vCont;c#a8\x03$k#6b").unwrap();
        let mut reply = String::new();
        socket.read_to_string(&mut reply).unwrap();
        reply
    });
    assert!(reply.contains("$T02thread:"), "{reply}");
    run.fails(1, &["the debugger has ended the run"]);

    let (_socket, run) = serve(&with_source(SQUARES), "", |address| {
        let mut socket = TcpStream::connect(address).unwrap();
        socket
            .write_all(b"GET / HTTP/1.1\r\n\r\n")
            .map(|()| socket)
            .unwrap()
    });
    assert_eq!(run.warns("the run went on without GDB").stdout, "534\n");
}

#[test]
fn gdb_stops_in_a_thread_of_star_t_and_changes_its_frame() {
    let sandbox = Sandbox::new();
    sandbox.write("it.c", include_str!("../../../examples/star-t/fib.c"));
    let commands = "break sum; continue; print frame->slot[2] + frame->slot[3]; backtrace; \
        set var frame->slot[2] += 1000; delete; continue";
    let (gdb, run) = debug(
        &sandbox,
        "--machine star-t --set traffic.arguments=2",
        commands,
    );
    gdb.prints(&["$1 = 1", "in st_run ()", "in main (", "exited normally"]);
    assert_eq!(run.succeeds().stdout, "1001\n");
}

#[test]
fn gdb_sees_every_core_of_a_cluster_and_its_memory_through_the_caches() {
    let sandbox = Sandbox::new();
    let text = "#include <cluster.h>\n#include <stdio.h>\nint words[4];\nvoid here(void) {}
        int main(void) {
            words[ocube_core()] = 10 + ocube_core();
            ocube_sync_cores();
            if (ocube_core() == 2) here();
            ocube_sync_cores();
            if (ocube_core() == 1) printf(\"%d\\n\", words[0] + words[3]);
        }";
    sandbox.write("it.c", text);
    let commands = "break here thread 6; continue; print words; info threads; set var words[3] = 1000; \
        thread 1; print words[3]; thread 6; stepi; delete; continue";
    let (gdb, run) = debug(
        &sandbox,
        "--machine cluster --set network.nodes=2",
        commands,
    );
    gdb.prints(&[
        "$1 = {10, 11, 12, 13}",
        "* 6 Thread 1.6 (core 1.2)",
        "1.8 (core 1.3)",
        "$2 = 13",
        "exited normally",
    ]);
    let mut lines = Vec::from_iter(run.succeeds().stdout.lines().map(String::from));
    lines.sort();
    assert_eq!(lines, ["1010", "23"]);
}
