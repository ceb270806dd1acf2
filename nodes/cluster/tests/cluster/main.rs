//! The cluster, through the library.
