//! Shows a class's grades: in the terminal, as a spreadsheet, as a page, and to each student.

mod csv;
mod feedback;
mod own_files;
mod page;
mod terminal;
mod words;

pub use csv::render_csv;
pub use feedback::write_feedback;
pub use own_files::{is_feedback_folder, is_own_file};
pub use page::render_page;
pub use terminal::show;
