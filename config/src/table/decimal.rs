//! Numbers in a table, whose decimal mark may be a point or a comma.

use super::{Row, is_number};
use crate::quantity;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    /// By the first number that leaves no doubt.
    pub fn used_in(mut rows: impl Iterator<Item = Row>) -> Option<Self> {
        rows.find_map(|row| {
            let mut numbers = row.cells().filter(|cell| is_number(cell));
            numbers.find_map(Self::shown_by)
        })
    }

    /// `1,500` and `1.500` show nothing.
    fn shown_by(number: &str) -> Option<Self> {
        let (before, after) = number.rsplit_once(['.', ','])?;
        let (mark, other, same) = match number[before.len()..].starts_with('.') {
            true => (Self::Point, ',', '.'),
            false => (Self::Comma, '.', ','),
        };
        let may_group = after.len() == 3
            && (before.contains(same) || (1..=3).contains(&before.len()))
            && !before.starts_with('0');
        (before.contains(other) || !may_group).then_some(mark)
    }
}

pub fn number(cell: &str, usual: Option<Mark>) -> Result<f64, String> {
    match Mark::shown_by(cell).or(usual) {
        Some(Mark::Comma) if cell.contains(',') => quantity::amount(&with_point(cell)),
        Some(Mark::Comma) if cell.contains('.') => {
            Err("written without a point, since others have a decimal comma".into())
        }
        Some(_) => quantity::amount(cell),
        None => quantity::number(cell),
    }
}

pub fn whole(cell: &str, usual: Option<Mark>) -> Result<u64, String> {
    cell.parse()
        .or_else(|_| match Mark::shown_by(cell).or(usual) {
            Some(Mark::Comma) if cell.contains(',') => quantity::whole(&with_point(cell)),
            _ => quantity::whole(cell),
        })
}

fn with_point(number: &str) -> String {
    let swap = |c| match c {
        ',' => '.',
        '.' => ',',
        other => other,
    };
    number.chars().map(swap).collect()
}
