//! Chooses among a variant's transitions by how far the outgoing fragment has come.

use super::instant::INSTANT;
use super::play::Phase;
use crate::formats::mannequin::database::Transition;
use crate::sequence::setup::database::Variant;

/// How far the fragment on a scope has come.
#[derive(Debug, Clone, Copy, Default)]
pub struct Clock {
    pub since_install: f64,
    /// The phase of the newest clip on the scope's first layer.
    pub phase: Phase,
}

impl Clock {
    /// The last transition whose select time has come, or else the first.
    pub fn select(self, variant: &Variant) -> Option<&Transition> {
        let due = variant
            .transitions
            .iter()
            .rfind(|transition| transition.select_time <= self.reading(transition) + INSTANT);
        due.or(variant.transitions.first())
    }

    /// The seconds until `select` may give another answer.
    pub fn until_next_choice(self, variant: &Variant) -> f64 {
        let phase_matters = self.phase.rate > 0.0 && variant.transitions.len() > 1;
        let mut soonest = f64::INFINITY;
        for transition in &variant.transitions {
            let gap = transition.select_time - self.reading(transition);
            if !selects_by_phase(transition) {
                if gap > INSTANT {
                    soonest = soonest.min(gap);
                }
            } else if phase_matters {
                // The choice also changes when the loop starts its next round.
                let mut phase_left = 1.0 - self.phase.fraction;
                if gap > INSTANT {
                    phase_left = phase_left.min(gap);
                }
                soonest = soonest.min(phase_left / self.phase.rate);
            }
        }
        soonest
    }

    /// The seconds until the loop next reaches the phase `fraction`. The loop must be running.
    pub fn until_phase(self, fraction: f64) -> f64 {
        // A phase that was passed only an instant ago is now, and not a whole round away.
        let ahead = (fraction - self.phase.fraction + INSTANT).rem_euclid(1.0) - INSTANT;
        ahead / self.phase.rate
    }

    /// The value that the transition's select time is compared with.
    fn reading(self, transition: &Transition) -> f64 {
        if selects_by_phase(transition) {
            self.phase.fraction
        } else {
            self.since_install
        }
    }
}

fn selects_by_phase(transition: &Transition) -> bool {
    transition.cyclic || transition.cycle_locked
}
