//! Each cluster is one MPI process.

use super::{lines_of, program};
use crate::support::{example, run, succeeds};

#[test]
fn an_unchanged_program_prints_what_it_does_on_processors_and_warns_once() {
    let sort = |keys| {
        run(&example(
            "c/sort.c",
            &format!("network.nodes=2; traffic.arguments=20; {keys}"),
        ))
    };
    let (printed, report) = sort("node.cores=3");
    assert_eq!(report.problem, None);
    assert_eq!(printed, sort("node.kind=processor").0);
    assert!(!printed.is_empty());
    let [warning] = &report.warnings[..] else {
        panic!("{:?}", report.warnings);
    };
    assert!(warning.contains("cores other than 0 ended in `MPI_Init`"));
}

#[test]
fn a_hybrid_program_uses_every_core() {
    let primes = |cores| {
        let keys = format!("network.nodes=2; node.cores={cores}; traffic.arguments=3000");
        let (printed, report) = succeeds(&example("cluster/hybrid.c", &keys));
        assert_eq!(printed.trim_end(), "430 primes below 3000");
        report.cycles
    };
    assert!(2 * primes(4) < primes(1));
}

#[test]
fn core_0_serves_its_cluster_tickets_while_it_waits_in_mpi() {
    let text = program(
        "int own = 0;
        if (core == 0) MPI_Init(0, 0);
        ocube_loop loop = {.count = 30, .schedule = OCUBE_SELF};
        if (core == 0 && OCUBE_NODE == 0) MPI_Recv(0, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, 0);
        if (core == 0 && OCUBE_NODE == 1) usleep(2500), MPI_Send(0, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
        while (ocube_loop_next(&loop)) own++;
        int by_core_0 = ocube_sum(core == 0 ? own : 0), all = ocube_sum(own);
        if (core == 0) printf(\"%d of %d\\n\", by_core_0, all), MPI_Finalize();",
    );
    assert_eq!(
        lines_of(&text, "network.nodes=2; node.cores=2"),
        ["0 of 30"; 2]
    );
}
