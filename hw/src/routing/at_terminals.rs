//! Extends a relation among routers to the links of their terminals, on which any channel will do.

use super::{Channel, Channels, RoutingRelation};
use crate::Graph;
use crate::topology::Attached;
use std::fmt;
use std::sync::Arc;

pub(super) struct AtTerminals {
    among_routers: Arc<dyn RoutingRelation>,
    nodes: u32,
    /// `None` if the relation knows the terminals already, as nodes with one link.
    attached: Option<Arc<Attached>>,
    /// For each switch, the links by which terminals reach it.
    entrances: Vec<u128>,
    /// A packet may cross its destination's router on the way to a waypoint.
    passes_through: bool,
}

impl AtTerminals {
    pub fn new(
        among_routers: Arc<dyn RoutingRelation>,
        (graph, attached): (&dyn Graph, Option<Arc<Attached>>),
        passes_through: bool,
    ) -> Self {
        let (nodes, mut entrances) = (graph.nodes(), vec![0; graph.switches() as usize]);
        for end in (0..nodes).filter_map(|node| graph.far_end(node, 0)) {
            entrances[(end.router - nodes) as usize] |= 1 << end.link;
        }
        Self {
            among_routers,
            nodes,
            attached,
            entrances,
            passes_through,
        }
    }
}

impl RoutingRelation for AtTerminals {
    fn route(&self, router: u32, destination: u32, input: Option<Channel>, allowed: &mut Channels) {
        let Some(switch) = router.checked_sub(self.nodes) else {
            return allowed.allow_link(0);
        };
        let input = input.filter(|it| self.entrances[switch as usize] >> it.link & 1 == 0);
        let Some(attached) = &self.attached else {
            return self
                .among_routers
                .route(router, destination, input, allowed);
        };
        let home = attached.home(destination);
        if home.router == switch {
            allowed.allow_link(home.link);
        }
        if home.router != switch || self.passes_through {
            let mut own = allowed.with_links(attached.core.links(switch));
            self.among_routers
                .route(switch, home.router, input, &mut own);
            own.iter().for_each(|channel| allowed.allow(channel));
            allowed.stray = own.stray;
        }
    }

    fn escape_channels(&self) -> u32 {
        self.among_routers.escape_channels()
    }

    fn offers_a_choice(&self) -> bool {
        self.among_routers.offers_a_choice()
    }
}

impl fmt::Debug for AtTerminals {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.among_routers.fmt(formatter)
    }
}
