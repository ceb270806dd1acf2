//! Each node's first object, which never moves or dies. Letters to it create objects there, and
//! node 0's prints every line and hears of faults, which puts those in one order.

use super::extent::Extent;
use super::parcel::Contents;
use super::stack::{SLACK, Stack};
use super::{BODY, Code, Interpreter, Registers};
use crate::{Activity, Id, Node, Platform, Refusal, Runtime, Turn, Work};

/// Its words are the arguments, and then the class. The new object replies, or else `NONE` does.
pub const CREATE: u8 = 0;
/// A count of bytes, and then those bytes.
pub const PRINT: u8 = 1;
/// The words of a [`Fault`](super::Fault).
pub const FAIL: u8 = 2;

pub fn of(node: Node) -> Id {
    Id::first(node, 0)
}

pub fn is_one(id: Id) -> bool {
    id == of(id.home())
}

pub(super) fn install<P: Platform>(runtime: &mut Runtime<P>, code: &Code) {
    const FITS: &str = "a node has room for the first objects";
    let steward = runtime.create(&[], 0, Activity::Blocked).expect(FITS);
    runtime.pin(steward);
    if runtime.node == 0 {
        let newborn = Newborn::new(code, 0, Id::NONE, None);
        let Extent { names, words } = newborn.extent();
        let fill = |body: &mut [u32]| newborn.fill(body);
        (runtime.create_with(names, words, Activity::Executable, fill)).expect(FITS);
    }
}

/// The words that the outermost block's object starts with.
pub fn first_object_words(code: &Code) -> usize {
    object_words(code, 0)
}

/// The words that an object starts with, but for its arguments.
pub(super) fn object_words(code: &Code, class: u16) -> usize {
    Newborn::new(code, class, Id::NONE, None).extent().total()
}

/// An object whose constructor's arguments are on its stack.
struct Newborn<'a> {
    registers: Registers,
    arguments: Option<Contents<'a>>,
}

impl<'a> Newborn<'a> {
    fn new(code: &Code, class: u16, client: Id, arguments: Option<Contents<'a>>) -> Self {
        let fields = Extent::from(code.class(class).fields);
        let registers = Registers {
            class,
            attribute: BODY,
            client,
            top: Registers::WORDS + fields.words,
            names_top: fields.names,
            ..Registers::default()
        };
        Self {
            registers,
            arguments,
        }
    }

    fn extent(&self) -> Extent {
        let fields = Extent {
            names: self.registers.names_top,
            words: self.registers.top,
        };
        fields + self.arguments.map(|it| it.room()).unwrap_or_default() + SLACK
    }

    fn fill(&self, body: &mut [u32]) {
        let (mut registers, (names, words)) =
            (self.registers, body.split_at_mut(self.extent().names));
        let mut stack = Stack {
            names,
            words,
            registers: &mut registers,
            copied: &mut 0,
        };
        self.arguments.into_iter().for_each(|it| stack.receive(it));
        registers.write(words);
    }
}

impl Interpreter<'_> {
    pub(super) fn serve_node<P: Platform>(&mut self, turn: &mut Turn<P>) -> Activity {
        // Lines come first, so that all which were queued before a fault are printed.
        if self.has_failed {
            return Activity::Blocked;
        } else if turn.copy_letter(PRINT, &mut self.letter).is_some() {
            let bytes = self.letter[1..].iter().flat_map(|word| word.to_le_bytes());
            turn.print(bytes.take(self.letter[0] as usize));
            turn.charge(Work::Word, 4 * self.letter.len());
            turn.take(PRINT);
        } else if turn.peek(FAIL).is_some() {
            turn.take(FAIL);
            self.has_failed = true;
        } else if turn.awaits_receipts() {
            // If this node died now, the creator would ask another, and make the object twice.
        } else if let Some(envelope) = turn.copy_letter(CREATE, &mut self.letter) {
            let (&class, arguments) = self.letter.split_last().expect("it names a class");
            let (code, class) = (self.code, class as u16);
            let constructor = code.procedure(code.class(class).constructor);
            let arguments = Contents::arguments(arguments, envelope.references, constructor);
            let newborn = Newborn::new(code, class, envelope.sender, Some(arguments));
            let Extent { names, words } = newborn.extent();
            match turn.create_with(names, words, |body| newborn.fill(body)) {
                Ok(id) => turn.delegate_reply(id),
                Err(Refusal::NotNow) if turn.can_make_room() => {
                    turn.note_refused_creation(turn.id(), names + words);
                    return Activity::Held;
                }
                Err(_) if turn.reply(envelope.sender, (&[Id::NONE.0, 0], 1)).is_ok() => {
                    turn.note_refused_creation(envelope.sender, names + words);
                }
                Err(_) => return turn.await_room(),
            }
            turn.take(CREATE);
        }
        match turn.pending() {
            0 => Activity::Blocked,
            _ => Activity::Executable,
        }
    }
}
