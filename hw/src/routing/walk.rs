//! Visits every state that a packet can reach under a relation.

use super::{Channel, ones};
use crate::{Channels, End, Error, Fabric};

/// A packet at the head of an input of `router`, and the channels that it is allowed.
pub(crate) struct Hop {
    /// One source from which a packet can get here.
    pub source: u32,
    /// The router and the index of the output that it came from, unless this is its source.
    pub came_from: Option<(u32, u32)>,
    pub router: u32,
    pub input: Option<Channel>,
    pub allowed: u128,
}

struct Router {
    channels: Channels,
    existing: u128,
    escapes: u128,
    /// Where its channels start in `far_ends`.
    first_channel: usize,
}

pub(crate) struct Walker<'a> {
    fabric: &'a Fabric,
    routers: Vec<Router>,
    /// The router and the input that each output leads to, unless it is absent or drops packets.
    far_ends: Vec<Option<(u32, Channel)>>,
}

impl<'a> Walker<'a> {
    pub fn new(fabric: &'a Fabric) -> Self {
        let (graph, mut far_ends) = (fabric.graph(), Vec::new());
        let escapes = Vec::from_iter((0..fabric.groups).filter(|&it| fabric.is_escape(it)));
        let routers = (0..graph.routers()).map(|router| {
            let (channels, first_channel) = (fabric.no_channels(router), far_ends.len());
            far_ends.extend((0..channels.count()).map(|index| {
                let channel = channels.channel(index);
                let leads_on = !fabric.relation.drops(router, channel);
                let End { router, link } =
                    graph.far_end(router, channel.link).filter(|_| leads_on)?;
                Some((router, Channel { link, ..channel }))
            }));
            Router {
                channels,
                existing: channels.spread(graph.existing_links(router), 0..fabric.groups),
                escapes: channels.spread(u128::MAX, escapes.iter().copied()),
                first_channel,
            }
        });
        Self {
            fabric,
            routers: routers.collect(),
            far_ends,
        }
    }

    /// The outputs of all routers, whether they lead anywhere or not.
    pub fn outputs(&self) -> usize {
        self.far_ends.len()
    }

    /// A number below [`Self::outputs`].
    pub fn output(&self, router: u32, index: u32) -> usize {
        self.routers[router as usize].first_channel + index as usize
    }

    pub fn far_router(&self, output: usize) -> Option<u32> {
        Some(self.far_ends[output]?.0)
    }

    /// Visits each input that a packet for `destination` can reach, once.
    pub fn walk(&self, destination: u32, mut visit: impl FnMut(&Hop)) -> Result<(), Error> {
        let mut reached = vec![0u128; self.routers.len()];
        let mut pending = Vec::new();
        for source in 0..self.fabric.nodes() {
            pending.push((source, None, None));
            while let Some((router, input, came_from)) = pending.pop() {
                if self.fabric.has_arrived(router, destination, input) {
                    continue;
                }
                let allowed = self.allowed(router, destination, input)?;
                visit(&Hop {
                    source,
                    came_from,
                    router,
                    input,
                    allowed,
                });
                let reached = &mut reached[router as usize];
                for index in ones(allowed & !*reached) {
                    let far_end = self.far_ends[self.output(router, index)];
                    pending.extend(
                        far_end.map(|(next, input)| (next, Some(input), Some((router, index)))),
                    );
                }
                *reached |= allowed;
            }
        }
        Ok(())
    }

    #[inline]
    fn allowed(
        &self,
        router: u32,
        destination: u32,
        input: Option<Channel>,
    ) -> Result<u128, Error> {
        let Router {
            mut channels,
            existing,
            escapes,
            ..
        } = self.routers[router as usize];
        self.fabric
            .relation
            .route(router, destination, input, &mut channels);
        let missing = channels
            .stray
            .or_else(|| Some(channels.channel(ones(channels.bits & !existing).next()?)));
        let problem = match missing {
            Some(Channel {
                link,
                virtual_channel,
            }) => format!(
                "allows virtual channel {virtual_channel} of link {link}, which is not there"
            ),
            None if channels.bits == 0 => "allows no channel".into(),
            None if escapes != 0 && channels.bits & escapes == 0 => {
                "allows no escape channel".into()
            }
            None => return Ok(channels.bits),
        };
        let arrival = input.map(|input| {
            format!(
                " after virtual channel {} of link {}",
                input.virtual_channel, input.link
            )
        });
        Err(Error::Routing {
            router: self.fabric.graph().name(router),
            destination,
            problem: problem + &arrival.unwrap_or_default(),
        })
    }
}
