//! The cluster, through the library.

mod c;
mod fghc;
mod keys;
mod standstill;
mod support;
