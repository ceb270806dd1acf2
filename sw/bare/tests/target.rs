//! Which instructions and libraries a program gets.

use ocube_c::Compiler;

const COUNTER: &str =
    "#include <stdatomic.h>\natomic_int count;\nint main(void) { return count++; }";

/// What the compiler prints on its standard output.
fn compile(arguments: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("it.c"), COUNTER).unwrap();
    let compiler = Compiler::find(&[]).unwrap();
    let mut command = compiler.command([&["it.c"], arguments].concat());
    let output = command.current_dir(&folder).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn atomics_are_calls_unless_rv32a_is_asked_for() {
    let assembly = compile(&["-S", "-o", "-"]);
    assert!(assembly.contains("__atomic_fetch_add_4") && !assembly.contains("amoadd"));
    assert!(compile(&["-march=rv32ima", "-S", "-o", "-"]).contains("amoadd.w"));
}

#[test]
fn the_libraries_are_those_of_rv32im_in_either_case() {
    for flag in ["-O2", "-march=rv32ima"] {
        let linked = compile(&[flag, "-Wl,--trace"]);
        for library in ["libc.a", "libgcc.a"] {
            assert!(
                linked.contains(&format!("rv32im/ilp32/{library}")),
                "{linked}"
            );
        }
    }
}
