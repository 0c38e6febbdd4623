//! Every retail clip of a person or an animal, retimed and written into its archive.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::support::{degrees_apart, poses_of};
use crate::anim::{BoneIndex, BoundClip};
use crate::catalog::{Archive, ClipEntry};
use crate::edit::reshape::Reshape;
use crate::edit::sampled::SampledMotion;
use crate::edit::{Change, Draft};
use crate::fixtures::{open, sample};
use crate::library::Library;
use crate::progress::Progress;

const ARCHIVES: [&str; 9] = [
    "player2_online",
    "player2_pipe",
    "Parasite2_layers",
    "BossQuiet2_layers",
    "Hostage2_layers",
    "Hostage2Mob_layers",
    "BuddyPuppy_layers",
    "Goat_layers",
    "TppRat_layers",
];
/// At this length hardly a key falls on an old one, as after any real edit.
const SLOWER_BY: f32 = 1.05;

/// The largest differences in one archive.
#[derive(Debug, Default)]
struct Errors {
    millimetres: f32,
    degrees: f64,
    root_millimetres: f32,
}

/// What retiming did to one archive.
#[derive(Debug)]
struct Outcome {
    errors: Errors,
    /// Its new size, as a share of the old one.
    growth: f64,
}

impl Errors {
    /// Compares `written` with `original` as it plays when it is stretched to the same length.
    fn add(&mut self, original: &BoundClip, written: &BoundClip) {
        let frames = written.clip.timing.last_frame();
        let duration = original.clip.timing.duration;
        let times = (0..=frames).map(|frame| duration * frame as f32 / frames as f32);
        let wanted = SampledMotion::at_times(original, times, &Progress::default()).unwrap();
        let bones: BTreeSet<BoneIndex> = original.driven_bones().collect();
        assert!(!bones.is_empty());
        for (wanted, got) in wanted.frames.iter().zip(poses_of(written)) {
            let root_distance = wanted.root.translation.distance(got.root.translation);
            self.root_millimetres = self.root_millimetres.max(1000.0 * root_distance);
            for &bone in &bones {
                let wanted = wanted.bones[bone];
                let got = got.bones[bone];
                let distance = wanted.translation.distance(got.translation);
                self.millimetres = self.millimetres.max(1000.0 * distance);
                self.degrees = self
                    .degrees
                    .max(degrees_apart(wanted.rotation, got.rotation));
            }
        }
    }
}

/// It is rounded up, so that even the shortest clip changes.
fn slower_length(entry: &ClipEntry) -> u32 {
    let frames = entry.timing.as_ref().unwrap().last_frame();
    (frames as f32 * SLOWER_BY).ceil() as u32
}

/// Slows down every clip of `archive`. None may lose anything.
fn retimed(library: &Library, archive: &Archive) -> Draft {
    let mut draft = Draft::open(library, archive.id).unwrap();
    for entry in &archive.clips {
        let change = Change::Reshape {
            key: entry.key.unwrap(),
            reshape: Reshape {
                frames: Some(slower_length(entry)),
                ..Reshape::default()
            },
        };
        let applied = draft.apply(library, &change, &Progress::default()).unwrap();
        assert_eq!(applied.report.losses, [""; 0], "{}", library.name(entry));
        draft = applied.draft;
    }
    draft
}

/// Opens the bytes of `draft` afresh, and compares each clip with that of `archive`.
fn errors_of(library: &Library, archive: &Archive, draft: &Draft) -> Errors {
    let mut reopened = Library::default();
    assert_eq!(
        reopened.add_bytes("retimed.mtar", draft.bytes().clone()),
        []
    );
    let mut errors = Errors::default();
    for entry in &archive.clips {
        let original = library.resolve(entry).unwrap().bound;
        let new_entry = reopened.clips().find(|new| new.key == entry.key).unwrap();
        let clip = reopened.decode(new_entry).unwrap();
        assert_eq!(clip.damage, [""; 0]);
        assert_eq!(clip.timing.last_frame(), slower_length(entry));
        assert_eq!(clip.timing.loops, original.clip.timing.loops);
        errors.add(
            &original,
            &BoundClip::new(Arc::new(clip), original.figure.clone()),
        );
    }
    errors
}

fn outcome_of(library: &Library, name: &str) -> Outcome {
    let path = sample(&format!("fox/{name}.mtar"));
    let mut archives = library.archives().iter();
    let archive = archives.find(|archive| archive.is_at(&path)).unwrap();
    let draft = retimed(library, archive);
    Outcome {
        errors: errors_of(library, archive, &draft),
        growth: draft.bytes().len() as f64 / draft.original_bytes().len() as f64,
    }
}

#[test]
#[ignore = "needs GANIVIEW_SAMPLES"]
fn retimed_samples_keep_their_poses_and_nearly_their_size() {
    let (library, _) = open(&[sample("fox")]);
    let names = ARCHIVES.par_iter().with_max_len(1);
    let outcomes: Vec<Outcome> = names.map(|name| outcome_of(&library, name)).collect();
    for (name, outcome) in ARCHIVES.iter().zip(outcomes) {
        println!("{name}: {outcome:.3?}");
        let Outcome { errors, growth } = outcome;
        assert!(errors.millimetres < 2.0 && errors.degrees < 0.5, "{name}");
        assert!(errors.root_millimetres < 1.0, "{name}");
        assert!(growth <= 1.15, "{name}");
    }
}
