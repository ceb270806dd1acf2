//! Results as text, JSON, drawings and pages. Nothing here prints.

pub mod check;
pub mod conclusion;
pub mod cure;
pub mod deadlock;
pub mod dot;
pub mod html;
pub mod json;
pub mod parallelism;
pub mod plot;
pub mod readable;
pub mod self_test;
pub mod warnings;
