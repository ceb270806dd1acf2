//! Replay of netrace files that the tests write themselves.

use bzip2::write::BzEncoder;
use ocube_engine::EngineKind;
use ocube_sim::{Delivery, Error, Experiment, Observer, Outcome, Report, Traffic};
use ocube_testbenches::{network, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use std::collections::BTreeMap;
use std::io::Write;

#[derive(Clone, Debug)]
struct Record {
    cycle: u64,
    kind: u8,
    ends: [u8; 2],
    dependents: Vec<u32>,
}

/// Ids count from zero.
fn encode(nodes: u8, records: &[Record]) -> Vec<u8> {
    let mut bytes = [0x484A_5455u32.to_le_bytes(), 1f32.to_le_bytes()].concat();
    bytes.extend([0; 30].into_iter().chain([nodes, 0]));
    bytes.extend([0, records.len() as u64].map(u64::to_le_bytes).concat());
    bytes.extend([5u32, 1, 0, 0].map(u32::to_le_bytes).concat());
    bytes.extend(b"note\0".iter().chain(&[0; 24]));
    for (id, record) in (0u32..).zip(records) {
        bytes.extend(record.cycle.to_le_bytes());
        bytes.extend([id, 0].map(u32::to_le_bytes).concat());
        bytes.extend([
            record.kind,
            record.ends[0],
            record.ends[1],
            0,
            record.dependents.len() as u8,
        ]);
        bytes.extend(record.dependents.iter().flat_map(|id| id.to_le_bytes()));
    }
    bytes
}

fn compress(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[derive(Default)]
struct Deliveries(BTreeMap<u64, Delivery>);

impl Observer for Deliveries {
    fn delivered(&mut self, delivery: &Delivery) {
        assert_eq!(self.0.insert(delivery.id, *delivery), None);
    }
}

fn replay(file: &[u8]) -> Result<(Report, Deliveries), Error> {
    let trace = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&trace, file).unwrap();
    let machine = network(|network| (network.nodes, network.link_width) = (8, 32))
        .build()
        .unwrap();
    let experiment = Experiment::new(1e9, 1, Traffic::Trace(trace.path().into()));
    let (mut engine, mut deliveries) = (
        EngineKind::Lanes.start(machine.design())?,
        Deliveries::default(),
    );
    let report = ocube_sim::run(&machine, &experiment, engine.as_mut(), &mut deliveries)?;
    Ok((report, deliveries))
}

fn traces() -> impl Strategy<Value = Vec<Record>> {
    let gap = prop_oneof![9 => 0..20u64, 1 => 0..5_000_000_000u64];
    vec(
        (gap, 1..=2u8, [0..8u8, 0..8u8], vec(1..10u32, 0..3)),
        0..100,
    )
    .prop_map(|draws| {
        let mut cycle = 0;
        let record = |(id, (gap, kind, ends, ahead)): (u32, (u64, u8, [u8; 2], Vec<u32>))| {
            cycle += gap;
            Record {
                cycle,
                kind,
                ends,
                dependents: ahead.iter().map(|ahead| id + ahead).collect(),
            }
        };
        (0..).zip(draws).map(record).collect()
    })
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn random_traces_arrive_whole_and_in_dependency_order(records in traces()) {
        let (report, Deliveries(deliveries)) = replay(&compress(&encode(8, &records))).unwrap();
        prop_assert_eq!(
            (report.outcome, deliveries.len()),
            (Outcome::Ok, records.len())
        );
        for (record, delivery) in records.iter().zip(deliveries.values()) {
            prop_assert_eq!(
                [delivery.source, delivery.destination],
                record.ends.map(u32::from)
            );
            prop_assert!(delivery.offered >= record.cycle);
            for dependent in record
                .dependents
                .iter()
                .filter_map(|&id| deliveries.get(&id.into()))
            {
                prop_assert!(dependent.offered > delivery.arrived);
            }
        }
    }
}

fn sample() -> Vec<Record> {
    (0..40)
        .map(|index| Record {
            cycle: index,
            kind: 2,
            ends: [0, 7],
            dependents: vec![],
        })
        .collect()
}

#[track_caller]
fn assert_refused(file: &[u8], words: &str) {
    let message = replay(file).err().expect("it must be refused").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_truncated_trace_says_so() {
    let plain = encode(8, &sample());
    let compressed = compress(&plain);
    assert_refused(
        &compress(&plain[..plain.len() - 30]),
        "truncated after 38 of 40 records",
    );
    assert_refused(
        &compressed[..compressed.len() / 2],
        "truncated before the end of its header",
    );
    assert_refused(
        &compressed[..compressed.len() - 2],
        "truncated after 40 of 40 records",
    );
    assert_refused(&[], "truncated");
}

#[test]
fn a_foreign_file_says_so() {
    assert_refused(
        b"cycle,source,destination\n",
        "those are compressed with bzip2",
    );
    assert_refused(
        &compress(b"cycle,source,destination\n"),
        "the magic number is missing",
    );
}

#[test]
fn a_record_that_cannot_be_replayed_is_named() {
    let with = |change: fn(&mut Record)| {
        let mut records = sample();
        change(&mut records[9]);
        compress(&encode(8, &records))
    };
    assert_refused(
        &with(|record| record.kind = 99),
        "record 9 has the unknown type 99",
    );
    assert_refused(&with(|record| record.ends[1] = 8), "record 9 names node 8");
    assert_refused(&with(|record| record.cycle = 2), "record 9 is out of order");
    assert_refused(&with(|record| record.cycle = u64::MAX), "the limit is");
    assert_refused(
        &with(|record| record.dependents = vec![9]),
        "not a later one",
    );
    assert_refused(
        &compress(&encode(64, &sample())),
        "set `network.nodes` to 64",
    );
}
