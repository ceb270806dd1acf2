//! Drives the built command as a user would. All in one binary, since linking is slow.

mod bad_input;
mod configuration;
mod cosim;
mod examples;
mod generate;
mod sandbox;
mod sim;
mod trace;
mod wave_files;
mod waves;
