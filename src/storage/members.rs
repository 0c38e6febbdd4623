//! Turns a container's table into sources.

// This file reads untrusted bytes, so no index may be taken on trust.
#![warn(clippy::indexing_slicing)]

use std::collections::HashMap;
use std::io::BufReader;
use std::sync::Arc;

use zip::{CompressionMethod, ZipArchive};

use super::error::ReadError;
use super::packing::Packing;
use super::range_reader::RangeReader;
use super::source::{Member, Source};
use crate::problem::Problem;

/// The members of one container, in its order. A damaged one does not hide the others.
#[derive(Debug)]
pub struct Members {
    container: Arc<Source>,
    /// How often each path has come up, which keeps members of one path apart.
    path_counts: HashMap<String, usize>,
    listed: Vec<Result<Arc<Source>, Problem>>,
}

impl Members {
    pub fn new(container: &Arc<Source>) -> Self {
        Self {
            container: container.clone(),
            path_counts: HashMap::new(),
            listed: Vec::new(),
        }
    }

    /// Lists a ZIP file, which is also what a SnakeBite mod is.
    pub fn of_zip(source: &Arc<Source>) -> Result<Self, ReadError> {
        let mut zip = ZipArchive::new(BufReader::new(source.open()?))
            .map_err(|error| ReadError::explained(format!("the ZIP file is damaged: {error}")))?;
        let mut members = Self::new(source);
        for index in 0..zip.len() {
            let path = match zip.name_for_index(index) {
                Some(Ok(path)) => path.into_owned(),
                _ => String::new(),
            };
            match zip_member(&mut zip, index, &path) {
                Ok(member) => members.add(member),
                Err(cause) => members.add_damaged(&path, cause),
            }
        }
        Ok(members)
    }

    pub fn add(&mut self, mut member: Member) {
        let count = self.path_counts.entry(member.path.clone()).or_default();
        member.repeat = *count;
        *count += 1;
        self.listed.push(Ok(self.container.member(member)));
    }

    pub fn add_damaged(&mut self, path: &str, cause: impl ToString) {
        let member = self.container.member(Member::plain(path.into(), 0..0));
        self.listed.push(Err(Problem::error(member, cause)));
    }

    pub fn into_list(self) -> Vec<Result<Arc<Source>, Problem>> {
        self.listed
    }
}

/// Finds where a member's bytes lie, so that reading it later needs no second look at the table.
fn zip_member(
    zip: &mut ZipArchive<BufReader<RangeReader>>,
    index: usize,
    path: &str,
) -> Result<Member, String> {
    let file = zip.by_index_raw(index).map_err(|error| error.to_string())?;
    if file.encrypted() {
        return Err("it needs a password. Unpack the ZIP file, then open the folder".into());
    }
    let is_deflated = match file.compression() {
        CompressionMethod::Stored => false,
        CompressionMethod::Deflated => true,
        _ => {
            let cause = "its compression is unusual. Unpack the ZIP file, then open the folder";
            return Err(cause.into());
        }
    };
    let start = file.data_start().ok_or("its header is damaged")?;
    Ok(Member {
        path: path.into(),
        repeat: 0,
        stored: start..start.saturating_add(file.compressed_size()),
        packing: Packing::Zip {
            is_deflated,
            checksum: file.crc32(),
        },
        length: file.size(),
    })
}
