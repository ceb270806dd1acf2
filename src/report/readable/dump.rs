//! What `ocube run --dump` shows of a Simula program's objects.

use ocube_sim::{Binding, ObjectState, Site};

pub fn dump(objects: &[ObjectState]) -> String {
    let bindings = |indent: &str, all: &[Binding]| -> String {
        (all.iter()
            .map(|it| format!("{indent}{} = {}\n", it.name, it.value)))
        .collect()
    };
    let mut text = String::new();
    for it in objects {
        let Site {
            object,
            node,
            line,
            state,
            ..
        } = &it.site;
        text += &format!("{object} on node {node}, at line {line}, {state}\n");
        text += &bindings("  ", &it.variables);
        for call in &it.calls {
            text += &format!("  in {}, at line {}\n", call.procedure, call.line);
            text += &bindings("    ", &call.variables);
        }
        if it.outer_calls > 0 {
            text += &format!("  in {} more calls\n", it.outer_calls);
        }
        for queue in &it.queues {
            text += &format!(
                "  queue {}: from {}\n",
                queue.attribute,
                queue.senders.join(", ")
            );
        }
    }
    text
}
