//! Finds the buffers and images that a glTF file keeps in other files.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use crate::storage::{Members, ReadError, Source, folder_of};

/// The files round one glTF file, on disk or in its ZIP file.
pub struct SideFiles<'a> {
    source: &'a Source,
    /// The members of its package, by their paths in the file on disk.
    members: OnceCell<HashMap<String, Arc<Source>>>,
}

impl<'a> SideFiles<'a> {
    pub fn of(source: &'a Source) -> Self {
        Self {
            source,
            members: OnceCell::new(),
        }
    }

    /// Finds the file at the relative `path`.
    pub fn find(&self, path: &str) -> Result<Arc<Source>, ReadError> {
        let Some(own) = self.source.own_path() else {
            return self.member_at(path).ok_or_else(|| missing(path));
        };
        let on_disk = folder_of(own).join(path);
        if !on_disk.is_file() {
            return Err(missing(path));
        }
        Ok(Source::disk(&on_disk)?)
    }

    /// Finds a buffer. Any bytes would pass for one, and could end up in an export, so it may not
    /// lie above the folder of the glTF file.
    pub fn find_buffer(&self, path: &str) -> Result<Arc<Source>, ReadError> {
        if path.split('/').any(|part| part.starts_with("..")) {
            return Err(ReadError::explained(format!(
                "its buffer {path} lies outside its folder, and is not read. Export it as a .glb"
            )));
        }
        self.find(path)
    }

    fn member_at(&self, path: &str) -> Option<Arc<Source>> {
        let own = self.source.member_path();
        let mut parts: Vec<&str> = own.split('/').collect();
        parts.pop();
        for part in path.split('/') {
            if part == ".." {
                parts.pop();
            } else if part != "." {
                parts.push(part);
            }
        }
        let members = self.members.get_or_init(|| self.list_members());
        members.get(&parts.join("/")).cloned()
    }

    fn list_members(&self) -> HashMap<String, Arc<Source>> {
        let mut by_path = HashMap::new();
        if let Some(package) = self.source.package()
            && let Ok(members) = Members::of_zip(package)
        {
            for member in members.into_list().into_iter().flatten() {
                by_path.insert(member.member_path(), member);
            }
        }
        by_path
    }
}

fn missing(path: &str) -> ReadError {
    ReadError::explained(format!("it needs the file {path}. Put that beside it"))
}
