//! The C files that travel in the binary.

use ocube_gen::File;

macro_rules! embedded {
    ($($path:literal)*) => {
        &[$(($path, include_str!(concat!("../", $path)))),*]
    };
}

/// A program includes the headers that are in no folder.
pub const SOURCES: &[(&str, &str)] = embedded! {
    "ocube.h"
    "libc/clocks.c" "libc/console.c" "libc/copy.c" "libc/files.c" "libc/formats.c" "libc/host_name.c"
    "libc/locks.c" "libc/node.h" "libc/node.ld" "libc/process.c" "libc/start.S" "libc/streams.c"
    "cluster.h"
    "cluster/barrier.c" "cluster/cores.h" "cluster/lock.c" "cluster/stacks.c" "cluster/waiting.c"
    "cluster/wake_up.c"
    "atomics/helpers.c" "atomics/rv32a.specs"
    "mpi.h"
    "mpi/collectives.c" "mpi/communicators.c" "mpi/environment.c" "mpi/groups.c" "mpi/internal.h"
    "mpi/operations.c" "mpi/point_to_point.c" "mpi/protocol.c" "mpi/reductions.c" "mpi/requests.c"
    "mpi/transport.c" "mpi/transport.h"
    "messages.h"
    "messages/ports.c" "messages/ports.h" "messages/relay.c" "messages/sums.c" "messages/trap.S"
    "messages/values.c"
    "loops.h"
    "loops/cores.c" "loops/dispenser.c" "loops/doacross.c" "loops/inboxes.c" "loops/schedules.c"
    "loops/schedules.h"
    "jobs.h"
    "jobs/kernel.c" "jobs/kernel.h" "jobs/lines.c" "jobs/switch.S"
};

pub fn within(folder: &str, sources: &[(&str, &str)]) -> Vec<File> {
    let file = |&(path, text): &(&str, &str)| File {
        path: [folder, path].iter().collect(),
        text: text.into(),
    };
    sources.iter().map(file).collect()
}

pub fn to_compile() -> impl Iterator<Item = &'static str> {
    let paths = SOURCES.iter().map(|(path, _)| *path);
    paths.filter(|path| path.ends_with(".c") || path.ends_with(".S"))
}
