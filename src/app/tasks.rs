//! Work off the UI thread. A task changes the state only by sending closures back, which run between frames.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use super::State;
use crate::problem::Problem;
use crate::progress::Progress;

type Update = Box<dyn FnOnce(&mut State) + Send>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Open,
    Preview,
    Pin,
    Search,
    Measure,
    Compare,
    Write,
    Ask,
}

/// A task's way back to the window.
#[derive(Clone)]
pub struct Reporter {
    sender: Sender<Update>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

pub struct Task {
    pub kind: Kind,
    pub progress: Arc<Progress>,
    thread: Option<JoinHandle<()>>,
}

pub struct Tasks {
    pub running: Vec<Task>,
    pub reporter: Reporter,
    updates: Receiver<Update>,
}

impl Kind {
    /// What the status bar says. Quick tasks say nothing.
    pub fn label(self) -> Option<&'static str> {
        match self {
            Self::Open => Some("Opening"),
            Self::Search => Some("Searching"),
            Self::Measure => Some("Measuring clips"),
            Self::Compare => Some("Comparing"),
            Self::Write => Some("Writing"),
            Self::Preview | Self::Pin | Self::Ask => None,
        }
    }
}

pub fn panic_text(panic: &(dyn Any + Send)) -> &str {
    panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or_else(|| panic.downcast_ref::<&str>().copied())
        .unwrap_or("unknown cause")
}

impl Reporter {
    pub fn send(&self, update: impl FnOnce(&mut State) + Send + 'static) {
        // With the window gone there is nobody to tell.
        self.sender.send(Box::new(update)).ok();
        (self.wake)();
    }
}

impl Tasks {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (sender, updates) = channel();
        Self {
            running: Vec::new(),
            reporter: Reporter {
                sender,
                wake: Arc::new(wake),
            },
            updates,
        }
    }

    /// A panic in `work` becomes an error in the window.
    pub fn spawn(
        &mut self,
        kind: Kind,
        work: impl FnOnce(&Arc<Progress>, &Reporter) + Send + 'static,
    ) {
        let (progress, reporter) = (Arc::new(Progress::default()), self.reporter.clone());
        let own = progress.clone();
        let thread = std::thread::Builder::new().spawn(move || {
            let failure = catch_unwind(AssertUnwindSafe(|| work(&own, &reporter))).err();
            let problem = failure.map(|panic| {
                Problem::error(
                    "Ganiview",
                    format_args!(
                        "an internal error stopped some background work: {}",
                        panic_text(&*panic)
                    ),
                )
            });
            reporter.send(move |state| {
                state
                    .tasks
                    .running
                    .retain(|task| !Arc::ptr_eq(&task.progress, &own));
                state.report(problem);
            });
        });
        match thread {
            Ok(thread) => self.running.push(Task {
                kind,
                progress,
                thread: Some(thread),
            }),
            Err(error) => self
                .reporter
                .send(move |state| state.report([Problem::error("Ganiview", error)])),
        }
    }

    /// Runs `work` in place of any task of its kind. Its result is used unless it has been replaced in turn.
    pub fn replace<T: Send + 'static>(
        &mut self,
        kind: Kind,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        finish: fn(&mut State, T),
    ) {
        self.cancel(kind);
        self.spawn(kind, move |progress, reporter| {
            let (result, progress) = (work(progress), progress.clone());
            reporter.send(move |state| {
                if !progress.is_cancelled() {
                    finish(state, result);
                }
            });
        });
    }

    pub fn cancel(&self, kind: Kind) {
        self.running
            .iter()
            .filter(|task| task.kind == kind)
            .for_each(|task| task.progress.cancel());
    }

    pub fn find(&self, kind: Kind) -> Option<&Task> {
        self.running.iter().find(|task| task.kind == kind)
    }

    pub fn next_update(&self) -> Option<Update> {
        self.updates.try_recv().ok()
    }

    /// Stops everything, and waits for what is writing, so that no temporary file is left.
    pub fn wind_down(&mut self) {
        self.running.iter().for_each(|task| task.progress.cancel());
        self.running
            .iter_mut()
            .filter(|task| task.kind == Kind::Write)
            .filter_map(|task| task.thread.take())
            .for_each(|thread| drop(thread.join()));
    }
}
