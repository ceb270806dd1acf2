//! Draws the destination of a message.

use crate::Pattern;
use ocube_hw::Cube;
use rand::{Rng, RngExt};

/// Never the sender, unless it is the only node.
pub(super) fn draw(pattern: Pattern, cube: Cube, source: u32, random: &mut impl Rng) -> u32 {
    let others = cube.nodes() - 1;
    match pattern {
        _ if others == 0 => source,
        Pattern::Uniform => (source + 1 + random.random_range(0..others)) % cube.nodes(),
        Pattern::Locality { alpha } => {
            let mut rank = rank(alpha, others, random.random());
            let mut distance = 1;
            while rank > cube.count_at(source, distance) {
                rank -= cube.count_at(source, distance);
                distance += 1;
            }
            cube.nth_at(
                source,
                distance,
                random.random_range(0..cube.count_at(source, distance)),
            )
        }
    }
}

/// An exponential draw with mean `alpha`, rounded up, given that it is at most `others`. Inverting
/// the truncated distribution equals redrawing, but takes one step for any `alpha`. `libm` gives
/// the same bits on every platform.
fn rank(alpha: f64, others: u32, uniform: f64) -> u32 {
    let position = -alpha * libm::log1p(uniform * libm::expm1(-f64::from(others) / alpha));
    (position.ceil() as u32).clamp(1, others)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ocube_hw::Network;
    use rand::SeedableRng;

    const DRAWS: usize = 200_000;

    /// The share of draws that goes to each node.
    fn shares(pattern: Pattern, nodes: u32, source: u32) -> Vec<f64> {
        let mut network = Network::default();
        network.nodes = nodes;
        let (cube, mut random) = (
            network.build().unwrap().cube(),
            rand_pcg::Pcg64Mcg::seed_from_u64(1),
        );
        let mut shares = vec![0.0; nodes as usize];
        for _ in 0..DRAWS {
            shares[draw(pattern, cube, source, &mut random) as usize] += 1.0 / DRAWS as f64;
        }
        shares
    }

    #[test]
    fn locality_follows_the_truncated_exponential() {
        let shares = shares(Pattern::Locality { alpha: 8.0 }, 64, 0);
        let within = |rank: f64| (1.0 - (-rank / 8.0).exp()) / (1.0 - (-63.0f64 / 8.0).exp());
        assert_eq!(shares[0], 0.0);
        for (node, ranks) in [
            (1, 0.0..6.0),
            (32, 0.0..6.0),
            (3, 6.0..21.0),
            (48, 6.0..21.0),
            (7, 21.0..41.0),
        ] {
            let expected = (within(ranks.end) - within(ranks.start)) / (ranks.end - ranks.start);
            assert!(
                (shares[node] / expected - 1.0).abs() < 0.1,
                "node {node}: {} for {expected}",
                shares[node]
            );
        }
    }

    #[test]
    fn uniform_and_a_vast_alpha_reach_every_other_node_equally() {
        for pattern in [Pattern::Uniform, Pattern::Locality { alpha: 1e300 }] {
            for (node, share) in shares(pattern, 5, 3).into_iter().enumerate() {
                let expected = if node == 3 { 0.0 } else { 0.25 };
                assert!(
                    (share - expected).abs() < 0.005,
                    "{pattern:?}, node {node}: {share}"
                );
            }
        }
    }

    #[test]
    fn a_tiny_alpha_reaches_only_neighbours() {
        let shares = shares(Pattern::Locality { alpha: 1e-300 }, 5, 4);
        assert_eq!(shares[1..], [0.0; 4]);
    }
}
