//! `X := Expression`.

use super::Body;
use crate::generate::Role;
use crate::generate::emitter::Register;
use crate::syntax::{Checked, Error, Span, Term};
use ocube_fghc_machine::code;
use ocube_fghc_machine::layout::MOST_ARGUMENTS;

impl Body<'_, '_> {
    /// With its operands ready, a new target needs no cell. Otherwise the assignment becomes a goal.
    pub fn assign(&mut self, target: &Term, value: &Term, span: &Span) -> Checked {
        let names = value.distinct_variables();
        if names.len() >= MOST_ARGUMENTS as usize {
            let title = format!(
                "an expression after `:=` may have {} variables",
                MOST_ARGUMENTS - 1
            );
            return Err(Error::new(
                &value.span,
                title,
                "this has more; compute a part of it first",
            ));
        }
        let operands = Vec::from_iter(names.iter().map(|name| self.variable(name)));
        let unmade = target
            .variables()
            .first()
            .and_then(|name| self.take_unmade(name));
        let to = self.build(target)?;

        let mut not_ready = Vec::new();
        for variable in names
            .iter()
            .map(|&name| self.variables[name])
            .filter(|it| !it.is_integer)
        {
            self.emitter
                .code
                .emit(code::NEED_INTEGER, [variable.register, 0, 0]);
            not_ready.push(self.emitter.code.word(0));
        }
        let result = if unmade.is_some() {
            to
        } else {
            self.emitter.take(1)?
        };
        self.emitter
            .evaluate(value, result, &|name| self.variables[name].register)?;
        if unmade.is_none() {
            self.emit_unify(to, result, span);
        }
        if not_ready.is_empty() {
            return Ok(());
        }
        self.emitter.code.emit(code::JUMP, [0; 3]);
        let done = self.emitter.code.word(0);

        let clause = self.waiting_assignment(value, &names, span)?;
        let code = &mut *self.emitter.code;
        not_ready
            .into_iter()
            .for_each(|link| code.patch(link, code.here()));
        if let Some(colour) = unmade {
            self.put_variable(to, colour);
        }
        let role = Role::Assignment(names.into_iter().map(String::from).collect());
        let link = self.spawn(&[&[to], &operands[..]].concat(), span, role);
        let code = &mut *self.emitter.code;
        code.patch(link, clause);
        code.patch(done, code.here());
        Ok(())
    }

    /// Returns the address of a clause that takes a target and the variables `names`.
    fn waiting_assignment(&mut self, value: &Term, names: &[&str], span: &Span) -> Checked<u32> {
        let count = names.len() as u32;
        let outer = std::mem::replace(&mut self.emitter.registers, 1 + count);
        let clause = self.emitter.code.word(self.emitter.no_clause);
        let result = self.emitter.take(1)?;
        let lookup =
            |name: &str| 1 + names.iter().take_while(|&&it| it != name).count() as Register;
        self.emitter.evaluate(value, result, &lookup)?;
        self.emitter.code.emit(code::COMMIT, [count, 0, 0]);
        self.emitter
            .code
            .words
            .extend((1..=count).map(|operand| code::pair(operand, 0)));
        self.emit_unify(0, result, span);
        self.emitter.code.emit(code::PROCEED, [0; 3]);
        self.emitter.registers = outer;
        Ok(clause)
    }
}
