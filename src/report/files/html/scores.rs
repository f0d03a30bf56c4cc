//! The scores of an optimisation problem: its ranking, and plots of its cases and of its history.

use maud::{Markup, html};

use super::plot::{Point, Series, colour_class, plot};
use crate::report::score_words::{describe_objective, remarks_on, show_relative};
use crate::report::style::{SEPARATOR, show_date};
use crate::results::{Mean, PastRun, Place, Ranking};
use crate::text::{self, count_of};
use crate::units::show_score;

/// A line goes through the means of at most about this many stretches of a plot's points.
const STRETCHES: usize = 8;

pub fn scores_section(ranking: &Ranking, history: &[PastRun]) -> Markup {
    let own_history: Vec<&PastRun> =
        history.iter().filter(|it| it.problem == ranking.problem).collect();
    html! {
        p {
            "Scores, of which " (describe_objective(ranking.objective)) ". "
            "A relative score is measured against the best ever for the same input."
        }
        table.ranking {
            tr { th { "solution" } th { "rank" } th { "total" } th { "relative" } th {} }
            @for (index, place) in ranking.places.iter().enumerate() { (place_row(index, place)) }
        }
        div.plots {
            @for parameter in 0..count_parameters(ranking) { (parameter_plot(ranking, parameter)) }
            @if own_history.len() > 1 { (history_plot(ranking, &own_history)) }
        }
    }
}

fn place_row(index: usize, place: &Place) -> Markup {
    let summary = place.solution.summary;
    html! {
        tr {
            td { span class=(colour_class(index)) { "●" } " " (text::visible(&summary.solution)) }
            td { (place.rank) }
            td { (summary.score.map_or("-".to_owned(), show_score)) }
            td { (show_relative(place.relative)) }
            td { small { (remarks_on(summary).join(SEPARATOR)) } }
        }
    }
}

fn count_parameters(ranking: &Ranking) -> usize {
    let results = ranking.places.iter().flat_map(|place| &place.solution.results);
    let standings = results.filter_map(|result| result.standing.as_ref());
    standings.map(|standing| standing.parameters.len()).max().unwrap_or(0)
}

/// The plot against the number at the index `parameter`. There is none if all cases agree on it.
fn parameter_plot(ranking: &Ranking, parameter: usize) -> Markup {
    let mut all_series = Vec::new();
    for (colour, place) in ranking.places.iter().enumerate() {
        let mut points = points_of(place, parameter);
        points.sort_by(|first, second| first.x.total_cmp(&second.x));
        all_series.push(Series { colour, line: line_of_means(&points), points });
    }
    let mut xs = all_series.iter().flat_map(|series| &series.points).map(|point| point.x);
    let first_x = xs.next();
    let caption = format!("Relative score by number {} of the input's first line", parameter + 1);
    html! { @if xs.any(|x| Some(x) != first_x) { (plot(&caption, &all_series)) } }
}

fn points_of(place: &Place, parameter: usize) -> Vec<Point> {
    let mut points = Vec::new();
    for result in &place.solution.results {
        if let Some(standing) = &result.standing
            && let Some(&x) = standing.parameters.get(parameter)
        {
            let relative = standing.relative;
            let tip =
                format!("{} on {}: {}", result.solution, result.case, show_relative(relative));
            points.push(Point { x, relative, tip });
        }
    }
    points
}

/// The means of stretches of `points`, which are in order. Points with the same x stay together.
fn line_of_means(points: &[Point]) -> Vec<(f64, f64)> {
    let least_length = points.len().div_ceil(STRETCHES);
    let mut line = Vec::new();
    let mut rest = points;
    while !rest.is_empty() {
        let last_x = rest[least_length.min(rest.len()) - 1].x;
        let (stretch, after) =
            rest.split_at(rest.partition_point(|point| point.x <= last_x).max(1));
        let (xs, relatives): (Vec<f64>, Vec<f64>) =
            stretch.iter().map(|it| (it.x, it.relative)).unzip();
        line.push((Mean::of(&xs).value, Mean::of(&relatives).value));
        rest = after;
    }
    line
}

/// Each solution has the colour of its place. The runs of solutions that have none share another.
fn history_plot(ranking: &Ranking, history: &[&PastRun]) -> Markup {
    let places = &ranking.places;
    let mut all_series: Vec<Series> = (0..=places.len())
        .map(|colour| Series { colour, points: Vec::new(), line: Vec::new() })
        .collect();
    for run in history {
        let own = places.iter().position(|place| place.solution.summary.solution == run.solution);
        let series = &mut all_series[own.unwrap_or(places.len())];
        let (x, relative) = (run.run as f64, run.relative);
        series.points.push(Point { x, relative, tip: describe_run(run) });
        if own.is_some() {
            series.line.push((x, relative));
        }
    }
    plot(&format!("Relative score by run, since {}", show_date(history[0].time)), &all_series)
}

fn describe_run(run: &PastRun) -> String {
    let mut facts = vec![format!("run {}", run.run), show_date(run.time), run.solution.clone()];
    facts.push(format!("{} on {}", show_relative(run.relative), count_of(run.cases, "case")));
    facts.extend([&run.options, &run.note].into_iter().filter(|it| !it.is_empty()).cloned());
    facts.join(SEPARATOR)
}
