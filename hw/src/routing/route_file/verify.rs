//! Follows every packet through a table, so that a fault is blamed on a row and never found in a run.

use super::entry::Entry;
use super::routes::{Routes, Scope};
use crate::{Channel, End};
use ocube_config::{Diagnostic, Result};

const MOST_LISTED_ROUTERS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    OnPath,
    Arrives,
}

/// A channel that a packet may take, and the row that says so. A leaf needs no row.
type Exit<'a> = (Channel, Option<&'a Entry>);

/// A router on the path that is being followed.
struct Visit<'a> {
    router: u32,
    state: usize,
    untried: Vec<Exit<'a>>,
}

struct Search<'a> {
    routes: &'a Routes,
    channels: u32,
    destination: u32,
    /// By router, then input. A router's first is for packets that start there.
    marks: Vec<Mark>,
    inputs: usize,
    offers_a_choice: bool,
}

/// Links have so many `channels`. With terminals, a leaf's packet to itself crosses the network.
/// Gives whether any packet has a choice of links.
pub fn all_arrive(routes: &Routes, channels: u32, has_terminals: bool) -> Result<bool> {
    let routers = &routes.routers;
    let links = routers.ahead.iter().map(Vec::len).fold(0, usize::max);
    let inputs = 1 + links * channels as usize;
    let mut search = Search {
        routes,
        channels,
        destination: 0,
        marks: vec![Mark::Unseen; routers.count() as usize * inputs],
        inputs,
        offers_a_choice: false,
    };
    let served = || (0..routers.graph.nodes()).filter(|&it| routers.is_served(it));
    for destination in served() {
        search.destination = destination;
        search.marks.fill(Mark::Unseen);
        let travels = |&it: &u32| it != destination || (has_terminals && routers.is_leaf(it));
        served()
            .filter(travels)
            .try_for_each(|it| search.follow(it))?;
    }
    Ok(search.offers_a_choice)
}

impl<'a> Search<'a> {
    fn follow(&mut self, source: u32) -> Result<()> {
        let routers = &self.routes.routers;
        let mut path = vec![self.visit(source, None, None)?];
        while let Some(last) = path.last_mut() {
            let Some((output, entry)) = last.untried.pop() else {
                self.marks[last.state] = Mark::Arrives;
                path.pop();
                continue;
            };
            let end = routers.graph.far_end(last.router, output.link);
            let End { router, link } = end.expect("a row's links exist");
            if router == self.destination {
                continue;
            } else if routers.is_leaf(router) {
                let (packet, leaf) = (self.packet(last.router), routers.label(router));
                let title = format!("{packet} is sent to node {leaf}, which passes nothing on");
                return Err(blame(title, entry, "by this row"));
            }
            let input = Some(Channel { link, ..output });
            let state = self.state(router, input);
            match self.marks[state] {
                Mark::Arrives => {}
                Mark::Unseen => path.push(self.visit(router, input, entry)?),
                Mark::OnPath => return Err(self.circle(&path, state, entry)),
            }
        }
        Ok(())
    }

    fn state(&self, router: u32, input: Option<Channel>) -> usize {
        let input = input.map_or(0, |it| 1 + it.link * self.channels + it.virtual_channel);
        router as usize * self.inputs + input as usize
    }

    /// `sender` is the row that sent the packet here.
    fn visit(
        &mut self,
        router: u32,
        input: Option<Channel>,
        sender: Option<&Entry>,
    ) -> Result<Visit<'a>> {
        let untried = if self.routes.routers.is_leaf(router) {
            let exit = |virtual_channel| {
                let link = 0;
                (
                    Channel {
                        link,
                        virtual_channel,
                    },
                    None,
                )
            };
            (0..self.channels).map(exit).collect()
        } else {
            self.exits(router, input)?
        };
        let Some(&(first, entry)) = untried.first() else {
            return Err(self.gap(router, input, sender));
        };
        let escapes = self.routes.escape_channels;
        if escapes > 0 && untried.iter().all(|it| it.0.virtual_channel >= escapes) {
            let title = format!("{} is allowed no escape channel", self.packet(router));
            let help = format!("give this case a row with a virtual channel below {escapes} too");
            return Err(blame(title, entry, "this row decides").help(help));
        }
        self.offers_a_choice |= untried.iter().any(|it| it.0.link != first.link);
        let state = self.state(router, input);
        self.marks[state] = Mark::OnPath;
        Ok(Visit {
            router,
            state,
            untried,
        })
    }

    /// Rows that no narrower one overrides must agree, unless they are for the very same packets.
    fn exits(&self, router: u32, input: Option<Channel>) -> Result<Vec<Exit<'a>>> {
        let mut scopes: Vec<_> = (self.routes.matching(router, self.destination, input)).collect();
        let mut agreed: Vec<Exit> = Vec::new();
        while let Some(narrowest) = scopes.iter().copied().min_by_key(Scope::size) {
            let mut exits = Vec::new();
            for &Scope { entry, .. } in scopes.iter().filter(|it| it.equals(&narrowest)) {
                let links = entry
                    .links_out(router, &self.routes.routers)
                    .map_err(|label| {
                        let title = format!("{} cannot go as its row says", self.packet(router));
                        blame(title, Some(entry), &label)
                    })?;
                let channels = entry.output.channels_of(links, self.channels);
                exits.extend(channels.map(|channel| (channel, Some(entry))));
            }
            exits.sort_by_key(|exit| exit.0);
            exits.dedup_by_key(|exit| exit.0);
            if let Some(&(_, earlier)) = agreed.first()
                && !agreed.iter().map(|it| it.0).eq(exits.iter().map(|it| it.0))
            {
                let title = format!("two rows disagree about {}", self.packet(router));
                return Err(blame(title, earlier, "this row applies")
                    .at(
                        &narrowest.entry.place,
                        "so does this, and neither is more specific",
                    )
                    .help("add a row for just what they share, or make them not overlap"));
            }
            agreed = exits;
            scopes.retain(|it| !it.includes(&narrowest));
        }
        Ok(agreed)
    }

    fn packet(&self, router: u32) -> String {
        let [here, there] = [router, self.destination].map(|it| self.routes.routers.label(it));
        format!("a packet at router {here} for {there}")
    }

    fn gap(&self, router: u32, input: Option<Channel>, sender: Option<&Entry>) -> Diagnostic {
        let routers = &self.routes.routers;
        let has_others = self.routes.entries_of(router, self.destination).count() > 0;
        let from = input.and_then(|it| routers.behind[router as usize][it.link as usize]);
        let arrival = match input.zip(from.filter(|&it| !routers.is_leaf(it))) {
            _ if !has_others => String::new(),
            None => " that starts there".into(),
            Some((input, from)) => format!(
                " that came from {} on virtual channel {}",
                routers.label(from),
                input.virtual_channel
            ),
        };
        let (file, packet) = (
            self.routes.entries[0].place.file_name(),
            self.packet(router),
        );
        let title = format!("{file} has no row for {packet}{arrival}");
        blame(title, sender, "this row sends it there")
            .help("add one; `*` stands for every router or destination that has no row of its own")
    }

    fn circle(&self, path: &[Visit], state: usize, last: Option<&Entry>) -> Diagnostic {
        let circle = path.iter().skip_while(|it| it.state != state);
        let circle: Vec<_> = circle.map(|it| it.router).collect();
        let listed = circle.iter().take(MOST_LISTED_ROUTERS);
        let mut names: Vec<_> = listed.map(|&it| self.routes.routers.label(it)).collect();
        names.extend((circle.len() > MOST_LISTED_ROUTERS).then(|| "...".into()));
        let title = format!(
            "a packet for {} can go round for ever: {} -> {}",
            self.routes.routers.label(self.destination),
            names.join(" -> "),
            names[0]
        );
        blame(title, last, "this row closes the loop")
    }
}

fn blame(title: String, entry: Option<&Entry>, label: &str) -> Diagnostic {
    match entry {
        Some(entry) => Diagnostic::bad_input(title).at(&entry.place, label),
        None => Diagnostic::bad_input(title),
    }
}
