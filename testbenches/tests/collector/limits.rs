//! What can never fit is told apart from what must wait.

use crate::machine::Machine;
use crate::stage::{COLLECTOR_FIRST, LIMITS};
use ocube_runtime::Refusal::{Never, NotNow};
use ocube_runtime::{Activity, Id, Limits, Platform, Policies, Program, REPLY, Refusal, Turn};

const LONGEST: usize = LIMITS.letter_words;

fn create(
    machine: &mut Machine,
    references: usize,
    data_words: usize,
    activity: Activity,
) -> Result<Id, Refusal> {
    let references = vec![Id::NONE.0; references];
    machine.on(0, |node| node.create(&references, data_words, activity))
}

#[derive(Clone, Copy)]
struct Post {
    target: Id,
    /// With [`None`] it is a reply.
    attribute: Option<u8>,
    len: usize,
    references: u16,
    reply_words: Option<usize>,
}

/// From the first object to itself.
const CALL: Post = Post {
    target: Id(1 << 12),
    attribute: Some(0),
    len: LONGEST,
    references: LONGEST as u16,
    reply_words: Some(LONGEST),
};

struct Poster {
    posts: Vec<Post>,
    results: Vec<Result<(), Refusal>>,
}

impl Program for Poster {
    fn run<P: Platform>(&mut self, turn: &mut Turn<P>) -> Activity {
        assert_eq!(turn.id(), CALL.target);
        for post in self.posts.drain(..) {
            let letter = (&vec![0; post.len][..], post.references);
            self.results.push(match post.attribute {
                Some(attribute) => turn.call((post.target, attribute), letter, post.reply_words),
                None => turn.reply(post.target, letter),
            });
        }
        Activity::Idle
    }
}

/// An object posts these in one turn.
fn results_of(posts: &[Post]) -> Vec<Result<(), Refusal>> {
    let mut machine = Machine::new(1, LIMITS, COLLECTOR_FIRST, Policies::default());
    create(&mut machine, 0, 0, Activity::Executable).unwrap();
    let mut poster = Poster {
        posts: posts.to_vec(),
        results: Vec::new(),
    };
    machine.step(0, &mut poster).unwrap();
    poster.results
}

fn changed(change: fn(&mut Post)) -> Post {
    let mut post = CALL;
    change(&mut post);
    post
}

#[test]
fn an_object_bigger_than_the_heap_is_refused_for_good_and_one_that_finds_it_full_for_now() {
    let mut machine = Machine::new(1, LIMITS, COLLECTOR_FIRST, Policies::default());
    let mut refusal =
        |references, data| create(&mut machine, references, data, Activity::Idle).err();
    assert_eq!(refusal(1, LIMITS.heap_words), Some(Never));
    assert_eq!(refusal(1, LIMITS.heap_words - 1), None);
    assert_eq!(refusal(0, 1), Some(NotNow));
    assert_eq!(refusal(LIMITS.heap_words + 1, 0), Some(Never));
    assert!((1..LIMITS.creation).all(|_| refusal(0, 0).is_none()));
    assert_eq!(refusal(0, 0), Some(NotNow));
}

#[test]
fn an_object_with_more_references_than_a_header_can_count_is_refused_for_good() {
    let limits = Limits {
        heap_words: 1 << 17,
        ..LIMITS
    };
    let mut machine = Machine::new(1, limits, COLLECTOR_FIRST, Policies::default());
    assert_eq!(create(&mut machine, 1 << 16, 0, Activity::Idle), Err(Never));
    assert!(create(&mut machine, (1 << 16) - 1, 0, Activity::Idle).is_ok());
}

#[test]
fn a_letter_that_is_too_long_is_refused_for_good_even_when_a_good_one_would_wait() {
    for too_long in [
        changed(|post| post.len += 1),
        changed(|post| post.reply_words = Some(LONGEST + 1)),
        changed(|post| (post.attribute, post.len) = (None, LONGEST + 1)),
    ] {
        assert_eq!(
            results_of(&[too_long, CALL, CALL, too_long]),
            [Err(Never), Ok(()), Err(NotNow), Err(Never)]
        );
    }
}

#[test]
fn a_letter_that_nobody_could_receive_is_refused_for_good() {
    for malformed in [
        changed(|post| post.target = Id::NONE),
        changed(|post| post.attribute = Some(REPLY)),
        changed(|post| post.attribute = Some(u8::MAX)),
        changed(|post| post.references += 1),
        changed(|post| (post.attribute, post.target) = (None, Id::NONE)),
    ] {
        assert_eq!(results_of(&[malformed, CALL]), [Err(Never), Ok(())]);
    }
}
