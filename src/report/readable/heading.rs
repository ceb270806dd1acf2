//! The lines that say which machine a result is about.

use crate::config::Config;
use ocube_config::quantity::FREQUENCY;
use ocube_config::text::Grouped;

pub fn network(config: &Config) -> String {
    let (plan, network) = (&config.plan, config.plan.network());
    let mut parts = vec![
        format!("{}-node {}", Grouped(network.nodes.into()), shape(config)),
        format!("{} routing", config.parts.routing.name),
        plan.router().describe(),
    ];
    if plan.virtual_channels() > 1 {
        parts.push(format!("{} virtual channels", plan.virtual_channels()));
    }
    match network.spares {
        0 => {}
        1 => parts.push("1 spare".into()),
        spares => parts.push(format!("{spares} spares")),
    }
    if network.reliable {
        parts.push("reliable links".into());
    }
    if network.classes > 1 {
        parts.push(format!("{} classes", network.classes));
    }
    if let Some(shape) = network.ports.map(|it| it.shape) {
        parts.push(format!("{}-bit ports", shape.data_bits));
        if shape.is_whole(plan.contract()) {
            parts.push(format!(
                "whole messages of up to {} bytes",
                shape.longest_bytes()
            ));
        }
    }
    parts.join(", ")
}

pub fn run(config: &Config) -> String {
    let traffic = &config.parts.traffic;
    format!(
        "{}-wire links at {}, {} traffic{}",
        config.plan.network().link_width,
        FREQUENCY.format(config.experiment.clock_hz.round()),
        traffic.name,
        (traffic.heading)(&config.settings)
    )
}

fn shape(config: &Config) -> String {
    let (part, network) = (&config.parts.topology, config.plan.network());
    let graph = &**config.plan.fabric().core();
    let shape = match graph.sides() {
        Some(sides) => format!(
            "{} {}",
            Vec::from_iter(sides.iter().map(u32::to_string)).join(" x "),
            part.name
        ),
        None => (part.describe)(&network.topology, graph).unwrap_or(part.name.into()),
    };
    match graph.nodes() {
        routers if routers == network.nodes => shape,
        routers => format!("{shape} on {} routers", Grouped(routers.into())),
    }
}
