//! The packet FIFO against a `VecDeque`.

use ocube_engine::EngineKind;
use ocube_hw::cells::{Commit, PacketFifo};
use ocube_netlist::Design;
use ocube_netlist::prelude::*;
use ocube_testbenches::seeded;
use proptest::prelude::{any, prop_assert, prop_assert_eq, proptest};
use std::collections::VecDeque;

/// Registers what the FIFO gives up, as a top block must.
#[derive(LogicBlock)]
struct Harness {
    clock: Signal<In, ClockReset>,
    write: Signal<In, Bit>,
    offset: Signal<In, Bits<8>>,
    data: Signal<In, Bits<32>>,
    commit: Signal<In, Bit>,
    pop: Signal<In, Bit>,
    word: Signal<Out, Bits<32>>,
    valid: Signal<Out, Bit>,
    was_first: Signal<Out, Bit>,
    was_last: Signal<Out, Bit>,
    fifo: PacketFifo,
    first: Register<Bit>,
    last: Register<Bit>,
}
inputs!(Harness: clock, write, offset, data, commit, pop);

impl Logic for Harness {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, first, last);
        clock!(self, clock, fifo);
        self.fifo.write.next = self.write.val();
        self.fifo.write_offset.next = self.offset.val();
        self.fifo.write_data.next = self.data.val();
        self.fifo.commit.next = self.commit.val();
        self.fifo.head.pop.next = self.pop.val();
        self.word.next = self.fifo.head.word.val();
        self.valid.next = self.fifo.head.valid.val();
        self.first.d.next = self.fifo.head.first.val();
        self.last.d.next = self.fifo.head.last.val();
        self.was_first.next = self.first.q.val();
        self.was_last.next = self.last.q.val();
    }
}

fn harness(fifo: PacketFifo) -> Harness {
    Harness {
        clock: Signal::default(),
        write: Signal::default(),
        offset: Signal::default(),
        data: Signal::default(),
        commit: Signal::default(),
        pop: Signal::default(),
        word: Signal::default(),
        valid: Signal::default(),
        was_first: Signal::default(),
        was_last: Signal::default(),
        fifo,
        first: Register::default(),
        last: Register::default(),
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn random_writes_and_pops_match_a_reference_queue(
        depth in 1..=16u32,
        frame in 3..=10u32,
        whole_packets: bool,
        pop_chance: u8,
        steps in proptest::collection::vec(any::<(u8, u8, u32)>(), 600),
    ) {
        let commit = if whole_packets {
            Commit::Packet
        } else {
            Commit::Word
        };
        let mut design = Design::default();
        let kind = design
            .add_kind("harness", 1, move || {
                harness(PacketFifo::new(depth * frame, frame, commit, 32))
            })
            .unwrap();
        let mut engine = EngineKind::Lanes.start(&design).unwrap();
        let signal = |path| design.signal(kind, path).unwrap();
        // Each word with the cycle of its commit.
        let (mut reference, mut uncommitted) = (VecDeque::new(), Vec::new());
        let (mut written, mut popped) = (0, 0);
        for (cycle, (write_draw, pop_draw, data)) in steps.into_iter().enumerate() {
            let valid = engine.read(signal("valid"), 0) == 1;
            prop_assert_eq!(
                valid,
                reference
                    .front()
                    .is_some_and(|&(_, committed)| committed + 2 <= cycle)
            );
            let write = write_draw < 160 && written / frame < popped / frame + depth;
            let commit = write && (!whole_packets || written % frame == frame - 1);
            let pop = valid && pop_draw <= pop_chance;
            // Whole packets are written backwards, to show that any order will do.
            let drives = [
                ("write", write.into()),
                ("data", data),
                ("commit", commit.into()),
                ("pop", pop.into()),
                ("offset", frame - 1 - written % frame),
            ];
            for (path, value) in drives {
                design
                    .signal(kind, path)
                    .inspect(|&input| engine.drive(input, 0, value));
            }
            let word = engine.read(signal("word"), 0);
            engine.clock().unwrap();
            if pop {
                prop_assert_eq!(Some(word), reference.pop_front().map(|(word, _)| word));
                let marks = ["was_first", "was_last"].map(|path| engine.read(signal(path), 0) == 1);
                prop_assert_eq!(marks, [popped % frame == 0, popped % frame == frame - 1]);
                popped += 1;
            }
            if write {
                uncommitted.push((data, cycle));
                written += 1;
            }
            if commit {
                reference.extend(uncommitted.drain(..).rev().map(|(word, _)| (word, cycle)));
            }
        }
        prop_assert!(written >= frame);
    }
}
