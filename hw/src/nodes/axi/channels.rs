//! The wires of AXI4's channels, but for data and strobes, and of the streams within a bridge.

use ocube_netlist::prelude::*;

/// An AXI4 address channel from a manager.
#[derive(Default, LogicInterface, Documented)]
pub struct AddressIn {
    /// A burst is on offer.
    pub valid: Signal<In, Bit>,
    /// It is taken at this edge.
    pub ready: Signal<Out, Bit>,
    /// Its ID.
    pub id: Signal<In, Bits<32>>,
    /// Bits 31 to 0 of its address.
    pub addr: Signal<In, Bits<32>>,
    /// Bits 63 to 32.
    pub addr_high: Signal<In, Bits<32>>,
    /// Its beats, less one.
    pub len: Signal<In, Bits<8>>,
    /// The logarithm of the bytes in a beat.
    pub size: Signal<In, Bits<3>>,
    /// FIXED, INCR or WRAP.
    pub burst: Signal<In, Bits<2>>,
    /// It is an exclusive access.
    pub lock: Signal<In, Bit>,
    /// Its memory type.
    pub cache: Signal<In, Bits<4>>,
    /// Its permissions.
    pub prot: Signal<In, Bits<3>>,
    /// Its quality of service, which the network carries and does not heed.
    pub qos: Signal<In, Bits<4>>,
}
inputs!(AddressIn: valid, id, addr, addr_high, len, size, burst, lock, cache, prot, qos);

#[derive(Default, LogicInterface, Documented)]
#[documented_as(AddressIn)]
pub struct AddressOut {
    pub valid: Signal<Out, Bit>,
    pub ready: Signal<In, Bit>,
    pub id: Signal<Out, Bits<32>>,
    pub addr: Signal<Out, Bits<32>>,
    pub addr_high: Signal<Out, Bits<32>>,
    pub len: Signal<Out, Bits<8>>,
    pub size: Signal<Out, Bits<3>>,
    pub burst: Signal<Out, Bits<2>>,
    pub lock: Signal<Out, Bit>,
    pub cache: Signal<Out, Bits<4>>,
    pub prot: Signal<Out, Bits<3>>,
    pub qos: Signal<Out, Bits<4>>,
}
inputs!(AddressOut: ready);

/// AXI4's write data channel from a manager.
#[derive(Default, LogicInterface, Documented)]
pub struct WriteIn {
    /// A beat is on offer.
    pub valid: Signal<In, Bit>,
    /// It is taken at this edge.
    pub ready: Signal<Out, Bit>,
    /// It ends its burst.
    pub last: Signal<In, Bit>,
}
inputs!(WriteIn: valid, last);

#[derive(Default, LogicInterface, Documented)]
#[documented_as(WriteIn)]
pub struct WriteOut {
    pub valid: Signal<Out, Bit>,
    pub ready: Signal<In, Bit>,
    pub last: Signal<Out, Bit>,
}
inputs!(WriteOut: ready);

/// AXI4's write response channel from a subordinate.
#[derive(Default, LogicInterface, Documented)]
pub struct ResponseIn {
    /// A response is on offer.
    pub valid: Signal<In, Bit>,
    /// It is taken at this edge.
    pub ready: Signal<Out, Bit>,
    /// The ID of its write.
    pub id: Signal<In, Bits<32>>,
    /// OKAY, EXOKAY, SLVERR or DECERR.
    pub resp: Signal<In, Bits<2>>,
}
inputs!(ResponseIn: valid, id, resp);

#[derive(Default, LogicInterface, Documented)]
#[documented_as(ResponseIn)]
pub struct ResponseOut {
    pub valid: Signal<Out, Bit>,
    pub ready: Signal<In, Bit>,
    pub id: Signal<Out, Bits<32>>,
    pub resp: Signal<Out, Bits<2>>,
}
inputs!(ResponseOut: ready);

/// AXI4's read data channel from a subordinate.
#[derive(Default, LogicInterface, Documented)]
pub struct ReadIn {
    /// A beat is on offer.
    pub valid: Signal<In, Bit>,
    /// It is taken at this edge.
    pub ready: Signal<Out, Bit>,
    /// The ID of its read.
    pub id: Signal<In, Bits<32>>,
    /// OKAY, EXOKAY, SLVERR or DECERR.
    pub resp: Signal<In, Bits<2>>,
    /// It ends its burst.
    pub last: Signal<In, Bit>,
}
inputs!(ReadIn: valid, id, resp, last);

#[derive(Default, LogicInterface, Documented)]
#[documented_as(ReadIn)]
pub struct ReadOut {
    pub valid: Signal<Out, Bit>,
    pub ready: Signal<In, Bit>,
    pub id: Signal<Out, Bits<32>>,
    pub resp: Signal<Out, Bits<2>>,
    pub last: Signal<Out, Bit>,
}
inputs!(ReadOut: ready);

/// Messages on their way to the network. Their words are beside it.
#[derive(Default, LogicInterface, Documented)]
#[join = "MessageIn"]
pub struct MessageOut {
    /// A transfer is on offer.
    pub valid: Signal<Out, Bit>,
    /// It is taken at this edge.
    pub ready: Signal<In, Bit>,
    /// It ends its message.
    pub last: Signal<Out, Bit>,
    /// The node that it is for.
    pub node: Signal<Out, Bits<16>>,
    /// The message's tag, if this is its first transfer.
    pub tag: Signal<Out, Bits<16>>,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(MessageOut)]
pub struct MessageIn {
    pub valid: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub last: Signal<In, Bit>,
    pub node: Signal<In, Bits<16>>,
    pub tag: Signal<In, Bits<16>>,
}

/// A transfer that has come in class 1, and must be taken at once.
#[derive(Default, LogicInterface, Documented)]
#[join = "ArrivalIn"]
pub struct ArrivalOut {
    /// There is one of this kind.
    pub valid: Signal<Out, Bit>,
    /// The slot that it is for.
    pub slot: Signal<Out, Bits<4>>,
    /// Which transfer of its burst it is.
    pub offset: Signal<Out, Bits<16>>,
    /// The subordinate's response.
    pub resp: Signal<Out, Bits<2>>,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(ArrivalOut)]
pub struct ArrivalIn {
    pub valid: Signal<In, Bit>,
    pub slot: Signal<In, Bits<4>>,
    pub offset: Signal<In, Bits<16>>,
    pub resp: Signal<In, Bits<2>>,
}

/// Whom a subordinate's next answer is for.
#[derive(Default, LogicInterface, Documented)]
#[join = "AskerIn"]
pub struct AskerOut {
    /// The manager's node.
    pub node: Signal<Out, Bits<16>>,
    /// The transaction's slot there.
    pub slot: Signal<Out, Bits<4>>,
    /// The last of that answer leaves at this edge.
    pub retire: Signal<In, Bit>,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(AskerOut)]
pub struct AskerIn {
    pub node: Signal<In, Bits<16>>,
    pub slot: Signal<In, Bits<4>>,
    pub retire: Signal<Out, Bit>,
}
