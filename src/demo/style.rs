//! The numbers that make the demo's walk a walk, and its run a run.

/// What sets one gait apart from another. Lengths are in metres, and angles in radians.
#[derive(Debug, Clone, Copy)]
pub struct Style {
    /// How many frames a stride lasts.
    pub frames_per_stride: f32,
    /// The length of a stride, which is two steps.
    pub stride_length: f32,
    /// The share of a stride that a foot is in the air.
    pub air_share: f32,
    /// How far ahead of the root a foot lands.
    pub landing_lead: f32,
    /// How high a foot is lifted in the air.
    pub clearance: f32,
    /// The pitch of a foot as it leaves the ground.
    pub push_off: f32,
    /// The pitch of a foot as it lands.
    pub heel_strike: f32,
    /// The waist's mean height above the ground.
    pub waist_height: f32,
    /// How far the waist rises and falls.
    pub bob: f32,
    /// How long after a foot lands the waist is lowest, as a share of a stride.
    pub lowest_waist_phase: f32,
    /// How far the chest leans forward.
    pub lean: f32,
    /// How far an upper arm swings each way.
    pub arm_swing: f32,
    /// How much more the elbows are bent than at rest.
    pub elbow_bend: f32,
}

pub const WALK: Style = Style {
    frames_per_stride: 64.0,
    stride_length: 1.36,
    air_share: 0.38,
    landing_lead: 0.33,
    clearance: 0.045,
    push_off: 0.95,
    heel_strike: -0.3,
    waist_height: 1.04,
    bob: 0.019,
    lowest_waist_phase: 0.01,
    lean: 0.04,
    arm_swing: 0.34,
    elbow_bend: 0.12,
};

pub const RUN: Style = Style {
    frames_per_stride: 44.0,
    stride_length: 2.4,
    air_share: 0.68,
    landing_lead: 0.26,
    clearance: 0.27,
    push_off: 1.0,
    heel_strike: -0.08,
    waist_height: 1.005,
    bob: 0.03,
    lowest_waist_phase: 0.16,
    lean: 0.17,
    arm_swing: 0.62,
    elbow_bend: 1.2,
};
