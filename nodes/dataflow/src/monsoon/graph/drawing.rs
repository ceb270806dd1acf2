//! Draws graphs for Graphviz: a node for each operation, and a box for each graph, branch and loop.

use super::syntax::{self, Action, Body, Statement, Word};
use ocube_config::{Place, Result};
use std::collections::HashMap;

#[derive(Default)]
struct Drawing {
    boxes: String,
    /// Outside every box, which would otherwise draw in both ends.
    arcs: String,
    nodes: usize,
    /// For each open box, the node that gives each name.
    scopes: Vec<HashMap<String, usize>>,
}

pub fn draw(text: &Place) -> Result<String> {
    let mut it = Drawing::default();
    for graph in syntax::parse(text)? {
        it.open(&graph.name.text);
        for parameter in &graph.parameters {
            let node = it.node(&parameter.text, &[], "invhouse");
            it.name([parameter], node);
        }
        it.body(&graph.body, "return");
        it.close();
    }
    Ok(format!("digraph program {{\n{}{}}}\n", it.boxes, it.arcs))
}

impl Drawing {
    fn open(&mut self, title: &str) {
        self.nodes += 1;
        self.boxes += &format!("subgraph cluster_{} {{\nlabel={title:?}\n", self.nodes);
        self.scopes.push(HashMap::new());
    }

    fn close(&mut self) {
        self.boxes += "}\n";
        self.scopes.pop();
    }

    fn name<'a>(&mut self, names: impl IntoIterator<Item = &'a Word>, node: usize) {
        let scope = self.scopes.last_mut().expect("a box is open");
        scope.extend(names.into_iter().map(|it| (it.text.clone(), node)));
    }

    /// In its label, a dot stands for each operand that comes by an arc.
    fn node(&mut self, operation: &str, operands: &[Word], shape: &str) -> usize {
        self.nodes += 1;
        let (node, mut label) = (self.nodes, operation.to_owned());
        for operand in operands {
            match self
                .scopes
                .iter()
                .rev()
                .find_map(|it| it.get(&operand.text))
            {
                Some(source) => {
                    self.arcs += &format!("{source} -> {node}\n");
                    label += " ·";
                }
                None => label += &format!(" {}", operand.text),
            }
        }
        self.boxes += &format!("{node} [label={label:?}, shape={shape}]\n");
        node
    }

    /// It gives the node of the last line.
    fn body(&mut self, body: &Body, keyword: &str) -> usize {
        for statement in &body.statements {
            self.statement(statement);
        }
        self.node(keyword, &body.results, "house")
    }

    fn statement(&mut self, statement: &Statement) {
        let node = match &statement.action {
            Action::Operation { operator, operands } => {
                self.node(&operator.text, operands, "ellipse")
            }
            Action::Call { graph, arguments } => {
                self.node(&format!("call {}", graph.text), arguments, "box")
            }
            Action::Entry(graph) => self.node(&format!("entry {}", graph.text), &[], "box"),
            Action::Fault => self.node("fault", &[], "octagon"),
            Action::Barrier => self.node("barrier", &[], "underline"),
            Action::Choice { test, branches } => {
                let switch = self.node("if", std::slice::from_ref(test), "diamond");
                let merge = self.node("merge", &[], "invtriangle");
                for (title, branch) in ["then", "else"].into_iter().zip(branches) {
                    self.open(title);
                    let last = self.body(branch, "yield");
                    self.close();
                    self.arcs += &format!("{switch} -> {last} [style=dotted]\n{last} -> {merge}\n");
                }
                merge
            }
            Action::Loop(it) => {
                self.open("loop");
                let variable = |(_, first): &(Word, Word)| {
                    self.node("from", std::slice::from_ref(first), "invhouse")
                };
                let variables = Vec::from_iter(it.variables.iter().map(variable));
                let name = |this: &mut Self| {
                    for ((name, _), &node) in it.variables.iter().zip(&variables) {
                        this.name([name], node);
                    }
                };
                name(self);
                self.body(&it.test, "while");
                let next = self.body(&it.body, "next");
                self.close();
                self.arcs.extend(
                    variables
                        .iter()
                        .map(|it| format!("{next} -> {it} [style=dashed, constraint=false]\n")),
                );
                return name(self);
            }
        };
        self.name(&statement.names, node);
    }
}
