//! Where a Fox character holds things: its hands, and the connect points of its models.

use std::sync::Arc;

use glam::{Quat, Vec3A, Vec4};

use super::{descriptions, index};
use crate::anim::{Skeleton, Socket, Transform};
use crate::catalog::Asset;
use crate::families::character::Character;
use crate::families::context::Context;
use crate::formats::fox::fcnp::{self, ConnectPoint};
use crate::formats::fox::hash::str_code32;
use crate::problem::Problem;
use crate::storage::{Members, ReadError, Source};

const EXTENSION: &str = "fcnp";
/// A model can be in hundreds of packages, which nearly all have the same files with it.
const MOST_PACKAGES: usize = 4;
/// Where MGSV's clips typically hold a gun, relative to the right hand.
const TYPICAL_GRIP: Transform = Transform::new(
    Quat::from_xyzw(0.5, -0.5, -0.5, 0.5),
    Vec3A::new(-0.15, -0.02, 0.03),
);

/// A hand of one game's people.
struct Hand {
    name: &'static str,
    bone: &'static str,
    /// The motion point by which clips place what it holds.
    point: &'static str,
    /// Where it holds things in a clip without that point.
    grip: Transform,
}

fn hands() -> [Hand; 4] {
    let right = |bone, grip| Hand {
        name: "Right hand",
        bone,
        point: "MTP_RHAND_A",
        grip,
    };
    let left = |bone, grip| Hand {
        name: "Left hand",
        bone,
        point: "MTP_LHAND_A",
        grip,
    };
    [
        right("SKL_023_RHAND", TYPICAL_GRIP),
        left("SKL_013_LHAND", TYPICAL_GRIP.mirrored()),
        right("sk_hand_r", Transform::IDENTITY),
        left("sk_hand_l", Transform::IDENTITY),
    ]
}

/// Lists the hands, the right one first, and then the connect points.
pub fn of(context: &Context, character: &Character, problems: &mut Vec<Problem>) -> Vec<Socket> {
    let skeleton = &character.figure.skeleton;
    let mut sockets = Vec::new();
    for hand in hands() {
        if let Some(bone) = name_in(skeleton, hand.bone) {
            sockets.push(Socket {
                name: hand.name.into(),
                point: Some(str_code32(hand.point)),
                bone: Some(bone),
                offset: hand.grip,
                borrowed: None,
            });
        }
    }
    for model in &character.models {
        let Some(file) = find_file(context, model) else {
            continue;
        };
        match read(&file) {
            Ok(points) => {
                sockets.extend(points.iter().filter_map(|point| socket(point, skeleton)));
            }
            Err(error) => {
                let message = format!("its connect points are left out: {error}");
                problems.push(Problem::warning(&file, message));
            }
        }
    }
    sockets
}

fn read(file: &Source) -> Result<Vec<ConnectPoint>, ReadError> {
    Ok(fcnp::read(&file.read()?)?)
}

/// Returns what `skeleton` calls a bone, which is only its hash if no dictionary has the name.
fn name_in(skeleton: &Skeleton, bone: &str) -> Option<String> {
    let found = skeleton.find(str_code32(bone))?;
    Some(skeleton.name(found).into())
}

/// Makes the socket of a connect point, unless the skeleton lacks its bone.
fn socket(point: &ConnectPoint, skeleton: &Skeleton) -> Option<Socket> {
    let mut bone = None;
    if point.parent != fcnp::NO_PARENT {
        bone = Some(name_in(skeleton, &point.parent)?);
    }
    let rotation = Vec4::from(point.rotation).normalize_or(Vec4::W);
    Some(Socket {
        name: point.name.clone(),
        point: None,
        bone,
        offset: Transform::new(Quat::from_vec4(rotation), point.position.into()),
        borrowed: None,
    })
}

/// Finds the file of the model's own stem. In a package, one that its `.parts` names comes first.
fn find_file(context: &Context, model: &Asset) -> Option<Arc<Source>> {
    if let Some(path) = model.source.own_path() {
        return Source::disk(&path.with_extension(EXTENSION)).ok();
    }
    if let Some(description) = descriptions::of_model(context, model)
        && let Some(file) = at_game_path(context, model, &description.connect_points)
    {
        return Some(file);
    }
    let name = format!("{}.{EXTENSION}", model.source.stem());
    in_packages_of(context, model, &name)
}

/// Looks in the packages of `model`, and then in those of the model that the file was made for.
fn at_game_path(context: &Context, model: &Asset, path: &str) -> Option<Arc<Source>> {
    let (_, name) = path.rsplit_once('/')?;
    if let Some(file) = in_packages_of(context, model, name) {
        return Some(file);
    }
    let owner_path = format!("{}fmdl", path.strip_suffix(EXTENSION)?);
    let owner = context.catalog.assets().at_game_path(&owner_path).next()?;
    in_packages_of(context, owner, name)
}

fn in_packages_of(context: &Context, model: &Asset, name: &str) -> Option<Arc<Source>> {
    for package in model.packages().take(MOST_PACKAGES) {
        let members = match index::package(package, context.names()) {
            Ok(indexed) => indexed.members,
            Err(_) => Members::of_zip(package).map_or(Vec::new(), Members::into_list),
        };
        let mut files = members.into_iter().flatten();
        if let Some(file) = files.find(|file| file.file_name().eq_ignore_ascii_case(name)) {
            return Some(file);
        }
    }
    None
}
