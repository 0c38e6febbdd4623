//! Opens one file: recognises it, has its family list it, and goes on into its members.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::recognise::{Kind, UNKNOWN, is_dictionary_name, is_family_extension, recognise};
use crate::cache::AnyCache;
use crate::catalog::{
    Archive, Dictionary, Document, DocumentKind, Format, Found, Names, NotesFile, Rank,
};
use crate::families::{self, FileHead, IndexRequest};
use crate::formats::limits::{self, Budget, Limit};
use crate::formats::xml::Element;
use crate::formats::{dictionary, notes, text};
use crate::problem::Problem;
use crate::progress::Progress;
use crate::storage::{Members, ReadError, Source};

/// Families keep a value or two for each folder in a scan's cache, and a scan moves on in order.
const CACHED_VALUES: usize = 1024;
/// A text file that nobody named is read for notes only if it has at most this many bytes.
const LONGEST_UNNAMED_NOTES: u64 = 1 << 20;
/// Broken XML that nobody named is reported only if it has one of these in it.
const MANNEQUIN_ROOTS: [&str; 4] = ["<History", "<MannequinPreview", "<AnimDB", "<ControllerDef"];

/// What the files of one scan share.
pub struct Opener<'a> {
    /// The paths that the user named.
    named_paths: Vec<PathBuf>,
    /// The names that are known so far.
    pub names: Names,
    cache: AnyCache,
    progress: &'a Progress,
}

impl<'a> Opener<'a> {
    pub fn new(named_paths: Vec<PathBuf>, progress: &'a Progress) -> Self {
        Self {
            named_paths,
            names: Names::default(),
            cache: AnyCache::new(CACHED_VALUES),
            progress,
        }
    }

    /// Lists what the file at `path` holds, and what is wrong with it.
    pub fn open_path(&self, path: &Path, rank: Rank) -> Vec<Found> {
        let mut found = match Source::disk(path) {
            Ok(source) => self.open_source(&source, rank),
            Err(error) => {
                let message = format!("cannot be opened: {error}");
                vec![Found::Problem(Problem::error(path.display(), message))]
            }
        };
        // Nobody asked for a file that only lies nearby, so its faults are nobody's concern.
        if rank == Rank::Nearby {
            found.retain(|item| !matches!(item, Found::Problem(_) | Found::Archive(_)));
        }
        found
    }

    pub fn open_source(&self, source: &Arc<Source>, rank: Rank) -> Vec<Found> {
        let mut visit = Visit {
            opener: self,
            rank,
            unpacked_bytes: Limit::unpacked(source.length()).budget(),
            found: Vec::new(),
        };
        visit.found.push(Found::File {
            source: source.clone(),
            rank,
        });
        match kind_of(source) {
            Ok(kind) if visit.wants(source, kind) => visit.read_or_report(source, kind, 0),
            Ok(_) => {}
            Err(error) => visit.report(source, format!("cannot be opened: {error}")),
        }
        visit.found
    }
}

fn kind_of(source: &Source) -> Result<Kind, ReadError> {
    Ok(recognise(&FileHead {
        bytes: &source.read_head(FileHead::BYTES)?,
        length: source.length(),
        extension: &source.extension(),
    }))
}

/// The reading of one file on disk, with all that is inside it.
struct Visit<'a> {
    opener: &'a Opener<'a>,
    rank: Rank,
    /// A limit for all the members together, so that nesting cannot multiply the work.
    unpacked_bytes: Budget,
    found: Vec<Found>,
}

impl Visit<'_> {
    fn report(&mut self, source: &Source, cause: impl ToString) {
        self.found
            .push(Found::Problem(Problem::error(source, cause)));
    }

    /// Tells whether the user named this very file, so that it is an error if it holds nothing.
    fn is_named(&self, source: &Source) -> bool {
        self.rank == Rank::Named && source.own_path().is_some()
    }

    fn wants(&self, source: &Source, kind: Kind) -> bool {
        if self.is_named(source) {
            return true;
        }
        let extension = source.extension();
        match kind {
            Kind::Family(_) | Kind::Unreadable(_) => true,
            Kind::FamilyIfNamed(_) | Kind::Foreign(_) => false,
            Kind::Text => {
                is_dictionary_name(source.file_name())
                    || (extension == "txt" && source.length() <= LONGEST_UNNAMED_NOTES)
            }
            // Office documents and much else are ZIP files too.
            Kind::Zip => extension == "zip" || is_family_extension(&extension),
            Kind::Xml => source.own_path().is_some() && matches!(&*extension, "xml" | "adb"),
        }
    }

    /// `depth` counts the containers that `source` is in.
    fn read_or_report(&mut self, source: &Arc<Source>, kind: Kind, depth: usize) {
        if self.opener.progress.is_cancelled() {
            return;
        }
        if let Err(error) = self.read(source, kind, depth) {
            self.report(source, error);
        }
    }

    fn read(&mut self, source: &Arc<Source>, kind: Kind, depth: usize) -> Result<(), ReadError> {
        limits::PACKAGE_DEPTH.check(depth)?;
        match kind {
            Kind::Family(format) | Kind::FamilyIfNamed(format) => self.index(source, format, depth),
            Kind::Zip => self.read_members(Members::of_zip(source)?.into_list(), depth),
            Kind::Xml => self.read_document(source),
            Kind::Text => self.read_text(source),
            Kind::Foreign(reason) | Kind::Unreadable(reason) => Err(ReadError::explained(reason)),
        }
    }

    fn index(
        &mut self,
        source: &Arc<Source>,
        format: Format,
        depth: usize,
    ) -> Result<(), ReadError> {
        let indexed = families::family(format.family).index(&IndexRequest {
            source,
            format,
            rank: self.rank,
            named_paths: &self.opener.named_paths,
            names: &self.opener.names,
            cache: &self.opener.cache,
        })?;
        self.found
            .extend(indexed.problems.into_iter().map(Found::Problem));
        self.found
            .extend(indexed.assets.into_iter().map(Found::Asset));
        if let Some(archive) = indexed.archive {
            self.add_archive(archive);
        }
        self.read_members(indexed.members, depth)
    }

    fn add_archive(&mut self, archive: Archive) {
        let problems = archive.damage();
        self.found.extend(problems.into_iter().map(Found::Problem));
        self.found.push(Found::Archive(archive));
    }

    fn read_members(
        &mut self,
        members: Vec<Result<Arc<Source>, Problem>>,
        depth: usize,
    ) -> Result<(), ReadError> {
        for member in members {
            let member = match member {
                Ok(member) => member,
                Err(problem) => {
                    self.found.push(Found::Problem(problem));
                    continue;
                }
            };
            match kind_of(&member) {
                Ok(kind) if self.wants(&member, kind) => {
                    // A longer member is refused by itself, which should not cost the others.
                    let length = member.length().min(limits::INFLATED_BYTES.most as u64);
                    self.unpacked_bytes.spend(length as usize)?;
                    self.read_or_report(&member, kind, depth + 1);
                }
                Ok(_) => {}
                Err(error) => self.report(&member, error),
            }
        }
        Ok(())
    }

    /// Reads a notes file or a dictionary.
    fn read_text(&mut self, source: &Arc<Source>) -> Result<(), ReadError> {
        limits::TEXT_BYTES.check(source.length())?;
        let bytes = source.read()?;
        let text = text::decode(&bytes);
        if let Some(notes) = notes::read(&text) {
            let file = NotesFile::new(source, self.rank, notes)?;
            self.found.push(Found::Notes(file));
            return Ok(());
        }
        if !self.is_named(source) && !is_dictionary_name(source.file_name()) {
            return Ok(());
        }
        match dictionary::read(&text) {
            Some(lines) => self.found.push(Found::Dictionary(Dictionary {
                source: source.clone(),
                names: families::names_of(&lines),
            })),
            None if self.is_named(source) => return Err(ReadError::explained(UNKNOWN.as_str())),
            None => {}
        }
        Ok(())
    }

    fn read_document(&mut self, source: &Source) -> Result<(), ReadError> {
        let data = source.read()?;
        let root = match Element::parse(&data) {
            Ok(root) => root,
            Err(error) if self.is_named(source) || looks_like_mannequin(&data) => {
                return Err(error.into());
            }
            Err(_) => return Ok(()),
        };
        if let Some(kind) = DocumentKind::of(&root)
            && let Some(path) = source.own_path()
        {
            self.found.push(Found::Document(Document {
                path: path.into(),
                kind,
                rank: self.rank,
            }));
        } else if self.is_named(source) {
            let cause = format!(
                "this XML is not a Mannequin file: its root is <{}>",
                root.name
            );
            return Err(ReadError::explained(cause));
        }
        Ok(())
    }
}

fn looks_like_mannequin(data: &[u8]) -> bool {
    let text = text::decode(data);
    MANNEQUIN_ROOTS.iter().any(|root| text.contains(root))
}
