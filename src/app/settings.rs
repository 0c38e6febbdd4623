//! What the window remembers. Fields may be added; `VERSION` rises, with a migration here, only if one changes meaning.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::launch::SMALLEST_WINDOW;
use crate::anim::RootMode;
use crate::export::{self, atomic};
use crate::render::Look;

const VERSION: u32 = 1;
const MOST_RECENT: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    pub window: [f32; 2],
    pub maximised: bool,
    pub browser_width: f32,
    pub inspector_width: f32,
    pub plot_height: f32,
    pub browser: bool,
    pub inspector: bool,
    pub plot: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub layout: Layout,
    pub light_theme: bool,
    pub look: Look,
    pub root: RootMode,
    pub follow: bool,
    pub euler: bool,
    pub centre_curves: bool,
    pub seconds: bool,
    pub recent: Vec<PathBuf>,
    pub dictionaries: Vec<PathBuf>,
    pub export: export::Options,
    pub export_one_file: bool,
    pub export_folder: Option<PathBuf>,
    /// Where it is kept; with none it is not.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    /// Why the file could not be used.
    #[serde(skip)]
    pub damage: Option<String>,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            window: [1440.0, 880.0],
            maximised: false,
            browser_width: 372.0,
            inspector_width: 272.0,
            plot_height: 190.0,
            browser: true,
            inspector: true,
            plot: true,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            layout: Layout::default(),
            light_theme: false,
            look: Look::default(),
            root: RootMode::Origin,
            follow: true,
            euler: false,
            centre_curves: true,
            seconds: false,
            recent: Vec::new(),
            dictionaries: Vec::new(),
            export: export::Options::default(),
            export_one_file: false,
            export_folder: None,
            path: None,
            damage: None,
        }
    }
}

impl Settings {
    pub fn usual_path() -> Option<PathBuf> {
        directories::ProjectDirs::from("", "", "Ganiview").map(|folders| folders.config_dir().join("settings.json"))
    }

    /// Falls back to the defaults. A file that cannot be used is kept under another name.
    pub fn load(path: Option<PathBuf>) -> Self {
        let Some((file, bytes)) = path.as_ref().and_then(|path| Some((path, std::fs::read(path).ok()?))) else {
            return Self { path, ..Self::default() };
        };
        let mut settings = serde_json::from_str(&crate::formats::text::decode(&bytes)).unwrap_or_else(|error| {
            std::fs::rename(file, file.with_extension("damaged.json")).ok();
            Self {
                damage: Some(format!("the settings could not be read, so the defaults are used ({error})")),
                ..Self::default()
            }
        });
        // A later release's file is read as far as it is understood, and left as it is.
        settings.path = path.filter(|_| settings.version <= VERSION);
        for (side, smallest) in settings.layout.window.iter_mut().zip(SMALLEST_WINDOW) {
            *side = side.clamp(smallest, 8192.0);
        }
        settings.export.scale = settings.export.scale.clamp(1e-4, 1e4);
        settings.export.frame_rate = settings.export.frame_rate.map(|rate| rate.clamp(1.0, 1000.0));
        settings
    }

    pub fn save(&self) -> Result<(), Box<dyn std::error::Error>> {
        self.path.iter().try_for_each(|path| Ok(atomic::write(path, &serde_json::to_vec_pretty(self)?, true)?))
    }

    pub fn add_recent(&mut self, path: &Path) {
        remember(&mut self.recent, path);
        self.recent.truncate(MOST_RECENT);
    }

    pub fn add_dictionary(&mut self, path: &Path) {
        remember(&mut self.dictionaries, path);
    }
}

/// JSON holds only Unicode, and one other path must not stop the rest from being saved.
fn remember(list: &mut Vec<PathBuf>, path: &Path) {
    if let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some()) {
        list.retain(|known| *known != path);
        list.insert(0, path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::Scratch;

    #[test]
    fn version_1_opens_whole() {
        let stored = include_str!("../../tests/data/settings-v1.json");
        let scratch = Scratch::new();
        let settings = Settings::load(Some(scratch.write("settings.json", stored)));
        settings.save().unwrap();
        let saved: serde_json::Value = serde_json::from_slice(&std::fs::read(settings.path.unwrap()).unwrap()).unwrap();
        let stored: serde_json::Map<_, _> = serde_json::from_str(stored).unwrap();
        stored.iter().for_each(|(field, value)| assert_eq!(&saved[field], value, "{field}"));
    }

    #[test]
    fn damaged_settings_give_the_defaults_and_are_kept() {
        let scratch = Scratch::new();
        let settings = Settings::load(Some(scratch.write("settings.json", "{\"layout\": [")));
        assert!(settings.damage.is_some() && settings.layout == Layout::default());
        assert!(scratch.path().join("settings.damaged.json").exists());
    }

    #[test]
    fn a_later_version_is_not_overwritten() {
        let scratch = Scratch::new();
        let settings = Settings::load(Some(
            scratch.write("settings.json", r#"{"version": 99, "euler": true, "layout": {"window": [1, 1e30]}}"#),
        ));
        assert_eq!((settings.euler, settings.path, settings.layout.window), (true, None, [1024.0, 8192.0]));
    }
}
