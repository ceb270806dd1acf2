//! A network under the control of another program, such as a simulator of processors.

use super::clock_loop::Run;
use crate::{
    Delivery, Ending, Error, Experiment, MAX_CYCLES, MAX_MESSAGE_BITS, Message, Profile, Report,
    Running, Source,
};
use ocube_engine::Engine;
use ocube_hw::Machine;
use ocube_hw::packet::WORD_BITS;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A run that goes only as far as it is told, with the messages that it is given.
///
/// ```
/// use ocube_sim::{Experiment, Stepper, Traffic};
///
/// let machine = ocube_hw::Network::default().build()?;
/// let engine = ocube_engine::EngineKind::Lanes.start(machine.design())?;
/// let experiment = Experiment::new(20e6, 1, Traffic::Generated);
/// let mut stepper = Stepper::new(&machine, &experiment, engine)?;
/// let id = stepper.offer(0, 63, 256)?;
/// stepper.advance(5000)?;
/// assert_eq!(stepper.take()[0].id, id);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Stepper {
    run: Run<'static>,
    engine: Box<dyn Engine>,
    mailbox: Rc<RefCell<Mailbox>>,
    nodes: u32,
    offers: u64,
    is_paused: Arc<AtomicBool>,
}

#[derive(Default)]
struct Mailbox {
    offered: VecDeque<Message>,
    arrived: Vec<Delivery>,
    /// The cycle up to which the run may go, or `None` while it drains.
    until: Option<u64>,
}

impl Source for Rc<RefCell<Mailbox>> {
    fn next_due(&self) -> Option<u64> {
        let mailbox = self.borrow();
        mailbox
            .offered
            .front()
            .map(|it| it.created)
            .or(mailbox.until)
    }

    fn create(&mut self, _cycle: u64) -> Result<Option<Message>, Error> {
        Ok(self.borrow_mut().offered.pop_front())
    }

    fn delivered(&mut self, delivery: &Delivery) {
        self.borrow_mut().arrived.push(*delivery);
    }
}

impl Stepper {
    /// The nodes must be bare ports. The experiment's traffic and limit are not used; its clock, stalls,
    /// replies and message to follow are. `engine` must be new, and made from the machine's design.
    pub fn new(
        machine: &Machine,
        experiment: &Experiment,
        mut engine: Box<dyn Engine>,
    ) -> Result<Self, Error> {
        let mailbox = Rc::<RefCell<Mailbox>>::default();
        let experiment = &Experiment {
            limit: None,
            ..experiment.clone()
        };
        let workload = (
            Running::Source(Box::new(mailbox.clone())),
            Profile::default(),
        );
        Ok(Self {
            run: Run::of(machine, experiment, workload, &mut *engine)?,
            engine,
            mailbox,
            nodes: machine.network().nodes,
            offers: 0,
            is_paused: Arc::default(),
        })
    }

    /// The cycles that have passed.
    pub fn cycle(&self) -> u64 {
        self.run.cycle
    }

    /// Creates a message of `bits` in the present cycle, and gives its id. It waits at its source
    /// behind any earlier ones.
    pub fn offer(&mut self, source: u32, destination: u32, bits: u32) -> Result<u64, Error> {
        if bits > MAX_MESSAGE_BITS {
            let needs = format!("messages of at most {MAX_MESSAGE_BITS} bits, not {bits}");
            return Err(Error::Misfit { needs });
        }
        let message = Message {
            id: self.offers,
            source,
            destination,
            words: bits.div_ceil(WORD_BITS),
            created: self.cycle(),
        };
        message.require_within(self.nodes, self.cycle())?;
        self.mailbox.borrow_mut().offered.push_back(message);
        self.offers += 1;
        Ok(message.id)
    }

    /// Clocks the machine for so many cycles. If it ends before that, as by a deadlock, this says
    /// how, and the machine goes no further.
    pub fn advance(&mut self, cycles: u64) -> Result<Option<&Ending>, Error> {
        let until = self.cycle().saturating_add(cycles);
        if until > MAX_CYCLES {
            let needs = format!("a run of at most {MAX_CYCLES} cycles, not {until}");
            return Err(Error::Misfit { needs });
        }
        self.run_until(Some(until))?;
        Ok(self.run.ending.as_ref())
    }

    /// As [`Self::advance`], until every message has arrived. More can be offered afterwards.
    pub fn drain(&mut self) -> Result<Option<&Ending>, Error> {
        self.run_until(None)?;
        Ok(self.run.ending.as_ref())
    }

    /// While this is set, as by another thread, the clock stops between two cycles.
    #[doc(hidden)]
    pub fn pause_flag(&self) -> Arc<AtomicBool> {
        self.is_paused.clone()
    }

    /// What has arrived since the last call, in order of arrival.
    pub fn take(&mut self) -> Vec<Delivery> {
        std::mem::take(&mut self.mailbox.borrow_mut().arrived)
    }

    /// Lets every message arrive that can, and gives the figures of the whole run.
    pub fn finish(mut self) -> Result<Report, Error> {
        self.run_until(None)?;
        Ok(self.run.report(&*self.engine))
    }

    fn run_until(&mut self, until: Option<u64>) -> Result<(), Error> {
        self.mailbox.borrow_mut().until = until;
        while until.is_none_or(|until| self.run.cycle < until)
            && !self.is_paused.load(Ordering::Relaxed)
            && self.run.begin_cycle(&mut *self.engine, &mut ())?
        {
            self.engine
                .clock_during(&mut || self.run.end_cycle(&mut ()))?;
        }
        Ok(())
    }
}
