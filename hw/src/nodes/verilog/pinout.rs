//! Finds a module's ports by their names, and says which of them cannot work as they are.

use ocube_config::text_file::at_line;
use ocube_config::{Diagnostic, Result, quoted, spelling};
use ocube_netlist::{Imported, ImportedPort, Join};
use std::collections::BTreeMap;

use crate::nodes::ports::CLASS_NAMES;
use crate::packet::{TAG_BITS, WORD_BITS};

const WIDEST_DATA: u32 = 512;

/// The most bits that a module's further outputs may have in all.
const MOST_RESULT_BITS: u32 = 1 << 16;

/// A port that a module may have.
struct Role {
    name: String,
    is_output: bool,
    widest: u32,
    /// The field of [`User`](super::user::User) for each of the port's words.
    fields: Vec<String>,
}

/// An output that has no role, and goes into the report.
#[derive(Clone, Debug)]
pub struct FurtherOutput {
    pub name: String,
    pub width: u32,
    /// Which of the tile's `result` ports hold it, lowest first.
    pub words: std::ops::Range<usize>,
}

#[derive(Clone, Default)]
pub struct Pinout {
    /// Each port that has a role, by the role's name.
    found: BTreeMap<String, ImportedPort>,
    pub further_outputs: Vec<FurtherOutput>,
    pub(super) joins: Vec<Join>,
}

fn roles() -> Vec<Role> {
    let role = |name: &str, is_output, widest, field: &str| Role {
        name: name.into(),
        is_output,
        widest,
        fields: vec![field.into()],
    };
    let own = [
        ("address", false, u32::MAX),
        ("nodes", false, u32::MAX),
        ("gc_poll", false, 1),
        ("gc_sweep", false, 1),
        ("gc_answer", true, 1),
        ("gc_done", true, 1),
        ("console_data", true, 8),
        ("console_valid", true, 1),
        ("console_ready", false, 1),
        ("done", true, 1),
        ("failed", true, 1),
    ];
    let mut roles =
        Vec::from(own.map(|(name, is_output, widest)| role(name, is_output, widest, name)));
    for (class, stream) in CLASS_NAMES.into_iter().enumerate() {
        for (side, sends, peer) in [
            ("m", true, ("tdest", WORD_BITS)),
            ("s", false, ("tid", u32::MAX)),
        ] {
            for (wire, widest) in [
                ("tvalid", 1),
                ("tready", 1),
                ("tlast", 1),
                peer,
                ("tuser", u32::MAX),
            ] {
                let (name, field) = (
                    format!("{side}_{stream}_{wire}"),
                    format!("class_{class}_{side}_{wire}"),
                );
                roles.push(role(&name, sends != (wire == "tready"), widest, &field));
            }
            for (wire, widest) in [("tdata", WIDEST_DATA), ("tkeep", WIDEST_DATA / 8)] {
                let field = |word| format!("{side}_{wire}_{}", 2 * word as usize + class);
                roles.push(Role {
                    fields: (0..widest / WORD_BITS).map(field).collect(),
                    ..role(&format!("{side}_{stream}_{wire}"), sends, widest, "")
                });
            }
        }
    }
    roles
}

fn about(port: &ImportedPort, title: String) -> Diagnostic {
    at_line(Diagnostic::bad_input(title), &port.place, &port.name)
}

impl Pinout {
    /// The ports, and the warnings that they deserve.
    pub fn of(module: &Imported) -> Result<(Self, Vec<Diagnostic>)> {
        let (mut pinout, mut absent, mut strangers) = (Self::default(), roles(), Vec::new());
        for port in &module.ports {
            match absent
                .iter()
                .position(|it| it.name.eq_ignore_ascii_case(&port.name))
            {
                Some(place) => pinout.assign(port, absent.remove(place))?,
                None => strangers.push(port),
            }
        }
        let mut warnings = Vec::new();
        for port in strangers {
            warnings.extend(stranger(port, &absent));
            if !port.is_input {
                pinout.add_further_output(port)?;
            }
        }
        pinout.require_matching_widths()?;
        warnings.extend(pinout.idle_ports());
        Ok((pinout, warnings))
    }

    fn assign(&mut self, port: &ImportedPort, role: Role) -> Result<()> {
        let (name, width) = (quoted(&port.name), port.width);
        if port.is_input == role.is_output {
            let direction = if role.is_output { "output" } else { "input" };
            return Err(about(port, format!("{name} must be an {direction}"))
                .help("directions are the node's own: it sends on `m_` and receives on `s_`"));
        }
        if width > role.widest {
            let title = format!(
                "{name} has {width} bits, but can have at most {}",
                role.widest
            );
            return Err(about(port, title));
        }
        self.join(port, role.fields);
        self.found.insert(role.name, port.clone());
        Ok(())
    }

    fn add_further_output(&mut self, port: &ImportedPort) -> Result<()> {
        if self.result_widths().sum::<u32>() + port.width > MOST_RESULT_BITS {
            let title = format!("the module's further outputs have over {MOST_RESULT_BITS} bits");
            return Err(
                about(port, title).help("the report holds them for every node, so leave some out")
            );
        }
        let first = self.further_outputs.last().map_or(0, |it| it.words.end);
        let words = first..first + port.width.div_ceil(WORD_BITS) as usize;
        self.join(port, words.clone().map(|word| format!("result_{word}")));
        self.further_outputs.push(FurtherOutput {
            name: port.name.clone(),
            width: port.width,
            words,
        });
        Ok(())
    }

    fn join(&mut self, port: &ImportedPort, fields: impl IntoIterator<Item = String>) {
        let words = (0..port.width.div_ceil(WORD_BITS)).zip(fields);
        self.joins.extend(words.map(|(word, field)| Join {
            field,
            port: port.name.clone(),
            word,
        }));
    }

    /// One adapter serves both streams of a class.
    fn require_matching_widths(&self) -> Result<()> {
        for (class, stream) in (0..).zip(CLASS_NAMES) {
            let bits = self.data_bits(class);
            for side in ["m", "s"] {
                let needs = [
                    ("tdata", bits, bits > WORD_BITS || self.has_keep(class)),
                    ("tkeep", bits.div_ceil(8), true),
                ];
                for (wire, needed, matters) in needs {
                    let found = self.found.get(&format!("{side}_{stream}_{wire}"));
                    if let Some(port @ ImportedPort { name, width, .. }) =
                        found.filter(|it| matters && it.width != needed)
                    {
                        let title = format!("`{name}` has {width} bits, but must have {needed}");
                        return Err(about(port, title).help(format!(
                            "both `{stream}` streams carry {bits} bits of data in a beat"
                        )));
                    }
                }
            }
        }
        Ok(())
    }

    /// Data does nothing without its `valid`.
    fn idle_ports(&self) -> Vec<Diagnostic> {
        let streams = CLASS_NAMES.into_iter();
        let prefixes = streams.flat_map(|it| [format!("m_{it}_t"), format!("s_{it}_t")]);
        let lacking = prefixes.chain(["console_".into()]).filter_map(|prefix| {
            let data = self.found.get(&format!("{prefix}data"))?;
            let title = format!(
                "`{}` is of no use, since the module has no `{prefix}valid`",
                data.name
            );
            (!self.has(&format!("{prefix}valid"))).then(|| about(data, title))
        });
        lacking.collect()
    }

    /// Warns of ports that are too narrow or too wide for a machine of `nodes`.
    pub fn cut_ports(&self, nodes: u32) -> Vec<Diagnostic> {
        let warning = |(role, port): (&String, &ImportedPort)| {
            let ImportedPort { name, width, .. } = port;
            let largest = match role.rsplit('_').next()? {
                "address" | "tid" | "tdest" => nodes - 1,
                "nodes" => nodes,
                "tuser" if role.starts_with("m_") && *width > TAG_BITS => {
                    let title = format!(
                        "`{name}` has {width} bits, and only the low {TAG_BITS} are carried"
                    );
                    return Some(about(port, title));
                }
                _ => return None,
            };
            let title = format!("`{name}` has {width} bits, too few for the value {largest}");
            (largest.checked_shr(*width)? > 0)
                .then(|| about(port, title).help("its upper bits are cut off, so widen it"))
        };
        self.found.iter().filter_map(warning).collect()
    }

    /// `role` is a name in lower case, such as `s_axis_tid`.
    pub fn width(&self, role: &str) -> Option<u32> {
        self.found.get(role).map(|it| it.width)
    }

    pub fn has(&self, role: &str) -> bool {
        self.found.contains_key(role)
    }

    /// The name of a stream's port, such as `s_axis_tid`.
    pub fn role(side: &str, class: u32, wire: &str) -> String {
        format!("{side}_{}_{wire}", CLASS_NAMES[class as usize])
    }

    /// The module's name for its first port that starts with one of `prefixes`.
    pub fn first_among(&self, prefixes: &[&str]) -> Option<&str> {
        let is_among = |role: &str| prefixes.iter().any(|prefix| role.starts_with(prefix));
        let (_, port) = self.found.iter().find(|(role, _)| is_among(role))?;
        Some(&port.name)
    }

    pub(super) fn has_either(&self, class: u32, wire: &str) -> bool {
        ["m", "s"]
            .iter()
            .any(|side| self.has(&Self::role(side, class, wire)))
    }

    pub(super) fn has_keep(&self, class: u32) -> bool {
        self.has_either(class, "tkeep")
    }

    pub(super) fn data_bits(&self, class: u32) -> u32 {
        let widths = ["m", "s"].map(|side| self.width(&Self::role(side, class, "tdata")));
        widths.into_iter().flatten().max().unwrap_or(WORD_BITS)
    }

    /// Of the wider class.
    pub(super) fn data_words(&self) -> usize {
        (self.data_bits(0).max(self.data_bits(1))).div_ceil(WORD_BITS) as usize
    }

    pub(super) fn keep_words(&self) -> usize {
        self.data_words().div_ceil(8)
    }

    /// The bits in use of each of the tile's `result` ports.
    pub(super) fn result_widths(&self) -> impl Iterator<Item = u32> {
        self.further_outputs.iter().flat_map(|output| {
            let starts = (0..output.width).step_by(WORD_BITS as usize);
            starts.map(|start| (output.width - start).min(WORD_BITS))
        })
    }
}

/// The warning for a port that has no role. An output gets one only if it looks like a slip.
fn stranger(port: &ImportedPort, absent: &[Role]) -> Option<Diagnostic> {
    let (name, lower) = (quoted(&port.name), port.name.to_lowercase());
    let alike = absent.iter().filter(|it| it.is_output != port.is_input);
    let near = spelling::nearest(&lower, alike.map(|it| it.name.as_str()));
    if !port.is_input {
        let near = near.filter(|near| near.get(..2) == lower.get(..2) && near.contains('_'))?;
        let title =
            format!("the output {name} is joined to nothing, and only goes into the report");
        return Some(about(port, title).help(format!("did you mean `{near}`?")));
    }
    let help = match near {
        _ if lower.contains("rst") && !lower.contains("irst") || lower.contains("reset") => {
            "the machine's reset is called `reset`, and is active high".into()
        }
        _ if lower.contains("clk") => "the machine's clock is called `clock`".into(),
        Some(near) => format!("did you mean `{near}`?"),
        None if lower.ends_with("id") || lower.contains("rank") => {
            "a node's number is called `address`".into()
        }
        None => "to give it a value, wrap the module in one of your own".into(),
    };
    let title = format!("the input {name} is not a port that a node has, so it is tied to zero");
    Some(about(port, title).help(help))
}
