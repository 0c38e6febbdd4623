//! Cancelling and scaled bones, which the command line cannot ask for. `tests/behaviour` checks the
//! other files.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec4;
use serde_json::{Value, json};

use super::{Format, Options, Selection, Subject, export};
use crate::anim::{
    Blend, Bone, BoundClip, Clip, Curve, CurveKind, Figure, Mixer, Motion, Skeleton, Target,
    Timing, Transform,
};
use crate::fixtures::{Scratch, demo_library, entry};
use crate::progress::Progress;

const POSES_BEFORE_CANCEL: usize = 300;

/// A clip that cancels the export when some of its frames have been posed.
struct Cancelling {
    bound: Arc<BoundClip>,
    progress: Progress,
    poses: AtomicUsize,
}

impl Motion for Cancelling {
    fn figure(&self) -> &Arc<Figure> {
        &self.bound.figure
    }

    fn timing(&self) -> Timing {
        Timing {
            duration: 4.0,
            ..self.bound.timing()
        }
    }

    fn root_at(&self, time: f32) -> Transform {
        self.bound.root_at(time)
    }

    fn bound(&self) -> Option<&BoundClip> {
        None
    }

    fn mix(&self, time: f32, mixer: &mut Mixer) -> Transform {
        if self.poses.fetch_add(1, Ordering::Relaxed) + 1 == POSES_BEFORE_CANCEL {
            self.progress.cancel();
        }
        self.bound.mix(time, mixer)
    }
}

#[test]
fn a_cancelled_export_leaves_no_file() {
    let scratch = Scratch::new();
    let library = demo_library();
    let selection = Selection::Clips(library.clips().cloned().collect());
    let out = scratch.path().join("a.glb");
    let progress = Progress::default();
    progress.cancel();

    let report = export(&library, &selection, &out, &Options::default(), &progress);
    assert!(report.cancelled);
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_cancel_in_the_middle_stops_at_once_and_leaves_the_old_file() {
    let library = demo_library();
    let resolved = library.resolve(&entry(&library, "demo_idle")).unwrap();
    // BVH poses each frame twice, and at this rate is cancelled while it writes.
    for (format, rate) in [
        (Format::Glb, 100.0),
        (Format::Fbx, 100.0),
        (Format::Smd, 100.0),
        (Format::Bvh, 60.0),
    ] {
        let scratch = Scratch::new();
        let path = scratch.write(&format!("a.{}", format.extension()), "old");
        let motion = Arc::new(Cancelling {
            bound: resolved.bound.clone(),
            progress: Progress::default(),
            poses: 0.into(),
        });
        let selection = Selection::Motion(Subject {
            name: "a".into(),
            motion: motion.clone(),
            resolved: resolved.clone(),
        });
        let options = Options {
            format,
            force: true,
            frame_rate: Some(rate),
            ..Options::default()
        };

        let report = export(&library, &selection, &path, &options, &motion.progress);
        assert!(report.cancelled);
        assert!(report.written.is_empty());
        assert_eq!(report.skipped, []);
        assert_eq!(motion.poses.load(Ordering::Relaxed), POSES_BEFORE_CANCEL);
        assert_eq!(std::fs::read(path).unwrap(), b"old");
        assert_eq!(scratch.path().read_dir().unwrap().count(), 1);
    }
}

/// A clip that grows the only bone of its figure, which is twice its size at rest.
fn growing_bone() -> BoundClip {
    let rest = Transform {
        scale: 2.0,
        ..Transform::IDENTITY
    };
    let skeleton = Skeleton::new(vec![Bone::new("bone".into(), None, None, rest)]).unwrap();
    let mut clip = Clip {
        timing: Timing::of_frames(30, 30.0, false),
        ..Clip::default()
    };
    let growth = Curve::new(
        CurveKind::Scale,
        vec![0.0, 1.0],
        vec![Vec4::X, Vec4::X * 3.0],
    );
    clip.add_track("bone".into(), Target::Node(0), Blend::AddToRest, [growth]);
    BoundClip::new(Arc::new(clip), Arc::new(Figure::new(skeleton, None)))
}

#[test]
fn gltf_holds_the_scale_of_a_bone_at_rest_and_in_motion() {
    const JSON_OFFSET: usize = 20;
    let scratch = Scratch::new();
    let library = demo_library();
    let selection = Selection::Motion(Subject {
        name: "a".into(),
        motion: Arc::new(growing_bone()),
        resolved: library.resolve(&entry(&library, "demo_idle")).unwrap(),
    });
    let out = scratch.path().join("a.glb");
    export(
        &library,
        &selection,
        &out,
        &Options::default(),
        &Progress::default(),
    );

    let file = std::fs::read(out).unwrap();
    let mut values = serde_json::Deserializer::from_slice(&file[JSON_OFFSET..]).into_iter();
    let gltf: Value = values.next().unwrap().unwrap();
    assert_eq!(gltf["nodes"][1]["scale"], json!([2.0, 2.0, 2.0]));
    assert_eq!(
        gltf["animations"][0]["channels"][1]["target"],
        json!({ "node": 1, "path": "scale" })
    );
}
