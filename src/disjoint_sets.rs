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
    pub fn into_groups(self) -> Vec<Vec<u32>> {
        self.into_numbered_groups().0
    }

    /// The same, and for each member the number of its group.
    pub fn into_numbered_groups(self) -> (Vec<Vec<u32>>, Vec<u32>) {
        let (mut numbers, mut groups) = (self.parents, Vec::<Vec<u32>>::new());
        for member in 0..numbers.len() {
            // A parent is lower than its child, and so has been given its group's number by now.
            let parent = numbers[member] as usize;
            numbers[member] = if parent == member { groups.len() as u32 } else { numbers[parent] };
            match groups.get_mut(numbers[member] as usize) {
                Some(group) => group.push(member as u32),
                None => groups.push(vec![member as u32]),
            }
        }
        (groups, numbers)
    }
}
