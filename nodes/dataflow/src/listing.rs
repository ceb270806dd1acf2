//! Lists what a run has left undone, with like things on one line.

const MOST_LINES: usize = 12;

/// Their count with one of the two `predicates`, and indented lines, if there are any items.
pub fn listing<T: Copy, G: PartialEq>(
    predicates: [&str; 2],
    items: impl IntoIterator<Item = T>,
    group: impl Fn(T) -> G,
    describe: impl Fn(T) -> String,
) -> Option<String> {
    let (mut groups, mut count, mut unlisted) = (Vec::<(G, T, u64)>::new(), 0, 0);
    for item in items {
        let key = group(item);
        match groups.iter().position(|it| it.0 == key) {
            Some(index) => groups[index].2 += 1,
            None if groups.len() < MOST_LINES => groups.push((key, item, 0)),
            None => unlisted += 1,
        }
        count += 1;
    }
    let line = |&(_, item, others): &(G, T, u64)| match others {
        0 => format!("\n    {}", describe(item)),
        _ => format!("\n    {}, and {others} like it", describe(item)),
    };
    let heading = format!("{count} {}:", predicates[usize::from(count > 1)]);
    let rest = (unlisted > 0).then(|| format!("\n    and {unlisted} more"));
    (count > 0).then(|| {
        [heading]
            .into_iter()
            .chain(groups.iter().map(line))
            .chain(rest)
            .collect()
    })
}
