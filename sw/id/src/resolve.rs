//! Gives each name its definition, and puts the statements of each block in the order of their use.

use crate::builtins::BUILTINS;
use crate::schema::Schema;
use crate::syntax::{
    Block, Checked, Error, Expression, Form, Group, Name, Pattern, Role, Statement,
};
use ocube_config::quoted;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use std::collections::{BTreeSet, HashMap};

#[derive(Clone, Debug)]
pub enum Definition {
    Value,
    /// With the values and functions from outside that it uses.
    Function {
        arity: usize,
        free: BTreeSet<usize>,
    },
    /// The numbers of its type and of itself.
    Constructor(usize, usize),
    /// Each use has a definition of its own, since it may be for integers or for floats.
    Builtin(usize),
    /// The numbers of a type of object and of a field. A root that is read has the role `Plain`.
    Stored(Role, usize, usize),
}

struct Resolver<'a> {
    schema: &'a Schema,
    definitions: Vec<Definition>,
    /// For each name, its definitions in the scopes that are open.
    visible: HashMap<String, Vec<usize>>,
    /// Those names, in the order in which they were bound.
    bound: Vec<String>,
    /// Every value and function that has been used so far.
    used: Vec<usize>,
}

pub fn resolve(program: &mut Expression, schema: &Schema) -> Checked<Vec<Definition>> {
    let mut resolver = Resolver {
        schema,
        definitions: Vec::new(),
        visible: HashMap::new(),
        bound: Vec::new(),
        used: Vec::new(),
    };
    resolver.expression(program)?;
    Ok(resolver.definitions)
}

impl Resolver<'_> {
    fn define(&mut self, definition: Definition) -> usize {
        self.definitions.push(definition);
        self.definitions.len() - 1
    }

    /// No two names from the definition `first` on may be the same.
    fn bind(&mut self, name: &mut Name, first: usize) -> Checked<()> {
        name.id = self.define(Definition::Value);
        let hidden = self.visible.entry(name.text.clone()).or_default();
        if hidden.last().is_some_and(|&it| it >= first) {
            let label =
                "join a function's clauses with `|`; in a loop, `next` gives a name another value";
            return Err(Error::new(
                &name.span,
                format!("{} is defined twice", quoted(&name.text)),
                label,
            ));
        }
        hidden.push(name.id);
        self.bound.push(name.text.clone());
        Ok(())
    }

    /// `within` gets the first definition of its scope.
    fn scoped(&mut self, within: impl FnOnce(&mut Self, usize) -> Checked<()>) -> Checked<()> {
        let (outer, first) = (self.bound.len(), self.definitions.len());
        within(self, first)?;
        for name in self.bound.split_off(outer) {
            self.visible.get_mut(&name).and_then(Vec::pop);
        }
        Ok(())
    }

    fn look_up(&mut self, name: &mut Name) -> Checked<()> {
        if let Some(&id) = self
            .visible
            .get(&name.text)
            .and_then(|it| it.last())
            .filter(|_| name.role == Role::Plain)
        {
            name.id = id;
            self.used.push(id);
            return Ok(());
        }
        let (schema, role) = (self.schema, name.role);
        let fields = schema.objects.iter().enumerate().flat_map(|(object, it)| {
            it.fields
                .iter()
                .enumerate()
                .map(move |(field, it)| (&*it.name, Definition::Stored(role, object, field)))
        });
        let is_root = |it: &(&str, Definition)| matches!(it.1, Definition::Stored(_, 0, _));
        let builtins = BUILTINS
            .iter()
            .enumerate()
            .map(|(index, it)| (it.0, Definition::Builtin(index)));
        let constructors = schema.data.iter().enumerate().flat_map(|(data, it)| {
            it.constructors
                .iter()
                .enumerate()
                .map(move |(number, it)| (&*it.0, Definition::Constructor(data, number)))
        });
        let (known, what, label): (Vec<_>, _, _) = match role {
            Role::Builtin => (builtins.collect(), "name", ""),
            Role::Plain => (
                fields
                    .filter(is_root)
                    .chain(constructors)
                    .chain(builtins)
                    .collect(),
                "name",
                "define it here, or in an enclosing block",
            ),
            Role::SetRoot => (
                fields.filter(is_root).collect(),
                "root",
                "declare it with `root`; a variable cannot be changed",
            ),
            Role::Get | Role::Set | Role::LookUp => (
                fields.filter(|it| !is_root(it)).collect(),
                "field",
                "no `object` has it",
            ),
            Role::All | Role::Piece | Role::New => {
                let objects = schema.objects.iter().enumerate().skip(1);
                (
                    objects
                        .map(|(index, it)| (&*it.name, Definition::Stored(role, index, 0)))
                        .collect(),
                    "type of object",
                    "declare it with `object`",
                )
            }
        };
        let Some((_, definition)) = known.iter().find(|it| it.0 == name.text) else {
            let open = self
                .visible
                .iter()
                .filter(|it| role == Role::Plain && !it.1.is_empty())
                .map(|it| &**it.0);
            return Err(Error::unknown(
                name,
                what,
                known.iter().map(|it| it.0).chain(open),
                label,
            ));
        };
        name.id = self.define(definition.clone());
        Ok(())
    }

    fn pattern(&mut self, pattern: &mut Pattern, first: usize) -> Checked<()> {
        match pattern {
            Pattern::Any | Pattern::Literal(..) => Ok(()),
            Pattern::Name(name) => self.bind(name, first),
            Pattern::Tuple(parts, _) => parts.iter_mut().try_for_each(|it| self.pattern(it, first)),
            Pattern::Constructor(name, parts) => {
                self.look_up(name)?;
                let fields = match self.definitions[name.id] {
                    Definition::Constructor(data, number) => {
                        self.schema.data[data].constructors[number].1.len()
                    }
                    _ => {
                        return Err(Error::new(
                            &name.span,
                            "this is no constructor",
                            "an array cannot be matched",
                        ));
                    }
                };
                if fields != parts.len() {
                    let title = format!(
                        "the fields of {} number {fields}, but this pattern has {}",
                        quoted(&name.text),
                        parts.len()
                    );
                    return Err(Error::new(
                        &name.span,
                        title,
                        "write `_` for one that does not matter",
                    ));
                }
                parts.iter_mut().try_for_each(|it| self.pattern(it, first))
            }
        }
    }

    fn each(&mut self, expressions: &mut [Expression]) -> Checked<()> {
        expressions
            .iter_mut()
            .try_for_each(|it| self.expression(it))
    }

    fn expression(&mut self, expression: &mut Expression) -> Checked<()> {
        match &mut expression.form {
            Form::Literal(_) => Ok(()),
            Form::Name(name) => self.look_up(name),
            Form::Apply(head, arguments) => {
                self.expression(head).and_then(|()| self.each(arguments))
            }
            Form::Tuple(parts) => self.each(parts),
            Form::Case(subjects, clauses) => {
                self.each(subjects)?;
                clauses.iter_mut().try_for_each(|(patterns, body)| {
                    self.scoped(|it, first| {
                        patterns
                            .iter_mut()
                            .try_for_each(|pattern| it.pattern(pattern, first))?;
                        it.expression(body)
                    })
                })
            }
            Form::Block(block) => self.block(block),
            Form::Loop(repeated) => {
                let outside = repeated
                    .variables
                    .iter_mut()
                    .map(|it| &mut it.1)
                    .chain(&mut repeated.bound);
                outside
                    .chain(repeated.last_count.iter_mut().map(|it| &mut it.0))
                    .try_for_each(|it| self.expression(it))?;
                self.scoped(|it, first| {
                    repeated
                        .variables
                        .iter_mut()
                        .try_for_each(|variable| it.bind(&mut variable.0, first))?;
                    it.expression(&mut repeated.test)?;
                    it.block(&mut repeated.body)?;
                    it.expression(&mut repeated.finally)
                })
            }
        }
    }

    fn block(&mut self, block: &mut Block) -> Checked<()> {
        self.scoped(|it, first| {
            for segment in &mut block.segments {
                *segment = it.segment(std::mem::take(&mut segment[0].statements), first)?;
            }
            it.each(&mut block.results)
        })
    }

    fn segment(&mut self, mut statements: Vec<Statement>, first: usize) -> Checked<Vec<Group>> {
        let (mut uses, mut owners) = (DiGraph::<usize, ()>::default(), HashMap::new());
        for (index, statement) in statements.iter_mut().enumerate() {
            let (node, earliest) = (uses.add_node(index), self.definitions.len());
            match statement {
                Statement::Value(pattern, _) => self.pattern(pattern, first)?,
                Statement::Function(function) => self.bind(&mut function.name, first)?,
            }
            owners.extend((earliest..self.definitions.len()).map(|id| (id, node)));
        }
        for (statement, node) in statements.iter_mut().zip(uses.node_indices()) {
            let (earlier, inner) = (self.used.len(), self.definitions.len());
            match statement {
                Statement::Value(_, value) => self.expression(value)?,
                Statement::Function(function) => self.scoped(|it, first| {
                    function
                        .parameters
                        .iter_mut()
                        .try_for_each(|name| it.bind(name, first))?;
                    it.expression(&mut function.body)
                })?,
            }
            let free = BTreeSet::from_iter(self.used.drain(earlier..).filter(|&it| it < inner));
            self.used.extend(&free);
            uses.extend_with_edges(free.iter().filter_map(|it| Some((node, *owners.get(it)?))));
            if let Statement::Function(function) = statement {
                self.definitions[function.name.id] = Definition::Function {
                    arity: function.parameters.len(),
                    free,
                };
            }
        }
        let mut statements = Vec::from_iter(statements.into_iter().map(Some));
        let group = |mut nodes: Vec<_>| {
            nodes.sort_unstable();
            let is_recursive = nodes.len() > 1 || uses.contains_edge(nodes[0], nodes[0]);
            Group {
                statements: nodes
                    .iter()
                    .filter_map(|&it| statements[uses[it]].take())
                    .collect(),
                is_recursive,
            }
        };
        Ok(kosaraju_scc(&uses).into_iter().map(group).collect())
    }
}
