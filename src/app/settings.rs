//! What the window remembers from one run to the next.
//!
//! Fields may be added freely. `VERSION` rises, with a migration here, only if one changes meaning.

mod annotations;
mod characters;
mod file;
mod folders;
mod folds;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::annotations::{AnnotationChange, AnnotationEdit, AnnotationFile};
pub use self::characters::RememberedCharacters;
use self::file::Stored;
pub use self::folders::{Folders, SteamFolder};
pub use self::folds::{Fold, Folds};
use crate::anim::RootMode;
use crate::export;
use crate::render::{Look, Palette};

const VERSION: u32 = 1;
const MOST_RECENT: usize = 12;

/// The smallest width and height of the window, in points.
pub const SMALLEST_WINDOW: [f32; 2] = [1024.0, 640.0];
const LARGEST_WINDOW_SIDE: f32 = 8192.0;

/// The widths that the user can ask of the gallery's tiles, in points.
pub const TILE_WIDTHS: RangeInclusive<f32> = 100.0..=340.0;

/// The size of the window and of its panels, in points, and which panels are shown.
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
    /// A short window has a choice of its own, as the plot takes much of its viewport.
    pub plot_in_short_window: bool,
    #[serde(skip)]
    pub is_short: bool,
}

/// How the gallery shows its clips.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GalleryLook {
    /// The width that tiles should have, in points. They stretch to fill their row.
    pub tile_width: f32,
    /// Whether people are shown as their models too, and not as the stand-in.
    pub all_models: bool,
}

/// The contents of `settings.json`. The names of the fields are part of that format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub layout: Layout,
    pub folds: Folds,
    pub light_theme: bool,
    pub look: Look,
    pub gallery: GalleryLook,
    pub root: RootMode,
    /// Whether the camera follows the root.
    pub follow: bool,
    /// Whether rotations are plotted as Euler angles.
    pub euler: bool,
    pub centre_curves: bool,
    /// Whether time is shown in seconds, and not in frames.
    pub seconds: bool,
    /// The files and folders that were opened, the latest first.
    pub recent: Vec<PathBuf>,
    pub dictionaries: Vec<PathBuf>,
    pub export: export::Options,
    pub export_one_file: bool,
    pub export_folder: Option<PathBuf>,
    /// The file that the settings are saved in. With none, they last only as long as the window.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    #[serde(skip)]
    pub folders: Folders,
    /// Why the file could not be read, or will not be written.
    #[serde(skip)]
    pub warning: Option<String>,
    /// The settings as they were last loaded or saved, which shows what this window has changed.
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
            plot_in_short_window: false,
            is_short: false,
        }
    }
}

impl Layout {
    /// Whether the plot is shown in a window of the present height.
    pub fn shows_plot(&self) -> bool {
        if self.is_short {
            self.plot_in_short_window
        } else {
            self.plot
        }
    }

    pub fn toggle_plot(&mut self) {
        if self.is_short {
            self.plot_in_short_window = !self.plot_in_short_window;
        } else {
            self.plot = !self.plot;
        }
    }
}

impl Default for GalleryLook {
    fn default() -> Self {
        Self {
            tile_width: 150.0,
            all_models: false,
        }
    }
}

impl GalleryLook {
    pub fn set_tile_width(&mut self, width: f32) {
        self.tile_width = width.clamp(*TILE_WIDTHS.start(), *TILE_WIDTHS.end());
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            layout: Layout::default(),
            folds: Folds::default(),
            light_theme: false,
            look: Look::default(),
            gallery: GalleryLook::default(),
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
            folders: Folders::default(),
            warning: None,
            baseline: Value::Null,
        }
    }
}

impl Settings {
    pub fn usual_path() -> Option<PathBuf> {
        directories::ProjectDirs::from("", "", "Ganiview")
            .map(|folders| folders.config_dir().join("settings.json"))
    }

    /// Takes every value that it understands, and the default for the rest. A file that is not
    /// JSON is set aside.
    pub fn load(path: Option<PathBuf>) -> Self {
        let mut settings = match &path {
            Some(path) => Self::read(path),
            None => Self::default(),
        };
        if settings.version > VERSION {
            // In a later version some value means something else, so that file is left as it is.
            let warning = "these settings are from a later release of Ganiview, so changes to \
                           them are not saved. Update Ganiview, or remove the file";
            settings.warning = Some(warning.into());
        } else {
            settings.path = path;
        }
        settings.clamp();
        settings.baseline = file::to_json(&settings).unwrap_or_default();
        settings
    }

    fn read(path: &Path) -> Self {
        let warning = match file::read(path) {
            Ok(Stored::Json(stored)) => return file::understood_part(&stored),
            Ok(Stored::Missing) => return Self::default(),
            Ok(Stored::SetAside { cause, kept_as }) => format!(
                "the settings could not be read ({cause}), so the defaults are used. \
                 The file is kept as {}",
                kept_as.display()
            ),
            Err(error) => {
                format!("the settings could not be read, so the defaults are used ({error})")
            }
        };
        Self {
            warning: Some(warning),
            ..Self::default()
        }
    }

    /// Brings values that were edited by hand into the range that the window can use.
    fn clamp(&mut self) {
        self.recent.truncate(MOST_RECENT);
        for (side, smallest) in self.layout.window.iter_mut().zip(SMALLEST_WINDOW) {
            *side = side.clamp(smallest, LARGEST_WINDOW_SIDE);
        }
        self.gallery.set_tile_width(self.gallery.tile_width);
        self.export.scale = self.export.scale.clamp(1e-4, 1e4);
        if let Some(rate) = &mut self.export.frame_rate {
            *rate = rate.clamp(1.0, 1000.0);
        }
    }

    /// Writes only what this window has changed, so that nothing is lost that another window or a
    /// later release wrote. Returns whether there is a file to write to.
    pub fn save(&mut self) -> Result<bool, Box<dyn std::error::Error>> {
        let Some(path) = &self.path else {
            return Ok(false);
        };
        let current = file::to_json(self)?;
        file::update(path, &self.baseline, &current)?;
        self.baseline = current;
        Ok(true)
    }

    pub fn add_recent(&mut self, path: &Path) {
        remember(&mut self.recent, path);
        self.recent.truncate(MOST_RECENT);
    }

    pub fn add_dictionary(&mut self, path: &Path) {
        remember(&mut self.dictionaries, path);
    }

    pub fn forget_dictionary(&mut self, path: &Path) {
        self.dictionaries.retain(|known| known != path);
    }

    /// The folder of the file that was opened last.
    pub fn recent_folder(&self) -> Option<&Path> {
        self.recent.first()?.parent()
    }

    /// The folder of the last export, or else the user's documents.
    pub fn folder_to_save_in(&self) -> PathBuf {
        if let Some(folder) = &self.export_folder {
            return folder.clone();
        }
        let Some(user) = directories::UserDirs::new() else {
            return PathBuf::new();
        };
        match user.document_dir() {
            Some(documents) if documents != user.home_dir() => documents.into(),
            _ => user.home_dir().join("Documents"),
        }
    }

    /// The colours of the 3D view in the chosen theme.
    pub fn palette(&self) -> Palette {
        if self.light_theme {
            Palette::LIGHT
        } else {
            Palette::DARK
        }
    }
}

/// Puts `path` first in `list`.
fn remember(list: &mut Vec<PathBuf>, path: &Path) {
    let Ok(path) = std::path::absolute(path) else {
        return;
    };
    // JSON holds only Unicode, and one other path must not stop the rest from being saved.
    if path.to_str().is_none() {
        return;
    }
    list.retain(|known| *known != path);
    list.insert(0, path);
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
        let mut stored: serde_json::Map<_, _> = serde_json::from_str(stored).unwrap();
        // This switch came later, and starts on.
        stored["look"]["textures"] = true.into();
        // These came later too, and start off.
        stored["layout"]["plot_in_short_window"] = false.into();
        stored["export"]["orient_bones"] = false.into();
        stored["export"]["rest_on_floor"] = false.into();
        for (field, value) in &stored {
            assert_eq!(&saved[field], value, "{field}");
        }
    }

    #[test]
    fn version_1_with_a_rest_pose_opens_at_its_preset() {
        let stored = include_str!("../../tests/data/settings-v1-rest-pose.json");
        let scratch = Scratch::new();
        let settings = Settings::load(Some(scratch.write("settings.json", stored)));
        let preset = export::Preset::of(&settings.export);
        assert_eq!(preset, Some(export::Preset::Unreal));
    }

    #[test]
    fn the_first_export_does_not_go_into_the_home_folder_itself() {
        let folder = Settings::default().folder_to_save_in();
        assert_ne!(Some(folder), std::env::home_dir());
    }

    #[test]
    fn damaged_settings_give_the_defaults_and_are_kept() {
        let scratch = Scratch::new();
        let settings = Settings::load(Some(scratch.write("settings.json", "{\"layout\": [")));
        assert!(settings.warning.is_some() && settings.layout == Layout::default());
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
        let old = scratch.path().join("old.txt");
        let learnt = scratch.path().join("learnt.txt");
        let other = scratch.path().join("other.txt");
        let stored = serde_json::json!({ "dictionaries": [old] }).to_string();
        let path = Some(scratch.write("settings.json", stored));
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
        assert!(settings.warning.is_none() && settings.euler && settings.export.scale == 39.37);
        settings.export.mirror = true;
        settings.save().unwrap();
        let saved: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        assert_eq!(saved["gallery"][0], 1);
        assert_eq!(saved["export"]["format"], "usd");
        assert_eq!(saved["export"]["mirror"], true);
    }

    #[test]
    fn a_later_version_is_not_overwritten_and_says_so() {
        let scratch = Scratch::new();
        let stored = r#"{"version": 99, "euler": true, "layout": {"window": [1, 1e30]}}"#;
        let mut settings = Settings::load(Some(scratch.write("settings.json", stored)));
        assert!(settings.euler);
        assert_eq!(settings.path, None);
        assert_eq!(settings.layout.window, [1024.0, 8192.0]);
        assert!(!settings.save().unwrap());
        assert!(settings.warning.unwrap().contains("not saved"));
    }
}
