//! Reads one file's table of contents, going into packages and wrappers.

use std::borrow::Cow;
use std::collections::HashMap;
use std::error::Error;
use std::io::Read;
use std::sync::Arc;

use zip::ZipArchive;

use super::sniff::{HEAD_BYTES, Kind, UNKNOWN, is_dictionary_name, sniff};
use super::source::{Step, inflate_member};
use super::unpacked::{self, Layouts};
use super::{
    Archive, Asset, ClipEntry, Content, Dictionary, Document, DocumentKind, Found, Location, Rank,
    Request, Source,
};
use crate::catalog::Names;
use crate::families::fox::clip as fox_clip;
use crate::families::fox::model as fox_model;
use crate::families::fox::rig as fox_rig;
use crate::families::renderware::clip as renderware_clip;
use crate::families::renderware::model as renderware_model;
use crate::formats::fox::fmdl::Fmdl;
use crate::formats::fox::frig::Frig;
use crate::formats::fox::gani::Gani;
use crate::formats::fox::mtar::{self, Mtar};
use crate::formats::fox::{ask, fpk, frdv, skl};
use crate::formats::limits::{self, Budget, Limit};
use crate::formats::renderware::Contents;
use crate::formats::renderware::animation::{self, Animation};
use crate::formats::xml::Element;
use crate::formats::{FormatError, dictionary, text};
use crate::problem::Problem;
use crate::progress::Progress;

type Outcome = Result<(), Box<dyn Error>>;

pub struct Opener<'a> {
    rank: Rank,
    layouts: &'a Layouts,
    progress: &'a Progress,
    /// All the members of a file together, at every depth.
    unpacked: Budget,
    found: Vec<Found>,
}

pub fn in_memory(name: &str, bytes: Cow<'static, [u8]>) -> Vec<Found> {
    let (layouts, progress) = (Layouts::default(), Progress::default());
    let mut opener = Opener::new(Rank::Named, 0, &layouts, &progress);
    let source = Source::embedded(name, bytes);
    opener.visit(
        &source,
        kind_of(&source, &source.read().unwrap_or_default()),
        0,
    );
    opener.found
}

fn head_of(stream: impl Read) -> std::io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD_BYTES);
    stream.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    Ok(head)
}

fn kind_of(source: &Source, data: &[u8]) -> Kind {
    sniff(
        data.get(..HEAD_BYTES).unwrap_or(data),
        data.len() as u64,
        &source.extension(),
    )
}

/// Whether a file with a clip's signature is meant to move a skeleton. Damage is held only against a `.gani`.
fn holds_skeletal_clip(source: &Source) -> std::io::Result<bool> {
    let data = source.read()?;
    Ok(match Gani::read(&data) {
        Ok(gani) => gani.has_body(),
        Err(_) => source.extension() == "gani",
    })
}

impl<'a> Opener<'a> {
    fn new(rank: Rank, length: u64, layouts: &'a Layouts, progress: &'a Progress) -> Self {
        Self {
            rank,
            layouts,
            progress,
            unpacked: Limit::unpacked(length).budget(),
            found: Vec::new(),
        }
    }

    pub fn open(request: &Request, layouts: &'a Layouts, progress: &'a Progress) -> Vec<Found> {
        let opened =
            Source::disk(&request.path).and_then(|source| Ok((head_of(source.stream()?)?, source)));
        let mut found = match opened {
            Ok((head, source)) => {
                let length = source.file().map_or(0, |(_, stamp)| stamp.length);
                let mut opener = Self::new(request.rank, length, layouts, progress);
                opener.found.push(Found::File(source.clone(), request.rank));
                opener.visit(&source, sniff(&head, length, &source.extension()), 0);
                opener.found
            }
            Err(error) => {
                vec![Found::Problem(Problem::error(
                    request.path.display(),
                    format_args!("cannot be opened: {error}"),
                ))]
            }
        };
        // Nobody asked for a companion, so its faults are nobody's concern.
        found.retain(|item| {
            request.rank != Rank::Nearby || !matches!(item, Found::Problem(_) | Found::Archive(_))
        });
        found
    }

    /// Whether the user named this very file, so that it is an error if it is none of our business.
    fn is_named(&self, source: &Source) -> bool {
        self.rank == Rank::Named && source.own_path().is_some()
    }

    fn wants(&self, source: &Source, kind: Kind) -> bool {
        self.is_named(source)
            || match kind {
                Kind::Foreign(_) | Kind::Sidecar | Kind::Image => false,
                Kind::Dictionary => is_dictionary_name(source.file_name()),
                Kind::Zip => matches!(source.extension().as_str(), "mgsv" | "zip"),
                Kind::Xml => {
                    source.own_path().is_some()
                        && matches!(source.extension().as_str(), "xml" | "adb")
                }
                _ => true,
            }
    }

    fn visit(&mut self, source: &Arc<Source>, kind: Kind, depth: usize) {
        if self.wants(source, kind)
            && !self.progress.is_cancelled()
            && let Err(error) = self.read(source, kind, depth)
        {
            self.found
                .push(Found::Problem(Problem::error(source, error)));
        }
    }

    fn read(&mut self, source: &Arc<Source>, kind: Kind, depth: usize) -> Outcome {
        limits::PACKAGE_DEPTH.check(depth)?;
        let content = match kind {
            Kind::Foreign(message) | Kind::Unreadable(message) => return Err(message.into()),
            Kind::Sidecar => return Ok(()),
            Kind::Zip => return self.read_zip(source, depth),
            Kind::Fpk => return self.read_package(source, depth),
            Kind::Wesys => return self.read_wrapped(&source.unwrapped(), depth),
            Kind::Mtar => return self.read_mtar(source),
            Kind::Gani if !self.is_named(source) && !holds_skeletal_clip(source)? => return Ok(()),
            Kind::Gani | Kind::HeaderlessGani => {
                return self.add_archive(unpacked::loose_clip(
                    source,
                    kind,
                    self.rank,
                    self.layouts,
                )?);
            }
            Kind::RenderWare => return self.read_renderware(source),
            Kind::Ska => return self.read_ska(source),
            Kind::Xml => return self.read_xml(source),
            Kind::Dictionary => return self.read_dictionary(source),
            Kind::Image => Content::Image,
            Kind::Frig => Content::Rig(Arc::new(fox_rig::rig(Frig::read(&source.read()?)?)?)),
            Kind::Frdv => Content::HelpBones(frdv::read(&source.read()?)?),
            Kind::Ask => {
                Content::Skeleton(Arc::new(fox_model::skeleton(ask::read(&source.read()?)?)?))
            }
            Kind::Skl => Content::MeshPose(
                skl::read(&source.read()?)?
                    .into_iter()
                    .map(|(hash, position)| (hash, position.into()))
                    .collect(),
            ),
            Kind::Fmdl => match fox_model::skeleton(Fmdl::read(&source.read()?)?.bones()?)? {
                bones if fox_model::is_pes_mesh(&bones) => Content::PesModel,
                bones => Content::Model(Arc::new(bones)),
            },
        };
        self.found
            .push(Found::Asset(Asset::new(source, self.rank, content)));
        Ok(())
    }

    fn add_archive(&mut self, archive: Archive) -> Outcome {
        for entry in &archive.clips {
            if let Err(message) = &entry.timing {
                let clip = (archive.clips.len() > 1).then(|| entry.index.to_string());
                self.found.push(Found::Problem(Problem {
                    clip,
                    ..Problem::error(&entry.source, message)
                }));
            }
        }
        self.found.push(Found::Archive(archive));
        Ok(())
    }

    fn read_mtar(&mut self, source: &Arc<Source>) -> Outcome {
        let data = source.read()?;
        let archive = Arc::new(Mtar::read(&data)?);
        let entries =
            archive
                .entries
                .iter()
                .zip(archive.extents())
                .map(|((stored, _), extents)| {
                    let timing = mtar::slice(&data, &extents.body, "clip").and_then(|body| {
                        match &archive.layout {
                            Some(layout) => fox_clip::peek_headerless(layout, body),
                            None => fox_clip::peek_gani(body),
                        }
                    });
                    ClipEntry {
                        key: Some(stored.key),
                        ..ClipEntry::new(
                            source,
                            Location::Packed {
                                archive: archive.clone(),
                                extents,
                            },
                            timing,
                        )
                    }
                });
        self.add_archive(Archive::of_file(source, self.rank, entries.collect()))
    }

    fn read_package(&mut self, source: &Arc<Source>, depth: usize) -> Outcome {
        let (data, mut repeats) = (source.read()?, Repeats::default());
        for fpk::Member { path, extent } in fpk::read_start(&data, data.len())? {
            let member = source.member(
                &path,
                repeats.of(&path),
                Step::Slice(extent.clone().unwrap_or_default()),
            );
            match extent.map(|extent| data.get(extent).unwrap_or_default()) {
                Ok(bytes) if self.wants(&member, kind_of(&member, bytes)) => {
                    self.visit_member(&member, bytes.to_vec(), depth)?
                }
                Ok(_) => {}
                Err(error) => self
                    .found
                    .push(Found::Problem(Problem::error(member, error))),
            }
        }
        Ok(())
    }

    fn read_zip(&mut self, source: &Arc<Source>, depth: usize) -> Outcome {
        let mut zip = ZipArchive::new(source.stream()?)
            .map_err(|error| format!("the ZIP file is damaged: {error}"))?;
        let mut repeats = Repeats::default();
        for index in 0..zip.len() {
            let name = zip
                .name_for_index(index)
                .and_then(Result::ok)
                .unwrap_or_default()
                .into_owned();
            let member = source.member(&name, repeats.of(&name), Step::Zip(index));
            let head = zip
                .by_index(index)
                .map_err(std::io::Error::from)
                .and_then(|file| Ok((file.size(), head_of(file)?)));
            let wanted = head.map(|(size, head)| {
                self.wants(&member, sniff(&head, size, &member.extension()))
                    .then_some(size)
            });
            if let Ok(Some(size)) = wanted {
                self.unpacked
                    .spend(size.min(limits::INFLATED_BYTES.most as u64) as usize)?;
            }
            match wanted.and_then(|size| size.map(|_| inflate_member(&mut zip, index)).transpose())
            {
                Ok(Some(bytes)) => self.visit_member(&member, bytes, depth)?,
                Ok(None) => {}
                Err(error) => self
                    .found
                    .push(Found::Problem(Problem::error(member, error))),
            }
        }
        Ok(())
    }

    fn visit_member(&mut self, member: &Arc<Source>, bytes: Vec<u8>, depth: usize) -> Outcome {
        self.unpacked.spend(bytes.len())?;
        let bytes = member.remember(bytes);
        self.visit(member, kind_of(member, &bytes), depth + 1);
        Ok(())
    }

    fn read_wrapped(&mut self, inner: &Arc<Source>, depth: usize) -> Outcome {
        let bytes = inner.read()?;
        self.unpacked.spend(bytes.len())?;
        self.visit(inner, kind_of(inner, &bytes), depth + 1);
        Ok(())
    }

    fn read_renderware(&mut self, source: &Arc<Source>) -> Outcome {
        let data = source.read()?;
        let contents = Contents::read(&data)?;
        if contents.animations.is_empty() && contents.clump_count() == 0 && self.is_named(source) {
            return Err(
                "this RenderWare file holds no animation and no model (only a world or textures, perhaps)".into()
            );
        }
        for index in 0..contents.clump_count() {
            if let Err(error) = self.read_clump(source, &contents, index) {
                self.found
                    .push(Found::Problem(Problem::error(source, error)));
            }
        }
        let entries = contents
            .animations
            .iter()
            .enumerate()
            .map(|(index, placed)| {
                let name = match placed.animation.as_ref().map(|animation| &animation.kind) {
                    Ok(animation::Kind::Uv { name, .. }) if !name.is_empty() => name.clone(),
                    _ if contents.animations.len() > 1 => format!("{}_{index}", source.stem()),
                    _ => source.stem().into(),
                };
                let is_uv = placed
                    .animation
                    .as_ref()
                    .is_ok_and(|animation| animation.kind != animation::Kind::Skeletal);
                let location = Location::RenderWare {
                    body: placed.body.clone(),
                    clumps_before: placed.clumps_before,
                    is_uv,
                };
                ClipEntry {
                    own_name: Some(name),
                    ..ClipEntry::new(
                        source,
                        location,
                        placed.animation.as_ref().map(renderware_clip::timing),
                    )
                }
            });
        if contents.animations.is_empty() {
            Ok(())
        } else {
            self.add_archive(Archive::of_file(source, self.rank, entries.collect()))
        }
    }

    fn read_clump(
        &mut self,
        source: &Arc<Source>,
        contents: &Contents,
        index: usize,
    ) -> Result<(), FormatError> {
        let clump = contents.clump(index)?;
        if clump.geometries.iter().any(|geometry| geometry.native) {
            let message = "its geometry is in a console's native format and cannot be drawn; its skeleton still plays";
            self.found
                .push(Found::Problem(Problem::warning(source, message)));
        }
        let materials = clump
            .geometries
            .iter()
            .flat_map(|geometry| &geometry.materials);
        let uv_animations = materials
            .flat_map(|material| material.uv_animations.iter().cloned())
            .collect();
        let content = Content::Clump {
            index,
            skeleton: Arc::new(renderware_model::skeleton(&clump)?),
            uv_animations,
        };
        self.found
            .push(Found::Asset(Asset::new(source, self.rank, content)));
        Ok(())
    }

    fn read_ska(&mut self, source: &Arc<Source>) -> Outcome {
        let timing = Animation::read_ska(&source.read()?)
            .map(|animation| renderware_clip::timing(&animation));
        let entry = ClipEntry {
            own_name: Some(source.stem().into()),
            ..ClipEntry::new(source, Location::Ska, timing)
        };
        self.add_archive(Archive::of_file(source, self.rank, vec![entry]))
    }

    fn read_dictionary(&mut self, source: &Arc<Source>) -> Outcome {
        let data = source.read()?;
        limits::TEXT_BYTES.check(data.len())?;
        match dictionary::read(&text::decode(&data)) {
            Some(entries) => self.found.push(Found::Dictionary(Dictionary {
                source: source.clone(),
                names: Names::of(entries),
            })),
            None if self.is_named(source) => return Err(UNKNOWN.into()),
            None => {}
        }
        Ok(())
    }

    fn read_xml(&mut self, source: &Arc<Source>) -> Outcome {
        let data = source.read()?;
        let is_mannequin = || {
            ["<History", "<MannequinPreview", "<AnimDB", "<ControllerDef"]
                .iter()
                .any(|root| text::decode(&data).contains(root))
        };
        let root = match Element::parse(&data) {
            Err(_) if !self.is_named(source) && !is_mannequin() => return Ok(()),
            root => root?,
        };
        match (DocumentKind::of(&root), source.own_path()) {
            (Some(kind), Some(path)) => self.found.push(Found::Document(Document {
                path: path.into(),
                kind,
                rank: self.rank,
            })),
            _ if self.is_named(source) => {
                return Err(format!(
                    "this XML is not a Mannequin file: its root is <{}>",
                    root.name
                )
                .into());
            }
            _ => {}
        }
        Ok(())
    }
}

impl DocumentKind {
    pub fn of(root: &Element) -> Option<Self> {
        Some(match root.name.to_ascii_lowercase().as_str() {
            "mannequinpreview" => Self::Preview,
            "controllerdef" => Self::Controller,
            "animdb" => Self::Database,
            "tagdefinition" => Self::Tags,
            "history" => Self::Sequence,
            // The engine checks no element name in a sequence.
            _ if root.children.iter().any(|item| {
                ["FragmentID", "TagState", "ParamName"]
                    .iter()
                    .any(|name| item.has(name))
            }) =>
            {
                Self::Sequence
            }
            _ => return None,
        })
    }
}

/// Counts how often each member name has come up.
#[derive(Default)]
struct Repeats(HashMap<String, usize>);

impl Repeats {
    fn of(&mut self, name: &str) -> usize {
        *self
            .0
            .entry(name.into())
            .and_modify(|count| *count += 1)
            .or_default()
    }
}
