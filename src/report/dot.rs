//! Draws what `ocube check` found, in Graphviz's language.

use crate::report::readable::verdict::{channel_ends, flow};
use ocube_config::Diagnostic;
use ocube_hw::{Analysis, Channel, Plan, Verdict};

/// Graphviz is very slow to lay out a larger graph, and nobody could read the picture.
const MAX_DEPENDENCIES: usize = 5_000;

/// If there is nothing to draw, the picture and a warning say why.
pub fn drawing(plan: &Plan, analysis: &Analysis) -> (String, Option<Diagnostic>) {
    let vertex = |(router, channel): (u32, Channel)| {
        let [from, to] = channel_ends(plan, router, channel);
        // Two links of a small torus can join the same pair of nodes.
        let Channel {
            link,
            virtual_channel,
        } = channel;
        format!(r#""{from} to {to}\nlink {link}, channel {virtual_channel}""#)
    };
    let mut warning = None;
    let mut nothing = |why: String| {
        warning = Some(Diagnostic::bad_input(format!(
            "the drawing is empty: {why}"
        )));
        (why, Vec::new())
    };
    let (title, edges) = match &analysis.verdict {
        Verdict::Cycle(cycle) => {
            let edges = cycle
                .iter()
                .zip(cycle.iter().cycle().skip(1))
                .map(|(held, asked)| {
                    let [from, to] = [held, asked].map(|end| vertex((end.router, end.channel)));
                    format!("  {from} -> {to} [label=\" {}\", color=red];\n", flow(held))
                });
            let title =
                "A cycle of channels, and the flow that holds each while it asks for the next";
            (title.into(), edges.collect())
        }
        Verdict::Circuits => nothing("circuits have no channel graph".into()),
        _ if analysis.dependencies > MAX_DEPENDENCIES => nothing(format!(
            "the graph has {} dependencies, and at most {MAX_DEPENDENCIES} are drawn",
            analysis.dependencies
        )),
        verdict => {
            let edges = (analysis.edges())
                .map(|[held, asked]| format!("  {} -> {};\n", vertex(held), vertex(asked)));
            let title = match verdict {
                Verdict::Escapes => "The dependencies of the escape channels have no cycle",
                _ => "The dependencies of the channels have no cycle",
            };
            (title.into(), edges.collect())
        }
    };
    let text = format!(
        "digraph channels {{\n  label=\"{title}\";\n  node [shape=box];\n{}}}\n",
        edges.concat()
    );
    (text, warning)
}
