//! A plain tree of a block's signals, children and syntax, read through rust-hdl's visitor.

use crate::documented::FieldDoc;
use crate::foreign::Wrapping;
use crate::ir::Radix;
use crate::primitives::{ClockReset, Origin, Primitive};
use rust_hdl::prelude::*;
use std::sync::Arc;

pub(crate) struct Field {
    /// As rust-hdl spells it: `link$0$data` for `link[0].data`.
    pub key: String,
    pub role: AtomKind,
    pub width: u32,
    pub descriptor: TypeDescriptor,
    pub value: VerilogLiteral,
    pub radix: Option<Radix>,
    pub id: usize,
    /// The place among all signals of the top block, in visiting order.
    pub ordinal: usize,
}

impl Field {
    pub fn name(&self) -> String {
        identifier(&self.key)
    }

    pub fn is_clock(&self) -> bool {
        self.descriptor.name == ClockReset::TYPE_NAME
    }

    /// The variants of an enum, each as `Type::Variant`.
    pub fn variants(&self) -> &[String] {
        match &self.descriptor.kind {
            TypeKind::Enum(variants) => variants,
            _ => &[],
        }
    }
}

pub(crate) struct Scope {
    pub key: String,
    pub body: Verilog,
    pub primitive: Option<Primitive>,
    pub origin: Option<Origin>,
    pub foreign: Option<Arc<Wrapping>>,
    pub docs: Vec<FieldDoc>,
    pub fields: Vec<Field>,
    pub children: Vec<Scope>,
}

impl Scope {
    pub fn of(name: &str, block: &dyn Block) -> Self {
        let mut reader = Reader::default();
        block.accept(name, &mut reader);
        reader.top.expect("a block opens a scope")
    }

    pub fn name(&self) -> String {
        identifier(&self.key)
    }

    /// The ports that carry data in the given direction.
    pub fn ports(&self, role: AtomKind) -> impl Iterator<Item = &Field> {
        self.fields
            .iter()
            .filter(move |field| field.role == role && !field.is_clock())
    }

    /// A register or a RAM has no source of its own, so its block speaks for it.
    fn read_docs(&mut self) {
        let Some(origin) = &self.origin else { return };
        self.docs = (origin._field_docs)();
        let radix = |key: &str| {
            FieldDoc::along(&self.docs, key)
                .last()
                .and_then(|doc| doc.radix)
        };
        for field in &mut self.fields {
            field.radix = radix(&field.key);
        }
        for part in self.children.iter_mut().filter(|it| it.primitive.is_some()) {
            let radix = radix(&part.key);
            part.fields.iter_mut().for_each(|field| field.radix = radix);
        }
    }

    /// The descendant at a path such as `sender_0.queue.tail`.
    pub fn at(&self, path: &str) -> Option<&Self> {
        path.split('.').try_fold(self, |scope, name| {
            scope.children.iter().find(|child| child.name() == name)
        })
    }
}

/// rust-hdl has no optional fields. A list whose name ends in `_` stands for one, and has no index.
pub(crate) fn identifier(key: &str) -> String {
    key.replace("_$0", "").replace('$', "_")
}

/// The value of a literal, unless it needs more than 127 bits. rust-hdl gives only its text.
pub(crate) fn literal_value(literal: &VerilogLiteral) -> Option<i128> {
    let text = format!("{literal:x}");
    i128::from_str_radix(text.split_once("'h")?.1, 16).ok()
}

#[derive(Default)]
struct Reader {
    /// Each open scope, with the interfaces that are open inside it.
    open: Vec<(Scope, Vec<String>)>,
    signals: usize,
    top: Option<Scope>,
}

impl Reader {
    fn innermost(&mut self) -> &mut (Scope, Vec<String>) {
        self.open.last_mut().expect("signals are inside a block")
    }
}

impl Probe for Reader {
    fn visit_start_scope(&mut self, name: &str, block: &dyn Block) {
        let (body, primitive) = Primitive::examine(block);
        let scope = Scope {
            key: name.into(),
            body,
            primitive,
            origin: None,
            foreign: None,
            docs: Vec::new(),
            fields: Vec::new(),
            children: Vec::new(),
        };
        self.open.push((scope, Vec::new()));
    }

    fn visit_start_namespace(&mut self, name: &str, _: &dyn Block) {
        self.innermost().1.push(format!("{name}$"));
    }

    fn visit_atom(&mut self, name: &str, signal: &dyn Atom) {
        let ordinal = self.signals;
        self.signals += 1;
        let (scope, interfaces) = self.innermost();
        scope.fields.push(Field {
            key: interfaces.concat() + name,
            role: signal.kind(),
            width: signal.bits() as u32,
            descriptor: signal.descriptor(),
            value: signal.verilog(),
            radix: None,
            id: signal.id(),
            ordinal,
        });
    }

    fn visit_end_namespace(&mut self, _: &str, _: &dyn Block) {
        self.innermost().1.pop();
    }

    fn visit_end_scope(&mut self, _: &str, _: &dyn Block) {
        let (mut scope, _) = self.open.pop().expect("scopes are balanced");
        scope.read_docs();
        match (self.open.last_mut(), &scope.primitive) {
            (Some((parent, _)), Some(Primitive::Origin(origin))) => {
                parent.origin = Some(origin.clone())
            }
            (Some((parent, _)), Some(Primitive::Foreign(it))) => parent.foreign = Some(it.clone()),
            (Some((parent, _)), _) => parent.children.push(scope),
            (None, _) => self.top = Some(scope),
        }
    }
}
