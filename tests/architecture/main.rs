//! The rules of `docs/architecture.md` that can be read off the source.

mod circles;
mod kinds;
mod printing;
mod source;
