//! Chooses the figure to convert, from a file that has several.

use super::curves::Outcome;
use crate::anim::Figure;
use crate::edit::encode::leaves_rest;
use crate::edit::retarget::suits;
use crate::families::FigureClip;
use crate::formats::text::some_of;

/// The figure whose motion is taken.
pub struct TakenFigure {
    pub clip: FigureClip,
    /// The sentence that tells the user which it is.
    pub note: String,
}

/// The names by which a figure may be asked for.
#[derive(Clone, Copy)]
pub struct ClipNames<'a> {
    /// That of the animation in the file. An export calls it after the main actor's clip.
    pub source: &'a str,
    /// That of the clip whose place it takes, if there is one.
    pub replaced: Option<&'a str>,
}

/// Takes the one of `figures` that is meant for a clip of `target`, or none if none suits that.
pub fn take_figure(
    figures: &[FigureClip],
    target: &Figure,
    names: ClipNames,
) -> Outcome<Option<TakenFigure>> {
    let mut suiting: Vec<&FigureClip> = figures.iter().collect();
    suiting.retain(|figure| suits(&figure.bound.figure.skeleton, target));
    // An export of many clips has a figure for each model, and each clip poses one of them.
    if suiting.iter().any(|figure| leaves_rest(&figure.bound)) {
        suiting.retain(|figure| leaves_rest(&figure.bound));
    }
    if suiting.is_empty() {
        return Ok(None);
    }
    let Some(taken) = meant_figure(&suiting, names) else {
        return Err(format!(
            "it has {} figures that suit the archive ({}), and nothing tells which is meant. \
             Export that one alone, or make it the only one that is called {}",
            suiting.len(),
            names_of(suiting.iter().copied()),
            names.replaced.unwrap_or(FigureClip::MAIN_NAME)
        )
        .into());
    };
    let others = figures.iter().filter(|other| !std::ptr::eq(*other, taken));
    Ok(Some(TakenFigure {
        clip: taken.clone(),
        note: format!(
            "Of the file's {} figures, {} is taken, and not {}.",
            figures.len(),
            taken.name,
            names_of(others)
        ),
    }))
}

/// A partner is called after its clip. So is a pinned copy of the main actor's own clip, which is
/// why the main actor comes first for that one.
fn meant_figure<'a>(suiting: &[&'a FigureClip], names: ClipNames) -> Option<&'a FigureClip> {
    if let [only] = suiting {
        return Some(only);
    }
    let main = only_one_called(FigureClip::MAIN_NAME, suiting);
    let Some(replaced) = names.replaced else {
        return main;
    };
    let namesake = only_one_called(replaced, suiting);
    if replaced == names.source {
        main.or(namesake)
    } else {
        namesake.or(main)
    }
}

fn only_one_called<'a>(name: &str, figures: &[&'a FigureClip]) -> Option<&'a FigureClip> {
    let mut called = figures.to_vec();
    called.retain(|figure| figure.is_called(name));
    match called.as_slice() {
        [only] => Some(only),
        _ => None,
    }
}

fn names_of<'a>(figures: impl Iterator<Item = &'a FigureClip>) -> String {
    some_of(&Vec::from_iter(figures.map(|figure| figure.name.clone())))
}
