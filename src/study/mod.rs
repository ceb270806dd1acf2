//! A study: machines, and a grid of values for their keys.

mod fields;
mod grid;
mod plots;
mod vary;

pub use grid::Point;
pub use plots::{Abscissa, Request};
pub use vary::Level;

use crate::config::yaml::{self, Content, Entry, Node};
use crate::config::{Draft, curve, spelling};
use crate::diagnostic::{Diagnostic, Result, one_of};
use crate::fpga::{Board, BoardName};
use crate::seeds::MOST_SEEDS;
use clap::ValueEnum;
use fields::Fields;
use std::path::{Path, PathBuf};
use vary::Axis;

const KEYS: &[&str] = &[
    "title",
    "base",
    "set",
    "series",
    "vary",
    "seeds",
    "saturation",
    "cost",
    "outside",
    "plots",
];

pub struct Study {
    pub title: String,
    pub series: Vec<Series>,
    /// The paths that any series varies.
    pub varied: Vec<String>,
    pub seeds: u32,
    pub searches_saturation: bool,
    pub cost: Option<&'static Board>,
    pub outside: Vec<Outside>,
    /// Empty if the plots are left to us.
    pub plots: Vec<Request>,
    /// The study's own file, and those of its outside results.
    pub inputs: Vec<PathBuf>,
    /// Those of the outside results.
    pub warnings: Vec<Diagnostic>,
    assignments: Vec<String>,
}

pub struct Series {
    /// Empty for the only series of a study that names none.
    pub name: String,
    draft: Draft,
    axes: Vec<Axis>,
}

/// Another simulator's delay in cycles against load.
pub struct Outside {
    pub name: String,
    pub curve: Vec<[f64; 2]>,
}

impl Study {
    /// `assignments` are those of `--set`, which hold for every point.
    pub fn read(path: &Path, assignments: &[String]) -> Result<Self> {
        let document = document(path)?;
        let fields = Fields::of(&document, "a study", KEYS)?;
        let axes = fields.get("vary").map_or(Ok(Vec::new()), vary::axes)?;
        let mut series = match fields.get("series") {
            Some(node) => named_series(node, &fields, &axes)?,
            None => vec![Series {
                name: String::new(),
                draft: draft(None, &fields)?,
                axes,
            }],
        };
        let mut varied: Vec<String> = Vec::new();
        for series in &mut series {
            series.axes.retain(|axis| !axis.is_fixed_by(assignments));
            for axis in &series.axes {
                if !varied.contains(&axis.path) {
                    varied.push(axis.path.clone());
                }
            }
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let title = fields.get("title").map(fields::name).transpose()?;
        let mut study = Self {
            title: title.unwrap_or_else(|| stem.replace(char::is_control, " ")),
            series,
            varied,
            seeds: fields.count("seeds", MOST_SEEDS)?.unwrap_or(1),
            searches_saturation: fields.flag("saturation")?,
            cost: fields.get("cost").map(board).transpose()?,
            outside: Vec::new(),
            plots: Vec::new(),
            inputs: vec![path.into()],
            warnings: Vec::new(),
            assignments: assignments.into(),
        };
        study.check_size()?;
        if let Some(node) = fields.get("plots") {
            study.plots = plots::requests(node, &study)?;
        }
        if let Some(node) = fields.get("outside") {
            study.read_outside(node)?;
        }
        Ok(study)
    }

    fn read_outside(&mut self, node: &Node) -> Result<()> {
        let is_against_load = self.varied.iter().any(|path| path == plots::LOAD);
        if !is_against_load || !(self.plots.is_empty() || self.plots.iter().any(Request::overlays))
        {
            return Err(
                Diagnostic::bad_input("outside results have no plot to go on")
                    .at(&node.place, "these are delay in cycles against load")
                    .help("vary `traffic.load`, and plot `message_delay_cycles` against it"),
            );
        }
        for (name, file) in fields::named(node)? {
            let path = fields::file("outside", file)?;
            let curve = curve::read(&path, &mut self.warnings)?;
            self.outside.push(Outside { name, curve });
            self.inputs.push(path);
        }
        Ok(())
    }
}

fn document(path: &Path) -> Result<Node> {
    let example = "the shortest study is `vary: {traffic.load: [0.1, 0.2]}`";
    let refuse = |why| Diagnostic::bad_input(format!("`{}` {why}", path.display())).help(example);
    if let Ok(false) = path.try_exists() {
        return Err(refuse("is not there, and a study is a YAML file"));
    }
    let document = yaml::read(path)?;
    match document.content {
        Content::Empty => Err(refuse("is empty")),
        _ => Ok(document),
    }
}

/// A series' own preset or file stands in for the base's. The keys of an inline base hold for all.
fn draft(own: Option<&Node>, study: &Fields) -> Result<Draft> {
    let base = study.get("base");
    let (inline, named) = match base.map(|node| &node.content) {
        Some(Content::Map(_)) => (base, own),
        _ => (None, own.or(base)),
    };
    let mut draft = match named {
        Some(node) => Draft::named_at(fields::text(node, "a preset or a file")?, &node.place)?,
        None => Draft::of("ecube".as_ref())?,
    };
    for keys in inline.into_iter().chain(study.get("set")) {
        draft.apply("", keys)?;
    }
    Ok(draft)
}

fn named_series(node: &Node, study: &Fields, axes: &[Axis]) -> Result<Vec<Series>> {
    let series = |(name, node): (String, &Node)| {
        let mut axes = axes.to_vec();
        let entries: &[Entry] = match &node.content {
            Content::Map(entries) => entries,
            Content::Empty => &[],
            _ => {
                let draft = draft(Some(node), study)?;
                return Ok(Series { name, draft, axes });
            }
        };
        let is = |entry: &Entry, key| spelling::same(&entry.key, key);
        let find = |key| entries.iter().find(|it| is(it, key)).map(|it| &it.value);
        let mut draft = draft(find("base"), study)?;
        let keys = entries
            .iter()
            .filter(|it| !is(it, "base") && !is(it, "vary"));
        let keys = Node {
            place: node.place.clone(),
            content: Content::Map(keys.cloned().collect()),
        };
        draft.apply("", &keys)?;
        for own in find("vary").map_or(Ok(Vec::new()), vary::axes)? {
            match axes.iter_mut().find(|axis| axis.path == own.path) {
                Some(shared) => *shared = own,
                None => axes.push(own),
            }
        }
        Ok(Series { name, draft, axes })
    };
    fields::named(node)?.into_iter().map(series).collect()
}

fn board(node: &Node) -> Result<&'static Board> {
    let board = BoardName::from_str(node.text().trim(), true);
    board.map(BoardName::board).map_err(|_| {
        let names = BoardName::value_variants().iter().map(|it| it.board().name);
        fields::refuse("cost", node, &format!("the board {}", one_of(names)))
    })
}
