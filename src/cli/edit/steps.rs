//! Turns the flags of `edit` into changes, by finding the clips and the sources that they name.

use std::path::Path;
use std::sync::Arc;

use super::arguments::Arguments;
use crate::catalog::{Archive, ArchiveId, ClipEntry};
use crate::cli::session::{Failure, Session};
use crate::edit::{Change, ClipSource, Draft, Reshape};
use crate::families::Depth;

/// A change, with the archive that it is made to.
pub struct Step {
    pub archive: ArchiveId,
    pub change: Change,
}

/// A clip of the inputs, as a change names it.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Target {
    archive: ArchiveId,
    key: u64,
}

/// Lists the changes in the order in which they are made: remove, replace, add, and reshape.
///
/// This opens the sources. Only what was open before counts as an input.
pub fn steps(session: &mut Session, arguments: &Arguments) -> Result<Vec<Step>, Failure> {
    let inputs = session.library.archives().to_vec();
    let mut steps = Vec::new();
    for wanted in &arguments.remove {
        let Target { archive, key } = find_target(session, &inputs, wanted)?;
        let change = Change::Remove { key };
        steps.push(Step { archive, change });
    }

    let mut replaced = Vec::new();
    for flag in &arguments.replace {
        let target = find_target(session, &inputs, &flag.subject)?;
        if replaced.contains(&target) {
            return Err(given_twice("--replace", &flag.subject));
        }
        replaced.push(target);
        let Target { archive, key } = target;
        let source = open_source(session, &flag.value)?;
        let change = Change::Replace { key, source };
        steps.push(Step { archive, change });
    }

    let reshaping = reshaping_steps(session, &inputs, arguments)?;
    for flag in &arguments.add {
        let others = steps.iter().chain(&reshaping);
        let archive = archive_to_add_to(&inputs, arguments.archive.as_deref(), others)?;
        let change = Change::Add {
            game_path: flag.subject.clone(),
            source: open_source(session, &flag.value)?,
        };
        steps.push(Step { archive, change });
    }
    steps.extend(reshaping);
    Ok(steps)
}

/// Gathers all that is done to each clip into one change, so that it is encoded only once.
fn reshaping_steps(
    session: &Session,
    inputs: &[Arc<Archive>],
    arguments: &Arguments,
) -> Result<Vec<Step>, Failure> {
    let find = |wanted: &str| find_target(session, inputs, wanted);
    let mut reshapes = Reshapes::default();
    for wanted in &arguments.mirror {
        reshapes.of(find(wanted)?).mirror = true;
    }
    for wanted in &arguments.reverse {
        reshapes.of(find(wanted)?).reverse = true;
    }
    for flag in &arguments.trim {
        let reshape = reshapes.of(find(&flag.subject)?);
        if reshape.trim.replace(flag.value).is_some() {
            return Err(given_twice("--trim", &flag.subject));
        }
    }
    for flag in &arguments.retime {
        let reshape = reshapes.of(find(&flag.subject)?);
        if reshape.frames.replace(flag.value).is_some() {
            return Err(given_twice("--retime", &flag.subject));
        }
    }
    let mut steps = Vec::new();
    for (Target { archive, key }, reshape) in reshapes.0 {
        let change = Change::Reshape { key, reshape };
        steps.push(Step { archive, change });
    }
    Ok(steps)
}

fn given_twice(flag: &str, clip: &str) -> Failure {
    format!("{flag} is given twice for the clip {clip}. Give it once").into()
}

/// What is to be done to each clip, in the order in which the clips came up.
#[derive(Default)]
struct Reshapes(Vec<(Target, Reshape)>);

impl Reshapes {
    fn of(&mut self, target: Target) -> &mut Reshape {
        let known = self.0.iter().position(|(other, _)| *other == target);
        let position = known.unwrap_or(self.0.len());
        if known.is_none() {
            self.0.push((target, Reshape::default()));
        }
        &mut self.0[position].1
    }
}

fn find_target(
    session: &Session,
    inputs: &[Arc<Archive>],
    wanted: &str,
) -> Result<Target, Failure> {
    let entry = session.find_clip_in(inputs, wanted)?;
    let archive = entry.id.archive;
    let refusal = session
        .library
        .archive(archive)
        .and_then(|open| Draft::refusal(open));
    match (refusal, entry.key) {
        (None, Some(key)) => Ok(Target { archive, key }),
        _ => {
            let cause = refusal.unwrap_or("its key is not known");
            Err(session.library.problem(&entry, cause).into())
        }
    }
}

/// Opens `FILE` or `FILE#CLIP`. A file's own name may have a `#` in it.
fn open_source(session: &mut Session, text: &str) -> Result<ClipSource, Failure> {
    let (file, wanted) = match text.rsplit_once('#') {
        Some((file, wanted)) if !Path::new(text).exists() => (file, Some(wanted)),
        _ => (text, None),
    };
    let archives = session.open_archives_of(Path::new(file), Depth::Bones);
    if let Some(wanted) = wanted
        && !archives.is_empty()
    {
        return Ok(ClipSource::Clip(session.find_clip_in(&archives, wanted)?));
    }
    let clips: Vec<&Arc<ClipEntry>> = archives.iter().flat_map(|each| &each.clips).collect();
    match clips[..] {
        [] => Err(format!("{file}: it holds no clip to take").into()),
        [only] => Ok(ClipSource::Clip(only.clone())),
        _ => {
            let count = clips.len();
            Err(format!("{file}: it holds {count} clips. Choose one, as in {file}#0").into())
        }
    }
}

/// Chooses the archive that `--archive` names, or the only one, or the one that `others` change.
fn archive_to_add_to<'a>(
    inputs: &[Arc<Archive>],
    name: Option<&str>,
    others: impl Iterator<Item = &'a Step>,
) -> Result<ArchiveId, Failure> {
    let mut candidates: Vec<ArchiveId> = Vec::new();
    for archive in inputs {
        let is_wanted = match name {
            Some(name) => is_called(archive, name),
            None => Draft::refusal(archive).is_none(),
        };
        if is_wanted {
            candidates.push(archive.id);
        }
    }
    let changed: Vec<ArchiveId> = others.map(|step| step.archive).collect();
    if candidates.len() > 1 && candidates.iter().any(|id| changed.contains(id)) {
        candidates.retain(|id| changed.contains(id));
    }
    match (&candidates[..], name) {
        ([only], _) => Ok(*only),
        ([], Some(name)) => Err(format!("there is no archive {name} among the files").into()),
        ([], None) => Err("there is no .mtar among the files to add a clip to".into()),
        (_, Some(name)) => Err(format!(
            "several archives are called {name}. Give --archive the source that `list` prints"
        )
        .into()),
        (_, None) => {
            Err("there are several archives. Name the one to add to with --archive".into())
        }
    }
}

fn is_called(archive: &Archive, name: &str) -> bool {
    let Some(source) = archive.source() else {
        return false;
    };
    archive.name.eq_ignore_ascii_case(name)
        || source.file_name().eq_ignore_ascii_case(name)
        || source.game_file() == Some(name)
        || archive.place == name
}
