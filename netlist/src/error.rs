//! Why a block or a design cannot be built.

/// Signals are named by their path from the top block, such as `router.sender_0.credits`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("combinational loop: {}", .signals.join(" <- "))]
    Loop { signals: Vec<String> },
    #[error("`{signal}` would be a latch: assign it on every path, or give it a default first")]
    Latch { signal: String },
    #[error("`{signal}` is never driven")]
    Undriven { signal: String },
    #[error("cannot lower `{signal}`: {reason}")]
    Unsupported { signal: String, reason: String },
    #[error(
        "output `{signal}` must come straight from a register, so that instances are independent \
         within a cycle"
    )]
    Unregistered { signal: String },
    #[error("cannot connect `{signal}`: {reason}")]
    Wiring { signal: String, reason: String },
}
