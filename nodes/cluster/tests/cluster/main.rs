//! The cluster, through the library.

mod c;
mod support;
