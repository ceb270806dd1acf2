//! The loop that reduces goals.

use crate::code::{self, a, b, c};
use crate::layout::{boot, private, record};
use crate::term::{
    self, BLACK, INTEGER, LIST, STRUCTURE, UNBOUND, VARIABLE, address, identical, tag,
};
use crate::{Core, Memory, Running};
use core::convert::Infallible;

impl<M: Memory> Core<M> {
    pub(crate) fn execute(self) -> Running<Infallible> {
        let mut call = match self.get(private::NUMBER) {
            0 => self.load(boot::START),
            _ => self.await_goal()?,
        };
        loop {
            self.between_reductions(call)?;
            self.set(private::WAIT_BYTES, 0);
            call = self.reduce(call)?;
        }
    }

    /// Tries the goal that `call` made. Returns the call of the next goal.
    #[inline(always)]
    fn reduce(self, call: u32) -> Running<u32> {
        let mut clause = self.load(call + 4);
        loop {
            let mut pc = clause + 4;
            clause = self.load(clause);
            // A test that does not succeed breaks out to the next clause.
            loop {
                let word = self.load(pc);
                match code::operation(word) {
                    code::GET_LIST => {
                        let list = self.dereference(self.register(a(word)));
                        if tag(list) != LIST {
                            break self.wait_if_unbound(list);
                        }
                        self.set_register(b(word), self.part(list, 0));
                        self.set_register(b(word) + 4, self.part(list, 4));
                        pc += 4;
                    }
                    code::GET_STRUCTURE => {
                        let term = self.dereference(self.register(a(word)));
                        if tag(term) != STRUCTURE || self.load(address(term)) != self.load(pc + 4) {
                            break self.wait_if_unbound(term);
                        }
                        self.take_apart(term, b(word), c(word));
                        pc += 8;
                    }
                    code::GET_CONSTANT => {
                        let term = self.dereference(self.register(a(word)));
                        if !identical(term, self.load(pc + 4)) {
                            break self.wait_if_unbound(term);
                        }
                        pc += 8;
                    }
                    code::IS_INTEGER if self.integer(a(word)).is_some() => pc += 4,
                    code::IS_ATOM | code::IS_BOUND => {
                        let term = self.dereference(self.register(a(word)));
                        if tag(term) == VARIABLE
                            || code::operation(word) == code::IS_ATOM && !self.is_atom(term)
                        {
                            break self.wait_if_unbound(term);
                        }
                        pc += 4;
                    }
                    code::SAME
                        if self.are_same(self.register(a(word)), self.register(b(word)), pc)? =>
                    {
                        pc += 4
                    }
                    code::COMPARE if self.compare(word) == Some(true) => pc += 4,
                    code::OTHERWISE if self.get(private::WAIT_BYTES) == 0 => pc += 4,
                    code::NEGATE => {
                        self.set(private::UNDECIDED, 0);
                        clause = self.load(pc + 4);
                        pc += 8;
                    }
                    code::REFUTED if self.get(private::UNDECIDED) == 0 => pc += 4,
                    code::ENTER => break clause = self.load(pc + 4),
                    code::NO_CLAUSE => {
                        self.suspend_or_fail(call)?;
                        return self.next_goal();
                    }
                    code::COMMIT => pc = self.commit(word, pc + 4),
                    code::BLACKEN => {
                        self.set_register(a(word), self.register(a(word)) | BLACK);
                        pc += 4;
                    }
                    code::PUT_CONSTANT => {
                        self.set_register(a(word), self.load(pc + 4));
                        pc += 8;
                    }
                    code::PUT_VARIABLE => {
                        let cell = self.allocate(4);
                        self.store(cell, UNBOUND);
                        self.set_register(a(word), cell | word & BLACK);
                        pc += 4;
                    }
                    code::PUT_LIST => {
                        let cell = self.allocate(8);
                        self.store(cell, self.register(b(word)));
                        self.store(cell + 4, self.register(c(word)));
                        self.set_register(a(word), cell | LIST);
                        pc += 4;
                    }
                    code::PUT_STRUCTURE => {
                        let cell = self.allocate(b(word) + 4);
                        self.store(cell, self.load(pc + 4));
                        pc = self.store_operands(pc + 8, b(word), cell + 4);
                        self.set_register(a(word), cell | STRUCTURE);
                    }
                    code::UNIFY => {
                        self.unify(self.register(a(word)), self.register(b(word)), pc)?;
                        pc += 4;
                    }
                    code::NEED_INTEGER => {
                        let term = self.consume(self.register(a(word)));
                        self.set_register(a(word), term);
                        pc = if tag(term) == INTEGER {
                            pc + 8
                        } else {
                            self.load(pc + 4)
                        };
                    }
                    code::JUMP => pc = self.load(pc + 4),
                    code::ADD | code::SUBTRACT | code::MULTIPLY | code::DIVIDE | code::MODULO
                        if self.calculate(word, pc)? =>
                    {
                        pc += 4
                    }
                    code::SPAWN => {
                        let goal = self.new_record(pc);
                        pc = self.store_operands(pc + 8, a(word), goal + record::ARGUMENTS);
                        self.push(goal);
                    }
                    code::EXECUTE => {
                        self.move_registers(pc + 8, b(word));
                        return Ok(pc);
                    }
                    code::PROCEED => return self.next_goal(),
                    code::PRINT if self.print(call)? => pc += 4,
                    _ => break,
                }
            }
        }
    }

    fn is_atom(self, term: u32) -> bool {
        tag(term) == STRUCTURE && term::arity(self.load(address(term))) == 0
    }

    #[inline(always)]
    fn take_apart(self, structure: u32, first_register: u32, bytes: u32) {
        let mut from = address(structure);
        let mut to = self.base + private::REGISTERS + first_register;
        let end = from + bytes;
        while from != end {
            self.store(to, self.through(structure, self.load(from + 4)));
            (from, to) = (from + 4, to + 4);
        }
    }

    /// Rules 4 and 6: what the tests took apart is freed only now, when no other clause can need it.
    #[inline(always)]
    fn commit(self, instruction: u32, mut pc: u32) -> u32 {
        self.count(private::REDUCTIONS, instruction >> 16);
        let end = pc + a(instruction);
        while pc != end {
            let pair = self.load(pc);
            let (register, bytes) = (pair >> 16, pair & 0x3fc);
            let term = self.consume(self.register(register));
            match bytes {
                0 => self.set_register(register, term),
                _ => self.free(term, bytes),
            }
            pc += 4;
        }
        pc
    }

    /// Returns the address after the operands.
    #[inline(always)]
    fn store_operands(self, mut pc: u32, bytes: u32, mut to: u32) -> u32 {
        let end = pc + bytes;
        while pc != end {
            self.store(to, self.register(self.load(pc)));
            (pc, to) = (pc + 4, to + 4);
        }
        pc
    }

    #[inline(always)]
    fn move_registers(self, mut pc: u32, bytes: u32) {
        let end = pc + bytes;
        while pc != end {
            let pair = self.load(pc);
            self.set_register(pair & 0x3fc, self.register(pair >> 16));
            pc += 4;
        }
    }
}
