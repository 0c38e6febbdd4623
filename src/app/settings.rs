//! What the window remembers. Fields may be added; `VERSION` rises, with a migration here, only if one changes meaning.

mod file;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::file::Stored;
use super::launch::SMALLEST_WINDOW;
use crate::anim::RootMode;
use crate::export;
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
    /// These settings as they were last loaded or saved, which shows what this window has changed since.
    #[serde(skip)]
    baseline: Value,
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
            baseline: Value::Null,
        }
    }
}

impl Settings {
    pub fn usual_path() -> Option<PathBuf> {
        directories::ProjectDirs::from("", "", "Ganiview")
            .map(|folders| folders.config_dir().join("settings.json"))
    }

    /// Takes every value that it understands, and the default for the rest. A file that is not JSON is set aside.
    pub fn load(path: Option<PathBuf>) -> Self {
        let mut settings = match path.as_deref().map(file::read) {
            Some(Ok(Stored::Json(stored))) => file::understood_part(&stored),
            Some(Ok(Stored::SetAside { cause, kept_as })) => {
                let damage = format!(
                    "the settings could not be read ({cause}), so the defaults are used. The file is kept as {}",
                    kept_as.display()
                );
                Self {
                    damage: Some(damage),
                    ..Self::default()
                }
            }
            Some(Err(error)) => Self {
                damage: Some(format!(
                    "the settings could not be read, so the defaults are used ({error})"
                )),
                ..Self::default()
            },
            Some(Ok(Stored::Missing)) | None => Self::default(),
        };
        // In a later version some value means something else, so that file is left as it is.
        settings.path = path.filter(|_| settings.version <= VERSION);
        settings.recent.truncate(MOST_RECENT);
        for (side, smallest) in settings.layout.window.iter_mut().zip(SMALLEST_WINDOW) {
            *side = side.clamp(smallest, 8192.0);
        }
        settings.export.scale = settings.export.scale.clamp(1e-4, 1e4);
        settings.export.frame_rate = settings
            .export
            .frame_rate
            .map(|rate| rate.clamp(1.0, 1000.0));
        settings.baseline = file::to_json(&settings).unwrap_or_default();
        settings
    }

    /// Writes only what this window has changed, so that nothing of another window or a later release is lost.
    pub fn save(&mut self) -> Result<(), Box<dyn std::error::Error>> {
        if let Some(path) = &self.path {
            let current = file::to_json(self)?;
            file::update(path, &self.baseline, &current)?;
            self.baseline = current;
        }
        Ok(())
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
    if let Some(path) = std::path::absolute(path)
        .ok()
        .filter(|path| path.to_str().is_some())
    {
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
        let saved = file::to_json(&settings).unwrap();
        let stored: serde_json::Map<_, _> = serde_json::from_str(stored).unwrap();
        stored
            .iter()
            .for_each(|(field, value)| assert_eq!(&saved[field], value, "{field}"));
    }

    #[test]
    fn damaged_settings_give_the_defaults_and_are_kept() {
        let scratch = Scratch::new();
        let settings = Settings::load(Some(scratch.write("settings.json", "{\"layout\": [")));
        assert!(settings.damage.is_some() && settings.layout == Layout::default());
        Settings::load(Some(scratch.write("settings.json", "again")));
        assert_eq!(
            std::fs::read(scratch.path().join("settings.damaged.json")).unwrap(),
            b"{\"layout\": ["
        );
        assert_eq!(
            std::fs::read(scratch.path().join("settings.damaged2.json")).unwrap(),
            b"again"
        );
    }

    #[test]
    fn the_window_that_closes_last_keeps_what_the_other_learnt() {
        let scratch = Scratch::new();
        let [old, learnt, other] =
            ["old.txt", "learnt.txt", "other.txt"].map(|name| scratch.path().join(name));
        let path = Some(scratch.write(
            "settings.json",
            serde_json::json!({ "dictionaries": [old] }).to_string(),
        ));
        let mut first = Settings::load(path.clone());
        let mut last = Settings::load(path.clone());
        first.dictionaries.clear();
        first.add_dictionary(&learnt);
        first.look.ik = true;
        first.save().unwrap();
        last.add_dictionary(&other);
        last.look.bones = true;
        last.save().unwrap();
        last.save().unwrap();
        let merged = Settings::load(path);
        assert_eq!(merged.dictionaries, [other, learnt]);
        assert!(merged.look.ik && merged.look.bones);
    }

    #[test]
    fn values_of_a_later_release_are_passed_over_and_kept() {
        let scratch = Scratch::new();
        let path = scratch.write(
            "settings.json",
            r#"{"euler": true, "gallery": [1], "export": {"format": "usd", "scale": 39.37}}"#,
        );
        let mut settings = Settings::load(Some(path.clone()));
        assert!(settings.damage.is_none() && settings.euler && settings.export.scale == 39.37);
        settings.export.mirror = true;
        settings.save().unwrap();
        let saved: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        assert_eq!(saved["gallery"][0], 1);
        assert_eq!(saved["export"]["format"], "usd");
        assert_eq!(saved["export"]["mirror"], true);
    }

    #[test]
    fn a_later_version_is_not_overwritten() {
        let scratch = Scratch::new();
        let settings = Settings::load(Some(scratch.write(
            "settings.json",
            r#"{"version": 99, "euler": true, "layout": {"window": [1, 1e30]}}"#,
        )));
        assert_eq!(
            (settings.euler, settings.path, settings.layout.window),
            (true, None, [1024.0, 8192.0])
        );
    }
}
