//! Any module with an input `a` and an output `y`, as a design whose outputs are registers.

use ocube_engine::Engine;
use ocube_gen::yosys::{self, Request};
use ocube_gen::{Error, File};
use ocube_netlist::prelude::*;
use ocube_netlist::{Design, Imported, Join, KindId, SignalId};
use ocube_testbenches::Folder;
use std::sync::Arc;

#[derive(LogicBlock)]
struct Body {
    pub clock: Signal<In, ClockReset>,
    pub a: Vec<Signal<In, Bits<32>>>,
    pub y: Vec<Signal<Out, Bits<32>>>,
    source: Foreign,
}

impl Logic for Body {
    fn update(&mut self) {}
}

#[derive(LogicBlock)]
struct Sampled {
    pub clock: Signal<In, ClockReset>,
    pub a: Vec<Signal<In, Bits<32>>>,
    pub y: Vec<Signal<Out, Bits<32>>>,
    body: Body,
    samples: Vec<Register<Bits<32>>>,
}
inputs!(Sampled: clock, a);

impl Logic for Sampled {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, body);
        for i in 0..self.a.len() {
            self.body.a[i].next = self.a[i].val();
        }
        for i in 0..self.y.len() {
            self.samples[i].clock.next = self.clock.val();
            self.samples[i].d.next = self.body.y[i].val();
            self.y[i].next = self.samples[i].q.val();
        }
    }
}

fn several<T: Default>(count: u32) -> Vec<T> {
    (0..count).map(|_| T::default()).collect()
}

pub struct Harness {
    pub design: Design,
    pub kind: KindId,
    /// One for each word.
    inputs: Vec<SignalId>,
    outputs: Vec<SignalId>,
}

impl Harness {
    pub fn new(imported: Arc<Imported>, instances: u32) -> Self {
        let words = |name| {
            imported
                .ports
                .iter()
                .find(|it| it.name == name)
                .map_or(0, |it| it.words())
        };
        let ports = ["a", "y"].map(|name| (name, words(name)));
        let fields = |(port, words): (&'static str, u32)| {
            (0..words).map(move |word| Join {
                field: format!("{port}_{word}"),
                port: port.into(),
                word,
            })
        };
        let [(_, a), (_, y)] = ports;
        let construct = move || Sampled {
            clock: Signal::default(),
            a: several(a),
            y: several(y),
            samples: several(y),
            body: Body {
                clock: Signal::default(),
                a: several(a),
                y: several(y),
                source: Foreign::new(
                    imported.clone(),
                    ports.into_iter().flat_map(fields).collect(),
                ),
            },
        };
        let mut design = Design::default();
        let kind = design.add_kind("sampled", instances, construct).unwrap();
        let [inputs, outputs] = ports.map(|port| {
            fields(port)
                .map(|join| design.signal(kind, &join.field).unwrap())
                .collect()
        });
        Self {
            design,
            kind,
            inputs,
            outputs,
        }
    }

    pub fn drive(&self, engine: &mut dyn Engine, instance: u32, words: &[u32]) {
        (self.inputs.iter().zip(words))
            .for_each(|(&input, &word)| engine.drive(input, instance, word));
    }

    /// `y` as it was before the last edge, lowest word first.
    pub fn sampled(&self, engine: &dyn Engine, instance: u32) -> Vec<u32> {
        self.outputs
            .iter()
            .map(|&it| engine.read(it, instance))
            .collect()
    }
}

/// A folder with these names and texts.
pub fn folder_of(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::empty();
    let files = files.iter().map(|&(path, text)| File {
        path: path.into(),
        text: text.into(),
    });
    folder.write(&Vec::from_iter(files));
    folder
}

/// For the module `top` in these of the folder's files.
pub fn request(folder: &Folder, files: &[&str]) -> Request {
    Request {
        files: files.iter().map(|it| folder.path().join(it)).collect(),
        top: "top".into(),
        directory: folder.path().into(),
        ..Request::default()
    }
}

pub fn read(text: &str) -> Result<Arc<Imported>, Error> {
    yosys::read(&request(&folder_of(&[("top.v", text)]), &["top.v"]))
}
