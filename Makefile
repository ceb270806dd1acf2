VENV := target/venv
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

# The Debian packages whose commands are missing, written as command:package.
NEEDS := verilator:verilator iverilog:iverilog yosys:yosys g++:g++ python3:python3 ccache:ccache
NEEDS += nextpnr-ice40:nextpnr-ice40 icepack:fpga-icestorm riscv64-unknown-elf-gcc:gcc-riscv64-unknown-elf
NEEDS += gdb-multiarch:gdb-multiarch mpiexec.mpich:mpich
NEEDS += $(or $(CHROMIUM),chromium):chromium
MISSING = $(foreach need,$(NEEDS),$(if $(shell command -v $(firstword $(subst :, ,$(need)))),,$(lastword $(subst :, ,$(need))))) \
	$(if $(filter /%,$(shell riscv64-unknown-elf-gcc -print-file-name=picolibc.specs 2>/dev/null)),,picolibc-riscv64-unknown-elf) \
	$(if $(shell mpicc.mpich -E -include mpi.h -xc /dev/null 2>/dev/null | head -1),,libmpich-dev) \
	$(if $(shell python3 -c 'import ensurepip; print(1)' 2>/dev/null),,python3-venv) \
	$(if $(shell python3 -c 'import os, sysconfig as s; print(1 if os.path.exists(s.get_path("include") + "/Python.h") else "")' 2>/dev/null),,python3-dev)

.PHONY: test test-install test-arm check-platforms test-latest test-cluster soak bench thesis validation synth firmware lint tools packages nextest

# Most tests clock a model for less time than it takes to compile, so they optimise it less.
# The benches' Makefiles take the same from MAKEFLAGS, and share Verilator's runtime through ccache.
QUICK_BUILDS := OCUBE_OPT_FAST=-Og CCACHE_DIR="$(CURDIR)/target/ccache"
QUICK_BUILDS += MAKEFLAGS="OBJCACHE=ccache OPT_FAST=-Og OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"

# nextest keeps every core busy with the tests of all binaries, but runs no doctests.
test: tools
	$(QUICK_BUILDS) cargo nextest run --workspace --locked
	cargo test --workspace --locked --doc

# Two release builds of the Python package.
test-install: packages
	python/tests/installed.sh

# The tests that run Yosys or Verilator, with conda-forge's newest. It has no nextpnr.
LATEST := $(CURDIR)/target/latest
TEST_LATEST := PATH="$(LATEST)/bin:$$PATH" cargo test --workspace --locked --no-fail-fast
USE_THE_TOOLS := agreement:: cosim:: fpga:: generators:: verilator verilog every_engine
USE_THE_TOOLS += edited:: the_engines_agree the_seed_alone a_router_is_synthesised

test-latest: | micromamba tools
	micromamba create --yes --quiet --prefix "$(LATEST)" --override-channels --channel conda-forge verilator yosys
	"$(LATEST)/bin/verilator" --version && "$(LATEST)/bin/yosys" -V
	$(TEST_LATEST) --test verilog --test formal --test netlist --test core --example odd_even -- --include-ignored
	$(TEST_LATEST) --test command --test network -- $(USE_THE_TOOLS)

.PHONY: micromamba
micromamba:
	@command -v micromamba >/dev/null || { echo "make test-latest needs micromamba; install it, and run make again" >&2; exit 1; }

# The engine's own tests on 64-bit Arm, under emulation. That of coasting would take many minutes.
ARM := aarch64-unknown-linux-gnu
test-arm: NEEDS = qemu-aarch64:qemu-user aarch64-linux-gnu-gcc:gcc-aarch64-linux-gnu
test-arm: export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER = aarch64-linux-gnu-gcc
test-arm: export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER = qemu-aarch64 -L /usr/aarch64-linux-gnu
test-arm: packages
	rustup target add $(ARM)
	PROPTEST_CASES=40 cargo test --locked --target $(ARM) -p ocube-engine --lib -- --skip coasting

OTHER_PLATFORMS := aarch64-apple-darwin x86_64-pc-windows-msvc
check-platforms:
	rustup target add $(OTHER_PLATFORMS)
	cargo check --locked $(OTHER_PLATFORMS:%=--target %) --bin ocube

# The daemons are in sbin, and run as root. Slurm ends a job by signalling a whole tree of processes,
# so it gets a session and a namespace in which it can see no others.
APART := $(SUDO) setsid --wait unshare --pid --kill-child --mount-proc
test-cluster: export PATH := $(PATH):/usr/sbin
test-cluster: NEEDS = sbatch:slurm-client /usr/sbin/slurmctld:slurmctld /usr/sbin/slurmd:slurmd munge:munge
test-cluster: packages
	cargo test --workspace --locked --test cluster --config 'target."cfg(unix)".runner="$(APART)"'

# First every test in its long form, with models that are built as a user's are.
soak: tools
	OCUBE_LONG_TESTS=1 cargo nextest run --workspace --locked --run-ignored all
	PROPTEST_CASES=10000 cargo test --locked -p ocube-testbenches --test network --test netlist --test core -- random --skip objects:: --skip theory:: --skip input_queued::
	PROPTEST_CASES=1000 cargo test --locked -p ocube-testbenches --test faults -- properties::random
	PROPTEST_CASES=500 cargo test --locked -p ocube-dataflow --test dataflow -- random
	PROPTEST_CASES=10000 cargo test --locked -p ocube-fghc -- random
	PROPTEST_CASES=2000 cargo test --locked -p ocube-testbenches --test network -- input_queued::properties
	PROPTEST_CASES=200 cargo test --locked -p ocube-testbenches --test network -- input_queued::nodes::random --ignored
	PROPTEST_CASES=20 cargo test --release --locked -p ocube-testbenches --test network -- theory::random --nocapture
	PROPTEST_CASES=500 cargo test --locked -p ocube-testbenches --test verilog -- reader::random
	PROPTEST_CASES=1000 cargo test --locked -p ocube --test command -- mpi::order::random
	PROPTEST_CASES=10000 cargo test --locked -p ocube-engine --lib -- random
	PROPTEST_CASES=500 cargo test --locked -p ocube-testbenches --test network -- objects::random
	PROPTEST_CASES=1000 cargo test --locked -p ocube --example odd_even -- random
	PROPTEST_CASES=40000 LEAST_COLLECTIONS=1000000 cargo test --locked -p ocube-testbenches --test collector -- random --nocapture

bench: packages
	cargo bench --locked -p ocube-testbenches --bench engines

# Each study of docs/thesis.md, with its page under target/thesis, and the plots that the docs show.
THESIS_PLOTS := locality:locality/message_delay_us-by-alpha link-rate:link-rate/message_delay_us-by-link_rate
THESIS_PLOTS += size-local:size/message_delay_us-by-nodes-alpha-3 collector:collector/cycle_us-by-nodes
THESIS_PLOTS += size-uniform:size/message_delay_us-by-nodes-pattern-uniform

thesis:
	for study in $(basename $(notdir $(wildcard examples/thesis/*.yaml))); do \
		cargo run --release --locked --quiet -- sweep examples/thesis/$$study.yaml -o target/thesis/$$study || exit; \
	done
	for plot in $(THESIS_PLOTS); do cp target/thesis/$${plot#*:}.svg docs/plots/thesis-$${plot%:*}.svg || exit; done

# The figures of docs/validation.md that set ocube beside the thesis and the event model.
OCUBE := cargo run --release --locked --quiet --

validation:
	@PYTHONPATH=testbenches python3 -m event_model.validation $(OCUBE)

# Every bitstream of docs/fpga.md, each in a folder under target/synth.
ICE40 := synth-ecube-icebreaker synth-scube-icebreaker synth-ecube-hx8k synth-scube-hx8k
ECP5 := synth-ecube-ulx3s synth-computer-ulx3s
DATAFLOW := synth-star-t synth-monsoon

.PHONY: $(ICE40) $(ECP5) $(DATAFLOW) synth-cluster synth-halves
synth: $(ICE40) $(ECP5) $(DATAFLOW) synth-cluster synth-halves

synth-star-t: PROGRAM = examples/star-t/fib.c --set node.memory=128KiB
synth-monsoon: PROGRAM = examples/graphs/matrix.dfg --set traffic.arguments=16 --set node.memory=32KiB \
	--set node.frames=256 --set node.tokens=512
$(DATAFLOW): synth-%: $(VENV)/installed-ecp5
	PATH="$$PATH:$(CURDIR)/$(VENV)/bin" $(OCUBE) synth $* --board ulx3s --set network.nodes=2 --program $(PROGRAM) -o target/synth/$*

synth-cluster: $(VENV)/installed-ecp5
	PATH="$$PATH:$(CURDIR)/$(VENV)/bin" $(OCUBE) synth cluster --board ulx3s --program examples/fghc/queens.ghc \
		--set node.memory=128KiB -o target/synth/cluster

synth-halves: | packages
	$(OCUBE) gen examples/halves.yaml --boards hx8k,hx8k -o target/synth/halves
	$(MAKE) -C target/synth/halves/board_0
	$(MAKE) -C target/synth/halves/board_1


$(ICE40): SIZE = --set network.nodes=4
synth-ecube-ulx3s: SIZE = --set network.nodes=16
synth-computer-ulx3s: SIZE = --set network.nodes=3 --set node.memory=128KiB
$(ECP5): $(VENV)/installed-ecp5

$(ICE40) $(ECP5): synth-%: | packages
	PATH="$$PATH:$(CURDIR)/$(VENV)/bin" cargo run --release --locked --quiet -- synth \
		$(subst -, --board ,$*) $(SIZE) --set collector.enabled=true -o target/synth/$*

# The images are committed, so that installing needs no cross compiler. A test compares the hashes.
firmware:
	touch sw/firmware/src/lib.rs
	sw/firmware/cargo.sh build
	for name in runtime policies survivor simula simula-survivor; do \
		install -m 644 target/firmware/riscv32im-unknown-none-elf/release/$$name sim/firmware/$$name.elf || exit; \
	done
	find sw/firmware sw/runtime -type f -not -path '*/target/*' | LC_ALL=C sort | xargs sha256sum > sim/firmware/sources.sha256
	touch sw/fghc/firmware/src/main.rs
	sw/firmware/cargo.sh build --manifest-path ../fghc/firmware/Cargo.toml
	install -m 644 target/firmware/riscv32im-unknown-none-elf/release/fghc sw/fghc/image/interpreter.bin
	find sw/fghc/firmware sw/fghc/machine -type f -not -path '*/target/*' | LC_ALL=C sort | xargs sha256sum > sw/fghc/image/sources.sha256

lint: tools
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	cargo fmt --manifest-path sw/firmware/Cargo.toml --check
	sw/firmware/cargo.sh clippy -- -D warnings
	cargo fmt --manifest-path sw/fghc/firmware/Cargo.toml --check
	sw/firmware/cargo.sh clippy --manifest-path ../fghc/firmware/Cargo.toml -- -D warnings
	$(VENV)/bin/ruff check --no-cache .
	$(VENV)/bin/ruff format --no-cache --check .
	$(VENV)/bin/mypy --strict --cache-dir target/mypy testbenches/event_model python/ocube

tools: $(VENV)/installed nextest

nextest:
	@cargo nextest --version >/dev/null 2>&1 || cargo install --locked cargo-nextest@0.9.143

packages:
	@missing="$(strip $(MISSING))"; \
	if [ -z "$$missing" ]; then :; \
	elif command -v apt-get >/dev/null; then \
		echo "Installing $$missing"; \
		$(SUDO) apt-get update -qq && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $$missing; \
	else \
		echo "Install these with your package manager, then run make again: $$missing" >&2; exit 1; \
	fi

$(VENV)/installed: testbenches/requirements.txt | packages
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	touch $@

$(VENV)/installed-ecp5: testbenches/requirements-ecp5.txt $(VENV)/installed
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	touch $@
