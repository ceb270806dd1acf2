//! Reads the figures in nextpnr's log.

/// One sort of cell, by nextpnr's name for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    pub name: String,
    pub used: u64,
    pub available: u64,
}

impl Resource {
    /// From a line such as `Info:   ICESTORM_LC:  4921/ 5280    93%`.
    fn from_line(line: &str) -> Option<Self> {
        let (name, counts) = line.strip_prefix("Info:")?.split_once(':')?;
        let (used, rest) = counts.split_once('/')?;
        Some(Self {
            name: name.trim().into(),
            used: used.trim().parse().ok()?,
            available: rest.split_whitespace().next()?.parse().ok()?,
        })
    }

    pub fn plain_name(&self) -> &str {
        match self.name.as_str() {
            "ICESTORM_LC" => "logic cells",
            "ICESTORM_RAM" | "DP16KD" => "block RAMs",
            "TRELLIS_COMB" => "LUTs",
            "TRELLIS_FF" => "flip-flops",
            "TRELLIS_RAMW" => "LUT RAMs",
            "MULT18X18D" => "multipliers",
            "SB_IO" | "TRELLIS_IO" => "I/O cells",
            "SB_GB" | "DCCA" => "global buffers",
            name => name,
        }
    }
}

/// What nextpnr found, as far as it came.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// Those of which the design uses any.
    pub resources: Vec<Resource>,
    /// Some cell found no place, as can happen before a resource is quite used up.
    pub is_crowded: bool,
    /// After routing.
    pub fmax_mhz: Option<f64>,
}

impl Placement {
    pub fn from_log(log: &str) -> Self {
        let after = |heading| log.split_once(heading).map_or("", |(_, rest)| rest).lines();
        let table = after("Device utilisation:\n").map_while(Resource::from_line);
        let fmax = |line: &str| {
            let (_, figure) = line
                .split_once("Max frequency for clock")?
                .1
                .split_once("': ")?;
            figure.split(' ').next()?.parse().ok()
        };
        Self {
            resources: table.filter(|resource| resource.used > 0).collect(),
            is_crowded: log.contains("Unable to find legal placement"),
            fmax_mhz: after("Routing complete.").filter_map(fmax).next_back(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_before_routing_is_not_the_fmax() {
        let placed = "Info: Max frequency for clock 'clock': 13.50 MHz (PASS at 12.00 MHz)\n";
        let routed = "Info: Routing complete.\n\
            ERROR: Max frequency for clock 'clock': 11.25 MHz (FAIL at 12.00 MHz)\n";
        assert_eq!(Placement::from_log(placed).fmax_mhz, None);
        let log = [placed, routed].concat();
        assert_eq!(Placement::from_log(&log).fmax_mhz, Some(11.25));
    }
}
