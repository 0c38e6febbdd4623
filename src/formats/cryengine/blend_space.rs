//! Blend spaces as stored: a `.bspace`, and a `.comb` that combines several of those.

use crate::formats::limits::{self, is_sane};
use crate::formats::xml::Element;
use crate::formats::{FormatError, Result};

/// The engine raises a smaller count of grid points to this.
const FEWEST_GRID_POINTS: u32 = 3;
/// A face has no more corners than this, and a stored grid point no more examples.
const MOST_NUMBERED: usize = 8;

/// What a blend space's file holds. Its root element tells which, and not its extension.
#[derive(Debug, Clone, PartialEq)]
pub enum BlendFile {
    Single(ParaGroup),
    Combined(Combination),
}

/// A blend space with its own examples.
#[derive(Debug, Clone, PartialEq)]
pub struct ParaGroup {
    pub dimensions: Vec<GridParam>,
    pub examples: Vec<Example>,
    pub pseudo_examples: Vec<[Share; 2]>,
    /// The corners of each face. Pseudo examples are numbered after the examples.
    pub faces: Vec<Vec<usize>>,
    /// The weights that the engine worked out for each grid point. They may be stale.
    pub stored_grid: Vec<Vec<Share>>,
    /// If there are any, only these joints move.
    pub joints: Vec<String>,
}

/// One dimension of a [`ParaGroup`].
#[derive(Debug, Clone, PartialEq)]
pub struct GridParam {
    pub name: String,
    pub min: f32,
    pub max: f32,
    pub point_count: usize,
    /// The part of an example that is measured, as shares of its length.
    pub measured_from: f32,
    pub measured_to: f32,
    pub is_locked: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Example {
    /// A name in the character's table of animations.
    pub name: String,
    pub playback_scale: f32,
    /// A coordinate that is not given is measured.
    pub coordinates: [Option<f32>; 3],
}

/// The number of an example, and its weight.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Share {
    pub example: usize,
    pub weight: f32,
}

/// A blend space that is made of others.
#[derive(Debug, Clone, PartialEq)]
pub struct Combination {
    pub dimensions: Vec<CombinedParam>,
    /// The paths of its blend spaces, from the asset root.
    pub paths: Vec<String>,
    pub joints: Vec<String>,
}

/// One dimension of a [`Combination`].
#[derive(Debug, Clone, PartialEq)]
pub struct CombinedParam {
    pub name: String,
    pub scale: f32,
    pub chooses_space: bool,
    pub is_locked: bool,
}

impl BlendFile {
    /// Reads XML text or CryXmlB.
    pub fn parse(data: &[u8]) -> Result<Self> {
        let root = Element::parse(data)?;
        if root.is("ParaGroup") {
            Ok(Self::Single(ParaGroup::read(&root)?))
        } else if root.is("CombinedBlendSpace") {
            Ok(Self::Combined(Combination::read(&root)?))
        } else {
            let cause = "it is no blend space: its root is not ParaGroup or CombinedBlendSpace";
            Err(FormatError::Unsupported(cause.into()))
        }
    }
}

impl ParaGroup {
    fn read(root: &Element) -> Result<Self> {
        let dimensions = listed(root, "Dimensions", "Param");
        let examples = listed(root, "ExampleList", "Example");
        let pseudo_examples = listed(root, "ExamplePseudo", "Pseudo");
        let faces = listed(root, "Blendable", "Face");
        let stored_grid = listed(root, "VGrid", "VExample");
        limits::BLEND_DIMENSIONS.check(dimensions.len())?;
        limits::BLEND_EXAMPLES.check(examples.len() + pseudo_examples.len())?;
        limits::BLEND_FACES.check(faces.len())?;
        Ok(Self {
            dimensions: read_all(&dimensions, GridParam::read)?,
            examples: read_all(&examples, Example::read)?,
            pseudo_examples: read_all(&pseudo_examples, |pseudo| {
                Ok([Share::read(pseudo, 'p', 0)?, Share::read(pseudo, 'p', 1)?])
            })?,
            faces: faces.into_iter().map(corners).collect(),
            stored_grid: read_all(&stored_grid, stored_point)?,
            joints: joints(root)?,
        })
    }
}

impl GridParam {
    fn read(param: &Element) -> Result<Self> {
        let point_count = param.unsigned("Cells", 0).max(FEWEST_GRID_POINTS);
        Ok(Self {
            name: param.text_of("Name").into(),
            min: number(param, "Min", 0.0)?,
            max: number(param, "Max", 0.0)?,
            point_count: limits::BLEND_GRID_SIDE.check(point_count)?,
            measured_from: number(param, "SKey", 0.0)?,
            measured_to: number(param, "EKey", 1.0)?,
            is_locked: param.flag("Locked"),
        })
    }
}

impl Example {
    fn read(example: &Element) -> Result<Self> {
        let mut coordinates = [None; 3];
        for (index, coordinate) in coordinates.iter_mut().enumerate() {
            let attribute = format!("SetPara{index}");
            if example.has(&attribute) {
                *coordinate = Some(number(example, &attribute, 0.0)?);
            }
        }
        Ok(Self {
            name: example.text_of("AName").into(),
            playback_scale: number(example, "PlaybackScale", 1.0)?,
            coordinates,
        })
    }
}

impl Share {
    /// Reads a pair of attributes such as `p0` and `w0`, where `letter` is the `p`.
    fn read(element: &Element, letter: char, index: usize) -> Result<Self> {
        Ok(Self {
            example: element.unsigned(&format!("{letter}{index}"), 0) as usize,
            weight: number(element, &format!("w{index}"), 0.0)?,
        })
    }
}

impl Combination {
    fn read(root: &Element) -> Result<Self> {
        let dimensions = listed(root, "Dimensions", "Param");
        let spaces = listed(root, "BlendSpaces", "BlendSpace");
        limits::BLEND_DIMENSIONS.check(dimensions.len())?;
        limits::COMBINED_SPACES.check(spaces.len())?;
        Ok(Self {
            dimensions: read_all(&dimensions, CombinedParam::read)?,
            paths: texts(&spaces, "AName"),
            joints: joints(root)?,
        })
    }
}

impl CombinedParam {
    fn read(param: &Element) -> Result<Self> {
        Ok(Self {
            name: param.text_of("Name").into(),
            scale: number(param, "ParaScale", 1.0)?,
            chooses_space: param.flag("ChooseBlendSpace"),
            is_locked: param.flag("Locked"),
        })
    }
}

/// The children called `name` of the root's child `section`.
fn listed<'a>(root: &'a Element, section: &str, name: &str) -> Vec<&'a Element> {
    let children = root.section(section).iter();
    children.filter(|child| child.is(name)).collect()
}

fn read_all<T>(elements: &[&Element], read: impl Fn(&Element) -> Result<T>) -> Result<Vec<T>> {
    elements.iter().map(|element| read(element)).collect()
}

fn texts(elements: &[&Element], attribute: &str) -> Vec<String> {
    let texts = elements.iter().map(|element| element.text_of(attribute));
    texts.map(String::from).collect()
}

fn joints(root: &Element) -> Result<Vec<String>> {
    let joints = listed(root, "JointList", "Joint");
    limits::BONES.check(joints.len())?;
    Ok(texts(&joints, "Name"))
}

fn corners(face: &Element) -> Vec<usize> {
    (0..MOST_NUMBERED)
        .map(|index| format!("p{index}"))
        .take_while(|attribute| face.has(attribute))
        .map(|attribute| face.unsigned(&attribute, 0) as usize)
        .collect()
}

fn stored_point(point: &Element) -> Result<Vec<Share>> {
    (0..MOST_NUMBERED)
        .take_while(|index| point.has(&format!("i{index}")))
        .map(|index| Share::read(point, 'i', index))
        .collect()
}

fn number(element: &Element, attribute: &str, default: f64) -> Result<f32> {
    let number = element.number(attribute, default) as f32;
    if is_sane(number) {
        return Ok(number);
    }
    let cause = format!("its {attribute} of {number:e} is too large to compute with");
    Err(FormatError::Unsupported(cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<BlendFile> {
        BlendFile::parse(text.as_bytes())
    }

    #[test]
    fn what_is_left_out_has_the_engines_default_and_case_does_not_matter() {
        let text = r#"<paragroup>
            <Dimensions><Param name="TurnAngle" min="-1" max="2" cells="1" locked="1"/></Dimensions>
            <ExampleList><Example AName="a" SetPara1="4"/></ExampleList>
            <Blendable><Face p0="2" p1="0"/></Blendable>
            <VGrid><VExample i0="1" i1="0" w0="1.5" w1="-0.5"/></VGrid>
        </paragroup>"#;
        let Ok(BlendFile::Single(group)) = parse(text) else {
            panic!("it is not read");
        };
        let dimension = GridParam {
            name: "TurnAngle".into(),
            min: -1.0,
            max: 2.0,
            point_count: 3,
            measured_from: 0.0,
            measured_to: 1.0,
            is_locked: true,
        };
        let example = Example {
            name: "a".into(),
            playback_scale: 1.0,
            coordinates: [None, Some(4.0), None],
        };
        let share = |example, weight| Share { example, weight };
        assert_eq!(group.dimensions, [dimension]);
        assert_eq!(group.examples, [example]);
        assert_eq!(group.faces, [[2, 0]]);
        assert_eq!(group.stored_grid, [[share(1, 1.5), share(0, -0.5)]]);
    }

    #[test]
    fn what_is_too_large_is_refused() {
        let error = |inner: &str| {
            let text = format!("<ParaGroup>{inner}</ParaGroup>");
            parse(&text).unwrap_err().to_string()
        };
        let examples = format!("<ExampleList>{}</ExampleList>", "<Example/>".repeat(257));
        assert!(error(&examples).contains("is 257, past the limit of 256"));
        assert!(error("<Dimensions><Param Cells='-1'/></Dimensions>").contains("past the limit"));
        assert!(error("<Dimensions><Param Max='1e30'/></Dimensions>").contains("Max of 1e30"));
    }
}
