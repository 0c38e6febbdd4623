//! The trait that a format implements, and what it is given to work with.

use std::io::Write;
use std::sync::Arc;

use glam::Vec3;

use super::job::Job;
use super::outcome::Outcome;
use super::rest_pose::{RestPose, lift_to_floor};
use super::selection::Subject;
use crate::anim::{Clip, Figure, Mesh};
use crate::catalog::ClipEntry;
use crate::library::ResolvedClip;
use crate::problem::Problem;

/// Writes animations into one file of some format.
pub trait Exporter {
    /// Adds an animation. After an error the file is as it was, and others can still be added.
    fn add(&mut self, item: &mut Item, file: &mut dyn Write) -> Outcome<()>;

    /// Writes what had to wait for the last animation.
    fn finish(self: Box<Self>, _file: &mut dyn Write) -> Outcome<()> {
        Ok(())
    }
}

/// One clip, one ready-made motion, or one model.
#[derive(Clone, Copy)]
pub enum Content<'a> {
    Clip(&'a ClipEntry),
    Motion(&'a Subject),
    /// A model, whose motion is only its rest pose.
    AtRest(&'a Subject),
}

impl<'a> Content<'a> {
    /// The name that the user knows it by.
    pub fn name(self, job: &Job) -> String {
        match self {
            Self::Clip(entry) => job.library.name(entry).into(),
            Self::Motion(subject) | Self::AtRest(subject) => subject.name.clone(),
        }
    }

    /// The clip, for a format that needs stored keys. A ready-made motion has none.
    pub fn require_clip(self, job: &Job) -> Outcome<&'a ClipEntry> {
        match self {
            Self::Clip(entry) => Ok(entry),
            Self::Motion(_) | Self::AtRest(_) => {
                let extension = job.options.format.extension();
                let message = format!(
                    "it has no stored keys for a .{extension} file. Use glb, fbx, bvh or smd"
                );
                Err(message.into())
            }
        }
    }
}

/// One animation on its way into a file.
pub struct Item<'a> {
    pub job: &'a Job<'a>,
    /// No other animation in the file has this name.
    pub name: &'a str,
    pub content: Content<'a>,
    pub warnings: &'a mut Vec<Problem>,
}

impl Item<'_> {
    /// Decodes and binds the item, whether or not there is a skeleton to play on.
    pub fn subject(&mut self) -> Outcome<Subject> {
        let entry = match self.content {
            Content::Clip(entry) => entry,
            Content::Motion(subject) | Content::AtRest(subject) => return Ok(subject.clone()),
        };
        let library = self.job.library;
        let clip = library
            .decode(entry)
            .map_err(|problem| format!("{}: {}", problem.source, problem.message))?;
        if let Some(damage) = clip.damage.first() {
            return Err(format!("{}: it is damaged: {damage}", entry.source).into());
        }
        let resolved = library.bind(entry, Arc::new(clip));
        for warning in resolved.warnings() {
            self.warnings.push(Problem::warning(&entry.source, warning));
        }
        Ok(Subject {
            name: self.name.into(),
            motion: resolved.bound.clone(),
            resolved,
        })
    }

    /// Like `subject`, but fails if the skeleton that the item needs is missing.
    pub fn posable_subject(&mut self) -> Outcome<Subject> {
        let subject = self.subject()?;
        let Some(need) = &subject.resolved.need else {
            return Ok(subject);
        };
        match self.content {
            Content::Clip(entry) => Err(format!("{}: {need}", entry.source.file_name()).into()),
            Content::Motion(_) | Content::AtRest(_) => Err(need.as_str().into()),
        }
    }

    /// Like `posable_subject`, for a format that animates nothing but bones.
    pub fn skeletal_subject(&mut self) -> Outcome<Subject> {
        let subject = self.posable_subject()?;
        if moves_textures(&subject.resolved.bound.clip) {
            let extension = self.job.options.format.extension();
            let message = format!("a .{extension} file cannot hold a UV animation. Use glb or csv");
            return Err(message.into());
        }
        Ok(subject)
    }

    /// The meshes to export `resolved` with. Moving textures are nothing without their mesh, so
    /// they get it even if meshes are turned off.
    pub fn meshes(&mut self, resolved: &ResolvedClip) -> Arc<[Mesh]> {
        if self.job.options.mesh || moves_textures(&resolved.bound.clip) {
            self.job.meshes(resolved, self.warnings)
        } else {
            Arc::default()
        }
    }

    /// The rest pose to export `figure` with, which stands on the meshes of `resolved`.
    pub fn rest_pose(&mut self, figure: &Arc<Figure>, resolved: &ResolvedClip) -> Arc<RestPose> {
        let options = self.job.options;
        let mut lift = Vec3::ZERO;
        if options.rest_on_floor && options.format.has_rest_pose() {
            // A file without meshes must have the same rest pose as one with them, or its
            // animation would not suit the other's skeleton.
            let mut problems = Vec::new();
            let meshes = self.job.meshes(resolved, &mut problems);
            if options.mesh && options.format.holds_scenes() {
                self.warnings.extend(problems);
            }
            lift = lift_to_floor(&figure.skeleton, &meshes);
        }
        Arc::new(RestPose::new(figure, lift, options))
    }
}

/// Whether any track of `clip` drives a texture matrix.
pub fn moves_textures(clip: &Clip) -> bool {
    clip.uv_targets().next().is_some()
}
