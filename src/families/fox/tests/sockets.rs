//! Hands and connect points.

use glam::Vec3A;

use crate::anim::Socket;
use crate::fixtures::fox::{fcnp, fpk, parts};
use crate::fixtures::scenes::{box_model, human_model};
use crate::fixtures::{Scratch, open_sound, sample};
use crate::library::Library;
use crate::problem::Problem;

fn sockets_of(library: &Library, stem: &str, problems: &mut Vec<Problem>) -> Vec<Socket> {
    let mut models = library.assets().iter();
    let model = models.find(|model| model.can_be_shown() && model.has_stem(stem));
    library.sockets(&library.at_rest(model.unwrap()), problems)
}

fn names(sockets: &[Socket]) -> Vec<&str> {
    sockets.iter().map(|socket| socket.name.as_str()).collect()
}

#[test]
fn a_person_has_hands_then_the_connect_points_beside_the_model_then_bones() {
    let scratch = Scratch::new();
    let points = [
        ("CNP_EYE", "SKL_004_HEAD", [0.0, 0.1, 0.2]),
        ("CNP_TAIL", "SKL_900_TAIL", [0.0; 3]),
        ("CNP_SEAT", "CNP_GLOBAL", [1.0, 0.0, 0.0]),
    ];
    scratch.write("man.fcnp", fcnp(&points));
    let library = open_sound(&[scratch.write("man.fmdl", human_model(1.0))]);
    let sockets = sockets_of(&library, "man", &mut Vec::new());
    assert_eq!(
        names(&sockets)[..5],
        [
            "Right hand",
            "Left hand",
            "CNP_EYE",
            "CNP_SEAT",
            "SKL_000_WAIST"
        ]
    );
    assert_eq!(sockets[2].bone.as_deref(), Some("SKL_004_HEAD"));
    assert_eq!(sockets[2].offset.translation, Vec3A::new(0.0, 0.1, 0.2));
    assert_eq!(sockets[3].bone, None);
}

#[test]
fn in_a_package_the_file_that_the_description_names_comes_before_that_of_the_stem() {
    let scratch = Scratch::new();
    let package = fpk(&[
        ("/Assets/box.fmdl", &box_model()),
        ("/Assets/box.fcnp", &fcnp(&[("CNP_OWN", "lid", [0.0; 3])])),
        ("/Assets/all.fcnp", &fcnp(&[("CNP_ALL", "lid", [0.0; 3])])),
    ]);
    let paths = [scratch.write("box.fpk", package)];
    let first_name = || {
        sockets_of(&open_sound(&paths), "box", &mut Vec::new())
            .remove(0)
            .name
    };
    assert_eq!(first_name(), "CNP_OWN");

    let description = parts(&[
        ("modelFile", &["/Assets/box.fmdl"]),
        ("connectPointFile", &["/Assets/all.fcnp"]),
    ]);
    scratch.write("box.fpkd", fpk(&[("/Assets/box.parts", &description)]));
    assert_eq!(first_name(), "CNP_ALL");
}

#[test]
fn damaged_connect_points_are_reported_and_leave_the_bones() {
    let scratch = Scratch::new();
    scratch.write("box.fcnp", &fcnp(&[("CNP_OWN", "lid", [0.0; 3])])[..40]);
    let library = open_sound(&[scratch.write("box.fmdl", box_model())]);
    let mut problems = Vec::new();
    let sockets = sockets_of(&library, "box", &mut problems);
    assert_eq!(names(&sockets), ["box", "lid", "handle"]);
    assert!(problems[0].source.ends_with("box.fcnp"));
}

#[test]
#[ignore = "needs GANIVIEW_SAMPLES"]
fn a_model_in_a_game_has_its_connect_points() {
    let (library, _) = crate::fixtures::open(&[sample("install/METAL GEAR SURVIVE")]);
    let sockets = sockets_of(&library, "whm1_main0_def", &mut Vec::new());
    let is_point = |socket: &&Socket| socket.name.starts_with("CNP_");
    assert_eq!(sockets.iter().filter(is_point).count(), 7);
    let intake = sockets.iter().find(|socket| socket.name == "CNP_INTKA");
    let offset = intake.unwrap().offset;
    let position = Vec3A::new(0.0, 1.53005, 0.30683);
    assert!(offset.translation.abs_diff_eq(position, 1e-4));
    assert!((offset.rotation.y - 0.707).abs() < 1e-3);
}
