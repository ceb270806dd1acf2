//! Up*/down* routes, in which a link leads up if it leads to an earlier rank.
//!
//! A path goes up until its destination can be reached by going down alone. No path turns from down
//! to up, and any cycle of links would have to.

pub(super) const UNREACHED: u16 = u16::MAX;

/// Which of several equally short links a router takes.
#[derive(Clone, Copy)]
pub(crate) enum Ties {
    /// The first, counting on from the destination's number.
    ByDestination,
    /// Each in turn as the path gets longer, so that the nodes along a line share the ways to it.
    ByLength,
}

/// Each router's link toward `destination`. In `ranked`, every router but a root follows a neighbour.
pub(crate) fn up_then_down(
    destination: usize,
    ties: Ties,
    ranked: &[usize],
    neighbours: &[Vec<u32>],
) -> Vec<u8> {
    let (mut lengths, mut links) = (vec![UNREACHED; ranked.len()], vec![0; ranked.len()]);
    let mut ranks = vec![0; ranked.len()];
    (0..)
        .zip(ranked)
        .for_each(|(rank, &node)| ranks[node] = rank);
    lengths[destination] = 0;
    let downward = ranked.iter().rev().map(|&node| (node, true));
    for (node, down) in downward.chain(ranked.iter().map(|&node| (node, false))) {
        if lengths[node] != UNREACHED {
            continue;
        }
        let list = &neighbours[node];
        let beyond = |link: usize| {
            let next = list[link] as usize;
            let is_legal = (ranks[next] > ranks[node]) == down;
            if is_legal { lengths[next] } else { UNREACHED }
        };
        let least = (0..list.len()).map(beyond).min();
        let Some(least) = least.filter(|&it| it != UNREACHED) else {
            continue;
        };
        let shortest = (0..list.len()).filter(|&link| beyond(link) == least);
        let skipped = match ties {
            Ties::ByDestination => {
                let first = destination % list.len();
                shortest.clone().filter(|&link| link < first).count()
            }
            Ties::ByLength => least.into(),
        };
        let link = shortest.clone().nth(skipped % shortest.count());
        (lengths[node], links[node]) = (least + 1, link.expect("one is shortest") as u8);
    }
    links
}
