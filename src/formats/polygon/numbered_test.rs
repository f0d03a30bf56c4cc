//! One test of a test set.

use std::path::PathBuf;

use super::xml::Element;
use crate::files;

pub struct Test<'a> {
    /// The first test has the number 1.
    pub number: usize,
    /// Its `<test>`, which a test set need not have.
    pub element: Option<Element<'a>>,
    pub input: PathBuf,
    pub answer: PathBuf,
}

impl<'a> Test<'a> {
    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        self.element?.attribute(name)
    }

    pub fn name(&self) -> String {
        files::file_name(&self.input)
    }
}
