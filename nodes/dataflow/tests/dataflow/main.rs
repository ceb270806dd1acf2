//! Both nodes, through the library as a user has it.

mod engines;
mod graph_errors;
mod graphs;
mod id;
mod monsoon;
mod networks;
mod proof;
mod star_t;
mod star_t_faults;
mod support;
