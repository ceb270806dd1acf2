//! The parts of the runtime that an image has. The code of the others is left out.

pub trait Edition {
    const HAS_POLICIES: bool = true;
    const SURVIVES: bool = false;
}

pub struct Basic;

impl Edition for Basic {
    const HAS_POLICIES: bool = false;
}

pub struct WithPolicies;

impl Edition for WithPolicies {}

/// For a machine whose processors may die.
pub struct Surviving;

impl Edition for Surviving {
    const SURVIVES: bool = true;
}
