//! Union-find, for grouping touching faces, samples and cells.

/// Sets of the numbers below a count. A set is named by its lowest member, whatever the order of joins.
pub(crate) struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// From each number's parent, which is itself or a lower member of its set.
    pub fn from_parents(parents: Vec<u32>) -> Self {
        Self { parents }
    }

    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// Every set's members, ascending, in the order of their lowest.
    pub fn into_groups(mut self) -> Vec<Vec<u32>> {
        let mut groups: Vec<Vec<u32>> = Vec::new();
        let mut group_of = vec![0; self.parents.len()];
        for member in 0..self.parents.len() as u32 {
            let root = self.find(member);
            if root == member {
                group_of[root as usize] = groups.len();
                groups.push(Vec::new());
            }
            groups[group_of[root as usize]].push(member);
        }
        groups
    }
}
