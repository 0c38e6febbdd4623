//! What the dialogs for editing and saving archives hold.

use std::path::{Path, PathBuf};

use crate::app::draft_edit::NewMotion;
use crate::catalog::ArchiveId;
use crate::edit::save::{
    ModDetails, SaveFormat, SaveOptions, SaveRequest, check_archive_path, check_package_path,
};
use crate::edit::{Draft, Reshape, Trim};
use crate::export::safe_name;
use crate::families::Hazard;
use crate::formats::limits;
use crate::storage::has_extension;

/// A reshaped clip can be no longer than this.
pub const MOST_FRAMES: u32 = limits::FRAMES.most as u32;

/// The dialog that adds a clip to an archive.
#[derive(Debug, Clone)]
pub struct AddForm {
    pub motion: NewMotion,
    pub motion_name: String,
    pub archive: ArchiveId,
    pub game_path: String,
    /// What the path is checked against, once the archive has been read.
    pub draft: Option<Draft>,
}

/// The dialog that mirrors, reverses, trims and retimes a clip.
#[derive(Debug, Clone, PartialEq)]
pub struct ReshapeForm {
    pub archive: ArchiveId,
    pub key: u64,
    pub name: String,
    /// The clip's last frame as it is.
    pub last_frame: u32,
    pub frame_rate: f32,
    pub mirror: bool,
    pub reverse: bool,
    pub kept: Trim,
    /// The last frame of the result.
    pub frames: u32,
    /// The speed that was chosen, as a factor. `frames` is rounded, so it cannot tell this.
    pub speed: f32,
}

impl ReshapeForm {
    pub fn kept_frames(&self) -> u32 {
        self.kept.last.saturating_sub(self.kept.first).max(1)
    }

    /// Changes which frames are kept, at the same speed.
    pub fn set_kept(&mut self, kept: Trim) {
        self.kept = kept;
        self.set_speed(self.speed);
    }

    pub fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
        let frames = (self.kept_frames() as f32 / speed).round() as u32;
        self.frames = frames.clamp(1, MOST_FRAMES);
    }

    pub fn set_frames(&mut self, frames: u32) {
        self.frames = frames;
        self.speed = self.kept_frames() as f32 / frames as f32;
    }

    /// Returns the reshaping, which is the default one if the form changes nothing.
    pub fn reshape(&self) -> Reshape {
        let mut reshape = Reshape {
            mirror: self.mirror,
            reverse: self.reverse,
            ..Reshape::default()
        };
        if self.kept_frames() != self.last_frame {
            reshape.trim = Some(self.kept);
        }
        if self.frames != self.kept_frames() {
            reshape.frames = Some(self.frames);
        }
        reshape
    }
}

/// The dialog that saves the changed archives.
#[derive(Debug, Default)]
pub struct SaveForm {
    /// The changed archives that the user does not want in this file.
    pub left_out: Vec<ArchiveId>,
    /// This and `hazards` are worked out in the background, for the archives that are to be saved.
    pub options: Option<SaveOptions>,
    pub hazards: Option<Vec<Hazard>>,
    pub choices: Option<SaveChoices>,
    /// The path that the choices led to when a file was last found there.
    pub existing_file: Option<PathBuf>,
    /// Why the last attempt wrote nothing.
    pub failure: Option<String>,
}

/// The fields of the dialog that saves.
#[derive(Debug, Clone, PartialEq)]
pub struct SaveChoices {
    pub format: SaveFormat,
    pub folder: String,
    /// The file's name, which need not have its extension.
    pub name: String,
    /// While `name` equals this, the user has not chosen it, and it follows what is saved.
    suggested_name: String,
    pub details: ModDetails,
    /// While `details` equal these, they too follow what is saved.
    suggested_details: ModDetails,
    pub package_path: String,
    pub archive_path: String,
    /// The identities of the archives that the two paths are for.
    paths_are_for: Vec<u64>,
}

impl SaveChoices {
    /// Makes the choices that `options` suggest, for a file in `folder`.
    pub fn usual(options: &SaveOptions, folder: &Path) -> Self {
        let format = options.usual_format();
        Self {
            format,
            folder: folder.display().to_string(),
            name: usual_name(options, format),
            suggested_name: usual_name(options, format),
            details: options.details.clone(),
            suggested_details: options.details.clone(),
            package_path: String::new(),
            archive_path: String::new(),
            paths_are_for: options.archives_needing_paths(),
        }
    }

    /// Changes the format, and with it a name that the user has not changed.
    pub fn set_format(&mut self, options: &SaveOptions, format: SaveFormat) {
        self.format = format;
        self.suggest_name(options);
    }

    /// Names the file after what is saved, or after a mod that has been given a name, unless the
    /// user has typed a name for the file.
    pub fn suggest_name(&mut self, options: &SaveOptions) {
        let mod_name = self.details.name.trim();
        let has_own_name = !mod_name.is_empty() && mod_name != options.details.name.trim();
        let suggestion = if self.format == SaveFormat::Mod && has_own_name {
            safe_name(mod_name)
        } else {
            usual_name(options, self.format)
        };
        if self.name == self.suggested_name {
            self.name.clone_from(&suggestion);
        }
        self.suggested_name = suggestion;
    }

    /// Makes the choices suit other archives than those that they were made for.
    pub fn adapt_to(&mut self, options: &SaveOptions) {
        let format = match options.obstacle(self.format) {
            Some(_) => options.usual_format(),
            None => self.format,
        };
        if self.details == self.suggested_details {
            self.details.clone_from(&options.details);
        } else if self.details.name.is_empty() {
            self.details.name.clone_from(&options.details.name);
        }
        self.suggested_details.clone_from(&options.details);
        self.set_format(options, format);
        self.ask_paths_for(options.archives_needing_paths());
    }

    /// Empties the typed paths, unless they were typed for all of these `archives`.
    fn ask_paths_for(&mut self, archives: Vec<u64>) {
        if archives.is_empty() {
            return;
        }
        if !archives.iter().all(|id| self.paths_are_for.contains(id)) {
            self.package_path.clear();
            self.archive_path.clear();
        }
        self.paths_are_for = archives;
    }

    pub fn path(&self) -> PathBuf {
        let path = Path::new(self.folder.trim()).join(self.name.trim());
        let extension = self.format.extension();
        if has_extension(&path, &[extension]) {
            path
        } else {
            path.with_added_extension(extension)
        }
    }

    /// Makes a request that replaces no file, or says what has to be changed first.
    pub fn request(&self, options: &SaveOptions) -> Result<SaveRequest, String> {
        if let Some(obstacle) = options.obstacle(self.format) {
            return Err(obstacle.into());
        }
        if self.folder.trim().is_empty() {
            return Err("choose a folder to save in".into());
        }
        if self.name.trim().is_empty() {
            return Err("give the file a name".into());
        }
        let mut request = SaveRequest {
            path: self.path(),
            details: self.details.clone(),
            ..SaveRequest::default()
        };
        if self.format != SaveFormat::Mod {
            return Ok(request);
        }
        if self.details.name.trim().is_empty() {
            return Err("give the mod a name".into());
        }
        if options.needs_package_path() {
            if self.package_path.trim().is_empty() {
                return Err("type the path in the game of the .fpk that holds the archive".into());
            }
            request.package_path = Some(check_package_path(&self.package_path)?);
        }
        if options.needs_archive_path() {
            if self.archive_path.trim().is_empty() {
                return Err("type the archive's own path in the game".into());
            }
            request.archive_path = Some(check_archive_path(&self.archive_path)?);
        }
        Ok(request)
    }
}

fn usual_name(options: &SaveOptions, format: SaveFormat) -> String {
    let file_name = options.file_name(format);
    match file_name.rsplit_once('.') {
        Some((stem, _)) => stem.into(),
        None => file_name,
    }
}
