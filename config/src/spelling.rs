//! Compares names as people type them.

/// Letter case and the marks between words carry no meaning: `Link-Rate` is `link_rate`.
pub fn same(typed: &str, name: &str) -> bool {
    letters(typed) == letters(name)
}

/// The name that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = letters(typed);
    let slips = |name: &'a str| {
        let letters = letters(name);
        let allowed = letters.len().div_ceil(3);
        let slips = strsim::osa_distance(&typed, &letters);
        let is_part = typed.len() > 2 && letters.contains(&typed);
        (slips <= allowed || is_part).then_some((slips, name))
    };
    let nearest = names
        .into_iter()
        .filter_map(slips)
        .min_by_key(|near| near.0);
    nearest.map(|(_, name)| name)
}

fn letters(name: &str) -> String {
    let is_letter = |c: &char| !c.is_whitespace() && !matches!(c, '_' | '-');
    name.to_lowercase().chars().filter(is_letter).collect()
}
