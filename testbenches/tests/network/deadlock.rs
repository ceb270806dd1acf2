//! A network that cannot drain ends the run, and one that can is never given up.

use ocube_hw::Routing;
use ocube_sim::Outcome;
use ocube_testbenches::{heavy_traffic, network, run};

#[test]
fn overload_deadlocks_the_adaptive_cube_but_not_the_ordered_one() {
    let outcome = |routing| {
        let network = network(|network| {
            (network.nodes, network.routing, network.link_width) = (48, routing, 8);
            (network.queue, network.input_buffer) = (1, 1);
        });
        run(&network, &heavy_traffic(&network, 1000, 1))
    };
    let (adaptive, ordered) = (outcome(Routing::Adaptive), outcome(Routing::Ordered));
    assert_eq!(adaptive.outcome, Outcome::Deadlock);
    assert!(adaptive.messages.delivered < adaptive.messages.sent);
    assert_eq!(ordered.outcome, Outcome::Ok);
    assert_eq!(ordered.messages.delivered, ordered.messages.sent);
}
