//! A safe face on the shared library that holds the instances of one kind.
#![allow(unsafe_code)]

use crate::Error;
use libloading::Library;
use ocube_gen::verilator::{Model, wired_inputs};
use ocube_netlist::Kind;
use ocube_netlist::ir::{Module, mask};
use std::ffi::{CStr, CString, c_char, c_void};
use std::path::Path;
use std::sync::Arc;

type Handle = *mut c_void;
type Failure = *const c_char;

/// The functions of the harness in `ocube-gen`.
struct Harness {
    new: unsafe extern "C" fn() -> Handle,
    delete: unsafe extern "C" fn(Handle),
    start: unsafe extern "C" fn(Handle, u32, *const c_char, *mut u32) -> Failure,
    edge: unsafe extern "C" fn(Handle, bool, *const u32, *const u32, *mut u32) -> Failure,
    get: unsafe extern "C" fn(Handle, u32, u32, u32) -> u32,
    set: unsafe extern "C" fn(Handle, u32, u32, u32, u32),
    _library: Library,
}

impl Harness {
    fn load(path: &Path) -> Result<Self, libloading::Error> {
        // SAFETY: the file was built from the harness, whose functions have these types and whose
        // initialisers touch only its own data. The library stays loaded as long as the pointers.
        unsafe {
            let library = Library::new(path)?;
            Ok(Self {
                new: *library.get("ocube_new")?,
                delete: *library.get("ocube_delete")?,
                start: *library.get("ocube_start")?,
                edge: *library.get("ocube_edge")?,
                get: *library.get("ocube_get")?,
                set: *library.get("ocube_set")?,
                _library: library,
            })
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Variable {
    Input(usize),
    Register(usize),
    RamData(usize),
    /// A RAM and an address.
    Word(usize, u32),
}

pub(super) struct Models {
    harness: Harness,
    handle: Handle,
    flat: Arc<Module>,
    count: u32,
    sources: Vec<u32>,
    last_source: Option<usize>,
}

impl Models {
    /// `model` must have been built for `kind`. For each instance, `sources` says where each
    /// wired input is among the design's outputs. The kind's own go to the start of `outputs`.
    pub fn start(
        Model { library, data }: &Model,
        kind: &Kind,
        sources: Vec<u32>,
        outputs: &mut [u32],
    ) -> Result<Self, Error> {
        let wired = wired_inputs(kind).count();
        assert_eq!(sources.len(), kind.count as usize * wired);
        let harness = Harness::load(library).map_err(|error| Error::Load {
            path: library.into(),
            cause: std::error::Error::source(&error)
                .map_or(error.to_string(), |cause| cause.to_string()),
        })?;
        let models = Self {
            // SAFETY: `new` requires nothing.
            handle: unsafe { (harness.new)() },
            harness,
            flat: kind.flat.clone(),
            count: kind.count,
            last_source: sources.iter().max().map(|&source| source as usize),
            sources,
        };
        let outputs = models.room_in(outputs);
        let data = CString::new(data.as_os_str().as_encoded_bytes()).expect("no path has a zero");
        // SAFETY: the handle is new, a kind has at least one instance, and `outputs` has room.
        unsafe {
            outcome((models.harness.start)(
                models.handle,
                models.count,
                data.as_ptr(),
                outputs,
            ))
        }?;
        Ok(models)
    }

    /// `before` has the whole design's outputs. The kind's next ones go to the start of `after`.
    pub fn edge(&mut self, reset: bool, before: &[u32], after: &mut [u32]) -> Result<(), Error> {
        assert!(self.last_source.is_none_or(|last| last < before.len()));
        let (sources, after) = (self.sources.as_ptr(), self.room_in(after));
        let edge = self.harness.edge;
        // SAFETY: there is a source for each wired input, each is within `before`, and `after`
        // has room.
        unsafe { outcome(edge(self.handle, reset, sources, before.as_ptr(), after)) }
    }

    pub fn get(&self, instance: u32, variable: Variable) -> u32 {
        let (number, address, _) = self.locate(instance, variable);
        // SAFETY: `locate` has checked the instance, the variable and the address.
        unsafe { (self.harness.get)(self.handle, instance, number, address) }
    }

    /// Cuts `value` to the variable's width, as Verilator's code assumes.
    pub fn set(&mut self, instance: u32, variable: Variable, value: u32) {
        let (number, address, width) = self.locate(instance, variable);
        // SAFETY: `locate` has checked the instance, the variable and the address.
        unsafe { (self.harness.set)(self.handle, instance, number, address, value & mask(width)) }
    }

    fn room_in(&self, outputs: &mut [u32]) -> *mut u32 {
        outputs[..self.count as usize * self.flat.outputs.len()].as_mut_ptr()
    }

    /// The harness's number for a variable, with its address and width. Panics if there is none.
    fn locate(&self, instance: u32, variable: Variable) -> (u32, u32, u32) {
        assert!(instance < self.count, "there is no instance {instance}");
        let flat = &*self.flat;
        let registers = flat.inputs.len();
        let ram_data = registers + flat.registers.len();
        let rams = ram_data + flat.rams.len();
        let (number, address, width) = match variable {
            Variable::Input(index) => (index, 0, flat.inputs[index].width),
            Variable::Register(index) => (registers + index, 0, flat.registers[index].width),
            Variable::RamData(index) => (ram_data + index, 0, flat.rams[index].width),
            Variable::Word(index, address) => {
                let ram = &flat.rams[index];
                assert!((address as usize) < ram.words(), "no address {address}");
                (rams + index, address, ram.width)
            }
        };
        (number as u32, address, width)
    }
}

impl Drop for Models {
    fn drop(&mut self) {
        // SAFETY: the handle came from `new`, and is not used again.
        unsafe { (self.harness.delete)(self.handle) }
    }
}

/// # Safety
///
/// `failure` must be what the latest call to the harness returned.
unsafe fn outcome(failure: Failure) -> Result<(), Error> {
    if failure.is_null() {
        return Ok(());
    }
    // SAFETY: a message ends in a zero byte and lasts until the next call.
    let reason = unsafe { CStr::from_ptr(failure) }.to_string_lossy().into();
    Err(Error::Model { reason })
}
