//! What the window has to tell the user.

use std::collections::HashSet;

use crate::problem::Problem;

/// A damaged install could report without end.
const MOST_PROBLEMS: usize = 2000;

/// The warnings and errors so far, and the text of the status bar.
#[derive(Debug, Default)]
pub struct Messages {
    /// What was last done.
    pub status: String,
    /// The error that is shown over the viewport until it is dismissed.
    pub alert: Option<Problem>,
    problems: Vec<Problem>,
    /// The same problems, for finding one that is reported twice.
    listed: HashSet<Problem>,
}

impl Messages {
    /// Each problem once, the oldest first.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The alert, or `failure` in its place if that is the same error. A scan knows a clip only by
    /// its number, and the failure to play it has its name.
    pub fn alert_beside<'a>(&'a self, failure: Option<&'a Problem>) -> Option<&'a Problem> {
        let alert = self.alert.as_ref()?;
        match failure {
            Some(failure) if failure.source == alert.source && failure.message == alert.message => {
                Some(failure)
            }
            _ => Some(alert),
        }
    }

    /// Lists `problem`. An error also becomes the alert, unless there is one already.
    pub fn report(&mut self, problem: Problem) {
        if problem.is_error && self.alert.is_none() {
            self.alert = Some(problem.clone());
        }
        if self.problems.len() < MOST_PROBLEMS && self.listed.insert(problem.clone()) {
            self.problems.push(problem);
        }
    }

    pub fn report_all(&mut self, problems: impl IntoIterator<Item = Problem>) {
        for problem in problems {
            self.report(problem);
        }
    }

    /// Forgets each problem that `is_over`.
    pub fn retract(&mut self, is_over: impl Fn(&Problem) -> bool) {
        self.problems.retain(|problem| !is_over(problem));
        self.listed.retain(|problem| !is_over(problem));
        self.alert.take_if(|problem| is_over(problem));
    }

    pub fn clear_problems(&mut self) {
        self.retract(|_| true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_error_is_the_alert_and_nothing_is_listed_twice() {
        let error = Problem::error("a.mtar", "it is cut short");
        let mut messages = Messages::default();
        messages.report(Problem::warning("b.mtar", "it has no names"));
        messages.report_all([
            error.clone(),
            Problem::error("c.mtar", "bad"),
            error.clone(),
        ]);
        assert_eq!(messages.alert, Some(error));
        assert_eq!(messages.problems().len(), 3);
    }

    #[test]
    fn a_retracted_problem_can_be_reported_again() {
        let error = Problem::error("a.mtar", "it is cut short");
        let mut messages = Messages::default();
        messages.report(error.clone());
        messages.retract(|problem| problem.source == "a.mtar");
        assert!(messages.alert.is_none() && messages.problems().is_empty());
        messages.report(error.clone());
        assert_eq!(messages.problems(), [error]);
    }

    #[test]
    fn the_list_is_bounded() {
        let mut messages = Messages::default();
        for number in 0..2 * MOST_PROBLEMS {
            messages.report(Problem::warning(number, "it is odd"));
        }
        assert_eq!(messages.problems().len(), MOST_PROBLEMS);
    }
}
