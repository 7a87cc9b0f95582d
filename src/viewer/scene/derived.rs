//! Data that is built on first use, rebuilt only when its inputs change, and kept off the UI thread.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use crate::Progress;

/// How long a frame waits for new work, so that what is quick never flickers.
const PATIENCE: Duration = Duration::from_millis(25);

pub type Outcome<T> = Result<Arc<T>, Unready>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unready {
    /// Only in a window: ask again in a later frame.
    #[error("still working")]
    Pending,
    /// The scene has no such thing, which only a command that needs it takes as an error.
    #[error("{0}")]
    Absent(&'static str),
    #[error("{0}")]
    Failed(String),
}

/// An `Arc` as a key: equal only to itself.
pub struct Same<T: ?Sized>(pub Arc<T>);

impl<T: ?Sized> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// What a job made. Its type is erased, so that the thread and the channel are not compiled for each kind of job.
type Made = anyhow::Result<Box<dyn Any + Send>>;

fn spawn(progress: Progress, work: Box<dyn FnOnce(&Progress) -> Made + Send>) -> Receiver<Made> {
    let (sender, result) = channel();
    std::thread::spawn(move || sender.send(work(&progress)).ok());
    result
}

/// One piece of work on a thread of its own. Dropping it cancels it.
pub struct Job<T> {
    pub progress: Progress,
    result: Receiver<Made>,
    makes: PhantomData<T>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&Progress) -> anyhow::Result<T> + Send + 'static) -> Self {
        let progress = Progress::default();
        let result = spawn(progress.clone(), Box::new(|progress| Ok(Box::new(work(progress)?))));
        Self { progress, result, makes: PhantomData }
    }

    pub fn wait(&self, patience: Duration) -> Option<anyhow::Result<T>> {
        match self.result.recv_timeout(patience) {
            Ok(result) => Some(result.map(|made| *made.downcast().expect("a job makes its own type"))),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(anyhow::anyhow!("{} stopped on a bug in colliscope", self.progress.stage())))
            }
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// How work is run, and what it has had to say since [`Workshop::take_status`].
#[derive(Default)]
pub struct Workshop {
    /// A window cannot wait. Commands and pictures do, and report to this.
    waits: Option<Progress>,
    status: RefCell<Status>,
}

#[derive(Default)]
pub struct Status {
    pub running: Vec<Progress>,
    pub problems: Vec<String>,
}

impl Status {
    pub fn absorb(&mut self, other: Self) {
        self.running.extend(other.running);
        let is_new = |problem: &String| !self.problems.contains(problem);
        self.problems.extend(other.problems.into_iter().filter(is_new).collect::<Vec<_>>());
    }
}

impl Workshop {
    pub fn new(waits: Option<Progress>) -> Self {
        Self { waits, status: RefCell::default() }
    }

    pub fn take_status(&self) -> Status {
        self.status.take()
    }

    pub fn report(&self, problem: &str) {
        let problems = &mut self.status.borrow_mut().problems;
        if !problems.iter().any(|known| known == problem) {
            problems.push(problem.to_owned());
        }
    }
}

/// A value made from a `Base`, and tuned by a `Tuning`.
///
/// In a window the last good value stands in while a new tuning is built or refused. One made from
/// another base never does: a grid's triangle numbers mean nothing in another mesh.
pub struct Derived<Base, Tuning, T>(RefCell<Option<State<Base, Tuning, T>>>);

struct State<Base, Tuning, T> {
    base: Base,
    last_good: Option<Arc<T>>,
    tuning: Option<Tuning>,
    stage: Stage<T>,
}

enum Stage<T> {
    Running(Job<T>),
    Done,
    Failed(String),
}

impl<Base, Tuning, T> Default for Derived<Base, Tuning, T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<Base: PartialEq, Tuning: PartialEq, T: Send + 'static> Derived<Base, Tuning, T> {
    pub fn get(
        &self,
        workshop: &Workshop,
        base: Base,
        tuning: Tuning,
        build: impl FnOnce(&Progress) -> anyhow::Result<T> + Send + 'static,
    ) -> Outcome<T> {
        let mut slot = self.0.borrow_mut();
        let kept = slot.take().filter(|state| state.base == base);
        let state = slot.insert(kept.unwrap_or(State { base, last_good: None, tuning: None, stage: Stage::Done }));

        state.collect(Duration::ZERO);
        if state.tuning.as_ref() != Some(&tuning) {
            match (&workshop.waits, &state.stage) {
                (Some(progress), _) => {
                    state.finish(build(progress));
                    state.tuning = Some(tuning);
                }
                // The next build starts when this one has stopped, so that a dragged slider piles up no threads.
                (None, Stage::Running(job)) => {
                    job.progress.cancel();
                    state.tuning = None;
                }
                (None, _) => {
                    (state.stage, state.tuning) = (Stage::Running(Job::start(build)), Some(tuning));
                    state.collect(PATIENCE);
                }
            }
        }

        match &state.stage {
            Stage::Done => {}
            Stage::Running(job) => workshop.status.borrow_mut().running.push(job.progress.clone()),
            Stage::Failed(problem) => {
                workshop.report(problem);
                let stand_in = state.last_good.clone().filter(|_| workshop.waits.is_none());
                return stand_in.ok_or_else(|| Unready::Failed(problem.clone()));
            }
        }
        state.last_good.clone().ok_or(Unready::Pending)
    }

    /// The last good value, without asking for any work.
    pub fn peek(&self) -> Option<Arc<T>> {
        self.0.borrow().as_ref()?.last_good.clone()
    }

    pub fn is_based_on(&self, base: &Base) -> bool {
        self.0.borrow().as_ref().is_some_and(|state| state.base == *base)
    }

    /// Whether the last good value is of the tuning that was last asked for, and no stand-in.
    pub fn is_current(&self) -> bool {
        self.0.borrow().as_ref().is_some_and(|state| state.tuning.is_some() && matches!(state.stage, Stage::Done))
    }
}

impl<Base, Tuning, T: Send + 'static> State<Base, Tuning, T> {
    fn collect(&mut self, patience: Duration) {
        if let Stage::Running(job) = &self.stage
            && let Some(result) = job.wait(patience)
        {
            self.finish(result);
        }
    }

    fn finish(&mut self, result: anyhow::Result<T>) {
        self.stage = match result {
            Ok(value) => {
                self.last_good = Some(Arc::new(value));
                Stage::Done
            }
            Err(error) => Stage::Failed(format!("{error:#}")),
        };
    }
}

/// The same for work that is always quick, and so is done on the spot.
pub struct Memo<Key, T>(RefCell<Option<(Key, Arc<T>)>>);

impl<Key, T> Default for Memo<Key, T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<Key: PartialEq, T> Memo<Key, T> {
    pub fn get(&self, key: Key, build: impl FnOnce() -> T) -> Arc<T> {
        let kept = self.0.take().filter(|(known, _)| *known == key);
        let value = kept.map_or_else(|| Arc::new(build()), |(_, value)| value);
        self.0.replace(Some((key, value.clone())));
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled(get: impl Fn() -> Outcome<u32>, workshop: &Workshop) -> (Outcome<u32>, Vec<String>) {
        loop {
            let outcome = get();
            let status = workshop.take_status();
            if status.running.is_empty() {
                return (outcome, status.problems);
            }
            std::thread::yield_now();
        }
    }

    #[test]
    fn a_refused_tuning_keeps_the_old_value_but_a_new_base_does_not() {
        let (derived, workshop) = (Derived::default(), Workshop::default());
        let refuse = |_: &Progress| anyhow::bail!("too small");
        assert_eq!(settled(|| derived.get(&workshop, 'a', 1, |_| Ok(7)), &workshop), (Ok(Arc::new(7)), vec![]));
        assert_eq!(derived.get(&workshop, 'a', 1, |_| panic!("built twice")), Ok(Arc::new(7)));
        assert_eq!(
            settled(|| derived.get(&workshop, 'a', 2, refuse), &workshop),
            (Ok(Arc::new(7)), vec!["too small".into()])
        );
        assert_eq!(
            settled(|| derived.get(&workshop, 'b', 2, refuse), &workshop).0,
            Err(Unready::Failed("too small".into()))
        );
    }

    #[test]
    fn a_new_tuning_supersedes_work_that_would_never_end() {
        let (derived, workshop) = (Derived::default(), Workshop::default());
        let endless = |progress: &Progress| loop {
            progress.advance(1)?;
        };
        assert_eq!(derived.get(&workshop, (), 1, endless), Err(Unready::Pending));
        assert_eq!(settled(|| derived.get(&workshop, (), 2, |_| Ok(2)), &workshop), (Ok(Arc::new(2)), vec![]));
    }
}
