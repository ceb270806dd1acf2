//! Says which FIFO waits for which.

use super::fifo_probe::FifoProbe;
use super::layout::Layout;
use crate::{
    Blocking, Buffer, Buffers, Channel, Contents, Error, Fabric, Place, Role, State, Waits,
};
use ocube_netlist::{Design, KindId, SignalId};
use std::collections::HashMap;
use std::sync::Arc;

pub(super) struct Fifos {
    fabric: Fabric,
    fifos: Vec<FifoProbe>,
    indices: HashMap<(KindId, u32, Role), usize>,
    /// For each kind that has spares, the register with its dead links.
    down: HashMap<KindId, SignalId>,
}

impl Fifos {
    pub fn find(design: &Design, kinds: &[(KindId, Arc<Layout>)]) -> Result<Self, Error> {
        let (fabric, mut fifos) = (kinds[0].1.fabric.clone(), Vec::new());
        for (kind, layout) in kinds {
            let channels =
                || (0..layout.channels().count()).map(|it| layout.channels().channel(it));
            for class in 0..fabric.classes() {
                let roles = std::iter::once(Role::Source)
                    .chain(channels().map(Role::Output))
                    .chain(channels().map(Role::Input));
                for role in roles {
                    fifos.extend(FifoProbe::find(design, (*kind, layout), class, role)?);
                }
            }
        }
        let buffers = fifos.iter().map(|fifo| &fifo.buffer);
        let indices = buffers
            .map(|it| (it.kind, it.class, it.role))
            .zip(0..)
            .collect();
        let down = |&(kind, _): &(KindId, _)| Some((kind, design.signal(kind, "spares.stored_0")?));
        Ok(Self {
            down: kinds.iter().filter_map(down).collect(),
            fabric,
            fifos,
            indices,
        })
    }

    fn place(&self, router: u32, class: u32, role: Role) -> Option<Place> {
        let (kind, _) = self.fabric.instance(router);
        let &buffer = self.indices.get(&(kind, class, role))?;
        Some(Place { router, buffer })
    }

    fn far_buffer(&self, router: u32, class: u32, channel: Channel) -> Option<Place> {
        let end = self.fabric.graph().far_end(router, channel.link)?;
        let link = end.link;
        self.place(end.router, class, Role::Input(Channel { link, ..channel }))
    }

    /// Every output has room for a worm, so under the thesis's adaptive rule it tries only its first choice.
    fn only_link(&self, router: u32, destination: u32, input: Option<Channel>) -> Option<u32> {
        let is_thesis = self.fabric.built_in.as_ref()?.ordered_channels == 0;
        let first_choice =
            self.fabric
                .graph()
                .first_choice(router, destination, input.map(|it| it.link));
        first_choice.filter(|_| is_thesis && self.fabric.blocking == Blocking::Worms)
    }

    fn at(&self, place: Place) -> (&FifoProbe, u32) {
        (
            &self.fifos[place.buffer],
            self.fabric.instance(place.router).1,
        )
    }
}

impl Buffers for Fifos {
    fn all(&self) -> Vec<&Buffer> {
        self.fifos.iter().map(|fifo| &fifo.buffer).collect()
    }

    fn contents(&self, state: &dyn State, place: Place) -> Contents {
        let (fifo, instance) = self.at(place);
        let held = fifo.state(state, instance);
        Contents {
            packets: held.packets,
            head: held.head,
        }
    }

    fn waits(&self, state: &dyn State, place: Place) -> Option<Waits> {
        let (router, (fifo, instance)) = (place.router, self.at(place));
        let Buffer {
            kind, class, role, ..
        } = fifo.buffer;
        let held = Some(fifo.state(state, instance)).filter(|held| held.words > 0)?;
        let if_full = |place| {
            let (fifo, instance) = self.at(place);
            fifo.is_full(state, instance).then_some(place)
        };
        // What has a way by a spare is in no cycle, since the spares have none.
        let down = self
            .down
            .get(&kind)
            .map_or(0, |&it| state.read(it, instance));
        let is_spared = |it: Channel| {
            down.unbounded_shr(it.link) & 1 == 1
                || it.virtual_channel >= self.fabric.native_channels()
        };
        let input = match role {
            Role::Output(channel) | Role::Input(channel) if is_spared(channel) => return None,
            Role::Output(channel) => {
                let far_buffer = self.far_buffer(router, class, channel)?;
                return Some(vec![vec![if_full(far_buffer)?]]);
            }
            Role::Input(channel) => Some(channel),
            Role::Source => None,
        };
        let is_given = |output: &FifoProbe| {
            (output.buffer.kind, output.buffer.class) == (kind, class)
                && output.writer(state, instance) == Some(role)
        };
        if let Some(buffer) = self.fifos.iter().position(is_given) {
            // Only a worm can be held up once it has its output.
            let is_worm = self.fabric.blocking == Blocking::Worms;
            let output = if_full(Place { router, buffer }).filter(|_| is_worm)?;
            return Some(vec![vec![output]]);
        }
        let (_, destination) =
            (held.head).filter(|&(_, destination)| held.taken == 0 && destination != router)?;
        let barriers = |channel| {
            let output = self.place(router, class, Role::Output(channel))?;
            Some(match self.fabric.is_exclusive(channel) {
                true => vec![output, self.far_buffer(router, class, channel)?],
                false => vec![if_full(output)?],
            })
        };
        let allowed = self.fabric.allowed(router, destination, input);
        let live = || allowed.iter().filter(|&it| !is_spared(it));
        // As in `Diversion`, only a packet with no live channel that it can count on gets a spare.
        let escapes = self.fabric.relation.escape_channels();
        live().find(|it| escapes == 0 || it.virtual_channel < escapes)?;
        let only_link = self.only_link(router, destination, input);
        let tried = live().filter(|it| only_link.is_none_or(|link| link == it.link));
        tried.map(barriers).collect()
    }
}
