//! Which bones of a skeleton are the parts of a person.

/// The bones of a human body, each by the hash of its name.
///
/// With it, a skeleton that has no model can be drawn with the build of a person.
#[derive(Debug, Clone, PartialEq)]
pub struct Humanoid {
    pub pelvis: u32,
    pub belly: u32,
    pub chest: u32,
    pub neck: u32,
    pub head: u32,
    pub arms: [HumanoidArm; 2],
    pub legs: [HumanoidLeg; 2],
    /// Every finger bone of both hands. It is empty if the hands are of one piece.
    pub fingers: Vec<u32>,
}

/// The bones of one arm of a [`Humanoid`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HumanoidArm {
    pub upper: u32,
    pub lower: u32,
    pub hand: u32,
}

/// The bones of one leg of a [`Humanoid`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HumanoidLeg {
    pub thigh: u32,
    pub shin: u32,
    pub foot: u32,
    pub toe: Option<u32>,
}
