//! The switch between the short form of a test, for `make test`, and its long one, for `make soak`.

/// `short`, unless `OCUBE_LONG_TESTS` is set.
pub fn short_or_long<T>(short: T, long: T) -> T {
    match std::env::var_os("OCUBE_LONG_TESTS") {
        None => short,
        Some(_) => long,
    }
}
