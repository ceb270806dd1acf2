//! Up*/down* routes, in which a link leads up if it leads to an earlier rank.
//!
//! A path goes up until its destination can be reached by going down alone. No path turns from down
//! to up, and any cycle of links would have to.

pub(super) const UNREACHED: u16 = u16::MAX;

/// Each router's link toward `destination`. In `ranked`, every router but a root follows a neighbour.
/// `mirrored` breaks ties between links the other way.
pub(crate) fn up_then_down(
    (destination, mirrored): (usize, bool),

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
        // Starting at another link for each destination spreads the ties.
        for turn in 0..list.len() {
            let turn = if mirrored {
                list.len() - 1 - turn
            } else {
                turn
            };
            let link = (turn + destination) % list.len();

            let next = list[link] as usize;
            if (ranks[next] > ranks[node]) == down && lengths[next] < lengths[node] - 1 {
                (lengths[node], links[node]) = (lengths[next] + 1, link as u8);
            }
        }
    }
    links
}
