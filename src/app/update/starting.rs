//! Makes the state of a new window.

use std::path::PathBuf;

use super::opening::{self, Cause};
use super::{annotating, demo};
use crate::app::settings::{RememberedCharacters, Settings};
use crate::app::state::State;
use crate::app::state::open_files::OpenFiles;
use crate::app::steam;
use crate::app::tasks::{TaskKind, Tasks};
use crate::app::watcher::Watcher;
use crate::library::{self, Request};
use crate::problem::Problem;

/// The state of a new window, which has begun to open `paths`, or the demo if there are none.
/// Background work calls `wake` when it has something to show.
pub fn start(
    mut settings: Settings,
    paths: Vec<PathBuf>,
    wake: impl Fn() + Send + Sync + 'static,
) -> State {
    let tasks = Tasks::new(wake);
    let reporter = tasks.reporter();
    let watcher =
        Watcher::start(move |changed| reporter.send(|state| opening::reload(state, changed)));
    let warning = settings.warning.take();
    let mut state = State::new(settings, OpenFiles::new(watcher), tasks);
    if let Some(warning) = warning {
        state
            .messages
            .report(Problem::warning("settings.json", warning));
    }
    load_characters(&mut state);
    annotating::load(&mut state);
    find_installed_games(&mut state);
    open_known_dictionaries(&mut state);
    if paths.is_empty() {
        demo::open(&mut state);
    } else {
        opening::open(&mut state, paths);
    }
    state
}

fn load_characters(state: &mut State) {
    let (characters, warning) = RememberedCharacters::load(state.settings.folders.data.as_deref());
    state.characters = characters;
    if let Some(warning) = warning {
        state.messages.report(warning);
    }
}

fn find_installed_games(state: &mut State) {
    let folder = state.settings.folders.steam.clone();
    state.tasks.replace(
        TaskKind::FindGames,
        move |_| steam::installed_games(&folder),
        |state, games| state.installed_games = games,
    );
}

/// Opens the dictionaries that the settings remember, and those beside the program.
fn open_known_dictionaries(state: &mut State) {
    let remembered = state.settings.dictionaries.iter();
    let mut requests: Vec<Request> = remembered
        .filter(|path| path.is_file())
        .map(Request::named)
        .collect();
    if let Ok(program) = std::env::current_exe()
        && let Some(folder) = program.parent()
    {
        requests.extend(library::dictionaries_in(folder));
    }
    opening::scan(state, requests, Cause::Needed);
}
