//! Many short lists in one allocation.

use std::ops::Index;

/// A list of lists that grows at its end only: the compressed rows of a sparse matrix or a graph.
#[derive(Clone)]
pub struct Lists<T> {
    /// List `i` is `items[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl<T: Copy + Default> Lists<T> {
    /// Makes `count` lists from pairs of a list's index and an item. This is a counting sort, so it
    /// takes linear time and keeps the order of each list's items.
    pub fn grouped(count: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        // The counts are stored two places late. Summing and then filling each move them by one.
        let mut starts = vec![0; count + 2];
        pairs.clone().for_each(|(list, _)| starts[list + 2] += 1);
        for list in 2..starts.len() {
            starts[list] += starts[list - 1];
        }
        let mut items = vec![T::default(); starts[count + 1] as usize];
        pairs.for_each(|(list, item)| {
            items[starts[list + 1] as usize] = item;
            starts[list + 1] += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    /// How many lists there are.
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    /// Adds a list at the end.
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    /// Keeps only the first `count` lists.
    pub fn truncate(&mut self, count: usize) {
        self.starts.truncate(count + 1);
        self.items.truncate(self.starts[count] as usize);
    }

    /// Every item, with the index of its list.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, T)> + Clone + '_ {
        (0..self.count()).flat_map(move |list| self[list].iter().map(move |&item| (list, item)))
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}
