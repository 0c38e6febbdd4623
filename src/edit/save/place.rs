//! Decides where a mod puts each archive, from what its files tell and what the user typed.

use super::home::{GamePackage, Home};
use super::paths::{check_archive_path, check_package_path};
use super::request::SaveRequest;
use crate::problem::Problem;

/// Where one archive goes.
pub struct Place {
    pub packages: Vec<GamePackage>,
    pub archive_path: String,
}

impl Place {
    fn of(
        home: &Home,
        package_path: Option<&str>,
        archive_path: Option<&str>,
    ) -> Result<Self, String> {
        Ok(Self {
            packages: packages_of(home, package_path)?,
            archive_path: archive_path_of(home, archive_path)?,
        })
    }

    fn overlaps(&self, other: &Self) -> bool {
        let is_in_other = |own: &GamePackage| other.packages.iter().any(|it| it.key == own.key);
        self.archive_path == other.archive_path && self.packages.iter().any(is_in_other)
    }
}

/// Returns a place for each of `homes`. No two of them overlap.
///
/// Where some archives lack a path, a typed one is for those alone, and the others keep their own.
pub fn places_of(homes: &[Home], request: &SaveRequest) -> Result<Vec<Place>, Problem> {
    let some_lack_package = homes.iter().any(|home| home.packages.is_empty());
    let some_lack_path = homes.iter().any(|home| home.archive_path.is_none());
    let mut places: Vec<Place> = Vec::new();
    for home in homes {
        let mut package_path = request.package_path.as_deref();
        if some_lack_package && !home.packages.is_empty() {
            package_path = None;
        }
        let mut archive_path = request.archive_path.as_deref();
        if some_lack_path && home.archive_path.is_some() {
            archive_path = None;
        }
        let place = Place::of(home, package_path, archive_path)
            .map_err(|cause| Problem::error(&home.archive, cause))?;
        if places.iter().any(|other| other.overlaps(&place)) {
            let cause = format!(
                "another changed archive also goes to {}, and a mod holds only one there. Save \
                 each by itself",
                place.archive_path
            );
            return Err(Problem::error(&home.archive, cause));
        }
        places.push(place);
    }
    Ok(places)
}

/// Returns the packages that must get the archive, given what the user typed.
fn packages_of(home: &Home, typed: Option<&str>) -> Result<Vec<GamePackage>, String> {
    let typed = match typed {
        Some(typed) => GamePackage::at(check_package_path(typed)?),
        None => None,
    };
    let Some(typed) = typed else {
        if home.packages.is_empty() {
            let cause = "the game's path of its package is not known. Give that path, or open the \
                         archive from the installed game";
            return Err(cause.into());
        }
        return Ok(home.packages.clone());
    };
    if !home.is_installed {
        return Ok(vec![typed]);
    }
    // The game tells which packages hold the archive, so a typed path can only name one of them.
    let mut packages = home.packages.clone();
    match packages.iter_mut().find(|known| known.key == typed.key) {
        Some(known) => *known = typed,
        None => return Err(format!("the game does not have it in {}", typed.path)),
    }
    Ok(packages)
}

fn archive_path_of(home: &Home, typed: Option<&str>) -> Result<String, String> {
    if home.package.is_none()
        && let Some(typed) = typed
    {
        return check_archive_path(typed);
    }
    match &home.archive_path {
        Some(path) => Ok(path.clone()),
        None => {
            let cause = "its path in the game is not known. Give that path, or open the archive \
                         from its .fpk";
            Err(cause.into())
        }
    }
}
