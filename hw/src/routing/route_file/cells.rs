//! Reads the cells of a routing table. An error says what the cell must be.

use super::entry::{MOST_CHANNELS, Ways};
use super::numbers::Numbers;
use super::routers::Routers;
use crate::routing::low_bits;
use ocube_config::quantity;
use std::ops::Range;

type Parsed<T> = Result<T, String>;

const ALL: &[&str] = &["*", "any", "all", "default"];
/// What Python and R write where they have no value.
const NOTHING: &[&str] = &["", "-", "na", "nan", "none", "null"];
const LOCAL: &[&str] = &["local", "source", "inject", "injection", "self", "-1"];
/// In the order of a grid's links.
const DIRECTIONS: [&[&str]; 6] = [
    &["east", "e", "+x", "x+"],
    &["west", "w", "-x", "x-"],
    &["north", "n", "+y", "y+"],
    &["south", "s", "-y", "y-"],
    &["+z", "z+"],
    &["-z", "z-"],
];

fn is_among(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether a cell that may be left empty says no more than that would.
pub fn is_open(cell: &str, routers: &Routers) -> bool {
    (is_among(ALL, cell) || is_among(NOTHING, cell)) && routers.named(cell).is_none()
}

pub fn router_set(cell: &str, routers: &Routers) -> Parsed<Numbers> {
    if is_among(ALL, cell) && routers.named(cell).is_none() {
        return Ok(Numbers::new(Some(0..routers.count())));
    }
    let items = items(cell, routers)?;
    let ranges = items.iter().map(|item| router_range(item, routers));
    ranges.collect::<Parsed<Vec<_>>>().map(Numbers::new)
}

/// A number is a link if `numbers_links`, and else a router.
pub fn ways(cell: &str, numbers_links: bool, routers: &Routers) -> Parsed<Ways> {
    let (mut neighbours, mut links, mut is_local) = (Vec::new(), 0, false);
    let most = routers.graph.node_links().max(routers.graph.switch_links());
    for item in items(cell, routers)? {
        let direction = DIRECTIONS.iter().position(|words| is_among(words, &item));
        if let Some(router) = routers.named(&item) {
            neighbours.push(router..router + 1);
        } else if is_among(LOCAL, &item) {
            is_local = true;
        } else if let Some(link) = direction {
            if !routers.has_directions || link >= most as usize {
                return Err("a number, since this topology has no such direction".into());
            }
            links |= 1 << link;
        } else if numbers_links {
            links |= bits(range(&item, most)?);
        } else {
            neighbours.push(router_range(&item, routers)?);
        }
    }
    Ok(Ways {
        neighbours: Numbers::new(neighbours),
        links,
        is_local,
    })
}

pub fn channel_set(cell: &str, routers: &Routers) -> Parsed<u16> {
    let add = |all, item: &String| Ok(all | bits(range(item, MOST_CHANNELS)?) as u16);
    items(cell, routers)?.iter().try_fold(0, add)
}

fn bits(range: Range<u32>) -> u128 {
    low_bits(range.end) & !low_bits(range.start)
}

/// The items of `4 8-11`, `[4, 8]` or `[(0, 1), (1, 0)]`. There is at least one.
fn items(cell: &str, routers: &Routers) -> Parsed<Vec<String>> {
    if routers.named(cell).is_some() {
        return Ok(vec![cell.into()]);
    }
    let list = cell.trim_matches(['[', ']', '{', '}']);
    let has_comma_zero = list.split_once(',').is_some_and(|it| it.1.starts_with('0'));
    if has_comma_zero && cell.starts_with(|c: char| c.is_ascii_digit()) {
        return Err("one number without a comma, or a list with blanks, such as `1 0`".into());
    }
    let list = (list.replace('–', "-").replace(" to ", "-")).replace(" - ", "-");
    let (mut depth, mut is_quoted) = (0, false);
    let is_separator = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        is_quoted ^= c == '\'';
        depth == 0 && !is_quoted && (c.is_whitespace() || ",;|".contains(c))
    };
    let items = list.split(is_separator).map(|item| item.trim_matches('\''));
    let items = Vec::from_iter(items.filter(|item| !item.is_empty()).map(String::from));
    match items.is_empty() {
        true => Err("one value or more".into()),
        false => Ok(items),
    }
}

fn router_range(item: &str, routers: &Routers) -> Parsed<Range<u32>> {
    let tuple = item.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let router = match (routers.named(item), tuple) {
        (Some(router), _) => router,
        (_, Some(tuple)) => at_coordinates(tuple, &routers.sides)?,
        _ if item.starts_with(char::is_alphabetic) => {
            return Err("a number, or a name that the graph's edge list has".into());
        }
        _ => return range(item, routers.count()),
    };
    Ok(router..router + 1)
}

fn at_coordinates(tuple: &str, sides: &[u32]) -> Parsed<u32> {
    let coordinates: Vec<_> = tuple.split(',').collect();
    if coordinates.len() != sides.len() {
        return Err("a list in square brackets, or a coordinate for each side of a grid".into());
    }
    let add = |router, (text, &side): (&&str, &u32)| match quantity::whole(text) {
        Ok(coordinate) if coordinate < u64::from(side) => Ok(router * side + coordinate as u32),
        _ => Err(format!("within the grid of {sides:?}, counting from 0")),
    };
    coordinates.iter().zip(sides).rev().try_fold(0, add)
}

/// One number or a range of them, which includes both ends.
fn range(item: &str, count: u32) -> Parsed<Range<u32>> {
    let ends = item.split_once('-').unwrap_or((item, item));
    match (quantity::whole(ends.0), quantity::whole(ends.1)) {
        (Ok(first), Ok(last)) if first > last => Err("a range that rises, such as `4-7`".into()),
        (Ok(first), Ok(last)) if last < u64::from(count) => Ok(first as u32..last as u32 + 1),
        (Ok(_), Ok(_)) => Err(format!("below {count}, since numbers start from 0")),
        _ => Err("a whole number, a range such as `4-7` or `4 to 7`, or a list of them".into()),
    }
}
