//! Work off the UI thread.
//!
//! A task never touches the window's state, `S`. It sends back closures, which change the state
//! between frames.

use std::any::Any;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::problem::Problem;
use crate::progress::Progress;

/// What a task is for. Each kind has a pool of threads to itself, on which its parallel loops run
/// too, so an export that keeps all of its threads busy does not hold up a click or a search.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TaskKind {
    Open,
    Preview,
    /// Finds the clips that go with the one that plays.
    Suggest,
    /// Changes the sequence, and compiles it again.
    Edit,
    /// Makes one edit to an archive.
    EditArchive,
    /// Works out what the dialogs for adding clips and saving archives show.
    Review,
    /// Looks whether the file that a dialog would save exists.
    FindFile,
    Search,
    ModelSearch,
    /// Lists what the "Plays on" picker offers.
    Picker,
    /// Builds the tiles of the gallery.
    Gallery,
    FindGames,
    Measure,
    /// Reads the motion graphs, and recovers their names.
    Graphs,
    Compare,
    Write,
    /// Reads and saves the user's notes and stars. Its one thread keeps the changes in order.
    Annotate,
    /// Waits for the answer of the system's file dialog.
    FileDialog,
}

impl TaskKind {
    fn thread_count(self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        match self {
            Self::Annotate | Self::FileDialog | Self::Graphs | Self::FindGames | Self::Gallery => 1,
            Self::Suggest | Self::FindFile | Self::Edit | Self::ModelSearch | Self::Picker => 2,
            // A preview that has been replaced still runs to its end, and the next must not wait.
            Self::Preview => cores.max(4),
            Self::Open | Self::Search | Self::Measure | Self::Compare | Self::Write => cores.max(2),
            Self::EditArchive | Self::Review => cores.max(2),
        }
    }
}

/// A task that is queued or running.
pub struct Task {
    pub kind: TaskKind,
    pub progress: Arc<Progress>,
    pub started: Instant,
    /// Nothing is sent on this channel. It disconnects when the work ends.
    end: Receiver<()>,
}

/// What background work has to tell the UI thread.
pub enum Outcome<S> {
    Update(Box<dyn FnOnce(&mut S) + Send>),
    /// A task panicked, or could not be started.
    Failure(Problem),
}

enum Message<S> {
    Outcome(Outcome<S>),
    /// The task with this progress has sent all of its outcomes.
    Finished(Arc<Progress>),
}

/// A task's way back to the window.
pub struct Reporter<S> {
    sender: Sender<Message<S>>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl<S> Reporter<S> {
    /// Has `update` run on the UI thread before the next frame.
    pub fn send(&self, update: impl FnOnce(&mut S) + Send + 'static) {
        self.post(Message::Outcome(Outcome::Update(Box::new(update))));
    }

    fn fail(&self, message: String) {
        let problem = Problem::error("Ganiview", message);
        self.post(Message::Outcome(Outcome::Failure(problem)));
    }

    fn post(&self, message: Message<S>) {
        // With the window gone there is nobody to tell.
        self.sender.send(message).ok();
        (self.wake)();
    }
}

/// The background work of a window whose state is `S`.
pub struct Tasks<S> {
    pub running: Vec<Task>,
    /// A kind's pool is started by its first task.
    pools: HashMap<TaskKind, ThreadPool>,
    sender: Sender<Message<S>>,
    messages: Receiver<Message<S>>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl<S: 'static> Tasks<S> {
    /// `wake` is called, from any thread, whenever there is an outcome to collect.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (sender, messages) = channel();
        Self {
            running: Vec::new(),
            pools: HashMap::new(),
            sender,
            messages,
            wake: Arc::new(wake),
        }
    }

    pub fn reporter(&self) -> Reporter<S> {
        Reporter {
            sender: self.sender.clone(),
            wake: self.wake.clone(),
        }
    }

    /// Queues `work` on the pool of its kind. A panic in it becomes an `Outcome::Failure`.
    pub fn spawn(
        &mut self,
        kind: TaskKind,
        work: impl FnOnce(&Arc<Progress>, &Reporter<S>) + Send + 'static,
    ) {
        let reporter = self.reporter();
        let pool = match self.pool(kind) {
            Ok(pool) => pool,
            Err(error) => {
                reporter.fail(error.to_string());
                return;
            }
        };
        let progress = Arc::new(Progress::default());
        let (end_signal, end) = channel();
        let task = Task {
            kind,
            progress: progress.clone(),
            started: Instant::now(),
            end,
        };
        pool.spawn(move || {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(&progress, &reporter))) {
                let cause = panic_text(&*panic);
                reporter.fail(format!(
                    "an internal error stopped some background work: {cause}"
                ));
            }
            reporter.post(Message::Finished(progress));
            drop(end_signal);
        });
        self.running.push(task);
    }

    fn pool(&mut self, kind: TaskKind) -> Result<&ThreadPool, ThreadPoolBuildError> {
        match self.pools.entry(kind) {
            Entry::Occupied(entry) => Ok(entry.into_mut()),
            Entry::Vacant(entry) => {
                let pool = ThreadPoolBuilder::new()
                    .num_threads(kind.thread_count())
                    .thread_name(move |number| format!("{kind:?} {number}"))
                    .build()?;
                Ok(entry.insert(pool))
            }
        }
    }

    /// Runs `work` in place of any task of its kind, and passes its result to `finish` on the UI
    /// thread, unless it has been cancelled or replaced in turn.
    pub fn replace<T: Send + 'static>(
        &mut self,
        kind: TaskKind,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        finish: fn(&mut S, T),
    ) {
        self.cancel(kind);
        self.spawn(kind, move |progress, reporter| {
            if progress.is_cancelled() {
                return;
            }
            let result = work(progress);
            let progress = progress.clone();
            reporter.send(move |state| {
                if !progress.is_cancelled() {
                    finish(state, result);
                }
            });
        });
    }

    pub fn cancel(&self, kind: TaskKind) {
        for task in &self.running {
            if task.kind == kind {
                task.progress.cancel();
            }
        }
    }

    pub fn find(&self, kind: TaskKind) -> Option<&Task> {
        self.running.iter().find(|task| task.kind == kind)
    }

    pub fn is_running(&self, kind: TaskKind) -> bool {
        self.find(kind).is_some()
    }

    /// The oldest outcome that has not been collected. A task counts as running until all of its
    /// outcomes have been.
    pub fn next_outcome(&mut self) -> Option<Outcome<S>> {
        loop {
            match self.messages.try_recv().ok()? {
                Message::Outcome(outcome) => return Some(outcome),
                Message::Finished(progress) => {
                    self.running
                        .retain(|task| !Arc::ptr_eq(&task.progress, &progress));
                }
            }
        }
    }

    /// Cancels every task, and waits for those that write, so that no temporary file is left.
    pub fn shut_down(&self) {
        for task in &self.running {
            task.progress.cancel();
        }
        for task in &self.running {
            if matches!(task.kind, TaskKind::Write | TaskKind::Annotate) {
                task.end.recv().ok();
            }
        }
    }
}

/// The message that a panic was raised with.
pub fn panic_text(panic: &(dyn Any + Send)) -> &str {
    if let Some(text) = panic.downcast_ref::<String>() {
        text
    } else if let Some(text) = panic.downcast_ref::<&str>() {
        text
    } else {
        "unknown cause"
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::thread::{self, ThreadId};
    use std::time::Duration;

    use super::*;

    /// Applies outcomes to `state` until no task of `kind` is left, and returns the failures.
    fn finish<S: 'static>(tasks: &mut Tasks<S>, kind: TaskKind, state: &mut S) -> Vec<Problem> {
        let start = Instant::now();
        let mut failures = Vec::new();
        while tasks.is_running(kind) {
            assert!(start.elapsed() < Duration::from_secs(60), "{kind:?} hangs");
            match tasks.next_outcome() {
                Some(Outcome::Update(update)) => update(state),
                Some(Outcome::Failure(problem)) => failures.push(problem),
                None => thread::yield_now(),
            }
        }
        failures
    }

    fn wait_for_cancel(progress: &Progress) {
        while !progress.is_cancelled() {
            thread::sleep(Duration::from_millis(1));
        }
    }

    #[test]
    fn only_the_last_of_a_run_of_replacements_is_used() {
        let mut tasks = Tasks::new(|| ());
        for number in 0..100 {
            tasks.replace(TaskKind::Search, move |_| number, Vec::push);
        }
        let mut results = Vec::new();
        finish(&mut tasks, TaskKind::Search, &mut results);
        assert_eq!(results, [99]);
    }

    #[test]
    fn many_tasks_share_a_few_threads() {
        let mut tasks = Tasks::<HashSet<ThreadId>>::new(|| ());
        let thread_count = TaskKind::Search.thread_count();
        for _ in 0..10 * thread_count {
            tasks.spawn(TaskKind::Search, |_, reporter| {
                let id = thread::current().id();
                reporter.send(move |threads| {
                    threads.insert(id);
                });
            });
        }
        let mut threads = HashSet::new();
        finish(&mut tasks, TaskKind::Search, &mut threads);
        assert!(threads.len() <= thread_count);
    }

    #[test]
    fn long_work_does_not_hold_up_a_click_or_a_search() {
        let mut tasks = Tasks::new(|| ());
        for kind in [TaskKind::Open, TaskKind::Measure, TaskKind::Write] {
            for _ in 0..2 * kind.thread_count() {
                tasks.spawn(kind, |progress, _| wait_for_cancel(progress));
            }
        }
        let mut finished = Vec::new();
        for kind in [TaskKind::Preview, TaskKind::Search] {
            tasks.replace(kind, move |_| kind, Vec::push);
            finish(&mut tasks, kind, &mut finished);
        }
        assert_eq!(finished, [TaskKind::Preview, TaskKind::Search]);
        tasks.shut_down();
    }

    #[test]
    fn a_panic_is_a_failure_and_the_pool_works_on() {
        let mut tasks = Tasks::new(|| ());
        let mut results = Vec::new();
        tasks.spawn(TaskKind::FileDialog, |_, _| panic!("on purpose"));
        tasks.replace(TaskKind::FileDialog, |_| 1, Vec::push);
        let failures = finish(&mut tasks, TaskKind::FileDialog, &mut results);
        assert!(failures[0].is_error && failures[0].message.contains("on purpose"));
        assert_eq!(results, [1]);
    }

    #[test]
    fn shutting_down_waits_for_what_is_writing() {
        let mut tasks = Tasks::<()>::new(|| ());
        let has_cleaned_up = Arc::new(AtomicBool::new(false));
        let flag = has_cleaned_up.clone();
        tasks.spawn(TaskKind::Write, move |progress, _| {
            wait_for_cancel(progress);
            flag.store(true, Ordering::SeqCst);
        });
        tasks.shut_down();
        assert!(has_cleaned_up.load(Ordering::SeqCst));
    }
}
