//! The choices in the export dialog.

use std::path::PathBuf;
use std::sync::Arc;

use crate::export::{Format, Options, Report, safe_name};

/// What is to be exported, how and where, and how the last attempt went.
#[derive(Debug, Clone)]
pub struct ExportForm {
    /// What will be exported, in words.
    pub what: String,
    /// Whether there are several clips, which could go in one file or in a file each.
    pub is_many: bool,
    /// Whether it is a model alone, which has no motion to set options for.
    pub is_at_rest: bool,
    /// The formats that can hold what is selected.
    pub formats: Vec<Format>,
    pub options: Options,
    /// Whether the user prefers one file, where there is a choice.
    pub one_file: bool,
    pub folder: String,
    /// The name of the file, without its extension, if there is only one.
    pub name: String,
    pub report: Option<Arc<Report>>,
}

impl ExportForm {
    /// Whether the export will write a single file.
    pub fn is_one_file(&self) -> bool {
        match self.options.format {
            Format::Gani => false,
            Format::Mtar => true,
            format => !self.is_many || (self.one_file && format.holds_many_clips()),
        }
    }

    pub fn folder_path(&self) -> PathBuf {
        self.folder.trim().into()
    }

    /// The one file to write, or else the folder to write into.
    pub fn destination(&self) -> PathBuf {
        if !self.is_one_file() {
            return self.folder_path();
        }
        let name = safe_name(&self.name);
        let extension = self.options.format.extension();
        self.folder_path().join(format!("{name}.{extension}"))
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn many_clips_go_into_a_folder_unless_one_file_is_wanted_and_can_hold_them() {
        let mut form = ExportForm {
            what: "2 clips".into(),
            is_many: true,
            is_at_rest: false,
            formats: Vec::new(),
            options: Options::default(),
            one_file: false,
            folder: " out ".into(),
            name: "clips".into(),
            report: None,
        };
        assert_eq!(form.destination(), Path::new("out"));
        form.one_file = true;
        assert_eq!(form.destination(), Path::new("out/clips.glb"));
        form.options.format = Format::Bvh;
        assert_eq!(form.destination(), Path::new("out"));
    }
}
