//! The blocks that hold state, and the clock and reset that drive them.
//!
//! rust-hdl's own `DFF` and `RAM` are opaque Verilog text and have no reset.

use crate::documented::{Documented, FieldDoc};
use crate::foreign::Wrapping;
use crate::ir::mask;
use rust_hdl::prelude::*;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

/// The words of a RAM, shared so that an engine can load and read them.
pub(crate) type Storage = Rc<RefCell<Vec<u32>>>;

pub(crate) enum Primitive {
    Register { width: u32, reset: VerilogLiteral },
    Ram(Storage),
    Origin(Origin),
    Foreign(Arc<Wrapping>),
}

thread_local! {
    // rust-hdl's visitor offers a `&dyn Block`, which cannot be downcast. A primitive
    // therefore leaves its description here when the visitor asks for its Verilog.
    static DESCRIBED: Cell<Option<Primitive>> = const { Cell::new(None) };
}

impl Primitive {
    /// The body of `block`, and its description if it is a primitive.
    pub fn examine(block: &dyn Block) -> (Verilog, Option<Self>) {
        DESCRIBED.set(None);
        (block.hdl(), DESCRIBED.take())
    }

    pub fn describe(self) -> Verilog {
        DESCRIBED.set(Some(self));
        Verilog::Empty
    }
}

/// The clock together with the synchronous reset.
///
/// A block with state has one input `clock` of this type, so that `clock!` and `dff_setup!`
/// pass on both. Logic cannot read it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClockReset {
    pub(crate) high: bool,
    pub(crate) reset: bool,
}

impl ClockReset {
    pub(crate) const TYPE_NAME: &str = "ClockReset";

    fn as_bits(self) -> Bits<2> {
        bits(u64::from(self.high) | u64::from(self.reset) << 1)
    }
}

impl Synth for ClockReset {
    const BITS: usize = 2;

    fn descriptor() -> TypeDescriptor {
        TypeDescriptor {
            name: Self::TYPE_NAME.into(),
            kind: TypeKind::Bits(Self::BITS),
        }
    }

    fn vcd(self) -> VCDValue {
        self.as_bits().vcd()
    }

    fn verilog(self) -> VerilogLiteral {
        self.as_bits().verilog()
    }
}

#[derive(Default)]
struct EdgeDetector {
    was_high: bool,
}

impl EdgeDetector {
    fn rose(&mut self, clock: ClockReset) -> bool {
        let was_high = std::mem::replace(&mut self.was_high, clock.high);
        clock.high && !was_high
    }
}

/// A register: `q` takes the value of `d` at each clock edge, or its reset value under reset.
#[derive(LogicBlock)]
pub struct Register<T: Synth> {
    pub clock: Signal<In, ClockReset>,
    pub d: Signal<In, T>,
    pub q: Signal<Out, T>,
    _reset: T,
    _width: u32,
    _cut: fn(T, u32) -> T,
    _edge: EdgeDetector,
}

impl<T: Synth> Register<T> {
    /// A register that holds `reset` at power-on and after a reset.
    pub fn new(reset: T) -> Self {
        Self {
            clock: Signal::default(),
            d: Signal::default(),
            q: Signal::new_with_default(reset),
            _reset: reset,
            _width: T::BITS as u32,
            _cut: |value, _| value,
            _edge: EdgeDetector::default(),
        }
    }
}

impl<T: Synth> Default for Register<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<const N: usize> Register<Bits<N>> {
    /// A register that keeps only the low `width` bits of `d`, for widths chosen at run time.
    ///
    /// # Panics
    /// If `width` exceeds `N`, or `reset` does not fit in it.
    pub fn narrow(width: u32, reset: u32) -> Self {
        assert!(
            width as usize <= N && reset <= mask(width),
            "{reset} must fit in {width} of {N} bits"
        );
        Self {
            _width: width,
            _cut: |value, width| value & u64::from(mask(width)),
            ..Self::new(reset.to_bits())
        }
    }
}

impl<T: Synth> Logic for Register<T> {
    fn update(&mut self) {
        let clock = self.clock.val();
        if self._edge.rose(clock) {
            self.q.next = if clock.reset {
                self._reset
            } else {
                (self._cut)(self.d.val(), self._width)
            };
        }
    }

    fn hdl(&self) -> Verilog {
        Primitive::Register {
            width: self._width,
            reset: self._reset.verilog(),
        }
        .describe()
    }
}

/// A RAM of `WIDTH`-bit words, with one write port and one read port.
///
/// `read_data` follows `read` by one cycle and then holds. A word that is read while it is
/// written gives its old value. Addresses wrap at the RAM's size. Reset changes nothing.
#[derive(LogicBlock)]
pub struct Ram<const WIDTH: usize> {
    pub clock: Signal<In, ClockReset>,
    pub read: Signal<In, Bit>,
    pub read_address: Signal<In, Bits<32>>,
    pub read_data: Signal<Out, Bits<WIDTH>>,
    pub write: Signal<In, Bit>,
    pub write_address: Signal<In, Bits<32>>,
    pub write_data: Signal<In, Bits<WIDTH>>,
    _words: Storage,
    _edge: EdgeDetector,
}

impl<const WIDTH: usize> Ram<WIDTH> {
    /// A RAM of `2^address_bits` words that starts with `contents`, followed by zeros.
    ///
    /// # Panics
    /// If `address_bits` is not between 1 and 24, or `contents` does not fit.
    pub fn new(address_bits: u32, contents: &[Bits<WIDTH>]) -> Self {
        assert!(
            (1..=24).contains(&address_bits),
            "a RAM has 1 to 24 address bits, not {address_bits}"
        );
        assert!(
            contents.len() <= 1 << address_bits,
            "{} words do not fit",
            contents.len()
        );
        let mut words: Vec<u32> = contents.iter().map(|word| word.to_u32()).collect();
        words.resize(1 << address_bits, 0);
        Self {
            clock: Signal::default(),
            read: Signal::default(),
            read_address: Signal::default(),
            read_data: Signal::default(),
            write: Signal::default(),
            write_address: Signal::default(),
            write_data: Signal::default(),
            _words: Rc::new(RefCell::new(words)),
            _edge: EdgeDetector::default(),
        }
    }
}

impl<const WIDTH: usize> Logic for Ram<WIDTH> {
    fn update(&mut self) {
        if !self._edge.rose(self.clock.val()) {
            return;
        }
        let mut words = self._words.borrow_mut();
        let size = words.len();
        if self.read.val() {
            self.read_data.next = words[self.read_address.val().index() % size].to_bits();
        }
        if self.write.val() {
            words[self.write_address.val().index() % size] = self.write_data.val().to_u32();
        }
    }

    fn hdl(&self) -> Verilog {
        Primitive::Ram(self._words.clone()).describe()
    }
}

/// An optional field that names the block it is in, which rust-hdl's syntax tree does not.
#[derive(Clone, LogicBlock)]
pub struct Origin {
    pub(crate) _type_path: &'static str,
    pub(crate) _summary: &'static str,
    pub(crate) _field_docs: fn() -> Vec<FieldDoc>,
}

impl Origin {
    /// Names the Verilog module after the type `B` and heads it with `summary`.
    pub fn of<B>(summary: &'static str) -> Self {
        Self {
            _type_path: std::any::type_name::<B>(),
            _summary: summary,
            _field_docs: Vec::new,
        }
    }

    /// Like [`Self::of`], and gives each port the doc comment of its field.
    pub fn documented<B: Documented>(summary: &'static str) -> Self {
        Self {
            _field_docs: B::field_docs,
            ..Self::of::<B>(summary)
        }
    }
}

impl Logic for Origin {
    fn update(&mut self) {}

    fn hdl(&self) -> Verilog {
        Primitive::Origin(self.clone()).describe()
    }
}
