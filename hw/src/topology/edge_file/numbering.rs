//! Numbers the nodes of an edge list from 0, and finds its faults while their own names are known.

use super::columns::{is_name, is_numeral};
use crate::packet::ADDRESS_BITS;
use ocube_config::Edge;
use ocube_config::names::{Key, NodeNames};
use ocube_config::quantity;
use ocube_config::table::Row;
use ocube_config::{Diagnostic, Result, quoted};

const MOST_LISTED_NAMES: usize = 64;

pub struct Numbering {
    is_numbered: bool,
    pub numbers: NodeNames,
    /// By number, as each was first written.
    names: Vec<String>,
}

impl Numbering {
    pub fn new(is_numbered: bool) -> Self {
        Self {
            is_numbered,
            numbers: NodeNames::new(),
            names: Vec::new(),
        }
    }

    /// The error is a label for [`Row::refuse`].
    pub fn ends(
        &mut self,
        row: &Row,
        columns: [usize; 2],
    ) -> std::result::Result<[u64; 2], String> {
        let [from, to] = columns.map(|column| {
            row.read(column, "node", |cell| match self.is_numbered {
                true => quantity::whole(cell),
                false => self.number(cell),
            })
        });
        Ok([from?, to?])
    }

    fn number(&mut self, name: &str) -> std::result::Result<u64, String> {
        if !is_name(name) {
            return Err("a number or a name".into());
        } else if is_numeral(name) {
            return Err("a name, since other nodes have names".into());
        }
        let number = self.numbers.entry(Key::name(name)?).or_insert_with(|| {
            self.names.push(name.into());
            self.names.len() as u32 - 1
        });
        Ok(u64::from(*number))
    }

    /// Makes the numbers in `edges` start from 0. The warning says how they differ from the file's.
    pub fn finish(&self, edges: &mut [Edge]) -> Result<Option<Diagnostic>> {
        let first = u32::from(edges.iter().all(|edge| !edge.ends.contains(&0)));
        self.check(edges, first)?;
        (edges.iter_mut()).for_each(|edge| edge.ends = edge.ends.map(|node| node - first));
        let file = edges[0].place.file_name();
        let title = match (self.is_numbered, first) {
            (true, 0) => return Ok(None),
            (true, _) => format!("{file} counts its nodes from 1, so its node 1 is node 0 here"),
            (false, _) => {
                let names = self.names.iter().take(MOST_LISTED_NAMES).enumerate();
                let names = names.map(|(number, name)| format!("{} is {number}", quoted(name)));
                let more = (self.names.len() > MOST_LISTED_NAMES).then(|| "and so on".into());
                let names = names.chain(more).collect::<Vec<_>>().join(", ");
                format!("the nodes of {file} are numbered by first mention: {names}")
            }
        };
        let help = "keys, traffic files and reports use these numbers, which start from 0";
        Ok(Some(Diagnostic::bad_input(title).help(help)))
    }

    fn check(&self, edges: &[Edge], first: u32) -> Result<()> {
        let name =
            |node: u32| (self.names.get(node as usize)).map_or(node.to_string(), |it| quoted(it));
        if let Some(edge) = edges.iter().find(|edge| edge.ends[0] == edge.ends[1]) {
            let node = name(edge.ends[0]);
            let title = format!("the edge [{node}, {node}] joins a node to itself");
            return Err(Diagnostic::bad_input(title).at(&edge.place, "this edge"));
        }
        let Some(node) = unreached(edges, first) else {
            return Ok(());
        };
        let title = format!(
            "the graph is not connected: no path leads from node {} to node {}",
            name(first),
            name(node)
        );
        let refusal = Diagnostic::bad_input(title);
        let naming = |node| edges.iter().find(|edge| edge.ends.contains(&node));
        let (Some(_), Some(edge)) = (naming(first), naming(node)) else {
            let node = naming(first).map_or(first, |_| node);
            let highest = edges.iter().max_by_key(|edge| edge.highest_node());
            let place = &highest.expect("there are edges").place;
            return Err(refusal
                .at(
                    place,
                    format!("this names a higher node, but no edge names {node}"),
                )
                .help("write one edge a row, with nodes numbered from 0 or 1, without gaps"));
        };
        let touches_first = |edge: &Edge| edge.ends.iter().any(|it| edges[0].ends.contains(it));
        Err(
            match self.is_numbered || edges[1..].iter().any(touches_first) {
                true => refusal
                    .at(&edge.place, "this edge is in another part")
                    .help("each row is one edge, so remove a row of counts, and write an adjacency list out"),
                false => refusal
                    .at(&edges[0].place, "no other row names these two nodes")
                    .help("a header says `source` and `destination`; a title starts with `#`"),
            },
        )
    }
}

/// The lowest node that no path joins to `first`. A graph beyond every limit is left to the plan.
fn unreached(edges: &[Edge], first: u32) -> Option<u32> {
    let highest = edges.iter().map(Edge::highest_node).max()?;
    let nodes = Some(highest as usize + 1).filter(|&it| it <= 1 << ADDRESS_BITS)?;
    let mut neighbours = vec![Vec::new(); nodes];
    for &Edge { ends: [a, b], .. } in edges {
        neighbours[a as usize].push(b);
        neighbours[b as usize].push(a);
    }
    let (mut is_reached, mut frontier) = (vec![false; nodes], vec![first]);
    while let Some(node) = frontier.pop() {
        is_reached[node as usize] = true;
        frontier.append(&mut neighbours[node as usize]);
    }
    (first..=highest).find(|&node| !is_reached[node as usize])
}
