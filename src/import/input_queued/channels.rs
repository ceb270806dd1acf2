//! The virtual channels and their buffers.

use crate::import::Assignments;
use crate::import::parameters::Parameters;
use ocube_config::Result;

const MAX_CHANNELS: u32 = 16;
const MAX_BUFFER_FLITS: u32 = 1024;

/// The keys of the first and the last channel of reads and writes: of requests, and then of replies.
const RANGES: [[[&str; 2]; 2]; 2] = [
    [
        ["read_request_begin_vc", "read_request_end_vc"],
        ["write_request_begin_vc", "write_request_end_vc"],
    ],
    [
        ["read_reply_begin_vc", "read_reply_end_vc"],
        ["write_reply_begin_vc", "write_reply_end_vc"],
    ],
];

/// How a routing uses the channels of a class.
#[derive(Clone, Copy)]
pub enum Sharing {
    /// In so many equal groups.
    Groups(u32),
    /// So many and no others, for this reason.
    Exactly(u32, &'static str),
}

/// Gives the channels of each class.
pub fn translate(
    booksim: &mut Parameters,
    machine: &mut Assignments,
    sharing: Sharing,
) -> Result<u32> {
    let classes = 1 + u32::from(booksim.flag("use_read_write")?);
    let wanted = booksim.whole("num_vcs", 1..=u32::MAX)?;
    let (channels, reason) = match sharing {
        Sharing::Exactly(channels, reason) => (channels, reason),
        Sharing::Groups(_) => (
            (wanted / classes).clamp(1, MAX_CHANNELS),
            "each class has as many, from 1 to 16",
        ),
    };
    if channels * classes != wanted {
        let how = format!("the machine has {}, since {reason}", channels * classes);
        booksim.differs("num_vcs", how);
    } else if let Sharing::Groups(groups) = sharing
        && !channels.is_multiple_of(groups)
    {
        let how = format!("the routing's {groups} groups of channels are unequal");
        booksim.differs("num_vcs", how);
    }
    if classes == 2 {
        compare_ranges(booksim, channels);
    }
    machine.set("network.classes", classes);
    machine.set("network.virtual_channels", channels);
    machine.set("network.buffer_flits", buffer_flits(booksim, wanted)?);
    machine.set(
        "network.wait_for_tail_credit",
        booksim.flag("wait_for_tail_credit")?,
    );
    Ok(channels)
}

/// One difference says it all, so only the first is listed.
fn compare_ranges(booksim: &mut Parameters, channels: u32) {
    for (class, ranges) in (0..).zip(RANGES) {
        let ours = [class * channels, (class + 1) * channels - 1];
        for (key, ours) in ranges
            .into_iter()
            .flat_map(|keys| keys.into_iter().zip(ours))
        {
            // In BookSim too, a negative number stands for the class's half.
            let theirs = booksim.word(key);
            if !theirs.starts_with('-') && theirs != ours.to_string() {
                let how = format!(
                    "all requests share {channels} channels, and all replies as many others"
                );
                return booksim.differs(key, how);
            }
        }
    }
}

fn buffer_flits(booksim: &mut Parameters, channels: u32) -> Result<u32> {
    booksim.expect_defaults("buffer_policy", "each channel has a buffer of its own");
    if matches!(booksim.word("buf_size").parse::<i64>(), Ok(..=0)) {
        return booksim.nearest("vc_buf_size", 1..=MAX_BUFFER_FLITS);
    }
    let share = booksim.whole("buf_size", channels..=u32::MAX)? / channels;
    if share > MAX_BUFFER_FLITS {
        booksim.differs("buf_size", format!("each channel has {MAX_BUFFER_FLITS}"));
    }
    Ok(share.min(MAX_BUFFER_FLITS))
}
