//! Sets of scopes.

/// A set of positions in `Definitions::scopes`, of which there are at most 64.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ScopeSet(u64);

impl ScopeSet {
    pub const EMPTY: Self = Self(0);

    /// Every scope of a setup that has `count` of them.
    pub fn all(count: usize) -> Self {
        let mut all = Self::EMPTY;
        for scope in 0..count {
            all.insert(scope);
        }
        all
    }

    pub fn insert(&mut self, scope: usize) {
        self.0 |= 1 << scope;
    }

    pub fn remove(&mut self, scope: usize) {
        self.0 &= !(1 << scope);
    }

    pub fn contains(self, scope: usize) -> bool {
        self.0 & (1 << scope) != 0
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn first(self) -> Option<usize> {
        self.iter().next()
    }

    /// The scopes, in the order of the controller definition.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let end = (u64::BITS - self.0.leading_zeros()) as usize;
        (0..end).filter(move |scope| self.contains(*scope))
    }
}
